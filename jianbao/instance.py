"""What `serve` runs on an open store, and starting it afresh when a restore replaces that store."""

import gc
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import Event, Thread
from wsgiref.types import StartResponse, WSGIEnvironment

from index.categories.taxonomy import OPERATOR_FILE, load_taxonomy
from index.disk import CHECKPOINT, live_folder, stamp
from ingest.heap import give_back_memory, share_heap
from jianbao.jobs import JOBS
from jianbao.scheduler import Scheduler
from store.articles import last_change
from store.database import DATABASE_FILE, Store, open_store
from store.errors import JianbaoError
from store.own_files import CONFIG
from webui.app import create_app
from webui.warmth import keep_warm, warm_up

LOOK_SECONDS = 1.0
WARM_UP_AFTER_SECONDS = 0.3  # so that the first page does not wait for it
WARM_SECONDS = 1.0
GIVE_BACK_EVERY = 10  # looks

log = logging.getLogger(__name__)


class Instance:
    """A WSGI application, with the scheduler beside it. The listening socket outlives both."""

    def __init__(self, store: Store) -> None:
        share_heap()
        self._trouble = ""
        self._adopt(store, self._look_at_files(store))

    def __call__(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        return self._app(environ, respond)

    @contextmanager
    def running(self) -> Iterator[None]:
        stopped = Event()
        thread = Thread(target=self._run, args=[stopped], name="instance", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()

    def _run(self, stopped: Event) -> None:
        while not stopped.is_set():
            store = self._store
            Thread(target=self._keep_warm, args=[store, stopped], daemon=True).start()
            with Scheduler(store, JOBS).running():
                while store is self._store and not stopped.wait(LOOK_SECONDS):
                    self._renew_if_outdated()
            store.close()

    def _keep_warm(self, store: Store, stopped: Event) -> None:
        app, seen = self._app, None
        for look in count():
            pause = WARM_SECONDS if look else WARM_UP_AFTER_SECONDS
            if stopped.wait(pause) or store is not self._store:
                return
            with suppress(JianbaoError, OSError):  # a page that needs it will report the trouble
                with store.read() as db:
                    state = last_change(db), stamp(live_folder(store.home) / CHECKPOINT)
                if seen is None:
                    warm_up(app)
                    gc.freeze()
                elif state != seen:
                    keep_warm(app)
                seen = state
            if look % GIVE_BACK_EVERY == 0:
                give_back_memory()

    def _renew_if_outdated(self) -> None:
        try:
            files = self._look_at_files(self._store)
            if files != self._files or self._was_restored():
                store = open_store()
                load_taxonomy(store.home)
                self._adopt(store, files)
                log.warning("The store or its settings have changed; now using the new ones.")
            self._store.share_files()
            self._trouble = ""
        except (JianbaoError, OSError) as error:
            if str(error) != self._trouble:
                log.warning("%s", error)
            self._trouble = str(error)

    def _adopt(self, store: Store, files: object) -> None:
        self._app = create_app(store)
        self._store, self._files = store, files
        gc.unfreeze()
        gc.freeze()  # Else every full collection walks all that was imported, and stalls a page.

    def _was_restored(self) -> bool:
        with self._store.read() as db:
            return self._store.is_outdated(db)

    @staticmethod
    def _look_at_files(store: Store) -> object:
        """The files that are read once, and which file the store is."""
        read_once = (store.home / CONFIG, store.home / OPERATOR_FILE)
        database = store.home / DATABASE_FILE
        return (
            [path.read_bytes() if path.exists() else None for path in read_once],
            database.exists() and database.stat().st_ino,
        )
