"""Fifty readers use the real server at once, while it crawls the newsstand into a large archive.

Each reader picks pages, marks and API calls at random. The exit status is 1 after any error.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from threading import Event

import numpy as np
import psutil

from benchmarks.common import print_table
from benchmarks.newsstand import jianbao, newsstand
from benchmarks.readership import archive_arguments, inhabited
from benchmarks.serving import Client, serving
from benchmarks.visits import Person, all_visits, is_answered, people_of
from index.state import index_state
from jianbao.instance import GIVE_BACK_EVERY, WARM_SECONDS
from store import runs
from store.database import Store
from webui.app import create_app

LONGEST_SECONDS = 900


def browse(
    client: Client, person: Person, visits: list[str], pause: float, done: Event
) -> list[tuple[float, str]]:
    """The seconds that each request took, and its error if it had one."""
    chance, outcomes = random.Random(), []
    visits = [visit for visit in visits if person.can(visit)]
    while not done.is_set():
        request, started = person.request(chance.choice(visits)), time.monotonic()
        try:
            status = client.send(*request)
            error = "" if is_answered(status) else f"status {status}"
        except (OSError, HTTPException) as failure:
            error = repr(failure)
        outcomes.append((time.monotonic() - started, error and f"{request.path[:80]}: {error}"))
        done.wait(chance.uniform(0, 2 * pause))
    return outcomes


def wait_for_crawl(store: Store, sources: int) -> list[runs.Run]:
    """Until the scheduler has polled so many sources, and their articles are searchable."""
    deadline = time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < deadline:
        with store.read() as db:
            finished = [run for run in runs.recent(db) if run.finished]
        if sum(run.done for run in finished) >= sources and not index_state(store).due:
            return finished
        time.sleep(1)
    raise SystemExit("The crawl did not finish.")


def measure(store: Store, feeds: list[str], pause: float) -> list[str]:
    app, done = create_app(store), Event()
    people = people_of(app, store)
    visits = all_visits(app, people[-1])
    with serving() as client, ThreadPoolExecutor(len(people)) as pool:
        client.wait_until_idle()
        jianbao("add", *feeds)
        started = time.monotonic()
        readers = [pool.submit(browse, client.another(), p, visits, pause, done) for p in people]
        try:
            crawls = wait_for_crawl(store, len(feeds))
        finally:
            done.set()
        outcomes = [outcome for reader in readers for outcome in reader.result()]
        time.sleep(2 * GIVE_BACK_EVERY * WARM_SECONDS)
        memory = psutil.Process(client.server_pid).memory_info().rss
    errors = [error for _, error in outcomes if error]
    errors += [f"{run.failed} sources failed in run {run.id}" for run in crawls if run.failed]
    median, slow, slowest = np.percentile([seconds for seconds, _ in outcomes], [50, 95, 100])
    rows = [
        ("Seconds", round(time.monotonic() - started)),
        ("Articles crawled and indexed", sum(run.articles for run in crawls)),
        ("Requests", len(outcomes)),
        ("Errors", len(errors)),
        ("Median, p95 and longest wait, s", f"{median:.2f}, {slow:.2f}, {slowest:.2f}"),
        ("The server's memory when idle again, MB", memory // 2**20),
    ]
    print_table(["Measure", "Result"], rows)
    return errors


def main() -> None:
    parser = archive_arguments(__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the evaluation data folder")
    parser.add_argument("--articles", type=int, default=1500, help="on the newsstand")
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between requests")
    given = parser.parse_args()
    with (
        inhabited(given.archive, given.readers, given.engine) as store,
        newsstand(given.data, "--articles", given.articles) as manifest,
    ):
        feeds = [site["home"] + "all.xml" for site in manifest["sites"]]
        errors = measure(store, feeds, given.pause)
    sys.exit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()
