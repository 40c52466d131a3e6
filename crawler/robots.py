"""robots.txt, as RFC 9309 has it. Scrapy's own middleware keeps no copy and reads no delay."""

import asyncio
from typing import Self
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from crawler import limits
from crawler.problems import PASSING, ProblemError, problem_of, problem_of_status
from crawler.process import host_key, the_store, utc_now, write
from store import hosts

AGENT = "Jianbao"


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._rules: dict[str, asyncio.Task[Protego | ProblemError]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("is_robots"):
            return
        host = host_key(request.url)
        if host not in self._rules:
            self._rules[host] = asyncio.create_task(self._read(host, request))
        rules = await asyncio.shield(self._rules[host])
        if isinstance(rules, ProblemError):
            raise rules.bare()
        if not rules.can_fetch(request.url, AGENT):
            raise ProblemError("robots")
        request.meta["crawl_delay"] = _delay(rules)

    async def _read(self, host: str, request: Request) -> Protego | ProblemError:
        with the_store().read() as db:
            kept = hosts.robots(db, host)
        if kept and abs(utc_now() - kept.read) < limits.ROBOTS_KEPT:
            rules = Protego.parse(kept.text)
            # A crawl asked for by hand looks again, unless that would cost a rare turn.
            if request.meta.get("scheduled") or _delay(rules) > limits.LONGEST_WAIT.total_seconds():
                return rules
        try:
            text = await self._download(f"{urlsplit(request.url).scheme}://{host}/robots.txt")
        except ProblemError as problem:
            # While the rules cannot be had, the last copy holds; with none, nothing is fetched.
            return (
                Protego.parse(kept.text)
                if kept and problem.problem != "timeout"
                else problem.bare()
            )
        await write(lambda db: hosts.save_robots(db, host, text, utc_now()))
        return Protego.parse(text)

    async def _download(self, url: str) -> str:
        """The file's text; empty when the site has none."""
        request = Request(url, meta={"is_robots": True, "dont_retry": True})
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            problem = problem_of(error)
            if problem.problem in PASSING or problem.until:
                raise problem from None
            return ""
        if response.status >= 500:
            raise problem_of_status(response.status)
        return response.body.decode("utf-8-sig", "replace") if response.status == 200 else ""


def _delay(rules: Protego) -> float:
    stated = rules.crawl_delay(AGENT) or 0
    return min(stated, limits.LONGEST_HOLD.total_seconds()) if stated > 0 else 0
