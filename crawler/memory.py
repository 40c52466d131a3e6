"""What one poll of a source leaves for the next.

It is saved in one piece, and only once the poll's articles are stored. A poll that is killed leaves
the old memory, so the next one reads the same lists again and loses nothing.
"""

from datetime import date, datetime, timedelta
from typing import Any

import msgspec

from crawler.entries import LeadKind
from crawler.polling import History
from ingest.draft import Draft
from ingest.hashing import stable_hash

_IDENTITIES, _VERSIONS = 1 << 40, 1 << 22
_CLOCK_DRIFT = timedelta(hours=1)


class Lead(msgspec.Struct, omit_defaults=True):
    """A story as a list gives it, before its page is read."""

    draft: Draft
    kind: LeadKind
    listed: str = ""  # the category of its list
    day: date | None = None  # the last day that its address allows
    stored: bool = False  # as a summary or a headline
    edited: bool = False  # its list has shown it before, in other words
    other_news: bool = False  # than what is or was stored at its link
    tries: int = 0


def mark_of(lead: Lead) -> int:
    """A number for a lead as it now stands; an edit in place keeps its `identity`."""
    it = lead.draft
    edited = (it.title, it.body, it.html, it.published, it.enclosures)
    version = stable_hash(*edited) % _VERSIONS if lead.kind == "entry" else 0
    return stable_hash(it.url, it.discriminator) % _IDENTITIES * _VERSIONS + version


def identity(mark: int) -> int:
    return mark // _VERSIONS


class ListMemory(msgspec.Struct, omit_defaults=True):
    read: datetime | None = None
    etag: str = ""
    modified: str = ""
    digest: int = 0  # of the body, for servers that send no validators
    ttl: float = 0  # seconds
    seen: list[int] = []  # marks of its leads, those of its later pages too
    has_news: bool = False  # it is a feed, or links to stories
    lists: list[tuple[str, str]] = []  # the feeds and channels that it led to, with their names


class Memory(msgspec.Struct, omit_defaults=True):
    terms: str = ""  # what `lists` was gathered under; other terms make it void
    lists: dict[str, ListMemory] = {}
    backlog: list[Lead] = []
    history: History = msgspec.field(default_factory=History)
    # A poll that comes before `next_round` only finishes the round that began at `round`.
    round: datetime | None = None
    next_round: datetime | None = None
    lines: list[str] = []  # a watched page's text
    examples: dict[str, dict[str, float]] = {}  # the vectors of a focused crawl's example pages
    learned: dict[str, float] = {}  # and of the pages that it has kept


def without_future(memory: Memory, now: datetime) -> Memory:
    """Forget what was learnt under a clock that has since been put back.

    Polls under a clock that ran ahead saw a silent source, and took its stories for old ones.
    """
    history = memory.history
    if not history.until or history.until < now + _CLOCK_DRIFT:
        return memory
    recent = tuple(each for each in history.recent if each <= now)
    # With news from the future, it is this clock that is wrong, and rereading would redate it.
    lists = {} if recent == history.recent else memory.lists
    return msgspec.structs.replace(memory, history=History(recent=recent), lists=lists)


def recall(saved: Any) -> Memory:
    try:
        return msgspec.convert(saved or {}, Memory)
    except msgspec.ValidationError:
        return Memory()  # written by another version: one full poll makes it anew
