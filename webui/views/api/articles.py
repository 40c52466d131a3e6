"""Lists of stories, single articles, and the reader's marks on them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from flask import abort
from msgspec import UNSET, Meta, Struct, UnsetType

from ingest.records import to_record
from personal import clippings, reading
from personal.for_you import PAGE, for_you
from personal.interests.learning import notice_new_feeds
from personal.interests.sorting import page_by_interest
from personal.topics import matching
from store import subscriptions, topics
from store.articles import Article, article, articles_by_id, copies
from store.clippings import list_clippings, of_story
from store.database import Connection
from store.errors import BadInputError
from store.shelf import PAGE_SIZE, Selection
from store.stories import Story, as_stories, load_stories
from webui.context import (
    folder_tree,
    now,
    reader,
    searcher,
    shelf,
    signed_in,
    store,
    taxonomy,
    viewer,
    zone,
)
from webui.languages import language
from webui.views.api.routing import Asked, Id, Limit, Offset, route

Moment = Annotated[datetime, Meta(tz=True)]


class Record(Struct):
    id: int
    url: str
    title: str
    published: Annotated[str, Meta(extra_json_schema={"format": "date-time"})] | None
    category: str
    source: str
    story: Annotated[int, Meta(description="Shared by the copies of one story.")]
    author: str
    credit: str
    image: str


class Listed(Record):
    summary: str
    other_sites: int
    read: bool
    clipped: bool


class Copy(Struct):
    id: int
    url: str
    source: str


class Whole(Listed):
    body: str
    html: Annotated[str, Meta(description="Sanitised; empty when the body is all there is.")]
    complete: bool
    keywords: dict[str, float]
    enclosures: list[dict[str, str]]
    copies: list[Copy]
    tags: list[str]
    note: str


class Stories(Struct):
    total: int
    unread: int
    results: list[Listed]
    next: Annotated[str, Meta(description="The `after` of the next page.")] | None
    upto: Annotated[int, Meta(description="The newest article so far.")]


class Filter(Asked):
    """All that is given must hold."""

    subscribed: Annotated[bool, Meta(description="Only from subscriptions.")] = False
    subscription: Id | UnsetType = UNSET
    folder: Id | UnsetType = UNSET
    topic: Id | UnsetType = UNSET
    category: str = ""
    since: Moment | UnsetType = UNSET
    before: Moment | UnsetType = UNSET
    upto: Annotated[Id, Meta(description="Leaves out later arrivals.")] | UnsetType = UNSET


class ListQuery(Filter):
    unread: bool = False
    order: Literal["newest", "oldest", "interest"] = "newest"
    after: str = ""
    limit: Limit = PAGE_SIZE


class Marked(Struct):
    marked: int


class Marks(Asked):
    """What is left out stays as it is. Tags or a note clip the article."""

    read: bool | UnsetType = UNSET
    opened: Annotated[bool, Meta(description="Adds it to the history, and teaches.")] = False
    clipped: bool | UnsetType = UNSET
    tags: list[str] | UnsetType = UNSET
    note: str | UnsetType = UNSET


class Recommended(Listed):
    reason: str


class ForYouQuery(Asked):
    limit: Annotated[int, Meta(ge=1, le=100)] = PAGE


class Recommendations(Struct):
    results: list[Recommended]


class Clipped(Listed):
    clipped_at: Moment
    tags: list[str]
    note: str


class ClippingQuery(Asked):
    q: str = ""
    tag: str = ""
    offset: Offset = 0
    limit: Limit = PAGE_SIZE


class Clippings(Struct):
    total: int
    results: list[Clipped]


@route("GET", "/articles", public=True)
def list_articles(query: ListQuery) -> Stories:
    """Stories, one copy of each, without those that the reader has muted."""
    selection = _selection(query, unread=query.unread, oldest_first=query.order == "oldest")
    who, listed = viewer(), shelf()
    with store().read() as db:
        if query.order == "interest":
            page = page_by_interest(
                db, _reader_id(), listed, selection, now(), query.after, query.limit
            )
        else:
            page = listed.page(selection, query.after, query.limit)
        results = [Listed(**each) for each in _records(db, load_stories(db, who, page.article_ids))]
    count = listed.count(selection)
    return Stories(count.total, count.unread, results, page.next or None, listed.last_article)


@route("POST", "/articles/read")
def mark_all_read(body: Filter) -> Marked:
    """Mark every story of a list read."""
    who, selection = viewer(), _selection(body)
    with store().write() as db:
        return Marked(reading.mark_all_read(db, who, selection, now()))


@route("GET", "/articles/<int:article_id>", public=True)
def get_article(article_id: int) -> Whole:
    """One article with its text. Fetching it does not mark it read."""
    who = viewer()
    with store().read() as db:
        found = article(db, who, article_id)
        clipping = of_story(db, who.reader_id, found.story_id, found.id) if who.reader_id else None
        others = [each for each in copies(db, who, found.story_id) if each.id != found.id]
        return Whole(
            **_record(found, as_stories(db, who, [found])[0]),
            body=found.body,
            html=found.html,
            complete=found.complete,
            keywords=found.keywords,
            enclosures=found.enclosures,
            copies=[Copy(each.id, each.url, each.source_title) for each in others],
            tags=clipping.tags if clipping else [],
            note=clipping.note if clipping else "",
        )


@route("PATCH", "/articles/<int:article_id>")
def mark_article(article_id: int, body: Marks) -> None:
    """Mark an article's story read or unread; clip, tag or annotate it."""
    who, reader_id = viewer(), signed_in().id
    with store().write() as db:
        found = article(db, who, article_id)
        if body.opened:
            reading.open_article(db, reader_id, found, now())
        if body.read is not UNSET:
            reading.set_read(db, reader_id, found, body.read, now())
        if body.clipped is False:
            clippings.unclip(db, reader_id, found)
        elif body.clipped or body.tags is not UNSET or body.note is not UNSET:
            tags = None if body.tags is UNSET else ",".join(body.tags)
            note = None if body.note is UNSET else body.note
            clippings.annotate(db, reader_id, found, tags, note, now())


