"""One crawl: lease the sources, poll each with its spider, and record how it went."""

import asyncio
import gc
import logging
import sys
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from crawler.fetcher import Fetcher, Terms
from crawler.lease import Lease
from crawler.limits import HOST_CONCURRENCY, SOURCES_AT_ONCE
from crawler.load import Load
from crawler.loader import spider_for
from crawler.outcome import conclude
from crawler.pipeline import StorePipeline
from crawler.poll import Poll
from crawler.polling import Tiers
from crawler.problems import UNREACHABLE, PostponedError, ProblemError, first_of, problem_of_bug
from crawler.process import host_key, the_store, utc_now, write
from crawler.spider import SourceSpider
from crawler.worker import Worker
from index.follow import Follower
from ingest.heap import give_back_large_blocks
from ingest.pipeline import Added
from ingest.records import to_record
from store import runs
from store.articles import articles_by_id
from store.errors import UnavailableError
from store.health import describe
from store.polls import Outcome
from store.sources import Source

REPORT_SECONDS = 1.0

log = logging.getLogger(__name__)


def summary(outcome: Outcome) -> str:
    """How a poll went, in a line."""
    health = describe(outcome.entry.problem, outcome.entry.detail)
    result = health.state if health.failed else f"{outcome.entry.articles:,} new"
    return f"{outcome.state.title}: {result}. {health.cause}".rstrip()


class Observer:
    """Is told how a crawl goes. This one writes to the log."""

    def polled(self, outcome: Outcome) -> None:
        health = describe(outcome.entry.problem)
        private = f"Source {outcome.entry.source_id}, a reader's own: {health.state}."
        level = logging.WARNING if health.failed else logging.INFO
        log.log(level, "%s", summary(outcome) if outcome.public else private)

    def waiting(self, count: int) -> None:
        log.info("Waiting for another crawl, which holds %d of the sources.", count)

    def progressed(self, progress: runs.Progress) -> None:
        pass


def _tune_interpreter() -> None:
    give_back_large_blocks()
    gc.freeze()  # the collector need not walk the imported modules again and again
    gc.set_threshold(5_000)  # nor the objects of each request, which are about to be freed
    # After every system call a thread waits this long for a busy one: 5 ms by default.
    sys.setswitchinterval(0.001)


