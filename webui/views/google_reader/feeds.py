"""The feeds and labels that an app sees: subscriptions and folders, and those made up for it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from flask import abort, g
from flask_babel import gettext as _
from werkzeug.exceptions import NotFound

from store import sources, syncing, topics
from store.folders import Folder
from store.logins import without_logins
from store.subscriptions import Subscription
from store.syncing import Star
from webui.context import folder_tree, per_request, signed_in, store
from webui.syndication import full_address
from webui.views.google_reader.names import LABEL, microseconds, plain_stream

FOR_YOU_LANE = 1  # the topics follow, by their ids
CLIPPINGS = "feed/clippings"


@dataclass(frozen=True)
class Feed:
    id: str
    title: str
    page: str = ""  # of ours; for a subscription, see `addresses`
    lane: int = 0
    label: str = ""
    subscription: Subscription | None = None
    query: str = ""  # a topic's
    made: int = 0  # a topic's, in microseconds


@per_request
def subscribed() -> list[Feed]:
    return [
        Feed(f"feed/{each.id}", each.title, label=label_of(folder), subscription=each)
        for folder in folder_tree().walk()
        for each in folder.subscriptions
    ]


@per_request
def lanes() -> dict[int, Feed]:
    """For you and the topics, if this app is to have them."""
    if not g.app_key.with_topics:
        return {}
    feeds = [Feed("feed/for-you", _("For you"), full_address("for_you.page"), FOR_YOU_LANE)]
    with store().read() as db:
        for each in topics.list_topics(db, signed_in().id):
            page, lane = full_address("topics.page", topic_id=each.id), FOR_YOU_LANE + each.id
            name, made = f"feed/topic-{each.id}", microseconds(each.created)
            feeds.append(Feed(name, each.name, page, lane, query=each.query, made=made))
    return {feed.lane: feed for feed in feeds}


@per_request
def clippings_feed() -> Feed:
    return Feed(CLIPPINGS, _("Clippings"), full_address("clippings.page"))


@per_request
def stars() -> list[Star]:
    with store().read() as db:
        found = syncing.list_stars(db, signed_in().id)
    known = {0, *lanes()}
    return [star if star.lane in known else star._replace(lane=0) for star in found]


def stray_stars() -> list[Star]:
    """Apps drop an item whose feed they do not know, so these get a feed of their own."""
    plain = [star for star in stars() if not star.lane]
    homes = origins({star.article_id: star.category for star in plain})
    return [star for star in plain if star.article_id not in homes]


def origins(categories: dict[int, str], first: str = "") -> dict[int, Feed]:
    """By article, a subscription that lists it: the stream `first`, or one in it, if that does."""
    by_source = defaultdict(list)
    for feed in subscribed():
        if feed.subscription:
            by_source[feed.subscription.source_id].append((feed.subscription.channel, feed))
    with store().read() as db:
        listing = syncing.sources_of(db, categories)
    found = {}
    for article_id, category in categories.items():
        if feeds := [
            feed
            for source_id in listing[article_id]
            for channel, feed in by_source.get(source_id, ())
            if not channel or f"{category}/".startswith(f"{channel}/")
        ]:
            found[article_id] = max(feeds, key=lambda it: first in (it.id, LABEL + it.label))
    return found


def addresses(feeds: Iterable[Feed]) -> dict[str, tuple[str, str]]:
    """Each feed's address and its site's. Some apps tell feeds apart by the first."""
    by_id = {feed.id: feed for feed in feeds}
    source_ids = [feed.subscription.source_id for feed in by_id.values() if feed.subscription]
    with store().read() as db:
        sites = {source.id: source.site_url for source in sources.list_sources(db, source_ids)}
    found = {}
    for feed in by_id.values():
        if (each := feed.subscription) is None:
            found[feed.id] = (feed.page, feed.page)
            continue
        url = each.shown_url
        if each.channel or not url:
            url = full_address("read.page", subscription=each.id)
        found[feed.id] = (url, without_logins(sites.get(each.source_id) or each.url or url))
    return found


def find_feed(stream: str) -> Feed:
    """By its id, or as `feed/` and its address."""
    for feed in [*subscribed(), *lanes().values(), clippings_feed()]:
        if stream in (feed.id, feed.subscription and f"feed/{feed.subscription.shown_url}"):
            return feed
    raise NotFound("There is no such feed.")


def label_of(folder: Folder) -> str:
    return "/".join(folder.path)


def read_label(stream: str) -> str:
    stream = plain_stream(stream)
    if not stream.startswith(LABEL) or stream == LABEL:
        abort(400, f"{stream[:60]!r} is not a label.")
    return stream.removeprefix(LABEL)


def labelled(root: Folder, label: str) -> Folder | None:
    wanted = label.casefold()
    return next((it for it in root.walk() if it.id and label_of(it).casefold() == wanted), None)


def find_folder(stream: str) -> Folder:
    return labelled(folder_tree(), read_label(stream)) or abort(404, "There is no such label.")
