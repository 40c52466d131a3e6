"""One poll of one source: all the I/O that a spider may ask for, and the notes that it leaves."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, TypeVar

from crawler import limits
from crawler.entries import Entry, Fetched, Listing
from crawler.fetcher import Fetch, Terms
from crawler.load import Load
from crawler.memory import ListMemory, recall, without_future
from crawler.pipeline import the_pipeline, warm_up
from crawler.problems import UNREACHABLE, PostponedError, ProblemError, problem_of_bug
from crawler.process import host_key, the_store, write
from crawler.worker import Worker
from ingest.draft import Draft
from ingest.identity import is_another_item
from ingest.pipeline import batches
from ingest.urls import url_key
from store import intake, polls, sources
from store.articles import articles_by_id
from store.errors import BadInputError, JianbaoError
from store.sources import Source
from store.visibility import PUBLIC_SCOPE

PASSED_FOR = timedelta(days=90)

Result = TypeVar("Result")
Keep = Callable[[int, Draft], Awaitable[None]]

# More threads would only share the interpreter's lock, and no list would be ready until all were.
_list_reader = ThreadPoolExecutor(1)


@dataclass
class Findings:
    """What a poll learns about its source."""

    source: Source  # replaced when its kind, address or name turns out to be another
    arrivals: list[datetime | None] = field(default_factory=list)  # the times of its new items
    windows: list[tuple[int, datetime]] = field(default_factory=list)  # see polling.with_windows
    overflowed: bool = False
    dead_lists: list[str] = field(default_factory=list)  # the hosts of entry points that failed
    courtesy: list[timedelta] = field(default_factory=list)  # by ttl or cache headers, a list each
    passed: list[polls.Passed] = field(default_factory=list)
    resume: datetime | None = None  # when work that was put off can go on


class Poll:
    def __init__(
        self,
        source: Source,
        now: datetime,
        *,
        fetch: Fetch,
        keep: Keep,
        worker: Worker,
        load: Load,
        terms: Terms,
    ) -> None:
        self.source = source
        self.now = now
        self.found = Findings(source)
        self.pages = 0  # fetched
        self.headers: Mapping[str, str] = {}
        with the_store().read() as db:
            self.memory = without_future(recall(polls.memory(db, source.id)), now)
        self.catching_up = bool(
            terms.scheduled
            and not (source.requested or source.errors)
            and self.memory.round
            and self.memory.next_round
            and self.memory.round <= now < self.memory.next_round
        )
        self._worker = worker
        self._load = load
        self._fetch = fetch
        self._keep = keep
        self._terms = replace(terms, source_id=source.id)
        self._requests_left = source.options.pages or limits.MAX_PAGES
        self._unanswered: Counter[str] = Counter()
        self._named = False
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    async def fetch_list(self, entry: Entry, last: ListMemory | None = None) -> Fetched:
        """Fetch a list; with `last`, only if it has changed since. Raises `ProblemError`."""
        if last and entry.method == "GET":
            validators = {"If-None-Match": last.etag, "If-Modified-Since": last.modified}
            given = {name: value for name, value in validators.items() if value}
            entry = replace(entry, headers={**entry.headers, **given})
        return await self._request(entry, self._terms)

    def holding(self, fetched: Fetched) -> AbstractContextManager[None]:
        """Count a list against the crawl's memory while it is dealt with. Fetch nothing within."""
        return self._load.holding(len(fetched.body))

    async def read_list(self, entry: Entry, fetched: Fetched) -> Listing:
        loop = asyncio.get_running_loop()
        try:
            # A copy, so that its parsed page goes as soon as it is read.
            return await loop.run_in_executor(_list_reader, entry.read, replace(fetched), self.now)
        except BadInputError as error:
            raise ProblemError("limit", error) from None

    async def fetch_page(self, url: str, *, continued: bool = False) -> Fetched:
        """Fetch a story's page. A later page of it waits for its turn, however slow the host."""
        hurried = self._terms.hurried and not continued
        return await self._request(Entry(url), replace(self._terms, retry=True, hurried=hurried))

    def has_read(self, last: ListMemory) -> bool:
        """Whether this poll only finishes a round in which that list was read already."""
        since = self.memory.round
        return bool(self.catching_up and last.read and since and last.read >= since)

    def expect_work(self) -> None:
        """Have the worker load its dictionaries now, while the first list is being read."""
        self._worker.warm_up(warm_up)

    async def work(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a function in a worker process. A failure of it raises `ProblemError`."""
        size = sum(len(each.body) for each in arguments if isinstance(each, Fetched))
        try:
            with self._load.holding(size, jobs=1):
                return await self._worker.run(function, *arguments, size=size)
        except (ProblemError, JianbaoError):
            raise
        except Exception as error:
            raise problem_of_bug(error) from None

    async def keep(self, draft: Draft) -> None:
        if not self._named and (title := self.found.source.title) != self.source.title:
            self._named = True  # an article takes its source's name when it is stored
            await write(sources.set_title, self.source.id, title)
        await self._keep(self.source.id, draft)

    def pass_over(
        self, url: str, published: datetime | None = None, *, lasting: timedelta = PASSED_FOR
    ) -> None:
        """Do not fetch this page again. Give `published` when its age is the only reason."""
        self.found.passed.append(polls.Passed(url_key(url), published, self.now + lasting))

    def known(self, urls: Collection[str]) -> set[str]:
        """The addresses whose articles are stored in full, or were deleted."""
        return the_pipeline().known(self.source.id, urls) if urls else set()

    def has_full_text(self, url: str) -> bool:
        with the_store().read() as db:
            return bool(intake.complete_at(db, self.source.id, [url_key(url)]))

    def given_away(self, drafts: Collection[Draft]) -> set[str]:
        """The addresses of the edited entries that are like no article which is stored there."""
        found: set[str] = set()
        for some in batches(it for it in drafts if it.title and not it.discriminator):
            at_key = defaultdict(list)
            with the_store().read() as db:
                origin = intake.origins(db, [self.source.id]).get(self.source.id)
                held = intake.at_keys(db, {url_key(it.url) for it in some})
                own = [it.id for it in held if origin and it.scope == origin.scope]
                for each in articles_by_id(db, own):
                    at_key[each.key].append(each)
            found |= {
                it.url
                for it in some
                if all(is_another_item(it, each) for each in at_key[url_key(it.url)])
            }
        return found

    def shared(self, urls: Collection[str]) -> set[str]:
        """The addresses whose full text another public source has brought, if this is one."""
        found: set[str] = set()
        for some in batches(urls if self.source.public else ()):
            keys = {url: url_key(url) for url in some}
            with the_store().read() as db:
                held = intake.at_keys(db, set(keys.values()))
            whole = {
                it.key for it in held if it.scope == PUBLIC_SCOPE and it.complete and not it.variant
            }
            found |= {url for url, key in keys.items() if key in whole}
        return found

    def passed(self, urls: Iterable[str]) -> dict[str, datetime | None]:
        """The addresses that earlier polls passed over, each with its date if it was too old."""
        keys = {url: url_key(url) for url in urls}
        if not keys:
            return {}
        with the_store().read() as db:
            found = polls.passed_among(db, self.source.id, set(keys.values()), self.now)
        return {url: found[key] for url, key in keys.items() if key in found}

    async def _request(self, entry: Entry, terms: Terms) -> Fetched:
        host = host_key(entry.url)
        if self._requests_left <= 0 or self._unanswered[host] >= limits.GIVE_UP_AFTER:
            raise PostponedError  # until the next ordinary poll
        self._requests_left -= 1
        try:
            fetched = await self._fetch(
                replace(entry, headers={**self.headers, **entry.headers}), terms
            )
        except ProblemError as error:
            self._unanswered[host] += error.problem in UNREACHABLE
            if error.until or isinstance(error, PostponedError):
                later = error.until or self.now
                self.found.resume = min(later, self.found.resume or later)
            raise
        self._unanswered[host] = 0
        self.pages += 1
        return fetched
