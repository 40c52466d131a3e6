"""What the crawler needs of a spider, and what makes `scrapy crawl NAME` run one."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from scrapy import Spider
from scrapy.exceptions import UsageError

from crawler.poll import Poll
from crawler.process import the_store
from index.follow import Follower
from store import sources
from store.sources import Source


def checked_days(days: str | int) -> int:
    """The `days` argument as a number; the setting if it is empty."""
    if days != "" and not (str(days).isdecimal() and 1 <= int(days) <= 36_500):
        raise UsageError(f"days must be a whole number from 1, not {days!r}", print_help=False)
    return int(days or the_store().settings.days)


class SourceSpider(Spider):
    """One is made for each poll, with no crawler; it is pickled to the worker that reads pages.

    The one that Scrapy opens has no `source`, and Scrapy reads all its attributes: so no property
    may need one.
    """

    title = ""
    home = ""  # a spider that has one is a site of the catalogue; the others serve added sources
    enabled = True  # when it first enters the catalogue
    source: Source

    def __init__(self, name: str | None = None, days: str | int = "", **arguments: Any) -> None:
        super().__init__(name, **arguments)
        self.days = checked_days(days)

    @classmethod
    def handles(cls, source: Source) -> bool:
        """Whether this is the spider for that source. No two spiders may say so."""
        return source.kind == "spider" and source.key == cls.name

    @classmethod
    def stands_for(cls, source: Source) -> bool:
        """Whether naming this spider on the command line names that source."""
        return cls.handles(source)

    @classmethod
    def categories(cls) -> list[str]:
        return []

    async def harvest(self, poll: Poll) -> None:
        """Poll `self.source`, with no I/O but the poll's. Raise `ProblemError` if it fails."""
        raise NotImplementedError

    def for_source(self, source: Source, spider: "type[SourceSpider]") -> "SourceSpider":
        """The spider that polls one source of this crawl, with the crawl's `-a` arguments."""
        arguments: dict[str, Any] = {
            k: it for k, it in vars(self).items() if type(it) in (str, int)
        }
        arguments.update(name=spider.name, source=source)
        return spider(**arguments)

    async def start(self) -> AsyncIterator[Any]:
        """Poll this spider's sources. The items are the records of new and changed articles."""
        from crawler.loader import list_sites  # both need this class
        from crawler.run import Crawl

        list_sites()
        with the_store().read() as db:
            mine = [each for each in sources.list_sources(db) if self.stands_for(each)]
        chosen = [each.id for each in mine if each.enabled or self.home]
        async with aclosing(Crawl(self, chosen, Follower(the_store())).records()) as records:
            async for record in records:
                yield record
