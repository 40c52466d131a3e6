"""The spider for a watched page: each new link is an article, and so is each change of its text."""

import asyncio
from dataclasses import replace
from datetime import datetime

from crawler import limits
from crawler.entries import Entry, Fetched, is_challenge
from crawler.memory import Lead, ListMemory
from crawler.poll import Poll
from crawler.problems import ProblemError
from ingest.changes import Snapshot, change_report, snapshot
from ingest.draft import Draft
from ingest.hashing import stable_hash
from ingest.links import Link
from ingest.urls import url_key
from spiders.base import NewsSpider
from spiders.stories import Stories
from store.sources import MAX_TITLE, Source

REMEMBERED_LINKS = 2_000  # that have left the page, and are no news if they return
_FEW_LINES = 10


class WatchSpider(NewsSpider):
    name = "watch"

    @classmethod
    def handles(cls, source: Source) -> bool:
        return source.kind == "watch"

    def horizon(self, now: datetime) -> None:
        """What the page newly links to is news to its watcher, however old."""

    async def harvest(self, poll: Poll) -> None:
        source, memory = self.source, poll.memory
        last = memory.lists.get(source.url)
        if poll.catching_up:  # a slow host's one turn goes to a link that was put off
            await self._read_links(poll, [])
            return
        fetched = await poll.fetch_list(Entry(source.url), last)
        poll.found.courtesy.append(fetched.fresh_for)
        if fetched.status == 304:
            await self._read_links(poll, [])
            return
        seen = await poll.work(_look, fetched, source.options.selector)
        if seen.name and not source.titled:
            poll.found.source = replace(source, title=seen.name[:MAX_TITLE], titled=True)
        links = {stable_hash(url_key(link.url)): link for link in seen.links}
        if last:  # the first look is only something to compare with
            if report := change_report(source.url, source.title, memory.lines, seen, poll.now):
                poll.found.arrivals.append(poll.now)
                await poll.keep(report)
            old = set(last.seen)
            await self._read_links(poll, [link for mark, link in links.items() if mark not in old])
        gone = [mark for mark in (last.seen if last else []) if mark not in links]
        marks = [*links, *gone[:REMEMBERED_LINKS]]
        memory.lists = {
            source.url: ListMemory(poll.now, fetched.etag, fetched.modified, seen=marks)
        }
        memory.lines = list(seen.lines)

    async def _read_links(self, poll: Poll, links: list[Link]) -> None:
        leads = [
            Lead(Draft(url=it.url, title=it.text, published=it.published, complete=False), "row")
            for it in links
        ]
        async with asyncio.TaskGroup() as group:
            stories = Stories(self, poll, group)
            await stories.take([*poll.memory.backlog, *leads])
            stories.open()
        poll.memory.backlog = stories.backlog[: limits.MAX_BACKLOG]


def _look(fetched: Fetched, selector: str) -> Snapshot:
    """A page that is blank or barred must not pass for one whose text is all gone."""
    if not fetched.is_markup:
        raise ProblemError("blank")
    seen = snapshot(fetched.page, selector)
    little = seen is None or (not selector and len(seen.lines) + len(seen.links) < _FEW_LINES)
    if (
        little
        and len(fetched.page.tree.findall(".//a")) < _FEW_LINES
        and is_challenge(fetched.page)
    ):
        raise ProblemError("challenge")
    if seen is None:
        raise ProblemError("blank")
    return seen
