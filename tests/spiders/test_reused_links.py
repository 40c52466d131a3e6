"""A feed of summaries that gives one link to each day's news, polled with no network."""

import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

import msgspec
import pytest

from crawler import limits
from crawler.entries import Fetched
from crawler.fetcher import Terms
from crawler.load import Load
from crawler.memory import Memory, recall
from crawler.poll import Poll
from crawler.problems import PostponedError, ProblemError
from ingest.pipeline import Pipeline
from personal import clippings
from spiders.added import FeedsSpider
from spiders.harvest import Harvest
from store import articles
from store.sources import add_source
from store.visibility import VISITOR
from tests.support.servers import feed, item, story
from tests.support.texts import BRIDGE, LIBRARY
from tests.support.web import make_reader

NOW = datetime(2026, 3, 2, 4, tzinfo=UTC)
FEED = "https://qingxi.example/feed"
OLD, NEW = ("青溪大桥通车", BRIDGE), ("图书馆延时", LIBRARY)


@pytest.fixture
def poll(store, monkeypatch):
    """Poll while the link has this news, and get the titles and texts that are then stored."""
    pipeline = Pipeline(store)
    monkeypatch.setattr("crawler.poll.the_store", lambda: store)
    monkeypatch.setattr("crawler.poll.the_pipeline", lambda: pipeline)
    with store.write() as db:
        source = add_source(db, FEED, public=True, now=NOW, title="播报")
    spider = FeedsSpider()
    spider.source = source
    spider.wants_pages = lambda: True
    memory = Memory()

    async def keep(source_id, draft):
        pipeline.add(source_id, [draft], NOW)

    async def work(function, *arguments, size):
        return function(*arguments)

    def run(news, problem=None, delay=0):
        nonlocal memory
        title, body = news

        async def fetch(entry, terms):
            if entry.url == FEED:
                listed = feed("播报", item(title, "/today", None, f"{body[:20]}……", "today"))
                return Fetched(FEED, listed.encode(), delay=delay)
            if problem:
                raise problem
            return Fetched(entry.url, story(title, None, *body.splitlines()).encode())

        worker = SimpleNamespace(run=work, warm_up=lambda _: None)
        it = Poll(source, NOW, fetch=fetch, keep=keep, worker=worker, load=Load(), terms=Terms())
        it.memory = memory
        asyncio.run(Harvest(spider, it).run(spider.entry_points(NOW)))
        memory = recall(msgspec.to_builtins(it.memory))
        with store.read() as db:
            return {(each.title, each.body) for each in articles.every_article(db, VISITOR)}

    assert run(OLD) == {OLD}
    return run


def test_a_clipping_keeps_its_text_on_a_slow_host(store, poll):
    reader = make_reader(store, "mei")
    with store.write() as db:
        clippings.clip(db, reader.id, articles.article(db, VISITOR, 1), NOW)
    assert poll(NEW, delay=limits.SLOW_HOST_SECONDS) == {OLD, NEW}


def test_a_page_that_is_put_off_or_fails_is_tried_again(poll):
    assert poll(NEW, PostponedError()) == poll(NEW, ProblemError("timeout")) == {OLD}
    assert poll(NEW) == {NEW}


def test_the_summary_of_a_page_that_is_given_up_stands_apart(poll):
    assert poll(NEW, ProblemError("gone")) == {OLD, (NEW[0], f"{LIBRARY[:20]}……")}


def test_a_summary_does_not_bring_back_what_was_deleted(store, poll):
    with store.write() as db:
        articles.delete_articles(db, [1])
    assert not poll((f"{OLD[0]}了", BRIDGE), ProblemError("gone"))
