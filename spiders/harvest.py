"""One poll of a feed or a site: read the lists that have changed, and follow what is new."""

import asyncio
import zlib
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from msgspec import structs

from crawler import limits
from crawler.entries import Entry, Fetched, Listing
from crawler.memory import Lead, ListMemory, identity, mark_of
from crawler.poll import Poll
from crawler.problems import PASSING, PostponedError, ProblemError
from ingest.draft import Draft
from ingest.links import latest_day
from ingest.urls import host_of, url_key
from spiders.scope import is_under
from spiders.stories import Stories, Verdict

if TYPE_CHECKING:
    from spiders.base import NewsSpider

LEAST_REMEMBERED = 200  # leads of one list
ENOUGH_FAILURES = 3  # pages, with none that succeeds, to blame the source


@dataclass
class _List:
    """A list, while its pages are being read."""

    entry: Entry
    depth: int  # 1 for an entry point
    last: ListMemory
    marks: dict[int, None]  # of its leads in this poll, in order


class Harvest:
    def __init__(self, spider: "NewsSpider", poll: Poll) -> None:
        self._spider = spider
        self._poll = poll
        self._terms = f"{spider.days} {spider.wants_pages()} {spider.article_pattern}"
        self._before = poll.memory.lists if poll.memory.terms == self._terms else {}
        self._lists: dict[str, ListMemory] = {}
        self._opened: set[str] = set()
        self._problems: list[ProblemError] = []
        self._has_news = False  # some list is a feed, or links to stories

    async def run(self, entries: list[Entry]) -> None:
        """Raises `ProblemError` if the source as a whole gave nothing."""
        self._opened = {_name(entry) for entry in entries}
        self._room = len(self._opened) + limits.MAX_CHANNELS
        async with asyncio.TaskGroup() as self._group:
            self._stories = Stories(self._spider, self._poll, self._group)
            await asyncio.wait([self._group.create_task(self._open(each, 1)) for each in entries])
            await self._stories.take(self._poll.memory.backlog)
            self._stories.open()
        self._check()
        self._remember()

    async def _open(self, entry: Entry, depth: int) -> None:
        last = self._lists[_name(entry)] = self._before.get(_name(entry), ListMemory())
        try:
            if self._poll.has_read(last):
                self._has_news |= last.has_news
            else:
                last = await self._read_first_page(_List(entry, depth, last, {}))
        except ProblemError as problem:
            self._problems.append(problem.bare())
            if depth == 1:
                if not isinstance(problem, PostponedError):
                    self._poll.found.dead_lists.append(host_of(entry.url))
                return
        for url, category in last.lists:
            found = Entry(url, category)
            if _name(found) not in self._opened and len(self._opened) < self._room:
                self._opened.add(_name(found))
                self._group.create_task(self._open(found, depth + 1))

    async def _read_first_page(self, it: _List) -> ListMemory:
        fetched = await self._poll.fetch_list(it.entry, it.last)
        unchanged = fetched.status == 304
        memory = structs.replace(
            it.last,
            read=self._poll.now,
            etag=fetched.etag or (it.last.etag if unchanged else ""),
            modified=fetched.modified or (it.last.modified if unchanged else ""),
            digest=it.last.digest if unchanged else zlib.crc32(fetched.body) + 1,
        )
        if memory.digest == it.last.digest:
            self._lists[_name(it.entry)] = memory
        else:
            with self._poll.holding(fetched):
                await self._read_changed(it, fetched, memory)
        self._has_news |= memory.has_news
        self._poll.found.courtesy.append(max(fetched.fresh_for, timedelta(seconds=memory.ttl)))
        return memory

    async def _read_changed(self, it: _List, fetched: Fetched, memory: ListMemory) -> None:
        if not it.last.read:
            self._poll.expect_work()
        listing = await self._poll.read_list(it.entry, fetched)
        if it.depth == 1:
            known_as = self._spider.source.url
            self._spider.identify(self._poll, it.entry, fetched, listing)
            if self._spider.source.url != known_as:
                it.entry = replace(it.entry, url=self._spider.source.url)
                self._opened.add(_name(it.entry))
        leads, others = self._sort(it, listing)
        found = self._spider.explore(listing, others, it.depth)[: limits.MAX_CHANNELS]
        memory.lists = [(each.url, each.category) for each in found]
        memory.ttl = listing.ttl.total_seconds() if listing.ttl else 0
        memory.has_news = bool(leads) or listing.kind != "link"
        verdicts = await self._take(it, leads, fetched)
        self._note_window(it, listing)
        self._group.create_task(self._read_on(it, listing.next_page, verdicts, memory))

    async def _read_on(
        self, it: _List, url: str, verdicts: list[Verdict], memory: ListMemory
    ) -> None:
        """Turn the list's pages while they bring news. A list left halfway is not remembered."""
        for _ in range(limits.MAX_LIST_PAGES - 1):
            if not url or not self._spider.owns_list(url, it.entry):
                break
            if (brought_news := await _any_fresh(verdicts)) is None:
                return
            if not brought_news:
                break
            entry = replace(it.entry, url=url)
            try:
                fetched = await self._poll.fetch_list(entry)
                with self._poll.holding(fetched):
                    listing = await self._poll.read_list(entry, fetched)
            except ProblemError as problem:
                if problem.problem in PASSING or isinstance(problem, PostponedError):
                    return
                break
            verdicts = await self._take(it, self._sort(it, listing)[0], fetched)
            url = listing.next_page
        earlier = [mark for mark in it.last.seen if mark not in it.marks]
        memory.seen = [*it.marks, *earlier[: max(len(it.marks), LEAST_REMEMBERED)]]
        self._lists[_name(it.entry)] = memory

    def _sort(self, it: _List, listing: Listing) -> tuple[list[Lead], list[Entry]]:
        """The stories on a list, and its other links, each with its text as its category."""
        leads, others = [], []
        tomorrow = (self._poll.now + timedelta(days=1)).astimezone(self._spider.day_zone).date()
        for draft in listing.leads:
            if listing.kind != "link" and not self._spider.wants_entry(draft.url):
                continue
            judged = listing.kind == "link" or self._spider.article_pattern
            if not (verdict := self._spider.recognise(draft.url, draft.title) if judged else True):
                others.append(Entry(draft.url, draft.title))
                continue
            day = verdict if isinstance(verdict, date) else self._day_of(draft)
            if isinstance(verdict, date) and listing.kind == "link" and verdict > tomorrow:
                continue  # a calendar of things to come
            # A list that we found ourselves also shows other channels' stories in its margins.
            own = it.depth == 1 or listing.kind != "link" or is_under(draft.url, it.entry.url)
            leads.append(Lead(draft, listing.kind, it.entry.category if own else "", day))
        return leads, others

    def _day_of(self, draft: Draft) -> date | None:
        if draft.published:
            return draft.published.astimezone(self._spider.day_zone).date()
        return None if self._spider.article_pattern else latest_day(draft.url)

    async def _take(self, it: _List, leads: list[Lead], fetched: Fetched) -> list[Verdict]:
        """Hand on the leads that this list has not shown before."""
        seen = set(it.last.seen)
        identities = set(map(identity, seen))
        new = []
        for lead in leads:
            mark = mark_of(lead)
            if mark not in seen and mark not in it.marks:
                lead.edited = identity(mark) in identities
                new.append(lead)
            it.marks[mark] = None
        return await self._stories.take(new, slow=fetched.delay >= limits.SLOW_HOST_SECONDS)

    def _note_window(self, it: _List, listing: Listing) -> None:
        """A feed shows only its latest entries, so polls must come before those are all gone."""
        dates = [draft.published for draft in listing.leads if draft.published]
        if listing.kind != "link" and it.marks:
            found = self._poll.found
            found.windows.append((len(it.marks), min(dates, default=self._poll.now)))
            lost_track = set(map(identity, it.last.seen)).isdisjoint(map(identity, it.marks))
            found.overflowed |= bool(it.last.seen) and lost_track and len(self._opened) == 1

    def _check(self) -> None:
        stories = self._stories
        if not self._has_news:
            worst = (each for each in self._problems if not isinstance(each, PostponedError))
            raise next(worst, None) or next(iter(self._problems), ProblemError("layout"))
        enough = ENOUGH_FAILURES if self._poll.memory.history.recent else 1
        if len(stories.failures) >= enough and not (stories.found or stories.newest_old):
            self._poll.found.passed.clear()  # so that they are tried again, and it stays failing
            raise stories.failures[0]

    def _remember(self) -> None:
        memory, stories, found = self._poll.memory, self._stories, self._poll.found
        if stories.newest_old and not found.arrivals and not memory.history.recent:
            found.arrivals.append(stories.newest_old)  # tells how long it has been frozen
        memory.terms = self._terms
        memory.backlog = stories.backlog[: limits.MAX_BACKLOG]
        # What does not fit in the backlog is found again by reading the lists afresh.
        memory.lists = self._lists if len(stories.backlog) <= limits.MAX_BACKLOG else {}


async def _any_fresh(verdicts: list[Verdict]) -> bool | None:
    """None if the answer rests on pages that were put off."""
    answer: bool | None = False
    for verdict in asyncio.as_completed(verdicts):
        if fresh := await verdict:
            return True
        answer = None if fresh is None else answer
    return answer


def _name(entry: Entry) -> str:
    return f"{url_key(entry.url)} {entry.body.decode(errors='replace')}".rstrip()
