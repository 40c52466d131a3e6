"""Reads JSON Lines into the store. A worker process prepares batches while this one writes them."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import cache
from itertools import chain, islice

from ingest.json_lines import Line
from ingest.pipeline import BATCH, Pipeline, Prepared
from ingest.processes import start_worker
from ingest.records import RecordError, read_record
from store.database import Store
from store.errors import UnavailableError
from store.settings import Settings
from store.sources import import_source

_BATCH_BYTES = 2 * 2**20
_BATCHES_AHEAD = 3
_SMALL_IMPORT = 1  # batches: with no more, there is nothing to do at the same time


@dataclass
class _Ready:
    entries: list[tuple[str, Prepared]] = field(default_factory=list)  # with the source's title
    complaints: list[str] = field(default_factory=list)
    skipped: int = 0


def import_lines(
    store: Store, lines: Iterable[Line], complain: Callable[[str], None]
) -> Iterator[Counter[str]]:
    """Store the records, yielding the count of each outcome so far. Bad lines are "refused"."""
    pipeline = Pipeline(store)
    source_ids: dict[str, int] = {}
    outcomes: Counter[str] = Counter()
    for ready in _prepared(store, pipeline, _batches(lines)):
        now = datetime.now(UTC)
        if titles := [title for title, _ in ready.entries if title not in source_ids]:
            with store.write() as db:
                source_ids |= {it: import_source(db, it, now).id for it in dict.fromkeys(titles)}
        entries = [(source_ids[title], entry) for title, entry in ready.entries]
        outcomes.update(each.outcome for each in pipeline.commit(entries, now))
        outcomes["refused"] += ready.skipped
        for complaint in ready.complaints:
            complain(complaint)
        yield outcomes


def _batches(lines: Iterable[Line]) -> Iterator[list[Line]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line.content)
        if len(batch) == BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepared(store: Store, pipeline: Pipeline, batches: Iterator[list[Line]]) -> Iterator[_Ready]:
    first = list(islice(batches, _SMALL_IMPORT + 1))
    if len(first) <= _SMALL_IMPORT:
        return (_prepare(pipeline, store.settings.timezone, batch) for batch in first)
    return _prepared_by_worker(store, chain(first, batches))


def _prepared_by_worker(store: Store, batches: Iterator[list[Line]]) -> Iterator[_Ready]:
    """Only the worker loads the dictionaries and the model, which are most of the memory."""
    with start_worker(store) as worker:
        ahead: deque[Future[_Ready]] = deque()
        try:
            for batch in batches:
                ahead.append(worker.submit(_prepare_in_worker, store.settings, batch))
                if len(ahead) > _BATCHES_AHEAD:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        except BrokenExecutor:
            raise UnavailableError(
                "The import's worker was killed, perhaps for lack of memory."
                " What was stored is kept: import the file again."
            ) from None


def _prepare(pipeline: Pipeline, zone: tzinfo, batch: list[Line]) -> _Ready:
    ready = _Ready()
    now = datetime.now(UTC)
    for place, content, problem in batch:
        try:
            if problem:
                raise RecordError(problem)
            record = read_record(content, zone)
            entry = pipeline.prepare(record.draft, now)
            if entry is None:
                raise RecordError("The record has no printable text.")
        except RecordError as error:
            ready.complaints.append(f"{place}: {error}")
            ready.skipped += 1
            continue
        ready.entries.append((record.source, entry))
        if record.unread_date:
            ready.complaints.append(
                f"{place}: {record.unread_date!r} is not a clear date, so the article is undated."
                " Write it like 2026-03-02T09:30+08:00 and import the line again."
            )
    return ready


def _prepare_in_worker(settings: Settings, batch: list[Line]) -> _Ready:
    return _prepare(_worker_pipeline(settings), settings.timezone, batch)


@cache
def _worker_pipeline(settings: Settings) -> Pipeline:
    return Pipeline(Store(settings))
