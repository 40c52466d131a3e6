"""Commands that start with their imports done, so that a fault strikes their work."""

import os
import resource
import signal
import threading
import time
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil
from filelock import FileLock

from index import writer
from jianbao.cli import main
from personal import housekeeping
from tests.support.faults import is_alive

PATIENCE_SECONDS = 120
ORPHAN_SECONDS = 5

_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["__main__", "jianbao.crawling", "jianbao.commands.import_"])


class Run:
    """`jianbao ARGUMENTS`, in a process group of its own. The cap holds for each process."""

    def __init__(self, *arguments: object, cap_megabytes: int = 0) -> None:
        self._log = NamedTemporaryFile()  # noqa: SIM115
        given = ([*map(str, arguments)], dict(os.environ), self._log.name, cap_megabytes)
        self.process = _FORKS.Process(target=_run, args=given)
        self.process.start()

    def runs_after(self, seconds: float) -> bool:
        self.process.join(seconds)
        return self.process.is_alive()

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            head = psutil.Process(self.process.pid)
            return [head, *head.children(recursive=True)]
        return []

    def strike(self, blow: signal.Signals, *, group: bool) -> None:
        """Send the signal, and see that no process or lock is left."""
        family = self.family()
        with suppress(ProcessLookupError):
            (os.killpg if group else os.kill)(self.process.pid, blow)
        self.output()
        give_up = time.monotonic() + ORPHAN_SECONDS
        while orphans := [each for each in family if is_alive(each)]:
            assert time.monotonic() < give_up, f"These linger: {orphans}"
            time.sleep(0.05)
        for lock in Path(os.environ["JIANBAO_HOME"]).rglob("*.lock"):
            with FileLock(lock, timeout=ORPHAN_SECONDS):
                pass

    def output(self) -> str:
        """All that it printed, once it has ended."""
        if self.runs_after(PATIENCE_SECONDS):
            self.process.kill()
            raise AssertionError("The command hangs.")
        text = Path(self._log.name).read_text()
        assert "Traceback" not in text, text
        return text

    def succeeds(self) -> None:
        text = self.output()
        assert self.process.exitcode == 0, text


def _run(arguments: list[str], environment: dict[str, str], log: str, cap_megabytes: int) -> None:
    os.setpgid(0, 0)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    if cap_megabytes:
        resource.setrlimit(resource.RLIMIT_DATA, (cap_megabytes * 10**6,) * 2)
    # With small batches, a small archive has as many commits and merges as a large one.
    writer.BATCH_ARTICLES, housekeeping._BATCH = 25, 5
    try:
        main(arguments, prog_name="jianbao")
    finally:
        threading._shutdown()  # as the interpreter does first; it ends the pools of workers
