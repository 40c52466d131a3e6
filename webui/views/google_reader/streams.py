"""Which items a stream holds."""

from collections.abc import Iterable

import numpy as np

from personal.picks import top_up
from personal.topics import matching
from store import picks, reads
from store.id_sets import as_numbers
from store.ledger import NO_ROWS, Flags
from store.shelf import Entries, Selection
from store.syncing import Star
from webui.context import folder_tree, now, searcher, shelf, signed_in, store, viewer, zone
from webui.views.google_reader import feeds
from webui.views.google_reader.feeds import CLIPPINGS, FOR_YOU_LANE, Feed
from webui.views.google_reader.names import LABEL, READING_LIST, STATE, Item, microseconds

_NONE = Entries(NO_ROWS, NO_ROWS, NO_ROWS, NO_ROWS, np.empty(0, bool))
_READ, _STARRED = f"{STATE}read", f"{STATE}starred"
_UNREAD = (f"{STATE}kept-unread", f"{STATE}unread")


def entries_of(stream: str) -> Entries:
    """With items' numbers for ids, and for arrival the time at which each joined the stream."""
    if stream in (_STARRED, CLIPPINGS):
        return _of_stars(feeds.stars() if stream == _STARRED else feeds.stray_stars())
    if stream == READING_LIST:
        followed = shelf().entries(Selection(subscriptions=folder_tree().all_subscriptions()))
        lanes = map(_of_lane, feeds.lanes().values())
        return Entries._make(map(np.concatenate, zip(followed, *lanes, strict=True)))
    if stream in (_READ, *_UNREAD):
        return narrowed(entries_of(READING_LIST), [stream], [])
    if stream.startswith(STATE):
        return _NONE
    if stream.startswith(LABEL):
        return shelf().entries(Selection(subscriptions=feeds.find_folder(stream).subscriptions))
    feed = feeds.find_feed(stream)
    if feed.subscription:
        return shelf().entries(Selection(subscriptions=[feed.subscription]))
    return _of_lane(feed)


def narrowed(entries: Entries, wanted: Iterable[str], unwanted: Iterable[str]) -> Entries:
    for state in set(wanted):
        entries = _where(entries, _in_state(entries, state))
    for state in set(unwanted):
        entries = _where(entries, ~_in_state(entries, state))
    return entries


def arrived_between(entries: Entries, since: int, before: int) -> Entries:
    """In microseconds; 0 is no bound."""
    return _where(entries, (entries.arrived >= since) & ((entries.arrived < before) | (not before)))


def bring_picks(stream: str) -> None:
    """Before a stream is listed; never before it is marked, which would mark them unseen."""
    for_you = feeds.lanes().get(FOR_YOU_LANE)
    if for_you and stream in (READING_LIST, *_UNREAD, for_you.id):
        top_up(store(), viewer(), shelf(), now())


def picked_at() -> dict[int, int]:
    """By article, when For you handed it over."""
    with store().read() as db:
        given = picks.list_picks(db, signed_in().id)
    return {each.article_id: microseconds(each.picked_at) for each in given}


def _of_lane(feed: Feed) -> Entries:
    if feed.lane == FOR_YOU_LANE:
        times = picked_at()
        entries = shelf().entries(Selection(article_ids=times))
        entries = entries._replace(arrived=as_numbers(times[each] for each in entries.id.tolist()))
    else:
        entries = shelf().entries(matching(searcher(), viewer(), feed.query, now(), zone()))
    return entries._replace(id=entries.id + Item(feed.lane, 0).number)


def _of_stars(stars: list[Star]) -> Entries:
    stories = [star.story_id for star in stars]
    with store().read() as db:
        read = reads.read_stories(db, signed_in().id, stories)
    starred = as_numbers(microseconds(star.starred_at) for star in stars)
    return Entries(
        id=as_numbers(Item(star.lane, star.article_id).number for star in stars),
        story=as_numbers(stories),
        time=starred,
        arrived=starred,
        unread=np.array([story not in read for story in stories], bool),
    )


def _in_state(entries: Entries, state: str) -> Flags:
    if state == _READ:
        return ~entries.unread
    if state in _UNREAD:
        return entries.unread
    if state == _STARRED:
        return np.isin(entries.story, as_numbers(star.story_id for star in feeds.stars()))
    return np.full(len(entries.id), state == READING_LIST)


def _where(entries: Entries, chosen: Flags) -> Entries:
    if chosen.all():
        return entries
    rows = np.flatnonzero(chosen)  # several times as quick as a mask on each column
    return Entries._make(column.take(rows) for column in entries)
