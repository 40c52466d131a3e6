"""Times every page and API route for 50 readers of a large archive.

The archive is a data folder that `benchmarks.archive` filled and `jianbao index` indexed. It is
copied, since readers are added to it.
"""

import gc
import random
import re
import time

import numpy as np
from flask import Flask

from benchmarks.common import print_table
from benchmarks.readership import archive_arguments, inhabited
from benchmarks.visits import DOWNLOADS, Person, all_visits, is_answered, people_of, send
from index.disk import CHECKPOINT, live_folder
from ingest.heap import share_heap
from store.articles import record_changes
from store.database import Store
from store.shelf import Selection, Shelf
from store.visibility import VISITOR
from webui.app import create_app
from webui.warmth import warm_up

CHANGE_EVERY = 7  # requests


def time_visit(
    app: Flask, store: Store, visit: str, people: list[Person], crawling: bool
) -> list[object]:
    times, chance = [], random.Random(0)
    with store.read() as db:
        latest = Shelf(db, VISITOR).page(Selection(), limit=1000).article_ids
    for turn, person in enumerate(each for each in people if each.can(visit)):
        if crawling and turn % CHANGE_EVERY == 0:
            with store.write() as db:
                record_changes(db, [chance.choice(latest)])
            (live_folder(store.home) / CHECKPOINT).touch()  # searches open the index anew
        request = person.request(visit)
        wall, cpu = time.perf_counter(), time.process_time()
        status = send(app, request)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
        assert is_answered(status), (request.path, status)
    (median, median_cpu), (slow, slow_cpu) = np.percentile(times, [50, 95], axis=0) * 1000
    return [f"`{visit}`", *map(round, (median, slow, median_cpu, slow_cpu))]


def untimed_routes(app: Flask, visits: list[str], person: Person) -> list[str]:
    routes = app.url_map.bind("")
    requests = map(person.request, visits)
    timed = {routes.match(each.path.partition("?")[0], each.method)[0] for each in requests}
    rules = app.url_map.iter_rules()
    return [r.rule for r in rules if "GET" in (r.methods or ()) and r.endpoint not in timed]


def measure(store: Store, rounds: int, only: str, crawling: bool) -> None:
    share_heap()  # as the server does, which also warms up and freezes
    app = create_app(store)
    warm_up(app)
    people = people_of(app, store)
    visits = [*all_visits(app, people[-1]), *DOWNLOADS]
    gc.freeze()
    rows = [
        time_visit(
            app, store, visit, people[:5] if visit in DOWNLOADS else people * rounds, crawling
        )
        for visit in visits
        if re.search(only, visit)
    ]
    print_table(["Request", "Median ms", "p95 ms", "Median CPU ms", "p95 CPU ms"], rows)
    print("GET routes not timed:", *untimed_routes(app, visits, people[-1]))


def main() -> None:
    parser = archive_arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="visits of each reader to each page")
    parser.add_argument("--only", default="", help="a pattern in the requests to time")
    parser.add_argument("--crawling", action="store_true", help="keep changing store and index")
    given = parser.parse_args()
    with inhabited(given.archive, given.readers, given.engine) as store:
        measure(store, given.rounds, given.only, given.crawling)


if __name__ == "__main__":
    main()
