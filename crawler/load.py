"""What a crawl holds in memory between a request and the store, and how that is kept bounded.

No request starts while much waits to be read or stored. Replies under way cannot be made to wait,
so a large one that does not fit is dropped, and its request is made again when it has a place.
"""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Response

from crawler import limits


class Load:
    def __init__(self) -> None:
        self.waiting = 0  # bytes that go by themselves: no request is needed to be rid of them
        self.arriving = 0
        self._jobs = 0
        self._room = asyncio.Event()
        self._room.set()

    async def room(self) -> None:
        while not self._room.is_set():  # whoever woke first may have taken it
            await self._room.wait()

    def add(self, size: int, jobs: int = 0) -> None:
        self.waiting += size
        self._jobs += jobs
        if self.waiting < limits.WAITING_BYTES and self._jobs < limits.WAITING_JOBS:
            self._room.set()
        else:
            self._room.clear()

    @contextmanager
    def holding(self, size: int, jobs: int = 0) -> Iterator[None]:
        self.add(size, jobs)
        try:
            yield
        finally:
            self.add(-size, -jobs)


class Claim:
    """The bytes of one reply under way."""

    def __init__(self, load: Load, *, assured: bool) -> None:
        self.size = 0
        self._load = load
        self._assured = assured

    def resize(self, size: int) -> None:
        """Raises `StopDownload` if there is no room for it."""
        load = self._load
        growth, self.size = size - self.size, size
        load.arriving += growth
        fits = growth <= 0 or load.waiting + load.arriving <= limits.HELD_BYTES
        if not (fits or self._assured or size <= limits.SMALL_REPLY_BYTES):
            self.resize(0)  # at once, so that the others need not go too
            raise StopDownload


class LoadMiddleware(HttpCompressionMiddleware):
    """Measures each reply as it comes in, and again once it is decompressed."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler=crawler)
        self._uncollected = 0  # bytes
        crawler.signals.connect(self.announced, signals.headers_received)
        crawler.signals.connect(self.received, signals.bytes_received)
        # Scrapy would decompress in ten threads.
        self._places = asyncio.Semaphore(limits.LARGE_REPLIES_AT_ONCE)

    def announced(self, body_length: object, request: Request) -> None:
        request.meta["received"] = 0
        known = isinstance(body_length, int) and body_length <= limits.MAX_REPLY_BYTES
        if claim := request.meta.get("claim"):
            claim.resize(body_length if known else 0)

    def received(self, data: bytes, request: Request) -> None:
        size = request.meta["received"] = request.meta["received"] + len(data)
        if size > limits.SMALL_REPLY_BYTES:
            self._count(len(data))
        if (claim := request.meta.get("claim")) and size > claim.size:
            claim.resize(size)
        elif request.meta.get("is_robots") and size > limits.MAX_ROBOTS_BYTES:
            raise StopDownload(fail=False)  # only its start is read

    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        try:
            async with self._places:
                return self._measured(request, await super().process_response(request, response))
        except (IgnoreRequest, StopDownload) as error:
            failure = copy(error)
        self._count(limits.MAX_REPLY_BYTES)
        raise failure  # without the traceback, which would keep the body all the way to the caller

    def _measured(self, request: Request, response: Request | Response) -> Request | Response:
        if len(response.body) > limits.SMALL_REPLY_BYTES:
            self._count(len(response.body))
        if claim := request.meta.get("claim"):
            claim.resize(len(response.body))
        elif request.meta.get("is_robots"):
            return response.replace(body=response.body[: limits.MAX_ROBOTS_BYTES])
        return response

    def _count(self, size: int) -> None:
        """Scrapy leaves replies in reference cycles, and the collector is blind to their size."""
        self._uncollected += size
        if self._uncollected > limits.WAITING_BYTES:
            self._uncollected = 0
            gc.collect()
