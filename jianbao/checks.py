"""What `jianbao doctor` looks at. It contacts nothing but the database and Redis."""

import logging
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from logging.handlers import BufferingHandler
from typing import Literal, NamedTuple

from crawler import loader
from index.categories.taxonomy import load_taxonomy
from index.keywords.words import load_word_list
from index.search import Searcher
from index.state import index_state
from jianbao.commands.backup import in_words
from jianbao.workers import open_queue
from personal.mail import mail_is_set_up, sender_of
from store import leadership, readers, sources
from store.copying import counts
from store.database import Store
from store.errors import JianbaoError, UnavailableError
from store.health import health
from store.settings import Settings, load_settings
from store.soundness import fault_of, has_file
from store.visibility import VISITOR

LEAST_FREE_BYTES = 100 * 10**6
OVERDUE = timedelta(hours=1)
SOURCES_NAMED = 10

Level = Literal["ok", "warning", "fault"]
Findings = Iterator[tuple[Level, str]]


class Finding(NamedTuple):
    level: Level
    subject: str
    text: str


def examine() -> Iterator[Finding]:
    """Goes on past a fault, unless the rest depends on what failed."""
    subject = "settings"
    try:
        settings = load_settings()
        yield from _ask(subject, _settings, settings)
        yield from _ask("folder", _folder, settings)
        subject = "store"
        if not (settings.database_url or has_file(settings)):
            yield Finding("warning", subject, "There is none yet. `jianbao serve` makes one.")
            return
        if fault := fault_of(settings):
            raise UnavailableError("It cannot be used: %(cause)s. Restore a backup.", cause=fault)
        store = Store(settings)
    except (JianbaoError, OSError) as error:
        yield Finding("fault", subject, str(error))
        return
    for subject, check in _OF_THE_STORE.items():
        yield from _ask(subject, check, store)


def _ask(subject: str, check: Callable[..., Findings], patient: object) -> Iterator[Finding]:
    try:
        for level, text in check(patient):
            yield Finding(level, subject, text)
    except (JianbaoError, OSError) as error:
        yield Finding("fault", subject, str(error))


def _settings(settings: Settings) -> Findings:
    yield "ok", f"They are valid. Mail is {'' if mail_is_set_up(settings) else 'not '}set up."
    if settings.smtp_host:
        try:
            sender_of(settings)
        except UnavailableError as error:
            yield "warning", str(error)
    if settings.smtp_host and not settings.base_url:
        yield "warning", "Links in mail need BASE_URL."
    if settings.base_url.startswith("https:") and not settings.trusted_proxy:
        yield "warning", "Behind a proxy, set TRUSTED_PROXY, or all share one sign-in throttle."


def _folder(settings: Settings) -> Findings:
    home = settings.home
    if not home.exists():
        yield "warning", f"{home} does not exist. Is JIANBAO_HOME right?"
        return
    free = shutil.disk_usage(home).free
    yield "ok" if free > LEAST_FREE_BYTES else "fault", f"{home}, {free / 1e9:,.1f} GB free."
    if home.stat().st_mode & 0o007:
        yield "warning", f"Every user of this machine may look into it: run `chmod 700 {home}`."
    ours = [home, *home.glob("jianbao.db*"), *home.glob("*.lock"), *home.glob("index/**/*")]
    if closed := [path for path in ours if not os.access(path, os.W_OK) and path.exists()]:
        yield "fault", f"This user cannot write {closed[0]}."


def _store(store: Store) -> Findings:
    with store.write() as db:  # to see that it can
        admins = any(reader.admin for reader in readers.list_readers(db))
    with store.read() as db:
        yield (
            "ok",
            f"{'PostgreSQL' if store.settings.database_url else 'SQLite'}. " + in_words(counts(db)),
        )
    if not admins:
        yield "warning", "There is no admin. `jianbao serve` prints the link that makes one."


def _index(store: Store) -> Findings:
    # A search finds out damage, and marks the index for rebuilding.
    Searcher(store).search("news 新闻", VISITOR, now=datetime.now(UTC), limit=1)
    state = index_state(store)
    if state.lag:
        behind = "missing or being rebuilt" if state.rebuilding else f"{state.lag:,} changes behind"
        yield "warning", f"It is {behind}. `jianbao index` brings it up to date."
    else:
        yield "ok", f"{state.articles:,} articles are searchable ({state.engine})."
    if state.advise_tantivy:
        yield "warning", "An archive this large is searched faster with ENGINE=tantivy."


def _lists(store: Store) -> Findings:
    load_taxonomy(store.home)
    load_word_list(store.home)
    yield "ok", "The categories and the word list can be read."
    for path in sorted([*store.home.glob("*.conflict"), *store.home.glob("spiders/**/*.conflict")]):
        yield "warning", f"{path} holds an edit that another machine's replaced."


def _spiders(_store: Store) -> Findings:
    complaints = BufferingHandler(capacity=10_000)
    logging.getLogger(loader.__name__).addHandler(complaints)
    sites = [each for each in loader.all_spiders().values() if each.home]
    yield "ok", f"Loaded for {len(sites)} sites."
    for record in complaints.buffer:
        yield "fault", record.getMessage()


def _sources(store: Store) -> Findings:
    with store.read() as db:
        enabled = sources.crawlable(db, builtin=store.settings.builtin_sources)
    unwell = [each for each in enabled if health(each).state != "ok"]
    states = Counter(health(each).state for each in enabled)
    tally = "".join(f", {count:,} {state}" for state, count in states.most_common())
    yield "warning" if unwell or not enabled else "ok", f"{len(enabled):,} enabled{tally}."
    # Readers' own sources are only counted: their names are theirs.
    for source in [each for each in unwell if each.public][:SOURCES_NAMED]:
        yield "warning", f"{source.title}: {health(source).cause}"
    now = datetime.now(UTC)
    if late := sum((each.next_poll or each.added) < now - OVERDUE for each in enabled):
        yield "warning", f"Over an hour late for their poll: {late:,}."
    if any(each.last_poll and each.last_poll > now + OVERDUE for each in enabled):
        yield "warning", "Some were last polled in the future. Is this machine's clock right?"


def _scheduler(store: Store) -> Findings:
    with store.read() as db:
        leader = leadership.leader(db, datetime.now(UTC))
    if leader:
        yield "ok", f"The server at {leader} leads."
    else:
        yield "warning", "No server is running, so nothing is crawled or delivered on schedule."


def _workers(store: Store) -> Findings:
    if store.settings.redis_url:
        with open_queue(store) as queue:
            workers, waiting = queue.count_workers(), queue.count_waiting()
        yield "ok" if workers else "warning", f"{workers} running. Jobs waiting: {waiting:,}."


_OF_THE_STORE = {
    "store": _store,
    "index": _index,
    "lists": _lists,
    "spiders": _spiders,
    "sources": _sources,
    "scheduler": _scheduler,
    "workers": _workers,
}
