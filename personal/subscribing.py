"""Following and leaving sources. Pages and APIs share these functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from personal.throttle import admit
from personal.typed import short_line
from store import folders, site_rules, sources, subscriptions
from store.database import Connection
from store.errors import BadInputError, NotFoundError
from store.readers import Reader
from store.source_options import NO_OPTIONS, SourceOptions
from store.sources import MAX_TITLE, Kind, Source
from store.subscriptions import Subscription
from store.visibility import unmuted_viewer

REFRESHES = 30  # by one reader within attempts.WINDOW


class QuotaError(BadInputError):
    """The reader has as many sources of their own as they may."""


@dataclass(frozen=True)
class Wish:
    """A source that a reader asks for, by its checked address (see personal.wishes)."""

    url: str
    kind: Kind = "new"
    options: SourceOptions = NO_OPTIONS
    channel: str = ""


def subscribe(
    db: Connection,
    reader: Reader,
    wish: Wish,
    now: datetime,
    *,
    title: str = "",
    folder_id: int | None = None,
) -> Subscription:
    """Follow the source, which is private unless the instance already offers it."""
    folders.check_owner(db, reader.id, folder_id)
    title = short_line(title, MAX_TITLE)
    plain = wish.kind not in ("watch", "search") and wish.options == NO_OPTIONS
    if plain and (spider_id := subscriptions.spider_at(db, wish.url)):
        source = sources.get(db, spider_id)
    else:
        # It gets no title here: another follower would see the one that this reader gave.
        source = sources.add_source(
            db,
            wish.url,
            public=False,
            now=now,
            kind=wish.kind,
            options=wish.options,
            followed=unmuted_viewer(db, reader.id).scopes,
        )
    if source.public:
        return follow(db, reader, source.id, now, wish.channel, title=title, folder_id=folder_id)
    quota = site_rules.get(db).source_quota
    if subscriptions.count_private(db, reader.id, besides=source.id) >= quota:
        _settle(db, source.id)  # an import carries on after this error
        raise QuotaError(
            "You can follow at most %(quota)s sources of your own. "
            "Remove some, or ask the admin for more.",
            quota=quota,
        )
    added = subscriptions.add(db, reader.id, source.id, now, title=title, folder_id=folder_id)
    _settle(db, source.id)
    return added


def follow(
    db: Connection,
    reader: Reader,
    source_id: int,
    now: datetime,
    channel: str = "",
    *,
    title: str = "",
    folder_id: int | None = None,
) -> Subscription:
    """Follow a public source or one channel of it. A site that is off by default is turned on."""
    source = public_source(db, source_id)
    if channel and channel not in source.channels:
        raise BadInputError(
            "%(source)s has no channel %(channel)s.", source=source.title, channel=channel[:40]
        )
    folders.check_owner(db, reader.id, folder_id)
    if source.dormant:
        sources.set_enabled(db, source.id, True)
    return subscriptions.add(
        db, reader.id, source.id, now, channel=channel, title=title, folder_id=folder_id
    )


def public_source(db: Connection, source_id: int) -> Source:
    for source in sources.list_sources(db, [source_id], public_only=True):
        return source
    raise NotFoundError("There is no such source.")


def rename(db: Connection, reader: Reader, subscription_id: int, title: str) -> None:
    """An empty title brings back the source's own."""
    subscriptions.get(db, reader.id, subscription_id)
    subscriptions.change(db, reader.id, subscription_id, title=short_line(title, MAX_TITLE))


def move(db: Connection, reader: Reader, subscription_id: int, folder_id: int | None) -> None:
    subscriptions.get(db, reader.id, subscription_id)
    folders.check_owner(db, reader.id, folder_id)
    subscriptions.change(db, reader.id, subscription_id, folder_id=folder_id)


def change_address(
    db: Connection, reader: Reader, subscription_id: int, url: str, now: datetime
) -> None:
    """Follow a checked address instead. A source that was the reader's alone keeps its articles."""
    old = subscriptions.get(db, reader.id, subscription_id)
    source = sources.get(db, old.source_id)
    if url == source.shown_url:
        return
    if not source.is_plain:
        raise BadInputError("Only the address of a feed or a whole site can be changed.")
    subscriptions.remove(db, reader.id, old.id)
    was_alone = not source.public and not subscriptions.full_text_wishes(db, source.id)
    others = subscriptions.list_subscriptions(db, reader.id)
    new = subscribe(db, reader, Wish(url), now, folder_id=old.folder_id)
    if new in others:
        raise BadInputError("You already follow this address as %(title)s.", title=new.title)
    if was_alone and not new.public:
        target, title = sources.add_heir(db, source, url, now).id, old.own_title
    else:
        target, title = new.source_id, old.title if source.titled else old.own_title
    # Links and reader apps know a subscription by its id.
    subscriptions.change(
        db, reader.id, new.id, id=old.id, source_id=target, title=title, full_text=old.full_text
    )
    for touched in sources.list_sources(db, {source.id, new.source_id, target}):
        if not touched.public:
            _settle(db, touched.id)


def ask_full_text(db: Connection, reader: Reader, subscription_id: int, wish: bool | None) -> None:
    """Whether pages are fetched for entries that are only summaries; None follows the setting."""
    subscription = subscriptions.get(db, reader.id, subscription_id)
    subscriptions.change(db, reader.id, subscription_id, full_text=wish)
    if not subscription.public:
        _settle(db, subscription.source_id)


def unsubscribe(db: Connection, reader: Reader, subscription_id: int) -> None:
    subscription = subscriptions.get(db, reader.id, subscription_id)
    subscriptions.remove(db, reader.id, subscription_id)
    if not subscription.public:
        _settle(db, subscription.source_id)


def unsubscribe_from_all(db: Connection, reader: Reader) -> None:
    for subscription in subscriptions.list_subscriptions(db, reader.id):
        unsubscribe(db, reader, subscription.id)


def refresh(db: Connection, reader: Reader, chosen: Iterable[Subscription], now: datetime) -> None:
    admit(db, {f"refresh {reader.id}": REFRESHES}, now)
    sources.request_crawl(db, {subscription.source_id for subscription in chosen}, now)


def _settle(db: Connection, source_id: int) -> None:
    """Make a private source what its followers ask for, or remove it when it has none."""
    wishes = subscriptions.full_text_wishes(db, source_id)
    if not wishes:
        sources.remove_source(db, source_id)
    else:
        fullest = next(wish for wish in (True, None, False) if wish in wishes)
        sources.set_full_text(db, source_id, fullest)
