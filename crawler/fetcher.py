"""An entry in, a reply or a problem out, through Scrapy's downloader and all its guards."""

import asyncio
import time
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from gzip import GzipFile
from io import BytesIO

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Response

from crawler.entries import Entry, Fetched
from crawler.headers import fresh_for, header
from crawler.limits import HOST_CONCURRENCY, LARGE_REPLIES_AT_ONCE, MAX_REPLY_BYTES
from crawler.load import Claim, Load
from crawler.problems import PostponedError, ProblemError, problem_of, problem_of_status, too_large
from crawler.process import host_key, utc_now
from crawler.reactor_guards import guard_reactor
from network.errors import RefusedError
from store.errors import UnavailableError


@dataclass(frozen=True, kw_only=True)
class Terms:
    """On what terms a request is made."""

    source_id: int = 0  # sources share no cookies
    deadline: float = 0  # by the monotonic clock
    hurried: bool = True  # does not wait long for a host's turn
    scheduled: bool = False
    retry: bool = False


Fetch = Callable[[Entry, Terms], Awaitable[Fetched]]

_USUAL_TERMS = Terms()


class Fetcher:
    def __init__(self, crawler: Crawler, load: Load | None = None) -> None:
        self._crawler = crawler
        self._load = load or Load()
        guard_reactor()
        # Requests wait here rather than in the downloader, where a hold could not stop them.
        self._places: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(HOST_CONCURRENCY)
        )
        self._large_places = asyncio.Semaphore(LARGE_REPLIES_AT_ONCE)

    async def fetch(self, entry: Entry, terms: Terms = _USUAL_TERMS) -> Fetched:
        """A 2xx or 304 reply; anything else raises `ProblemError`."""
        async with self._places[host_key(entry.url)]:
            with suppress(StopDownload):
                return await self._try(entry, terms, assured=False)
            async with self._large_places:
                return await self._try(entry, terms, assured=True)

    async def _try(self, entry: Entry, terms: Terms, *, assured: bool) -> Fetched:
        await self._load.room()
        if terms.deadline and time.monotonic() > terms.deadline:
            raise PostponedError
        claim = Claim(self._load, assured=assured)
        try:
            fetched = _fetched(await self._download(_request(entry, terms, claim)))
            claim.resize(len(fetched.body))
            return fetched
        finally:
            claim.resize(0)

    async def _download(self, request: Request) -> Response:
        try:
            return await self._crawler.engine.download_async(request)
        except (StopDownload, UnavailableError):
            raise  # the crawl is full, or the store failed: the host is not to blame
        except Exception as error:
            raise problem_of(error) from None


def _fetched(response: Response) -> Fetched:
    if not (200 <= response.status < 300 or response.status == 304):
        raise problem_of_status(response.status)
    redirects = response.meta.get("redirect_reasons", [])
    # They would be sent to the page that forwards, and it would answer for itself.
    validators = "meta refresh" not in redirects
    packed = response.body.startswith(b"\x1f\x8b")  # a file such as sitemap.xml.gz
    return Fetched(
        response.url,
        _unpacked(response.body) if packed else response.body,
        header(response, "Content-Type"),
        response.status,
        etag=header(response, "ETag") if validators else "",
        modified=header(response, "Last-Modified") if validators else "",
        fresh_for=fresh_for(response, utc_now()),
        moved=bool(redirects) and set(redirects) <= {301, 308},
        delay=response.meta.get("crawl_delay", 0),
    )


def _unpacked(body: bytes) -> bytes:
    try:
        content = GzipFile(fileobj=BytesIO(body)).read(MAX_REPLY_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ProblemError("broken") from None
    if len(content) > MAX_REPLY_BYTES:
        raise too_large()
    return content


def _request(entry: Entry, terms: Terms, claim: Claim) -> Request:
    meta: dict[str, object] = {
        "claim": claim,
        "cookiejar": terms.source_id,
        "hurried": terms.hurried,
        "scheduled": terms.scheduled,
        "dont_retry": not terms.retry,
    }
    if terms.deadline:
        meta["deadline"] = terms.deadline
    try:
        # Validators go back byte for byte, as `header` read them.
        headers = {
            name: value.encode("latin-1" if name.startswith("If-") else "utf-8")
            for name, value in entry.headers.items()
        }
        return Request(entry.url, method=entry.method, body=entry.body, headers=headers, meta=meta)
    except ValueError:
        invalid = RefusedError("Only valid http and https addresses can be fetched.")
        raise ProblemError("address", invalid) from None
