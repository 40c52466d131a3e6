"""Reading, relabelling and deleting stored articles, and the log of their changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import datetime, timedelta, timezone
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, insert, select, update

from store import deleted
from store.errors import NotFoundError
from store.marks import forget_marks
from store.schema.articles import article_changes, article_texts, articles
from store.sql import among
from store.visibility import Viewer, may_open

MAX_COPIES = 200
_PAGE = 500


@dataclass(kw_only=True, slots=True)
class Headline:
    """What a list shows of an article."""

    id: int
    scope: int
    key: str
    variant: str
    story_id: int
    event_id: int | None
    published: datetime | None  # in the publisher's own zone
    first_seen: datetime
    category: str
    category_by: str
    complete: bool
    site: str
    source_title: str
    url: str
    title: str
    summary: str
    image: str

    @property
    def listed_at(self) -> datetime:
        return self.published or self.first_seen


@dataclass(kw_only=True, slots=True)
class Article(Headline):
    keywords: dict[str, float]
    label: str
    author: str
    credit: str
    comments_url: str
    enclosures: list[dict[str, str]]
    body: str
    html: str


class Change(NamedTuple):
    """The article is new, edited or, if it cannot be found, deleted."""

    number: int
    article_id: int


HEADLINE_FIELDS = tuple(field.name for field in fields(Headline))
TEXT_FIELDS = tuple(field.name for field in fields(Article) if field.name not in HEADLINE_FIELDS)
_WHOLE = select(articles, *article_texts.c[TEXT_FIELDS]).join(article_texts).order_by(articles.c.id)
_COLUMNS = tuple(_WHOLE.selected_columns.keys())


def select_headlines() -> Select[Any]:
    """The start of a query whose rows `to_headline` reads."""
    return select(articles)


def to_headline(row: Row[Any]) -> Headline:
    return Headline(**_values(row))


def headlines(db: Connection, viewer: Viewer, ids: Iterable[int]) -> list[Headline]:
    """Those of the articles that the viewer may open, in the order given."""
    wanted = list(ids)
    rows = db.execute(select_headlines().where(among(articles.c.id, wanted), may_open(viewer)))
    found = {row.id: to_headline(row) for row in rows}
    return [found[article_id] for article_id in wanted if article_id in found]


def article(db: Connection, viewer: Viewer, article_id: int) -> Article:
    possible = 0 < article_id < 2**63
    found = _articles(db, articles.c.id == article_id, may_open(viewer)) if possible else []
    if not found:
        raise NotFoundError("There is no such article.")
    return found[0]


def articles_by_id(db: Connection, ids: Iterable[int]) -> list[Article]:
    """Whole articles in the order given, whoever may see them: check that first."""
    wanted = list(ids)
    found = {each.id: each for each in _articles(db, among(articles.c.id, wanted))}
    return [found[article_id] for article_id in wanted if article_id in found]


def every_article(db: Connection, viewer: Viewer) -> Iterator[Article]:
    """All that the viewer may open, in the order of arrival, a page in memory at a time."""
    last = 0
    while page := _articles(db, articles.c.id > last, may_open(viewer), limit=_PAGE):
        yield from page
        last = page[-1].id


def copies(db: Connection, viewer: Viewer, story_id: int) -> list[Headline]:
    """The story's articles that the viewer may open, the first to arrive first."""
    query = select_headlines().where(articles.c.story_id == story_id, may_open(viewer))
    return [to_headline(row) for row in db.execute(query.order_by(articles.c.id).limit(MAX_COPIES))]


def set_category(db: Connection, ids: Iterable[int], category: str, by: str = "admin") -> None:
    statement = update(articles).where(among(articles.c.id, ids)).returning(articles.c.id)
    record_changes(db, db.scalars(statement.values(category=category, category_by=by)).all())


def delete_articles(db: Connection, ids: Iterable[int], *, for_good: bool = True) -> int:
    """Delete the articles and say how many there were. For good, no crawl brings them back."""
    wanted = list(ids)
    forget_marks(db, wanted)
    if for_good:
        deleted.remember(db, wanted)
    statement = delete(articles).where(among(articles.c.id, wanted)).returning(articles.c.id)
    gone = db.scalars(statement).all()
    record_changes(db, gone)
    return len(gone)


def record_changes(db: Connection, ids: Iterable[int]) -> None:
    """Tell the index and the caches that these articles, or their sources, are not as they were."""
    if changed := sorted(set(ids)):
        db.execute(delete(article_changes).where(among(article_changes.c.article_id, changed)))
        db.execute(insert(article_changes), [{"article_id": each} for each in changed])


def changes_since(db: Connection, number: int, limit: int) -> list[Change]:
    query = select(article_changes).where(article_changes.c.number > number)
    return [Change(*row) for row in db.execute(query.order_by("number").limit(limit))]


def last_change(db: Connection) -> int:
    return db.scalar(select(func.max(article_changes.c.number))) or 0


def _articles(
    db: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Article]:
    rows = db.execute(_WHOLE.where(*conditions).limit(limit)).all()
    return [Article(**_values(row)) for row in rows]


def _values(row: Row[Any]) -> dict[str, Any]:
    values = dict(zip(_COLUMNS, row, strict=False))
    offset = values.pop("published_offset")
    if values["published"]:
        values["published"] = values["published"].astimezone(timezone(timedelta(seconds=offset)))
    return values
