"""Listing, fetching, counting and marking items."""

from dataclasses import dataclass
from typing import Any

from flask import abort, request
from werkzeug import Response

from personal import clippings
from personal.typed import whole_number
from store import reads, syncing
from store.articles import Article, articles_by_id, headlines
from store.shelf import Entries, Selection, cut_page
from store.stories import Story, load_stories
from webui.context import folder_tree, now, shelf, signed_in, store, viewer
from webui.fields import LARGEST_ID
from webui.syndication import Entry, atom, full_address, whole_html
from webui.views.google_reader import feeds, latecomers
from webui.views.google_reader.access import call
from webui.views.google_reader.feeds import FOR_YOU_LANE, Feed
from webui.views.google_reader.names import (
    LABEL,
    READING_LIST,
    STATE,
    Item,
    microseconds,
    plain_stream,
    read_item,
    read_time,
)
from webui.views.google_reader.streams import (
    arrived_between,
    bring_picks,
    entries_of,
    narrowed,
    picked_at,
)

PAGE = 20
MOST_LISTED = 100_000
MOST_CONTENTS = 1_000
MOST_IDS = 10_000  # named in one call


@dataclass(frozen=True)
class Loaded:
    item: Item
    article: Article
    story: Story
    feed: Feed

    @property
    def states(self) -> list[str]:
        marks = {"reading-list": True, "read": self.story.read, "starred": self.story.clipped}
        return [state for state, is_set in marks.items() if is_set]


@call("GET", "stream/items/ids")
def item_ids() -> dict[str, Any]:
    numbers, continuation = _page(_stream(), MOST_LISTED)
    return {"itemRefs": [{"id": str(number)} for number in numbers]} | continuation


@call("GET POST", "stream/items/contents")
def item_contents() -> dict[str, Any]:
    return _contents(READING_LIST, _load(_asked_items()))


@call("GET", "stream/contents", "stream/contents/", "stream/contents/<path:stream>")
def stream_contents(stream: str = "") -> dict[str, Any]:
    stream = _stream(stream)
    numbers, continuation = _page(stream, MOST_CONTENTS)
    return _contents(stream, _load(list(map(Item.of, numbers)), stream)) | continuation


@call("GET", "/reader/atom/<path:stream>")
def stream_atom(stream: str) -> Response:
    stream = _stream(stream)
    numbers, _continuation = _page(stream, MOST_CONTENTS)
    entries = [
        Entry(
            each.item.long_id,
            each.article,
            each.story.source,
            each.states if each.story.read else [*each.states, "fresh"],
        )
        for each in _load(list(map(Item.of, numbers)), stream)
    ]
    is_feed = stream.startswith("feed/")
    title = feeds.find_feed(stream).title if is_feed else stream.rpartition("/")[2]
    return atom(title, full_address("read.page"), entries)


@call("GET", "unread-count")
def unread_count() -> dict[str, Any]:
    bring_picks(READING_LIST)
    groups = {feed.id: [feed.subscription] for feed in feeds.subscribed() if feed.subscription}
    groups |= {LABEL + feeds.label_of(it): it.subscriptions for it in folder_tree().walk() if it.id}
    listed = shelf()
    unread = {
        stream: listed.entries(Selection(subscriptions=followed, unread=True))
        for stream, followed in groups.items()
    }
    for stream in [*(feed.id for feed in feeds.lanes().values()), READING_LIST]:
        unread[stream] = _unread(entries_of(stream))
    counts = [
        {
            "id": stream,
            "count": len(each.id),
            "newestItemTimestampUsec": str(each.arrived.max(initial=0)),
        }
        for stream, each in unread.items()
    ]
    return {"max": len(unread[READING_LIST].id), "unreadcounts": counts}


@call("POST", "edit-tag")
def edit_tag() -> None:
    """Items that are gone are passed over, or an app would send its whole queue for ever."""
    wanted = dict.fromkeys(_states("r"), False) | dict.fromkeys(_states("a"), True)
    read, starred = wanted.get(f"{STATE}read"), wanted.get(f"{STATE}starred")
    if read is None and f"{STATE}kept-unread" in wanted:
        read = not wanted[f"{STATE}kept-unread"]
    lanes = {item.article_id: item.lane for item in _asked_items()}
    who, reader_id = viewer(), signed_in().id
    with store().write() as db:
        found = headlines(db, who, lanes)
        if read:
            reads.mark_read(db, reader_id, [each.story_id for each in found], now())
        elif read is not None:
            reads.mark_unread(db, reader_id, [each.story_id for each in found])
        for each in found:
            if starred:
                clipping = clippings.clip(db, reader_id, each, now())
                syncing.set_star_lane(db, reader_id, clipping.article_id, lanes[each.id])
            elif starred is not None:
                clippings.unclip(db, reader_id, each)


