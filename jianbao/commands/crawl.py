"""`jianbao crawl`."""

from collections.abc import Sequence

import click

from crawler.process import the_store
from index.follow import Follower
from jianbao.loading import importing


@click.command("crawl")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--due", is_flag=True, help="Only the sources whose time has come, and quietly.")
def command(names: Sequence[str], due: bool) -> None:
    """Fetch the enabled sources now, or those named. When it ends, all is searchable.

    A NAME is a spider's, or a source's number, address or title; it is fetched even if disabled.
    The exit status is 1 only if every source failed.
    """
    indexer = Follower(the_store())
    try:
        if not due:
            indexer.start()  # it loads on another core while this process loads Scrapy
        with importing():
            from jianbao.crawling import crawl_sources
        crawl_sources(names, due, indexer)
    finally:
        indexer.abandon()
