"""The jobs that faults are aimed at, and what each leaves when nothing goes wrong."""

import json
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import scratch_instance
from benchmarks.fault_cases.runs import Run
from index.disk import live_folder
from index.engines import load_engine
from index.search import Searcher
from index.state import index_state
from store import site_rules, sources, words
from store.articles import every_article
from store.database import open_store
from store.settings import load_settings
from store.soundness import fault_of
from store.visibility import VISITOR
from tests.support.servers import feed, item, serving, story
from tests.support.texts import prose

ARTICLES, FEEDS = 300, 3
WORD = "港口"  # in every title


class Contents(NamedTuple):
    articles: set[tuple[str, str, str]]
    stories: set[frozenset[str]]
    counted: dict[str, int]  # the stories that the dictionary has taken in


def contents() -> Contents:
    assert not (fault := fault_of(load_settings())), fault
    with closing(open_store()) as store, store.read() as db:
        articles = list(every_article(db, VISITOR))
        counted = words.frequencies(db, [words.EVERY_STORY])
    assert len({each.url for each in articles}) == len(articles), "An article is doubled."
    stories = defaultdict(set)
    for each in articles:
        stories[each.story_id].add(each.url)
    texts = {(each.url, each.title, each.body) for each in articles}
    return Contents(texts, set(map(frozenset, stories.values())), counted)


def check_index() -> None:
    """The engine is asked as well, since a search would hide an article that it holds twice."""
    with closing(open_store()) as store:
        with store.read() as db:
            ids = [each.id for each in every_article(db, VISITOR)]
        assert not index_state(store).due, "The index is behind."
        engine = load_engine(store.settings.engine).open_reader(live_folder(store.home))
        searched = Searcher(store).matches(WORD, VISITOR, datetime.now(UTC)).ids
    anywhere = [(0, 2**62)]
    listed = engine.word(["title"], WORD, anywhere), engine.literal(["title"], WORD, anywhere)
    for found in (searched, *listed):
        assert sorted(found) == ids, "The index and the store disagree."


@dataclass
class Job:
    name: str
    engine: str
    arguments: tuple[object, ...]
    start: Path  # the data folder before it
    seconds: float = 0
    expected: Contents | None = None

    @contextmanager
    def afresh(self, disk: Path | None = None) -> Iterator[None]:
        with scratch_instance(engine=self.engine) as scratch:
            home = disk / "home" if disk else scratch
            os.environ["JIANBAO_HOME"] = str(home)
            shutil.rmtree(home, ignore_errors=True)
            shutil.copytree(self.start, home)
            yield

    def rehearse(self, keep_as: Path) -> "Job":
        with self.afresh():
            began = time.monotonic()
            Run(*self.arguments).succeeds()
            self.seconds, self.expected = time.monotonic() - began, contents()
            shutil.copytree(os.environ["JIANBAO_HOME"], keep_as)
        return self

    def check_result(self) -> None:
        assert contents() == self.expected, f"{self.name}: the store is not what it should be."
        if self.arguments[0] == "tidy":
            Run("index").succeeds()
        check_index()


@contextmanager
def rehearsed_jobs(folder: Path) -> Iterator[list[Job]]:
    routes: dict[str, str] = {}
    with serving(routes) as server:
        file = folder / "articles.jsonl"
        _publish(routes, server.origin, file)
        with _prepared(folder / "subscribed"), closing(open_store()) as store, store.write() as db:
            site_rules.change(db, age_limit_days=30)
            for number in range(FEEDS):
                url = f"{server.origin}/feed/{number}"
                sources.add_source(db, url, public=True, now=datetime.now(UTC))
        crawl = Job("crawl", "whoosh", ("crawl",), folder / "subscribed").rehearse(folder / "full")
        assert crawl.expected and len(crawl.expected.articles) == ARTICLES
        shutil.copytree(folder / "full", folder / "bare", ignore=shutil.ignore_patterns("index"))
        others = [
            Job("import", "tantivy", ("import", file), folder / "subscribed"),
            Job("index, Whoosh", "whoosh", ("index",), folder / "bare"),
            Job("index, Tantivy", "tantivy", ("index",), folder / "bare"),
            Job("tidy", "whoosh", ("tidy",), folder / "full"),
        ]
        yield [crawl, *(job.rehearse(folder / job.name) for job in others)]


@contextmanager
def _prepared(folder: Path) -> Iterator[None]:
    with scratch_instance() as home:
        yield
        shutil.copytree(home, folder)


def _publish(routes: dict[str, str], origin: str, file: Path) -> None:
    """Every tenth article is a repost, and half are past the age limit."""
    now, items, records = datetime.now(UTC), [], []
    for number in range(ARTICLES):
        seed = number - (number % 10 == 9)
        title, body = f"{WORD} {prose(-seed - 1, 20)[:-1]}", prose(seed, 600)
        url, published = f"{origin}/{number}", now - timedelta(days=seed * 60 // ARTICLES, hours=1)
        routes[f"/{number}"] = story(title, published, body)
        items.append(item(title, url, published, f"{body[:20]}……"))
        records.append({"url": url, "title": title, "body": body, "published": str(published)})
    routes |= {f"/feed/{n}": feed(f"第{n}报", *items[n::FEEDS]) for n in range(FEEDS)}
    file.write_text("".join(json.dumps(each) + "\n" for each in records))
