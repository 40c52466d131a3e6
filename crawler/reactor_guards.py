"""Two guards for which neither Twisted nor Scrapy has a setting. Tests fail if either is lost."""

import sys
import time
from typing import Any

from twisted.web._newclient import HTTPClientParser

from crawler.limits import MAX_HEADER_BYTES

_parse: Any = HTTPClientParser.dataReceived


def guard_reactor() -> None:
    # Timers go by the clock, so one that is put back a year would put off every timeout too.
    reactor: Any = sys.modules["twisted.internet.reactor"]
    start = time.time() - time.monotonic()
    reactor.seconds = lambda: start + time.monotonic()
    HTTPClientParser.dataReceived = _parse_bounded  # type: ignore[method-assign]


def _parse_bounded(parser: Any, data: bytes) -> None:
    """Headers are kept as they come, and the limit on a reply counts only its body."""
    _parse(parser, data)
    if parser.line_mode:
        parser.header_bytes = getattr(parser, "header_bytes", 0) + len(data)
        if parser.header_bytes > MAX_HEADER_BYTES:
            raise ValueError("The headers have no end.")
