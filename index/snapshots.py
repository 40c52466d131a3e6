"""Which snapshot answers: the newest that can be read."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from index.disk import CHECKPOINT, condemn, live_folder, next_folder, stamp
from index.engines import EngineError
from index.findings import COMMON_FILE
from index.snapshot import Snapshot
from index.state import index_state, own_checkpoint
from store.database import Store

ATTEMPTS = 4
RETRY_SECONDS = 0.03

Answer = TypeVar("Answer")


class Snapshots:
    """Opens the newest snapshot that can be read, and keeps it while it is the newest."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folders = (live_folder(store.home), next_folder(store.home))
        self._watched = [*(it / CHECKPOINT for it in self._folders), self._folders[0] / COMMON_FILE]
        self._lock = threading.Lock()
        self._stamps: object = None
        self._snapshot: Snapshot | None = None

    def consult(self, question: Callable[[Snapshot], Answer]) -> Answer | None:
        """The answer, or None while there is no index. One that keeps failing is condemned."""
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                snapshot = self._current()
                return question(snapshot) if snapshot else None
            except EngineError:
                self._stamps = None
                if attempts_left:
                    time.sleep(RETRY_SECONDS)  # most likely a writer has just replaced a file
        live, building = self._folders
        condemn(building if stamp(building / CHECKPOINT) and not stamp(live / CHECKPOINT) else live)
        return None

    def is_rebuilding(self) -> bool:
        snapshot = self._snapshot
        is_settled = (
            snapshot is not None
            and snapshot.checkpoint.engine == self._store.settings.engine
            and not self._folders[1].exists()
        )
        return not is_settled and index_state(self._store).rebuilding

    def _current(self) -> Snapshot | None:
        with self._lock:
            stamps = [stamp(path) for path in self._watched]
            if stamps != self._stamps or not (self._snapshot and self._snapshot.is_intact()):
                earlier, self._snapshot = self._snapshot, None
                self._snapshot = self._open(earlier)
                self._stamps = stamps
            return self._snapshot

    def _open(self, earlier: Snapshot | None) -> Snapshot | None:
        """The live index; failing that, as much of the new one as is built."""
        live, building = self._folders
        for folder in (live, building, live):  # it may be swapped in between two looks
            if checkpoint := own_checkpoint(self._store, folder):
                return Snapshot(folder, checkpoint, earlier)
        return None
