"""From drafts to stored articles: the one way in, for crawls and imports alike."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import TypeVar

from index.analysis import Analyser, remember
from ingest.batch import REFUSED, Added, Batch, Prepared, find_clues
from ingest.draft import Draft
from ingest.hashing import stable_hash
from ingest.limits import within_limits
from ingest.urls import host_of, url_key
from store import deleted, intake
from store.articles import Article
from store.database import Store

__all__ = ["BATCH", "Added", "Pipeline", "Prepared", "batches"]

BATCH = 200  # articles a transaction: other writers wait no longer than one takes

Item = TypeVar("Item")


class Pipeline:
    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _analyser(self) -> Analyser:
        """Made on first use: a process that only commits never needs it."""
        return Analyser(self._store)

    def add(self, source_id: int, drafts: Iterable[Draft], now: datetime) -> list[Added]:
        """Store a source's drafts, and say what became of each."""
        return self.commit(((source_id, self.prepare(draft, now)) for draft in drafts), now)

    def prepare(self, draft: Draft, now: datetime) -> Prepared | None:
        """The half of `add` that writes nothing, for a worker process. None will be refused."""
        fit = within_limits(draft, now)
        return self._prepare(fit, now) if fit else None

    def commit(self, entries: Iterable[tuple[int, Prepared | None]], now: datetime) -> list[Added]:
        """The half of `add` that writes; each entry comes with the id of its source."""
        added: list[Added] = []
        for some in batches(entries):
            usable = [(source_id, entry) for source_id, entry in some if entry]
            stored = iter(self._write(usable, now) if usable else [])
            added += [next(stored) if entry else REFUSED for _, entry in some]
        return added

    def known(self, source_id: int, urls: Iterable[str]) -> set[str]:
        """The addresses not to fetch: the source has their full text, or it was deleted."""
        known = set()
        with self._store.read() as db:
            origin = intake.origins(db, [source_id]).get(source_id)
            for some in batches(urls):
                keys = {url: url_key(url) for url in some}
                traces = deleted.traces_at(db, set(keys.values()))
                done = intake.complete_at(db, source_id, set(keys.values()))
                done |= {key for scope, key in traces if origin and scope == origin.scope}
                known |= {url for url, key in keys.items() if key in done}
        return known

    def _prepare(self, draft: Draft, now: datetime) -> Prepared:
        key = url_key(draft.url)
        label, decider = draft.decided or (draft.category, "")
        analysis = self._analyser.analyse(draft.title, draft.body, label)
        restored = decider and analysis.category_by == "publisher"
        article = Article(
            id=0,
            scope=0,
            story_id=0,
            event_id=None,
            source_title="",
            key=key,
            variant=draft.discriminator,
            url=draft.url,
            site=host_of(draft.url),
            title=draft.title,
            body=draft.body,
            html=draft.html,
            complete=draft.complete,
            published=draft.published,
            first_seen=draft.first_seen or now,
            label=draft.category,
            category=analysis.category,
            category_by=decider if restored else analysis.category_by,
            keywords=analysis.keywords,
            summary=analysis.summary,
            author=draft.author,
            credit=draft.credit,
            image=draft.image,
            comments_url=draft.comments_url,
            enclosures=draft.enclosures,
        )
        return Prepared(article, draft.guid, _digest(draft, key), draft.original, analysis)

    def _write(self, entries: Sequence[tuple[int, Prepared]], now: datetime) -> list[Added]:
        find_clues(entry for _, entry in entries)
        with self._store.write() as db:
            batch = Batch(db, entries)
            added = [batch.take(source_id, entry) for source_id, entry in entries]
            batch.write(now)
            remember(db, batch.public_stories, now)
        return added


def batches(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _digest(draft: Draft, key: str) -> int:
    text = (draft.title, draft.body, draft.html, draft.complete)
    details = (draft.published, draft.category, draft.decided, draft.author, draft.credit)
    media = (draft.image, draft.enclosures, draft.comments_url)
    return stable_hash(key, draft.discriminator, draft.guid, *text, *details, *media)
