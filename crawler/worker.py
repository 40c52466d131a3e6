"""A child process for the work that would hold up downloads: reading pages and analysing text.

There is one, whatever the cores: a second would load 170 MB of dictionaries again.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from crawler.operators import mount_folder
from crawler.process import the_store
from ingest.processes import start_worker

Result = TypeVar("Result")
Job = Callable[[], Any]
Answer = tuple[Any, Exception | None]
_Waiting = tuple[Job, asyncio.Future[Any], int]  # with its size

JOBS_A_TRIP = 16
BYTES_A_TRIP = 4 * 2**20


class Worker:
    """Make it before the first thread, so that it can fork. Jobs that pile up travel together."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = _start()
        self._waiting: deque[_Waiting] = deque()
        self._couriers: set[asyncio.Task[None]] = set()
        self._warm = False

    def warm_up(self, function: Callable[[], object]) -> None:
        """Have it call a function now, once, and let nobody wait for it."""
        if self._pool and not self._warm:
            self._warm = True
            with suppress(BrokenExecutor):
                self._pool.submit(function)

    async def run(self, function: Callable[..., Result], *arguments: Any, size: int = 0) -> Result:
        """Call a function in the worker. It, its arguments and its result must pickle.

        `size` is the bytes of the page among the arguments.
        """
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((partial(function, *arguments), result, size))
        if len(self._couriers) < 2:  # so that the worker never waits for its next
            self._couriers.add(asyncio.create_task(self._carry()))
        return await result

    def close(self) -> None:
        for courier in self._couriers:
            courier.cancel()
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    async def _carry(self) -> None:
        while self._waiting:
            trip = self._next_trip()
            answers = await self._send([job for job, _, _ in trip])
            for (job, result, _), answer in zip(trip, answers, strict=True):
                if isinstance(answer[1], BrokenExecutor):  # alone, it can take no others with it
                    [answer] = await self._send([job])
                value, error = answer
                if not result.cancelled():
                    result.set_exception(error) if error else result.set_result(value)
        self._couriers = {each for each in self._couriers if each is not asyncio.current_task()}

    def _next_trip(self) -> list[_Waiting]:
        trip: list[_Waiting] = []
        size = 0
        while self._waiting and len(trip) < JOBS_A_TRIP and size < BYTES_A_TRIP:
            trip.append(self._waiting.popleft())
            size += trip[-1][2]
        return trip

    async def _send(self, jobs: list[Job]) -> list[Answer]:
        pool = self._pool = self._pool or _start()
        try:
            return await asyncio.wrap_future(pool.submit(_do, jobs))
        except Exception as error:
            if isinstance(error, BrokenExecutor) and pool is self._pool:
                self._pool = None
            return [(None, error)] * len(jobs)


def _start() -> ProcessPoolExecutor:
    return start_worker(the_store(), partial(mount_folder, the_store().home))


def _do(jobs: list[Job]) -> list[Answer]:
    answers: list[Answer] = []
    for job in jobs:
        try:
            answers.append((job(), None))
        except Exception as error:
            answers.append((None, error))
    return answers
