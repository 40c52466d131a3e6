"""One crawl of many hostile servers and a good one, under a memory cap."""

import gzip
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from typing import Any

import psutil

from benchmarks.common import scratch_instance
from benchmarks.fault_cases.jobs import contents
from benchmarks.fault_cases.runs import Run
from crawler.limits import MAX_REPLY_BYTES
from store import sources
from store.database import open_store
from tests.support.servers import Reply, drip, feed, hang, item, serving, story
from tests.support.texts import BRIDGE, LIBRARY, prose

CAP_MEGABYTES = 1000
HEAVY_PAGES = 60
HEAVY_HOSTS = 6  # each sends 8 pages of 10 MB at once, uncompressed


def hostile() -> Iterator[tuple[str, str]]:
    now, cases = datetime.now(UTC), _cases()
    good = {
        "/": feed("好", item("大桥", "/plain", now), item("图书馆", "/deep", now)),
        "/plain": story("大桥", now, *BRIDGE.split()),
        "/deep": "<div>" * 10_000 + story("图书馆", now, *LIBRARY.split()),
    }
    with scratch_instance(timeout="10"), closing(open_store()) as store, ExitStack() as stack:
        ids = {}
        for name, routes in (cases | {"good": good}).items():
            url = stack.enter_context(serving(routes)).origin + "/"
            with store.write() as db:
                ids[name] = sources.add_source(db, url, public=True, now=now).id
        began, run, peak = time.monotonic(), Run("crawl", cap_megabytes=CAP_MEGABYTES), 0
        while run.runs_after(0.1):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in run.family()))
        run.succeeds()
        assert {BRIDGE, LIBRARY} <= {body for _, _, body in contents().articles}
        with store.read() as db:
            problems = {each.id: each.problem for each in sources.list_sources(db)}
    for name in cases:
        yield f"Hostile: {name}", problems[ids[name]] or "read"
    yield "Hostile: the whole crawl", f"{time.monotonic() - began:.0f} s, {peak // 10**6} MB"


def _cases() -> dict[str, dict[str, Any]]:
    packer, megabyte = zlib.compressobj(1, wbits=31), bytes(2**20)
    bomb = b"".join([*(packer.compress(megabyte) for _ in range(CAP_MEGABYTES)), packer.flush()])
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    filler = f"<!--{' ' * (MAX_REPLY_BYTES - 10_000)}-->"
    heavy = (story("重", None, prose(1)) + filler).encode()
    items = [item(f"第{n}条", f"/page/{n}") for n in range(HEAVY_PAGES)]
    return {
        "hangs": {"/": hang},
        "drips": {"/": drip},
        "redirects in a loop": {"/": Reply(status=302, headers={"Location": "/"})},
        "a body without end": {"/": lambda it: _flood(it, b"\r\n", b" ")},
        "headers without end": {"/": lambda it: _flood(it, b"", b"X-More: %b\r\n" % (b"x" * 999))},
        "1 GB, gzipped": {"/*": _packed(bomb, "gzip")},
        "1 GB, gzipped twice": {"/": _packed(gzip.compress(bomb), "gzip, gzip")},
        "1 GB in a .gz file": {"/": Reply(bomb, headers={"Content-Type": "application/gzip"})},
        "entity expansion": {"/": f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}]>' + feed("&e9;")},
        "a feed 10,000 deep": {"/": feed("深", "<a>" * 10_000)},
        f"{HEAVY_PAGES} pages of 10 MB": {
            "/": feed("重", *items),
            "/page/*": _packed(gzip.compress(heavy, 1), "gzip"),
        },
        **{
            f"heavy host {n + 1}": {"/": feed("重", *items[:8]), "/page/*": Reply(heavy)}
            for n in range(HEAVY_HOSTS)
        },
    }


def _packed(body: bytes, encoding: str) -> Reply:
    return Reply(body, headers={"Content-Encoding": encoding})


def _flood(handler: BaseHTTPRequestHandler, opening: bytes, piece: bytes) -> None:
    with suppress(OSError):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + opening)
        while True:
            handler.wfile.write(piece * (2**16 // len(piece)))
