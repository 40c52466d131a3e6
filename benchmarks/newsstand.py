"""The evaluation data's newsstand, a set of news sites on loopback, and commands to run on it."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

from benchmarks.common import JIANBAO
from benchmarks.costs import cost_of
from tests.support.servers import Server, feed, item, serving


def tools(data: Path) -> Path:
    return data.resolve().parent / "tools"


@contextmanager
def newsstand(data: Path, *options: object) -> Iterator[dict[str, Any]]:
    """Serve it, and give its manifest."""
    tool = tools(data) / "newsstand.py"
    with TemporaryDirectory() as folder:
        manifest = Path(folder, "manifest.json")
        arguments = [tool, data / "text/news_zh_chinanews.jsonl.gz", manifest, *options]
        server = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while not manifest.exists():
                if server.poll() is not None:
                    raise SystemExit("The newsstand did not start.")
                time.sleep(0.1)
            yield json.loads(manifest.read_bytes())
        finally:
            server.kill()
            server.wait()


@contextmanager
def added_feeds(count: int, hosts: int) -> Iterator[list[Server]]:
    """Serve feeds of one entry that never change, and add them."""
    earlier = datetime.now(UTC) - timedelta(hours=1)
    routes = {
        f"/{n}.xml": feed(f"Feed {n}", item(f"Item {n}", f"/{n}", earlier))
        for n in range(count // hosts)
    }
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(routes)) for _ in range(hosts)]
        jianbao("add", "--no-full-text", *(it.origin + path for it in servers for path in routes))
        yield servers


def hits(manifest: dict[str, Any]) -> dict[str, list[int]]:
    """The statuses that the sites have sent, by address."""
    opener = build_opener(ProxyHandler({}))
    return {
        site["home"] + path[1:]: statuses
        for site in manifest["sites"]
        for path, statuses in json.load(opener.open(site["home"] + "_hits")).items()
    }


def jianbao(*arguments: object) -> str:
    command = [*JIANBAO, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def cpu_seconds(*arguments: object) -> float:
    return cost_of([*JIANBAO, *arguments]).cpu_seconds


def exported() -> list[dict[str, Any]]:
    return [json.loads(line) for line in jianbao("export").split("\n") if line]
