"""A worker process, for the work on a text that needs no lock."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process

from store.database import Store


def start_worker(store: Store, begin: Callable[[], object] = int) -> ProcessPoolExecutor:
    """It calls `begin` first, and ends with this process. Not from within a transaction.

    A fork takes milliseconds, and a new interpreter over a second of imports. But no lock survives
    a fork, so there must be no other thread and no connection to the database.
    """
    forking = sys.platform == "linux" and threading.active_count() == 1
    if forking:
        store.close()  # it connects again when it is next used
    context = get_context("fork" if forking else "spawn")
    pool = ProcessPoolExecutor(1, context, _set_up, (begin,))
    pool.submit(int)  # a pool starts nothing before its first job
    return pool


def _set_up(begin: Callable[[], object]) -> None:
    signal.set_wakeup_fd(-1)  # or the parent's event loop would be told of this one's signals
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its worker itself
    threading.Thread(target=_end_with_parent, daemon=True).start()
    begin()


def _end_with_parent() -> None:
    """A pool's worker would wait for ever on a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
