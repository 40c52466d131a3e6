"""Articles: a narrow row for lists, with the text in a table beside it."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from store.schema import Id, Moment, metadata, owned_by

articles = Table(
    "articles",
    metadata,
    Column("id", Id, primary_key=True),
    # 0 for a public article, else the private source that it came from. Each scope has its own
    # row for a URL, so private text can neither leak nor overwrite.
    Column("scope", Id, nullable=False),
    Column("key", Text, nullable=False),  # the URL's identity
    # Tells apart articles that share one link; empty when the link is enough.
    Column("variant", Text, nullable=False, default=""),
    # The id of the story's first article. It stays when that article goes.
    Column("story_id", Id, nullable=False, index=True),
    # Shared by different reports of one event.
    Column("event_id", Id, index=True),
    Column("published", Moment),
    Column("published_offset", Integer, nullable=False, default=0),  # seconds east of UTC
    Column("first_seen", Moment, nullable=False, index=True),
    Column("category", Text, nullable=False, default=""),  # "", "体育" or "体育/篮球"
    Column("category_by", Text, nullable=False, default=""),  # "", publisher, admin or model
    # False while the text is only a feed's summary or a headline.
    Column("complete", Boolean, nullable=False, default=True),
    Column("site", Text, nullable=False),  # the URL's host
    Column("source_title", Text, nullable=False),  # of the source that brought it first
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("summary", Text, nullable=False, default=""),
    Column("image", Text, nullable=False, default=""),
    UniqueConstraint("key", "scope", "variant"),
    Index(None, "published"),
    Index(None, "category", "published"),
    sqlite_autoincrement=True,
)

article_texts = Table(
    "article_texts",
    metadata,
    owned_by("article_id", "articles.id", primary_key=True),
    Column("keywords", JSON, nullable=False),  # word to weight: a TF-IDF vector of length 1
    Column("label", Text, nullable=False, default=""),  # the publisher's category, as written
    Column("author", Text, nullable=False),
    Column("credit", Text, nullable=False),
    Column("comments_url", Text, nullable=False),
    Column("enclosures", JSON, nullable=False),
    Column("body", Text, nullable=False),
    Column("html", Text, nullable=False),  # sanitised; empty when the body is all there is
)

article_originals = Table(
    "article_originals",
    metadata,
    owned_by("article_id", "articles.id", primary_key=True),
    Column("fetched", Moment, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),  # compressed
)

# Story and time are repeated here so that a reader's lists and counts need only this table.
article_sources = Table(
    "article_sources",
    metadata,
    owned_by("article_id", "articles.id", primary_key=True),
    owned_by("source_id", "sources.id", primary_key=True),
    Column("story_id", Id, nullable=False),
    Column("listed_at", Moment, nullable=False),  # published, else first seen
    Column("guid", Text, nullable=False, default=""),
    # Of the entry as this source last gave it: the same again is no edit.
    Column("digest", BigInteger, nullable=False, default=0),
    Index(None, "source_id", "listed_at", "story_id"),
    Index(None, "source_id", "guid"),
)

# What finds an article's copies, and other reports of its event, without a scan of the archive.
article_prints = Table(
    "article_prints",
    metadata,
    owned_by("article_id", "articles.id", primary_key=True),
    Column("simhash", BigInteger, nullable=False),
    Column("marks", JSON, nullable=False),  # its rows in article_marks, to delete them by
)

# A mark is a hash that similar articles are likely to share.
article_marks = Table(
    "article_marks",
    metadata,
    Column("mark", BigInteger, primary_key=True),
    Column("article_id", Id, primary_key=True),
    sqlite_with_rowid=False,
)

# The latest change of each article, numbered in commit order. A row without an article is a
# deletion. Indexes and caches follow the store by reading past the last number they saw.
article_changes = Table(
    "article_changes",
    metadata,
    Column("number", Id, primary_key=True),
    Column("article_id", Id, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

# What was deleted on purpose, so that it does not come back as new: see store/deleted.py.
deleted_articles = Table(
    "deleted_articles",
    metadata,
    Column("key", Text, primary_key=True),
    Column("scope", Id, primary_key=True),
    Column("variant", Text, primary_key=True, default=""),
)
