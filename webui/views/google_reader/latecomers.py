"""Items that bear a time before an app's last sync, but joined the stream only after it.

The store knows when a feed was subscribed to and when a topic was made. Every other cause (a mute
that ends, a second source that lists an old article, an index that lags) shows only in how the
stream differs from what the app last listed, which each server remembers for itself.
"""

import zlib
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flask import g, request

from personal.mutes import LONGEST_HOLD
from store.id_sets import Numbers, as_bits, from_bits, is_among
from store.ledger import Flags
from store.shelf import Entries, Selection
from webui.context import folder_tree, now, per_app, shelf
from webui.views.google_reader import feeds
from webui.views.google_reader.names import ARTICLE_BITS, microseconds

_LATEST = int(LONGEST_HOLD.total_seconds() * 1e6)  # microseconds that storing and indexing may take


class _Listing(NamedTuple):
    time: int
    held: dict[int, bytes]  # by lane, a bit an article, compressed


def arrivals(stream: str, entries: Entries, since: int) -> Numbers:
    """For a whole stream; a latecomer arrives at `since`. Notes the present listing."""
    lanes, ids = entries.id >> ARTICLE_BITS, entries.id & (1 << ARTICLE_BITS) - 1
    rows_of = {lane: rows for lane in (0, *feeds.lanes()) if (rows := lanes == lane).any()}
    then = _listing_at(since, stream, {lane: _packed(ids[rows]) for lane, rows in rows_of.items()})
    if since <= entries.arrived.min(initial=since):
        return entries.arrived
    # What arrived well between that listing and `since`, the app has chosen to skip.
    wanted = (entries.arrived < then.time) | (entries.arrived >= since - _LATEST)
    late = np.zeros(len(ids), bool)
    for lane, rows in rows_of.items():
        unlisted = ~is_among(ids[rows], _unpacked(then.held[lane]) if lane in then.held else ())
        late[rows] = (unlisted & wanted[rows]) | _of_new_feeds(lane, ids[rows], since)
    return entries.arrived.clip(late * since)


def _listing_at(since: int, stream: str, held: dict[int, bytes]) -> _Listing:
    """This app's last one until then, else the earliest that is known."""
    filters = (tuple(request.values.getlist(name)) for name in ("it", "xt"))
    listings = _memory()(hash((g.app_key.id, stream, *filters)))
    # Later pages do not show the app what has joined the first.
    if not listings or (listings[-1].held != held and not request.values.get("c")):
        listings.append(_Listing(microseconds(now()), held))
    known = list(listings)
    return next((each for each in reversed(known) if each.time <= since), known[0])


def _of_new_feeds(lane: int, article_ids: Numbers, since: int) -> Flags | bool:
    if lane:
        return feeds.lanes()[lane].made >= since
    new = [each for each in folder_tree().all_subscriptions() if microseconds(each.added) >= since]
    return bool(new) and is_among(article_ids, shelf().entries(Selection(subscriptions=new)).id)


def _packed(article_ids: Numbers) -> bytes:
    return zlib.compress(as_bits(article_ids), 1)


def _unpacked(packed: bytes) -> Numbers:
    return from_bits(zlib.decompress(packed))


@per_app
def _memory() -> Callable[[int], deque[_Listing]]:
    return lru_cache(maxsize=5_000)(lambda _list: deque(maxlen=4))
