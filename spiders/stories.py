"""From leads to articles: their pages fetched newest first, read, and kept or put off."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, time
from itertools import count
from typing import TYPE_CHECKING

from crawler import limits
from crawler.entries import Fetched, is_challenge
from crawler.memory import Lead
from crawler.poll import Poll
from crawler.problems import PASSING, PostponedError, ProblemError
from ingest.draft import Draft
from ingest.identity import variant_by_title
from ingest.limits import cut_to_size
from ingest.pages.article import Reading, join_pages
from ingest.urls import url_key
from store import originals

if TYPE_CHECKING:
    from spiders.base import NewsSpider

PAGES_AT_ONCE = 32  # being fetched or read, of one source

# Whether a lead gave news that is recent enough; None when it was put off.
Verdict = asyncio.Future[bool | None]

_AUTHORITY = {"link": 0, "row": 1, "entry": 2}


class Stories:
    def __init__(self, spider: "NewsSpider", poll: Poll, group: asyncio.TaskGroup) -> None:
        self.backlog: list[Lead] = []
        self.failures: list[ProblemError] = []  # of the pages that bare links led to
        self.found = 0  # articles, whatever their age
        self.newest_old: datetime | None = None
        self._spider = spider
        self._poll = poll
        self._group = group
        self._verdicts: dict[str, Verdict] = {}
        self._waiting: dict[str, Lead] = {}
        self._order: asyncio.PriorityQueue[tuple[float, int, str]] = asyncio.PriorityQueue()
        self._serial = count()
        self._readers = 0
        self._open = False

    async def take(self, leads: Iterable[Lead], *, slow: bool = False) -> list[Verdict]:
        """Keep the leads that need no page, and queue the others. `slow` stores them first."""
        verdicts: list[Verdict] = []
        fresh: list[Lead] = []
        for lead in leads:
            key = url_key(lead.draft.url)
            if self._is_old(lead):
                continue
            if key not in self._verdicts:
                self._verdicts[key] = asyncio.get_running_loop().create_future()
                fresh.append(lead)
            elif not self._spider.needs_page(lead):
                fresh.append(lead)  # a feed may give several entries one link
            elif key in self._waiting:
                self._waiting[key] = _better(self._waiting[key], lead)
            verdicts.append(self._verdicts[key])
        await self._route(fresh, slow)
        self._start_readers()
        return verdicts

    def open(self) -> None:
        """Begin fetching. Until then leads only gather, so that the newest can go first."""
        self._open = True
        self._start_readers()

    async def _route(self, leads: list[Lead], slow: bool) -> None:
        other_news = self._poll.given_away([lead.draft for lead in leads if lead.edited])
        other_news |= {lead.draft.url for lead in leads if lead.other_news}
        unread = {lead.draft.url for lead in leads if self._spider.needs_page(lead)} - other_news
        known = self._poll.known(unread)
        passed, shared = self._poll.passed(unread - known), self._poll.shared(unread - known)
        for lead in leads:
            url = lead.draft.url
            lead.other_news = url in other_news
            lead.edited &= not lead.other_news
            if url in known or not self._spider.needs_page(lead):
                await self._keep_as_listed(lead, known=url in known)
            elif url in passed and not ((dated := passed[url]) and self._is_recent(dated)):
                await self._keep_as_listed(lead, passed=True)
            elif url in shared and lead.draft.title:
                await self._keep(lead, lead.draft)  # lists the stored article, and spares its page
                self.found += 1
                self._decide(lead, True)
            else:
                await self._queue(lead, slow)

    def _is_recent(self, moment: datetime) -> bool:
        horizon = self._spider.horizon(self._poll.now)
        return horizon is None or moment >= horizon

    def _is_old(self, lead: Lead) -> bool:
        latest = lead.draft.published if lead.kind != "link" else None
        if not latest and lead.day:
            latest = datetime.combine(lead.day, time.max, self._spider.day_zone)
        if latest and not self._is_recent(latest):
            self._note_old(latest)
            return True
        return False

    def _note_old(self, moment: datetime) -> None:
        self.newest_old = max(moment, self.newest_old or moment)

    async def _keep_as_listed(
        self, lead: Lead, *, known: bool = False, passed: bool = False
    ) -> None:
        """Of an article that is stored, or whose page was given up, only an edit is news."""
        if (lead.edited or not (known or passed)) and lead.kind != "link":
            await self._keep(lead, lead.draft)
        self.found += not passed
        self._decide(lead, not passed)

    async def _queue(self, lead: Lead, slow: bool) -> None:
        key = url_key(lead.draft.url)
        if slow and not lead.other_news:
            await self._keep_headline(lead)
        day = datetime.combine(lead.day, time.min, UTC) if lead.day else None
        moment = lead.draft.published or day or self._poll.now
        self._waiting[key] = lead
        self._order.put_nowait((-moment.timestamp(), next(self._serial), key))

    def _start_readers(self) -> None:
        while self._open and self._readers < min(PAGES_AT_ONCE, self._order.qsize()):
            self._readers += 1
            self._group.create_task(self._read_queue())

    async def _read_queue(self) -> None:
        while not self._order.empty():
            key = self._order.get_nowait()[-1]
            lead = self._waiting.pop(key)
            if self._verdicts[key].done():
                continue  # a feed has given its whole text meanwhile
            try:
                self._decide(lead, await self._follow(lead))
            except ProblemError as problem:
                self._decide(lead, await self._fail(lead, problem))
        self._readers -= 1

    async def _follow(self, lead: Lead) -> bool:
        draft = combine(lead, await read_story(self._spider, self._poll, lead.draft.url, lead))
        self.found += 1
        if draft.published and not self._is_recent(draft.published):
            self._poll.pass_over(draft.url, draft.published)
            self._note_old(draft.published)
            return False
        await self._keep(lead, draft)
        return draft.published is not None  # undated pages are no reason to dig deeper

    async def _fail(self, lead: Lead, problem: ProblemError) -> bool | None:
        put_off = isinstance(problem, PostponedError) or problem.problem == "busy"
        again = put_off or (problem.problem in PASSING and lead.tries + 1 < limits.PAGE_TRIES)
        if lead.other_news:
            if not again:  # until then, its page may yet take the old text's place
                await self._keep(lead, lead.draft)
        elif put_off or lead.kind != "link":
            await self._keep_headline(lead)
        elif not lead.tries and problem.problem != "robots":
            self.failures.append(problem.bare())
        lead.tries += not put_off
        if again:
            self.backlog.append(lead)
        else:
            self._poll.pass_over(lead.draft.url)
        return None if put_off else False

    async def _keep_headline(self, lead: Lead) -> None:
        """A bare link must at least state its day: otherwise it may be old, or no story at all."""
        if not lead.stored and (lead.kind != "link" or (lead.day and lead.draft.title)):
            self.found += 1
            await self._keep(lead, lead.draft)

    async def _keep(self, lead: Lead, draft: Draft) -> None:
        if not lead.stored and not lead.edited:
            self._poll.found.arrivals.append(draft.published)
        lead.stored = True
        if lead.other_news and not draft.complete and self._poll.has_full_text(draft.url):
            # Otherwise its headline would be put over the old text.
            draft = replace(draft, discriminator=variant_by_title(draft.title))
        await self._poll.keep(replace(draft, category=self._spider.categorise(draft, lead.listed)))

    def _decide(self, lead: Lead, fresh: bool | None) -> None:
        verdict = self._verdicts[url_key(lead.draft.url)]
        if not verdict.done():
            verdict.set_result(fresh)


async def read_story(spider: "NewsSpider", poll: Poll, url: str, lead: Lead | None = None) -> Draft:
    """The article at an address, with its later pages. Raises `ProblemError` if there is none."""
    fetched = await poll.fetch_page(url)
    # A feed that gives no text of its own is taken at its word that the page is an article.
    vouched = lead is not None and lead.kind == "entry" and not lead.draft.body
    reading = await poll.work(_read_page, spider, fetched, poll.now, vouched)
    return await with_later_pages(spider, poll, fetched, reading, lead)


async def with_later_pages(
    spider: "NewsSpider", poll: Poll, fetched: Fetched, reading: Reading, lead: Lead | None = None
) -> Draft:
    """The whole story, of which the first page has been read."""
    draft = replace(reading.draft, original=originals.pack(fetched.body))
    seen = {fetched.url, lead.draft.url if lead else fetched.url}
    while reading.next_page not in ("", *seen) and len(seen) < limits.MAX_STORY_PAGES:
        seen.add(reading.next_page)
        try:
            fetched = await poll.fetch_page(reading.next_page, continued=True)
            reading = await poll.work(_read_page, spider, fetched, poll.now, True)
        except ProblemError as problem:
            last_try = lead is None or lead.tries + 1 >= limits.PAGE_TRIES
            if isinstance(problem, PostponedError) or (problem.problem in PASSING and not last_try):
                raise  # half a story would pass for a whole one
            break
        draft = replace(join_pages(draft, reading.draft), original=b"")  # one page is not the story
    return draft


def combine(lead: Lead, page: Draft) -> Draft:
    """The article, from what its list said and what its page says."""
    listed = lead.draft
    if lead.kind != "link" and len(page.body) < len(listed.body) * 0.8 and "<img" not in page.html:
        return listed  # a paywall or a cookie notice
    first, second = (listed, page) if lead.kind == "entry" else (page, listed)
    cut_short = first.title.endswith(("…", "...")) and second.title
    return replace(
        listed,
        title=second.title if cut_short else first.title or second.title,
        body=page.body or listed.body,
        html=page.html,
        published=first.published or second.published,
        category=first.category or second.category,
        author=first.author or second.author,
        credit=first.credit or second.credit,
        image=first.image or second.image,
        complete=True,
        original=page.original,
    )


def _read_page(spider: "NewsSpider", fetched: Fetched, now: datetime, vouched: bool) -> Reading:
    if not fetched.is_markup:
        raise ProblemError("layout")
    reading = spider.read(fetched.page, now)
    reading = replace(reading, draft=cut_to_size(reading.draft))
    if reading.is_article:
        return reading
    if len(reading.draft.body) < 200 and is_challenge(fetched.page):
        raise ProblemError("challenge")
    if not (vouched and reading.draft.body):
        raise ProblemError("layout")
    return reading


def _better(one: Lead, other: Lead) -> Lead:
    best = max(one, other, key=lambda lead: _AUTHORITY[lead.kind])
    best.listed = one.listed or other.listed
    best.stored, best.tries = one.stored or other.stored, max(one.tries, other.tries)
    best.other_news = one.other_news or other.other_news
    return best
