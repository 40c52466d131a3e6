"""Why a fetch or a poll failed, as one of the causes that `store.health` puts in words."""

import logging
import ssl
from concurrent.futures import BrokenExecutor
from copy import copy
from datetime import datetime
from typing import Self

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from twisted.internet.error import ConnectError

from crawler.limits import MAX_REPLY_BYTES
from ingest.limits import one_line
from network.errors import RefusedError
from store.errors import JianbaoError
from store.health import describe, pack

log = logging.getLogger(__name__)

UNREACHABLE = {"dns", "connect", "timeout"}
# A page that failed in one of these ways is worth another try at a later poll.
PASSING = UNREACHABLE | {"status", "broken", "busy", "tls"}


class ProblemError(exceptions.IgnoreRequest):
    def __init__(self, problem: str, detail: object = "", until: datetime | None = None) -> None:
        super().__init__(f"{problem} {detail}".strip())
        self.problem = problem
        self.detail = _stored(detail)
        self.until = until  # when the host will take a request again

    def bare(self) -> Self:
        """A copy to keep: the traceback's frames would keep the whole reply too."""
        return copy(self)


class PostponedError(ProblemError):
    """The request was not sent: the host's turn comes too late for this poll."""

    def __init__(self, until: datetime | None = None) -> None:
        super().__init__("postponed", until=until)


def too_large() -> ProblemError:
    return ProblemError("too_large", f"{MAX_REPLY_BYTES // 2**20} MB")


def _stored(detail: object) -> str:
    if isinstance(detail, ProblemError):
        return pack(describe(detail.problem).template, detail=detail.detail)
    if isinstance(detail, JianbaoError):
        values = {
            name: value if isinstance(value, int | float) else one_line(str(value), 200)
            for name, value in detail.values.items()
        }
        return pack(detail.template, **values)
    return one_line(str(detail), 200)


def problem_of_status(status: int) -> ProblemError:
    if status in (404, 410):
        return ProblemError("gone", status)
    if status in (401, 402, 403, 407, 451):
        return ProblemError("forbidden", status)
    return ProblemError("status", status)


def problem_of_bug(error: Exception) -> ProblemError:
    """A spider's code, or a library under it, has failed on what a site sent."""
    if isinstance(error, BrokenExecutor):
        return ProblemError("broken")
    log.error("A spider failed.", exc_info=error)
    return ProblemError("spider", f"{type(error).__name__}: {error}")


def first_of(error: Exception) -> Exception:
    """The error itself, out of the groups that nested tasks have wrapped it in."""
    return first_of(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def problem_of(error: Exception) -> ProblemError:
    """The problem behind a download's exception. No detail holds the URL: it may have a token."""
    match error:
        case ProblemError():
            return error
        case RefusedError():
            return ProblemError("address", error)
        case exceptions.CannotResolveHostError():
            return ProblemError("dns")
        case exceptions.DownloadTimeoutError() | TimeoutError():
            return ProblemError("timeout")
        case exceptions.DownloadConnectionRefusedError() | ConnectError() | TunnelError():
            return ProblemError("connect")
        case exceptions.DownloadCancelledError():
            return too_large()
        case exceptions.IgnoreRequest():
            return ProblemError("redirects") if "max redirections" in str(error) else too_large()
    return ProblemError("tls" if _is_tls(error) else "broken")


def _is_tls(error: Exception) -> bool:
    """Twisted wraps what went wrong on the connection in a list of failures."""
    causes = [failure.value for failure in getattr(error.__cause__, "reasons", [])]
    return any(
        isinstance(cause, SSL.Error | ssl.SSLError) or "Verification" in type(cause).__name__
        for cause in (error, *causes)
    )
