"""`jianbao worker`."""

import gc
import threading
from concurrent.futures import ProcessPoolExecutor

import click

from crawler.launch import crawl
from crawler.lease import bury_dead_runs
from crawler.process import the_store, utc_now
from jianbao.workers import open_queue
from store import sources
from store.database import Store
from store.errors import BadInputError
from store.settings import load_settings
from store.soundness import require_store


@click.command("worker")
def command() -> None:
    """Crawl the sources that the leading server hands out through Redis.

    Ctrl-C or SIGTERM lets the crawl in hand finish; a second one ends it at once.
    """
    settings = load_settings()
    if not settings.redis_url:
        raise BadInputError("Set REDIS_URL, and the same DATABASE_URL as the server's.")
    require_store(settings)
    store = Store(settings)
    store.close()  # a connection must not be carried across a fork
    gc.freeze()
    with open_queue(store) as queue:
        queue.work()


def crawl_share(source_ids: list[int]) -> None:
    """One job. The servers index what it stores, each for itself."""
    bury_dead_runs()
    with the_store().read() as db:
        due = set(source_ids).intersection(sources.due_ids(db, utc_now(), builtin=True))
    if due:
        crawl(due, indexer=None, scheduled=True)
        _free_semaphores()


def _free_semaphores() -> None:
    """RQ ends the process without Python's own clean-up, which the crawl's process pool needs."""
    for thread in threading.enumerate():
        # Not those of thread pools, which idle until the end.
        if type(thread).__module__ == ProcessPoolExecutor.__module__:
            thread.join(timeout=5)
    gc.collect()