@route("GET", "/for-you")
def recommend(query: ForYouQuery) -> Recommendations:
    """The unread stories that matter most to the reader, each with its reason."""
    notice_new_feeds(store(), signed_in().id, now())
    who, listed = viewer(), shelf()
    with store().read() as db:
        chosen = for_you(db, who, now(), limit=query.limit, shelf=listed)
        records = _records(db, [each.story for each in chosen])
    return Recommendations(
        [
            Recommended(**record, reason=each.reason.text(language(), taxonomy()))
            for each, record in zip(chosen, records, strict=True)
        ]
    )


@route("GET", "/clippings")
def find_clippings(query: ClippingQuery) -> Clippings:
    """The reader's clippings, the latest first."""
    who, reader_id = viewer(), signed_in().id
    with store().read() as db:
        kept = list_clippings(db, reader_id)
        found = clippings.matching(db, reader_id, kept, words=query.q, tag=query.tag)
        page = found[query.offset :][: query.limit]
        records = _records(db, load_stories(db, who, [each.article_id for each in page]))
    results = [
        Clipped(**record, clipped_at=each.clipped_at, tags=each.tags, note=each.note)
        for each, record in zip(page, records, strict=True)
    ]
    return Clippings(len(found), results)


def _reader_id() -> int:
    return (reader() or abort(401, "That filter or order needs an API token.")).id


def _selection(given: Filter, *, unread: bool = False, oldest_first: bool = False) -> Selection:
    followed = matches = None
    if given.subscribed or given.folder or given.subscription:
        reader_id = _reader_id()
        followed = folder_tree().find(given.folder or None).all_subscriptions()
        if given.subscription:
            with store().read() as db:
                one = subscriptions.get(db, reader_id, given.subscription)
            followed = [each for each in followed if each.id == one.id]
    if given.topic:
        with store().read() as db:
            topic = topics.get(db, _reader_id(), given.topic)
        matches = matching(searcher(), viewer(), topic.query, now(), zone()).article_ids
    category = given.category
    if category and category not in taxonomy() and not (category := taxonomy().resolve(category)):
        raise BadInputError("There is no category %(name)s.", name=given.category[:60])
    return Selection(
        subscriptions=followed,
        article_ids=matches,
        category=category,
        since=given.since or None,
        before=given.before or None,
        last_article=given.upto or None,
        unread=unread,
        oldest_first=oldest_first,
    )


def _records(db: Connection, stories: list[Story]) -> list[dict[str, Any]]:
    articles = articles_by_id(db, [story.headline.id for story in stories])
    return [_record(*pair) for pair in zip(articles, stories, strict=True)]


def _record(found: Article, story: Story) -> dict[str, Any]:
    record = to_record(found)
    del record["body"]
    return record | {
        "source": story.source,
        "summary": found.summary,
        "other_sites": story.other_sites,
        "read": story.read,
        "clipped": story.clipped,
    }