@call("POST", "mark-all-as-read")
def mark_all_as_read() -> None:
    stream = request.values.get("s") or abort(400, "Name the stream in s.")
    before = read_time(request.values.get("ts", ""), end=True)
    stories = _unread(arrived_between(entries_of(plain_stream(stream)), 0, before)).story.tolist()
    with store().write() as db:
        reads.mark_read(db, signed_in().id, stories, now())


def _stream(in_path: str = "") -> str:
    return plain_stream(in_path or request.values.get("s") or READING_LIST)


def _states(name: str) -> list[str]:
    return [plain_stream(state) for state in request.values.getlist(name) if state]


def _unread(entries: Entries) -> Entries:
    return narrowed(entries, [], [f"{STATE}read"])


def _asked_items() -> list[Item]:
    ids = request.values.getlist("i")
    if len(ids) > MOST_IDS:
        abort(413, f"Name at most {MOST_IDS} items in one call.")
    return list(dict.fromkeys(map(read_item, ids)))


def _page(stream: str, most: int) -> tuple[list[int], dict[str, str]]:
    """The items' numbers, and the continuation if there are more."""
    given = request.values
    since, before = read_time(given.get("ot", "")), read_time(given.get("nt", ""), end=True)
    limit = min(whole_number(given.get("n", ""), 0, LARGEST_ID) or PAGE, most)
    if not given.get("c"):
        bring_picks(stream)
    entries = entries_of(stream)
    entries = entries._replace(arrived=latecomers.arrivals(stream, entries, since))
    entries = arrived_between(narrowed(entries, _states("it"), _states("xt")), since, before)
    # An app that asks what is new may stop at the first item that it has.
    times = entries.arrived if since else entries.time
    page = cut_page(times, entries.id, given.get("r") == "o", given.get("c", ""), limit)
    return page.article_ids, {"continuation": page.next} if page.next else {}


def _load(items: list[Item], stream: str = "") -> list[Loaded]:
    """Those that the reader may open. A deleted topic's items are gone with it."""
    who = viewer()
    with store().read() as db:
        found = load_stories(db, who, {item.article_id for item in items})
        stories = {story.headline.id: story for story in found}
        articles = {article.id: article for article in articles_by_id(db, stories)}
    origins = feeds.origins({each.id: each.category for each in articles.values()}, stream)
    lanes, strays = feeds.lanes(), feeds.clippings_feed()
    return [
        Loaded(item, articles[item.article_id], stories[item.article_id], feed)
        for item in items
        if item.article_id in articles
        and (feed := lanes.get(item.lane) if item.lane else origins.get(item.article_id, strays))
    ]


def _contents(stream: str, loaded: list[Loaded]) -> dict[str, Any]:
    addresses = feeds.addresses(each.feed for each in loaded)
    picks = {Item(FOR_YOU_LANE, article_id): time for article_id, time in picked_at().items()}
    return {
        "direction": "ltr",
        "id": stream,
        "updated": int(now().timestamp()),
        "items": [_item(each, addresses[each.feed.id][1], picks.get(each.item)) for each in loaded],
    }


def _item(loaded: Loaded, site: str, picked: int | None) -> dict[str, Any]:
    article, feed = loaded.article, loaded.feed
    published = int(article.listed_at.timestamp())
    arrived = picked or microseconds(article.first_seen)
    # A made-up feed mixes sources, and apps have no other place to show them.
    byline = [] if feed.subscription else [loaded.story.source]
    labels = [LABEL + feed.label] if feed.label else []
    return {
        "id": loaded.item.long_id,
        "title": article.title or article.url,
        "author": " · ".join(filter(None, [*byline, article.author])),
        "published": published,
        "updated": published,
        "crawlTimeMsec": str(arrived // 1000),
        "timestampUsec": str(arrived),
        "canonical": [{"href": article.url}],
        "alternate": [{"href": article.url, "type": "text/html"}],
        "summary": {"direction": "ltr", "content": whole_html(article)},
        "origin": {"streamId": feed.id, "title": feed.title, "htmlUrl": site},
        "enclosure": [{"url": it["url"], "type": it.get("type", "")} for it in article.enclosures],
        "categories": [STATE + state for state in loaded.states] + labels,
    }
