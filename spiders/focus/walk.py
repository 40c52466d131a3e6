"""One poll of a focused source: a few pages at a time, until the budget or the links run out."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta

from crawler import limits
from crawler.entries import Entry, Listing
from crawler.memory import Lead
from crawler.poll import Poll
from crawler.problems import PASSING, PostponedError, ProblemError
from ingest.draft import Draft
from ingest.links import latest_day
from ingest.urls import host_of
from spiders.added import AddressSpider
from spiders.focus.frontier import Frontier, Link
from spiders.focus.interest import Interest, Vector
from spiders.focus.pages import link_vectors, read_visit, story_vector
from spiders.stories import combine, with_later_pages

USUAL_BUDGET = 200  # pages
AT_ONCE = 4  # more would be chosen before the last ones had taught anything
LEAST_TEXT = 150  # UTF-8 bytes: 50 Chinese characters, or about 25 English words
NO_STORY_FOR = timedelta(days=1)  # it may be a list, whose links will change


class Walk:
    def __init__(self, spider: AddressSpider, poll: Poll, interest: Interest) -> None:
        self._spider = spider
        self._poll = poll
        self._interest = interest
        self._keywords = spider.source.options.keywords
        self._left = (spider.source.options.pages or USUAL_BUDGET) - poll.pages
        self._frontier = Frontier(interest, self._left, poll.memory.learned)
        self._seen: set[str] = set()
        self._put_off: list[Link] = []
        self._problems: list[ProblemError] = []
        self._has_news = False  # some page is a feed, or links to stories

    async def run(self) -> None:
        """Raises `ProblemError` if the source as a whole gave nothing."""
        poll, frontier = self._poll, self._frontier
        if poll.catching_up and poll.memory.backlog:  # the rest of the last poll's budget
            self._has_news = True
            await self._offer(
                [Link(lead, self._spider.depth() + 1) for lead in poll.memory.backlog]
            )
        else:
            starts = [_list_link(entry, 1) for entry in self._spider.entry_points(poll.now)]
            self._seen = {link.url for link in starts}
            await self._visit_all(starts)
        while self._left > 0 and frontier:
            if not await self._visit_all(frontier.take(min(AT_ONCE, self._left))):
                break
        if not self._has_news:
            raise next(iter(self._problems), ProblemError("layout"))
        room = min(max(self._left, 0), limits.MAX_BACKLOG) if poll.found.resume else 0
        waiting = [link.lead for link in (*self._put_off, *frontier.take(room)) if not link.is_list]
        poll.memory.backlog = waiting[:room]
        poll.memory.learned = frontier.learned()

    async def _visit_all(self, links: Sequence[Link]) -> bool:
        """False when all were put off."""
        before = len(self._put_off)
        async with asyncio.TaskGroup() as group:
            for link in links:
                group.create_task(self._try(link))
        asked = len(links) - (len(self._put_off) - before)
        self._left -= asked
        return asked > 0

    async def _try(self, link: Link) -> None:
        try:
            await self._visit(link)
        except ProblemError as problem:
            self._problems.append(problem.bare())
            if isinstance(problem, PostponedError) or problem.until:
                self._put_off.append(link)
            elif link.depth == 1:
                self._poll.found.dead_lists.append(host_of(link.url))
            elif link.lead.kind != "link":
                await self._keep_as_listed(link)
            elif not link.is_list and problem.problem not in PASSING:
                self._poll.pass_over(link.url)

    async def _visit(self, link: Link) -> None:
        spider, poll = self._spider, self._poll
        entry = Entry(link.url)
        fetched = await (poll.fetch_list(entry) if link.is_list else poll.fetch_page(link.url))
        visit = await poll.work(read_visit, spider, fetched, poll.now, not link.is_list)
        self._seen.add(fetched.url)
        if link.depth == 1:
            spider.identify(poll, entry, fetched, visit.listing)
        if visit.reading:
            if self._judge(link, combine(link.lead, visit.reading.draft), visit.vector):
                page = await with_later_pages(spider, poll, fetched, visit.reading)
                self._left -= bool(visit.reading.next_page)
                await self._keep(link.lead, combine(link.lead, page))
        elif link.lead.kind != "link":
            await self._keep_as_listed(link)
        elif not link.is_list:
            poll.pass_over(link.url, lasting=NO_STORY_FOR)
        await self._follow(link, visit.listing, self._interest.nearness(visit.vector))

    def _judge(self, link: Link, draft: Draft, vector: Vector) -> bool:
        """Whether to keep it. A page that is not kept is not fetched again."""
        wanted = self._interest.wants(vector)
        self._frontier.learn(link, vector, kept=wanted)
        enough = link.lead.kind != "link" or len(draft.body.encode()) >= LEAST_TEXT
        if wanted and enough and not self._is_old(draft.published):
            return True
        self._poll.pass_over(_name(link.lead.draft))
        return False

    async def _keep(self, lead: Lead, draft: Draft) -> None:
        self._poll.found.arrivals.append(draft.published)
        await self._poll.keep(replace(draft, category=self._spider.categorise(draft, lead.listed)))

    async def _keep_as_listed(self, link: Link) -> None:
        """A feed's entry, judged by what the feed says of it."""
        draft = link.lead.draft
        if self._judge(link, draft, await self._poll.work(story_vector, draft, self._keywords)):
            await self._keep(link.lead, draft)
            if not draft.complete or draft.discriminator:
                self._poll.pass_over(_name(draft))  # `known` tells only of whole articles

    async def _follow(self, parent: Link, listing: Listing, nearness: float) -> None:
        if parent.depth > self._spider.depth() and listing.kind == "link":
            return
        leads, others = self._sort(listing)
        stories = [Link(lead, parent.depth + 1, nearness) for lead in self._unjudged(leads)]
        lists = [
            _list_link(entry, parent.depth + 1, nearness)
            for entry in self._spider.explore(listing, others, parent.depth)
        ]
        # A list's next page is older still: of no use once all that this one adds is stale.
        turns = parent.is_list and listing.next_page and (stories or not leads)
        if turns and self._spider.owns_list(listing.next_page, Entry(parent.url)):
            entry = Entry(listing.next_page, parent.lead.draft.title)
            lists.append(_list_link(entry, parent.depth, nearness))
        await self._offer([*stories, *lists])

    def _sort(self, listing: Listing) -> tuple[list[Lead], list[Entry]]:
        """The stories that a page links to, and its other links."""
        spider, leads, others = self._spider, [], []
        for draft in listing.leads:
            if listing.kind != "link":
                leads += [Lead(draft, listing.kind)] if spider.wants_entry(draft.url) else []
            elif _name(draft) in self._seen:
                continue
            elif spider.recognise(draft.url, draft.title):
                leads.append(Lead(draft, "link"))
            else:
                others.append(Entry(draft.url, draft.title))
        self._has_news |= bool(leads) or listing.kind != "link"
        return leads, others

    def _unjudged(self, leads: list[Lead]) -> list[Lead]:
        recent = {_name(it.draft): it for it in leads if not self._is_old(self._latest(it))}
        whole = {it.draft.url: name for name, it in recent.items() if not it.draft.discriminator}
        done = {whole[url] for url in self._poll.known(whole)} | self._poll.passed(recent).keys()
        self._seen |= done | ({_name(lead.draft) for lead in leads} - recent.keys())
        return [lead for name, lead in recent.items() if name not in done]

    async def _offer(self, links: list[Link]) -> None:
        new = {name: it for it in links if (name := _name(it.lead.draft)) not in self._seen}
        self._seen |= new.keys()
        listed = [link for link in new.values() if not self._spider.needs_page(link.lead)]
        waiting = [link for link in new.values() if self._spider.needs_page(link.lead)]
        await asyncio.gather(*map(self._keep_as_listed, listed))
        if waiting:
            drafts = [link.lead.draft for link in waiting]
            vectors = await self._poll.work(link_vectors, drafts, self._keywords)
            for link, vector in zip(waiting, vectors, strict=True):
                self._frontier.add(replace(link, vector=vector))

    def _latest(self, lead: Lead) -> datetime | None:
        if lead.kind != "link" and lead.draft.published:
            return lead.draft.published
        day = latest_day(lead.draft.url)
        return datetime.combine(day, time.max, self._spider.day_zone) if day else None

    def _is_old(self, moment: datetime | None) -> bool:
        horizon = self._spider.horizon(self._poll.now)
        return bool(moment and horizon and moment < horizon)


def _list_link(entry: Entry, depth: int, parent: float = 0) -> Link:
    return Link(Lead(Draft(url=entry.url, title=entry.category), "link"), depth, parent, True)


def _name(draft: Draft) -> str:
    """An address that stands for it alone, though a feed may give many entries one link."""
    return f"{draft.url}#/{draft.discriminator}" if draft.discriminator else draft.url
