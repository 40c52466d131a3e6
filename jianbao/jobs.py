"""What `serve` runs in the background, and when each job is due."""

from datetime import datetime

from index.categories.schedule import training_due
from index.common_words import common_words_due
from index.follow import needs_indexer
from jianbao.scheduler import Job
from jianbao.workers import unassigned
from personal.delivery.due import due_work
from personal.delivery.slips import unwritten
from personal.housekeeping import tidy_due
from store import sources
from store.database import Store


def _crawl_due(store: Store, now: datetime) -> bool:
    with store.read() as db:
        due = sources.due_ids(db, now, builtin=store.settings.builtin_sources)
    return bool(unassigned(store, due))


def _index_due(store: Store, _now: datetime) -> bool:
    return needs_indexer(store)


def _training_due(store: Store, now: datetime) -> bool:
    with store.read() as db:
        return training_due(db, now)


def _delivery_due(store: Store, now: datetime) -> bool:
    with store.read() as db:
        return bool(due_work(db, now) or unwritten(store, db))


def _tidy_due(store: Store, now: datetime) -> bool:
    with store.read() as db:
        return tidy_due(db, now, store.settings.timezone)


JOBS = (
    # Several at once, so that a crawl waiting on a slow host does not hold up the next one.
    # The first also lists the spiders in the store, so it runs even with nothing due.
    Job(("crawl", "--due"), _crawl_due, look_every=2, settle=20, at_most=3, at_start=True),
    Job(("index", "--only", "articles"), _index_due, look_every=0.5, leader_only=False),
    Job(("index", "--only", "common-words"), common_words_due, look_every=20, leader_only=False),
    Job(("train", "--if-due"), _training_due, look_every=600),
    Job(("deliver", "--due"), _delivery_due, look_every=5),
    Job(("tidy",), _tidy_due, look_every=300),
)