class Crawl:
    def __init__(
        self,
        spider: SourceSpider,
        source_ids: Collection[int],
        indexer: Follower | None,
        *,
        scheduled: bool = False,
        observer: Observer | None = None,
    ) -> None:
        """A scheduled crawl skips the sources that another holds; any other waits for them."""
        self.progress = runs.Progress(sources=len(source_ids))
        self._spider = spider
        self._source_ids = source_ids
        self._scheduled = scheduled
        self._observer = observer or Observer()
        self._settings = the_store().settings
        _tune_interpreter()
        self._worker = Worker()
        self._load = Load()
        self._fetcher = Fetcher(spider.crawler, self._load)
        self._pipeline = StorePipeline(self._worker, self._load, self._saved, indexer)
        self._places = asyncio.Semaphore(SOURCES_AT_ONCE)
        # A slow host's many sources must not take all the places.
        self._host_places: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(HOST_CONCURRENCY)
        )
        self._polls: set[Poll] = set()
        self._pages = self._unreachable = 0  # of finished polls
        self._changed: asyncio.Queue[list[int] | None] | None = None

    async def run(self) -> None:
        lease = Lease()
        finished = False
        try:
            async with asyncio.TaskGroup() as group:
                reporting = group.create_task(self._report(lease.run_id))
                storing = group.create_task(self._pipeline.run())
                await self._poll_all(lease)
                await self._pipeline.close()
                await storing
                reporting.cancel()
            finished = True
        except ExceptionGroup as errors:
            raise first_of(errors) from None
        finally:
            self._worker.close()
            self._pipeline.abandon()
            lease.end(self._counted(), interrupted=not finished)

    async def records(self) -> AsyncGenerator[dict[str, Any], None]:
        """Run, and give the record of each article that is stored or changed."""
        changed = self._changed = asyncio.Queue()
        running = asyncio.create_task(self.run())
        running.add_done_callback(lambda _: changed.put_nowait(None))
        try:
            while (ids := await changed.get()) is not None:
                with the_store().read() as db:
                    articles = articles_by_id(db, ids)
                for article in articles:
                    yield to_record(article)
        finally:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running

    async def _poll_all(self, lease: Lease) -> None:
        wanted = self._source_ids
        async with asyncio.TaskGroup() as group:
            started, told = 0, False
            while wanted:
                taken, wanted = await write(lease.take, wanted)
                for source in taken:
                    group.create_task(self._poll(source, lease.run_id))
                started += len(taken)
                wanted = [] if self._scheduled else wanted
                self.progress.sources = started + len(wanted)
                if wanted:
                    if not told:
                        self._observer.waiting(len(wanted))
                    told = True
                    await asyncio.sleep(REPORT_SECONDS)

    async def _poll(self, source: Source, run_id: int) -> None:
        async with self._host_places[host_key(source.url)], self._places:
            terms = Terms(
                deadline=time.monotonic() + self._settings.source_budget, scheduled=self._scheduled
            )
            poll = Poll(
                source,
                utc_now(),
                fetch=self._fetcher.fetch,
                keep=self._pipeline.keep,
                worker=self._worker,
                load=self._load,
                terms=terms,
            )
            self._polls.add(poll)
            problem = await self._harvest(poll)
            self._polls.remove(poll)
            self._pages += poll.pages
            await self._pipeline.conclude(self._outcome(poll, problem, run_id))

    async def _harvest(self, poll: Poll) -> ProblemError | None:
        try:
            await self._spider.for_source(poll.source, spider_for(poll.source)).harvest(poll)
        except Exception as raised:
            error = first_of(raised)
            if isinstance(error, UnavailableError):
                raise error from None  # the store failed, which no source is to blame for
            return error if isinstance(error, ProblemError) else problem_of_bug(error)
        return None

    def _outcome(self, poll: Poll, problem: ProblemError | None, run_id: int) -> Outcome:
        state, memory = conclude(
            poll.found,
            poll.memory,
            problem,
            started=poll.now,
            now=utc_now(),
            tiers=Tiers.of(self._settings),
            catching_up=poll.catching_up,
        )
        cause = ("postponed", "") if isinstance(problem, PostponedError) else None
        entry = runs.LogEntry(
            run_id,
            poll.source.id,
            poll.now,
            poll.seconds,
            poll.pages,
            0,  # the pipeline counts the articles
            *(cause or (state.problem, state.detail)),
        )
        remembered = msgspec.to_builtins(memory)
        return Outcome(entry, state, remembered, poll.found.passed, poll.source.public)

    def _saved(self, added: Sequence[Added], outcomes: Sequence[Outcome]) -> None:
        self.progress.articles += sum(each.outcome == "new" for each in added)
        if self._changed:
            stored = (each for each in added if each.outcome in ("new", "updated"))
            self._changed.put_nowait([each.article_id for each in stored if each.article_id])
        for outcome in outcomes:
            self.progress.done += 1
            self.progress.failed += describe(outcome.entry.problem).failed
            self._unreachable += outcome.entry.problem in UNREACHABLE
            self._observer.polled(outcome)

    def _counted(self) -> runs.Progress:
        self.progress.pages = self._pages + sum(poll.pages for poll in self._polls)
        self.progress.offline = 0 < self._unreachable == self.progress.sources
        return self.progress

    async def _report(self, run_id: int) -> None:
        while True:
            await write(runs.report, run_id, self._counted(), utc_now())
            self._observer.progressed(self.progress)
            await asyncio.sleep(REPORT_SECONDS)
