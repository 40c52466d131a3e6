"""What `jianbao crawl` does: choose the sources, crawl them, and say how it went."""

import sys
from collections.abc import Sequence

import click

from crawler.launch import crawl
from crawler.lease import bury_dead_runs
from crawler.loader import list_sites
from crawler.naming import find_sources
from crawler.process import the_store, utc_now
from crawler.run import Observer, summary
from index.follow import Follower
from jianbao.workers import hand_to_workers
from store import sources
from store.errors import BadInputError, UnavailableError
from store.polls import Outcome
from store.runs import Progress

_CLEAR_LINE = "\r\x1b[K"


def crawl_sources(names: Sequence[str], due: bool, indexer: Follower) -> None:
    list_sites()
    bury_dead_runs()
    if not (chosen := _choose(names, due)):
        if not due:
            indexer.finish()
            click.echo("There is no source to crawl. `jianbao add URL` adds one.")
        return
    if due and not names and hand_to_workers(the_store(), chosen):
        return
    progress = crawl(chosen, indexer, scheduled=due, observer=Observer() if due else Printer())
    if due:
        return
    click.echo(
        f"{_clear()}New articles: {progress.articles:,}. Pages fetched: {progress.pages:,}."
        f" Sources that failed: {progress.failed:,} of {progress.done:,}."
    )
    if progress.offline:
        raise UnavailableError("No source could be reached. Is the network down?")
    if 0 < progress.failed == progress.done:
        raise UnavailableError("Every source failed.")


def _choose(names: Sequence[str], due: bool) -> list[int]:
    builtin = the_store().settings.builtin_sources
    with the_store().read() as db:
        if not names:
            if due:
                return sources.due_ids(db, utc_now(), builtin=builtin)
            return [source.id for source in sources.crawlable(db, builtin=builtin)]
        named = find_sources(names, sources.list_sources(db))
        ready = set(sources.due_ids(db, utc_now(), builtin=True))
    for source in named:
        if source.kind == "import":
            raise BadInputError("%(name)s was imported, and cannot be crawled.", name=source.title)
    return [source.id for source in named if source.id in ready or not due]


class Printer(Observer):
    def polled(self, outcome: Outcome) -> None:
        click.echo(_clear() + summary(outcome))

    def waiting(self, count: int) -> None:
        click.echo(f"{_clear()}Waiting for another crawl, which holds {count:,} of the sources.")

    def progressed(self, progress: Progress) -> None:
        if _clear():
            click.echo(
                f"{_clear()}{progress.done:,} of {progress.sources:,} sources,"
                f" {progress.pages:,} pages, {progress.articles:,} new articles",
                nl=False,
            )


def _clear() -> str:
    """On a terminal, the last line shows the progress and is written over."""
    return _CLEAR_LINE if sys.stdout.isatty() else ""
