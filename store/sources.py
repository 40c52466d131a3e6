"""The sources: adding, finding, switching and removing them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from store import runs
from store.errors import NotFoundError
from store.logins import shown_address
from store.long_keys import fitted
from store.schema.sources import sources
from store.scopes import hand_over_articles, make_articles_public, remove_source_articles
from store.source_options import NO_OPTIONS, SourceOptions
from store.sql import among

# An address is "new" until its first crawl shows whether it is a feed or a site.
Kind = Literal["spider", "new", "feed", "site", "watch", "search", "import"]

MAX_TITLE = 200


@dataclass(frozen=True)
class Source:
    id: int
    key: str  # for a spider, its name
    kind: Kind
    url: str
    site_url: str
    title: str
    titled: bool
    public: bool
    enabled: bool
    dormant: bool  # off only because it was shipped so
    builtin: bool
    full_text: bool | None
    options: SourceOptions
    channels: tuple[str, ...]
    added: datetime
    last_poll: datetime | None
    next_poll: datetime | None
    requested: datetime | None
    errors: int
    problem: str
    detail: str
    newest: datetime | None
    rate: float  # items a day

    @property
    def shown_url(self) -> str:
        return shown_address(self.url, self.public)

    @property
    def is_plain(self) -> bool:
        """A feed or a site that its address alone stands for."""
        return self.kind in {"new", "feed", "site"} and self.options == NO_OPTIONS


_COLUMNS = [sources.c[field.name] for field in fields(Source)]


def add_source(
    db: Connection,
    url: str,
    *,
    public: bool,
    now: datetime,
    kind: Kind = "new",
    title: str = "",
    options: SourceOptions | None = None,
    followed: Collection[int] = (),
) -> Source:
    """The source for this address and these options, made if there is none.

    Adding a private source again as a public one publishes it, with its articles.
    A private one that was redirected here counts only if it is among those `followed`: its
    articles came by an address that the asker does not know.
    """
    options = options or NO_OPTIONS
    key = _key(url, kind, options)
    here = [
        each
        for each in _where(db, (sources.c.url == url) & (sources.c.kind != "spider"))
        if _key(url, each.kind, each.options) == key
    ]
    found = (
        [each for each in here if each.id in followed]
        or _where(db, sources.c.key == key)
        or [each for each in here if each.public]
    )
    if not found:
        return _insert(
            db,
            key=key,
            kind=kind,
            url=url,
            title=title[:MAX_TITLE] or options.query or urlsplit(url).hostname or url,
            titled=bool(title or options.query),
            public=public,
            builtin=kind == "search",  # so BUILTIN_SOURCES=false keeps the words at home
            options=msgspec.to_builtins(options),
            added=now,
        )
    source = found[0]
    if public and not source.public:
        _update(db, source.id, public=True)
        make_articles_public(db, source.id)
    return get(db, source.id)


def add_heir(db: Connection, source: Source, url: str, now: datetime) -> Source:
    """A private source at `url` that takes over a private source's title and articles.

    No address finds it by its key. Those who know only the new address must not get the old
    articles, and those who know only the old one must not learn the new.
    """
    title = source.title if source.titled else urlsplit(url).hostname
    facts = {"url": url, "title": title, "titled": source.titled, "added": now}
    heir = _insert(db, key=f"heir {source.id}", kind="new", public=False, **facts)
    hand_over_articles(db, source.id, heir.id)
    return heir


def import_source(db: Connection, title: str, now: datetime) -> Source:
    """The public source, never crawled, that holds the articles imported under this name."""
    key = f"import {title}"
    if found := _where(db, sources.c.key == key):
        return found[0]
    return _insert(db, key=key, kind="import", title=title[:MAX_TITLE], public=True, added=now)


def passing_source(db: Connection, title: str, now: datetime) -> Source:
    """A private source to store clippings through, which the same transaction must remove."""
    key = f"passing {title}"
    return _insert(db, key=key, kind="import", title=title[:MAX_TITLE], public=False, added=now)


def list_spider(
    db: Connection,
    name: str,
    *,
    title: str,
    url: str,
    channels: Sequence[str],
    builtin: bool,
    enabled: bool,
    now: datetime,
) -> Source:
    """Put a spider in the catalogue. `enabled` counts only the first time."""
    facts = {"title": title, "url": url, "channels": list(channels), "builtin": builtin}
    if found := _where(db, sources.c.key == name):
        _update(db, found[0].id, **facts)
        return get(db, found[0].id)
    switch = {"enabled": enabled, "dormant": not enabled}
    return _insert(db, key=name, kind="spider", public=True, added=now, **switch, **facts)


def get(db: Connection, source_id: int) -> Source:
    if found := _where(db, among(sources.c.id, [source_id])):
        return found[0]
    raise NotFoundError("There is no such source.")


def list_sources(
    db: Connection, ids: Iterable[int] | None = None, *, public_only: bool = False
) -> list[Source]:
    conditions = [] if ids is None else [among(sources.c.id, ids)]
    return _where(db, *conditions, *([sources.c.public] if public_only else []))


def set_enabled(db: Connection, source_id: int, enabled: bool) -> None:
    _update(db, source_id, enabled=enabled, dormant=False)


def set_title(db: Connection, source_id: int, title: str) -> None:
    _update(db, source_id, title=title[:MAX_TITLE], titled=True)


def set_full_text(db: Connection, source_id: int, full_text: bool | None) -> None:
    _update(db, source_id, full_text=full_text)


def remove_source(db: Connection, source_id: int) -> int:
    """Remove it and its subscriptions; say how many articles that only it listed went with it."""
    removed = remove_source_articles(db, source_id)
    db.execute(delete(sources).where(sources.c.id == source_id))
    return removed


def request_crawl(db: Connection, source_ids: Iterable[int], now: datetime) -> None:
    """Refresh now: the scheduler takes these sources at its next look."""
    chosen = among(sources.c.id, source_ids)
    db.execute(update(sources).where(chosen).values(next_poll=now, requested=now))


def crawlable(db: Connection, *, builtin: bool) -> list[Source]:
    return _where(db, _crawlable(builtin))


def due_ids(db: Connection, now: datetime, *, builtin: bool) -> list[int]:
    """The enabled sources whose time has come and that no running crawl holds."""
    waiting = sources.c.next_poll.is_(None) | (sources.c.next_poll <= now)
    clock_went_back = sources.c.last_poll > now
    chosen = _crawlable(builtin) & (waiting | clock_went_back) & runs.is_free(now)
    return list(db.scalars(select(sources.c.id).where(chosen).order_by(sources.c.id)))


def _key(url: str, kind: Kind, options: SourceOptions) -> str:
    purpose = kind if kind in {"watch", "search"} else "address"
    extra = "" if options == NO_OPTIONS else msgspec.json.encode(options).decode()
    return fitted(f"{purpose} {url} {extra}".rstrip())


def _crawlable(builtin: bool) -> ColumnElement[bool]:
    condition = sources.c.enabled & (sources.c.kind != "import")
    return condition if builtin else condition & ~sources.c.builtin


def _insert(db: Connection, **values: Any) -> Source:
    return _source(db.execute(insert(sources).values(values).returning(*_COLUMNS)).one())


def _update(db: Connection, source_id: int, **values: Any) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(values))


def _where(db: Connection, *conditions: ColumnElement[bool]) -> list[Source]:
    rows = db.execute(select(*_COLUMNS).where(*conditions).order_by(sources.c.id))
    return [_source(row) for row in rows]


def _source(row: Row[Any]) -> Source:
    options = msgspec.convert(row.options, SourceOptions)
    values: dict[str, Any] = row._asdict() | {"options": options, "channels": tuple(row.channels)}
    return Source(**values)
