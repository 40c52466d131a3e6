"""Runs a crawl in this process, which can do so once: Twisted's reactor does not restart."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from crawler.run import Crawl, Observer
from crawler.spider import SourceSpider
from index.follow import Follower
from store.runs import Progress

Result = TypeVar("Result")


def crawl(
    source_ids: Collection[int],
    indexer: Follower | None,
    *,
    scheduled: bool = False,
    observer: Observer | None = None,
) -> Progress:
    """Poll the sources. When it returns, all that they gave is stored, and any indexer is done."""

    async def job(spider: SourceSpider) -> Progress:
        run = Crawl(spider, source_ids, indexer, scheduled=scheduled, observer=observer)
        await run.run()
        return run.progress

    return with_scrapy(job)


def with_scrapy(job: Callable[[SourceSpider], Awaitable[Result]]) -> Result:
    """Run a job that is given an open spider, whose `crawler` can fetch.

    Raises what the job raises, and KeyboardInterrupt if a signal ended it.
    """
    results: list[Result] = []
    errors: list[Exception] = []

    class Host(SourceSpider):
        name = "jianbao"

        async def start(self) -> AsyncIterator[Any]:
            try:
                results.append(await job(self))
            except Exception as error:
                errors.append(error)
            return
            yield

    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.set("LOG_INSTALL_ROOT_HANDLER", False)
    # These serve items, logs and followed links. Even one that is turned off would be imported.
    settings.setdict({"EXTENSIONS_BASE": {}, "SPIDER_MIDDLEWARES_BASE": {}})
    settings.set("DOWNLOADER_STATS", False)
    process = AsyncCrawlerProcess(settings)
    # Sources' health says what went wrong, and Scrapy's lines would show private addresses.
    for library in ("scrapy", "twisted"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    crawling = process.crawl(Host)
    process.start()
    if not results:
        raise errors[0] if errors else crawling.exception() or KeyboardInterrupt
    return results[0]
