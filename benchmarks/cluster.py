"""What a worker's job costs on PostgreSQL: the figures that a cluster is sized by."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psutil
import psycopg

from benchmarks.common import arguments, print_table, scratch_instance
from benchmarks.newsstand import added_feeds, jianbao, newsstand
from store import sources
from store.copying import counts
from store.database import open_store
from tests.support.services import postgresql_server

FEEDS, HOSTS = 500, 250
MANY_SOURCES = 100_000
JOB = "from jianbao.commands.worker import crawl_share; crawl_share({})"
HELD = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted"
HEADER = ["A job of", "Worker CPU-s", "PostgreSQL CPU-s", "Write lock held, s", "Commits", "Wall s"]


def job(server: psutil.Process) -> list[object]:
    """Poll every source as a worker does. The lock is looked at a hundred times a second."""
    with closing(open_store()) as store, store.write() as db:
        ids = [each.id for each in sources.crawlable(db, builtin=False)]
        sources.request_crawl(db, ids, datetime.now(UTC))
    with psycopg.connect(store.settings.database_url, autocommit=True) as watch:

        def ask(query: str) -> int:
            return int(watch.execute(query).fetchall()[0][0])

        def spent() -> tuple[float, ...]:
            time.sleep(0.3)  # a connection's time is counted once its process has ended
            worker, database = resource.getrusage(resource.RUSAGE_CHILDREN), server.cpu_times()
            return (
                worker.ru_utime + worker.ru_stime,
                database.children_user + database.children_system,
                ask("SELECT txid_current()"),
            )

        before, started, looks = spent(), time.monotonic(), []
        with subprocess.Popen([sys.executable, "-c", JOB.format(ids)]) as crawl:
            while crawl.poll() is None:
                looks.append(ask(HELD))
                time.sleep(0.01)
        wall = time.monotonic() - started
        worker, database, commits = (a - b for a, b in zip(spent(), before, strict=True))
    return [worker, database, wall * sum(looks) / len(looks), commits, wall]


def unchanged_feeds(server: psutil.Process) -> list[object]:
    with added_feeds(FEEDS, HOSTS):
        job(server)
        os.environ["JIANBAO_DELAY"] = "1"  # the default, under which each request books a turn
        return [f"{FEEDS} unchanged feeds", *job(server)]


def leader_costs() -> Iterator[list[object]]:
    now = datetime.now(UTC)
    with closing(open_store()) as store:
        with psycopg.connect(store.settings.database_url) as db:
            db.execute(
                "INSERT INTO sources SELECT (json_populate_record(one, json_build_object("
                "'id', n + 1000, 'key', n, 'url', one.url || n, 'next_poll', %s + n))).*"
                " FROM sources one, generate_series(1, %s) n WHERE one.id = 1",
                [now.timestamp(), MANY_SOURCES],
            )
            db.execute("ANALYZE sources")
        started = time.monotonic()
        for _ in range(10):
            with store.read() as reading:
                sources.due_ids(reading, now + timedelta(seconds=2000), builtin=True)
    yield [
        f"Finding 2,000 due among {MANY_SOURCES:,} sources, s",
        (time.monotonic() - started) / 10,
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--articles", type=int, default=1000)
    options = parser.parse_args()
    with postgresql_server() as postgresql:
        server = psutil.Process(postgresql.pid)
        with scratch_instance(database_url=postgresql.new_store()):
            rows, others = [unchanged_feeds(server)], list(leader_costs())
        with (
            scratch_instance(database_url=(url := postgresql.new_store())),
            newsstand(options.data, "--articles", options.articles) as manifest,
            psycopg.connect(url, autocommit=True) as db,
        ):
            size = "SELECT pg_database_size(current_database())"
            jianbao("add", *(site["home"] for site in manifest["sites"]))
            [(empty,)] = db.execute(size)
            costs = job(server)
            [(full,)] = db.execute(size)
            with closing(open_store()) as store, store.read() as reading:
                stored = counts(reading)["articles"]
            rows.append([f"{stored:,} new articles, from their pages", *costs])
            others.append(["KB an article, with its kept page", (full - empty) / stored / 1000])
    print_table(HEADER, rows)
    print_table(["Also", "Result"], others)


if __name__ == "__main__":
    main()
