"""The way from the spiders to the store: analysed in a worker, written in batches, then indexed.

A poll's outcome travels the same queue behind its articles, so it is never saved without them.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache

from crawler.load import Load
from crawler.process import the_store, utc_now
from crawler.worker import Worker
from index.follow import Follower
from ingest.draft import Draft
from ingest.pages.document import decode
from ingest.pipeline import Added, Pipeline, Prepared
from store import polls
from store.errors import UnavailableError
from store.polls import Outcome

BATCH = 100  # drafts; each holds its page, and four batches may be on their way
BATCH_BYTES = 8 * 2**20
LINGER_SECONDS = 0.2  # a batch waits this long to fill

Item = tuple[int, Draft] | Outcome
Saved = Callable[[Sequence[Added], Sequence[Outcome]], None]


class StorePipeline:
    def __init__(self, worker: Worker, load: Load, saved: Saved, indexer: Follower | None) -> None:
        self._worker = worker
        self._load = load
        self._saved = saved
        self._queue: asyncio.Queue[Item | None] = asyncio.Queue(2 * BATCH)
        self._closing = asyncio.Event()
        self._drafts = 0
        self._new: Counter[int] = Counter()  # articles, by source
        self._indexer = indexer

    async def keep(self, source_id: int, draft: Draft) -> None:
        self._load.add(_size(draft))
        try:
            await self._queue.put((source_id, draft))
        except asyncio.CancelledError:
            self._load.add(-_size(draft))
            raise

    async def conclude(self, outcome: Outcome) -> None:
        await self._queue.put(outcome)

    async def close(self) -> None:
        await self._queue.put(None)
        self._closing.set()
        if self._indexer:
            self._indexer.hurry()

    async def run(self) -> None:
        """Store what comes until `close`, and return when all of it is searchable."""
        async with asyncio.TaskGroup() as group:
            writing: asyncio.Task[None] | None = None
            closed = False
            while not closed:
                batch = await self._next_batch()
                closed = batch[-1] is None
                drafts = [item for item in batch if isinstance(item, tuple)]
                outcomes = [item for item in batch if isinstance(item, Outcome)]
                prepared = await self._prepare(drafts) if drafts else []
                if writing:
                    await writing
                writing = group.create_task(self._save(prepared, outcomes))
        if self._indexer:
            await asyncio.to_thread(self._indexer.finish)

    def abandon(self) -> None:
        if self._indexer:
            self._indexer.abandon()

    async def _next_batch(self) -> list[Item | None]:
        batch = [await self._queue.get()]
        if batch[0] is not None and self._queue.qsize() < BATCH:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), LINGER_SECONDS)
        size = 0
        while len(batch) < BATCH and size < BATCH_BYTES and not self._queue.empty():
            batch.append(item := self._queue.get_nowait())
            size += _size(item[1]) if isinstance(item, tuple) else 0
        return batch

    async def _prepare(self, drafts: list[tuple[int, Draft]]) -> list[tuple[int, Prepared | None]]:
        self._drafts += len(drafts)
        if self._indexer:
            self._indexer.expect(self._drafts)
        try:
            return await self._worker.run(_prepare, drafts, utc_now())
        except BrokenExecutor:
            raise UnavailableError(
                "The crawl's worker was killed, perhaps for lack of memory. Nothing is lost."
            ) from None
        finally:
            self._load.add(-sum(_size(draft) for _, draft in drafts))

    async def _save(self, prepared: list[tuple[int, Prepared | None]], done: list[Outcome]) -> None:
        self._saved(*await asyncio.to_thread(self._write, prepared, done))

    def _write(
        self, prepared: list[tuple[int, Prepared | None]], done: list[Outcome]
    ) -> tuple[list[Added], list[Outcome]]:
        added = the_pipeline().commit(prepared, utc_now())
        for (source_id, _), result in zip(prepared, added, strict=True):
            self._new[source_id] += result.outcome == "new"
        done = [
            replace(it, entry=replace(it.entry, articles=self._new.pop(it.entry.source_id, 0)))
            for it in done
        ]
        if done:
            with the_store().write() as db:
                polls.record(db, done)
        return added, done


def _size(draft: Draft) -> int:
    return len(draft.original) + len(draft.html) + len(draft.body)


@cache
def the_pipeline() -> Pipeline:
    return Pipeline(the_store())


def warm_up() -> None:
    """Load the tables for encodings, words and categories."""
    title = decode("加载词典".encode())
    the_pipeline().prepare(Draft(url="http://a.example/", title=title), utc_now())


def _prepare(drafts: list[tuple[int, Draft]], now: datetime) -> list[tuple[int, Prepared | None]]:
    return [(source_id, the_pipeline().prepare(draft, now)) for source_id, draft in drafts]
