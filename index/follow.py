"""Keeping the index up with the store, and building a new one when the old one will not do."""

import gc
import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from index.children import Child
from index.disk import Checkpoint, condemn, live_folder, next_folder
from index.state import index_state, own_checkpoint
from store.articles import last_change
from store.database import Store, open_store
from store.errors import JianbaoError, UnavailableError
from store.indexing import count_changes
from store.settings import PREFIX

Progress = Callable[[int, int], None]  # changes done, and changes in all

LOCK_FILE = "index.lock"
FOLLOWER_FILE = "index-follower.lock"
SMALL_JOB = 150  # articles: indexed in less time than a follower takes to start
SHORT_JOB_SECONDS = 5
PAUSE_SECONDS = 1.0  # between a follower's passes: fewer, larger commits cost less
_HURRY = b"!"  # any other input, or its end, tells the child to finish


def catch_up(
    store: Store, progress: Progress | None = None, *, rebuild: bool = False, wait: bool = True
) -> None:
    """Return when all that is now in the store is searchable, whichever process does the work.

    Without `wait`, return at once if another process is at it.
    """
    if not rebuild and not index_state(store).due:
        return
    with store.read() as db:
        target = last_change(db)
    lock = FileLock(store.home / LOCK_FILE)
    while True:
        with suppress(Timeout), lock.acquire(timeout=0.1):
            _update(store, progress, rebuild)
            return
        if not wait or (not rebuild and _has_reached(store, target)):
            return


class Follower:
    """Indexes in a child process while the caller writes, if the job is worth starting one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._child: Child | None = None
        self._began = time.monotonic()

    def expect(self, articles: int) -> None:
        """Say how many have come so far."""
        is_small = articles < SMALL_JOB and time.monotonic() - self._began < SHORT_JOB_SECONDS
        if not is_small:
            self.start()

    def start(self) -> None:
        if self._child:
            return
        settings = self._store.settings
        told = ("home", "engine", "database_url")
        self._child = Child(
            [sys.executable, "-P", "-m", "index.follow"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=os.environ | {PREFIX + it.upper(): str(getattr(settings, it)) for it in told},
        )

    def hurry(self) -> None:
        """The end is near: cut the pause short, so that little is left for `finish` to wait for."""
        if self._child and self._child.stdin:
            with suppress(BrokenPipeError):
                os.write(self._child.stdin.fileno(), _HURRY)

    def finish(self) -> None:
        """Return when all is searchable, even what an earlier, killed writer left."""
        if self._child:
            self._child.communicate(b"\n")
        catch_up(self._store)

    def abandon(self) -> None:
        """Stop at once. That is safe at any moment: the next writer goes on from the checkpoint."""
        if self._child:
            self._child.kill()
            self._child.wait()


def needs_indexer(store: Store) -> bool:
    """Whether there is work to do, and no crawl or import has an indexer of its own at it."""
    if not index_state(store).due:
        return False
    with suppress(Timeout), FileLock(store.home / FOLLOWER_FILE).acquire(blocking=False):
        return True
    return False


def _follow_until_told(store: Store) -> None:
    """The child's work. Its input also ends if the parent is killed."""
    from index.writer import warm_up

    warm_up(store.settings.engine)
    gc.freeze()
    sign = FileLock(store.home / FOLLOWER_FILE)
    while True:
        with suppress(Timeout):
            sign.acquire(blocking=False)
        catch_up(store)
        if select.select([sys.stdin], [], [], PAUSE_SECONDS)[0] and os.read(0, 1) != _HURRY:
            catch_up(store)
            return


def _has_reached(store: Store, target: int) -> bool:
    checkpoint = _current(store, live_folder(store.home))
    return checkpoint is not None and checkpoint.mark.number >= target


def _current(store: Store, folder: Path) -> Checkpoint | None:
    checkpoint = own_checkpoint(store, folder)
    return checkpoint if checkpoint and checkpoint.engine == store.settings.engine else None


def _update(store: Store, progress: Progress | None, rebuild: bool) -> None:
    from index.engines import EngineError  # numpy: not for those who only wait or watch
    from index.writer import create_index

    live, building = live_folder(store.home), next_folder(store.home)
    if not rebuild:
        folder = building if building.exists() else live
        try:
            if checkpoint := _current(store, folder):
                _fill(store, folder, checkpoint, progress)
                return
        except (EngineError, FileNotFoundError):
            condemn(folder)
    try:
        _fill(store, building, create_index(building, store.settings.engine), progress)
    except EngineError as error:
        raise UnavailableError("The search index cannot be used: %(cause)s", cause=error) from error


def _fill(store: Store, folder: Path, checkpoint: Checkpoint, progress: Progress | None) -> None:
    """Apply the changes that are waiting, and make the folder the live one."""
    from index.writer import IndexWriter

    writer = IndexWriter(store, folder, checkpoint)
    with store.read() as db:
        waiting = count_changes(db, checkpoint.mark.number)
        target = last_change(db)
    done = 0
    while checkpoint.mark.number < target and (count := writer.apply_batch()):
        done += count
        if progress:
            progress(min(done, waiting), waiting)
    writer.finish()
    live = live_folder(store.home)
    old = live.with_name("old")
    shutil.rmtree(old, ignore_errors=True)
    if folder != live:
        with suppress(FileNotFoundError):
            live.rename(old)
        folder.rename(live)
        shutil.rmtree(old, ignore_errors=True)


if __name__ == "__main__":
    # The parent catches up after this process, and so meets and reports the same errors.
    with suppress(KeyboardInterrupt, JianbaoError, OSError):
        _follow_until_told(open_store())
    os._exit(0)  # the parent is waiting, and all is on disk
