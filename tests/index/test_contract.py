"""Both engines give the matches of a plain matcher that reads every article."""

import random
import re
import threading
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index import common_words
from index.follow import catch_up
from index.query import AllOf, AnyOf, Label, Not, Period, Text, parse_query
from index.search import Searcher
from index.text import fold, stem
from store.articles import delete_articles, every_article, set_category
from store.database import Store
from store.errors import BadInputError
from store.settings import Settings
from store.visibility import VISITOR
from tests.support.articles import add_articles
from tests.support.queries import scraps
from tests.support.texts import BRIDGE, LIBRARY, prose

NOW = datetime(2026, 12, 10, 4, tzinfo=UTC)
# Set apart by punctuation, each is cut as one word, so a plain matcher can tell words too.
WORDS = [
    "大桥",
    "图书",
    "臺灣",
    "台湾",
    "足球",
    "芯片",
    "Mac",
    "machine",
    "machines",
    "ＲＵＮＳ",
    "run",
]
SOURCES = ["青溪日报", "Daily Post", "河东晚报"]
CATEGORIES = ["体育", "体育/篮球", "财经"]
SITES = ["a.example", "news.a.example", "ba.example"]


def invent(chance, number):
    def text(most):
        words = chance.choices(WORDS, k=chance.randint(1, most))
        return "".join(word + chance.choice(["，", " ", "。"]) for word in words).strip()

    return {
        "url": f"https://{SITES[number % 3]}/{number % 7}/{number}.html",
        "title": text(2),
        "body": text(6),
        "source": SOURCES[number // 3 % 3],
        "category": chance.choice(CATEGORIES),
        "published": NOW - timedelta(hours=7 * number + 1),
    }


def has_text(text, term):
    text = " ".join(fold(text).split())
    if term.quoted:
        start, end = (each.isascii() and each.isalpha() for each in (term.text[0], term.text[-1]))
        return bool(
            re.search("(?<![a-z])" * start + re.escape(term.text) + "(?![a-z])" * end, text)
        )
    return stem(term.text) in map(stem, re.findall(r"\w+", text))


def plainly_matches(query, article):
    match query:
        case Text():
            fields = [query.field] if query.field else ["title", "body"]
            return any(has_text(getattr(article, field), query) for field in fields)
        case Label(field, value):
            return {
                "url": value in article.url,
                "site": f".{article.site}".endswith(f".{value}"),
                "source": value == fold(article.source_title),
                "category": f"{article.category}/".startswith(f"{value}/"),
            }[field]
        case Period(start, end):
            return article.published >= start if start else article.published < end
        case Not(part):
            return not plainly_matches(part, article)
        case AllOf(parts):
            return all(plainly_matches(part, article) for part in parts)
        case AnyOf(parts):
            return any(plainly_matches(part, article) for part in parts)


def prefixed(prefix, values):
    return st.sampled_from([f'{prefix}:"{value}"' for value in values])


words = st.sampled_from(WORDS)
phrases = st.builds('"{}{}{}"'.format, words, st.sampled_from(["，", " ", ""]), words)
texts = words | phrases | st.sampled_from(['"桥"', '"湾，"', '"mac"', '"machin"'])
terms = st.one_of(
    texts,
    st.builds("{}:{}".format, st.sampled_from(["title", "正文"]), texts),
    prefixed("source", SOURCES) | prefixed("category", CATEGORIES) | prefixed("site", SITES),
    st.sampled_from(["url:/3/", "days:4", "after:2026-12-02", "before:2026-12-05"]),
)
queries = st.recursive(
    terms,
    lambda inner: st.builds(
        str.format, st.sampled_from(["({} {})", "({} OR {})", "({} -{})"]), inner, inner
    ),
    max_leaves=5,
)


class Archive:
    def __init__(self, home, engine):
        self.store = Store(Settings(home=home, engine=engine))
        self.searcher = Searcher(self.store)

    def add(self, *articles):
        added = add_articles(self.store, *articles, now=NOW)
        catch_up(self.store)
        return added

    def articles(self):
        with self.store.read() as db:
            return list(every_article(db, VISITOR))

    def check(self, text, articles):
        query = parse_query(text, NOW, self.store.settings.timezone)
        expected = [each for each in articles if plainly_matches(query, each)]
        found = self.searcher.matches(text, VISITOR, NOW)
        assert found.ids.tolist() == [each.id for each in expected]
        results = self.searcher.search(text, VISITOR, now=NOW, limit=1000)
        stories = [hit.article.story_id for hit in results.hits if not hit.is_close]
        assert sorted(stories) == sorted({each.story_id for each in expected})
        assert results.total == len(stories) + results.close


@pytest.fixture(scope="module", params=["whoosh", "tantivy"])
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def edited(engine, tmp_path_factory):
    """An archive with a past: enough batches to be merged, with edits and deletions among them."""
    archive, chance = Archive(tmp_path_factory.mktemp(engine), engine), random.Random(1)
    for turn in range(10):
        numbers = {*range(5 * turn, 5 * turn + 5), chance.randrange(5 * turn + 1)}
        archive.add(*(invent(chance, number) for number in sorted(numbers)))
        gone, moved = chance.sample([each.id for each in archive.articles()], 2)
        with archive.store.write() as db:
            delete_articles(db, [gone], for_good=False)
            set_category(db, [moved], "财经")
        # What is found now is kept in memory or on disk, and must stay right through later turns.
        archive.searcher.search(" OR ".join(WORDS[turn % 3 :: 3]), VISITOR, now=NOW)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(common_words, "LEAST_ARTICLES", 0 if turn in (3, 6) else 1000)
            common_words.save_common_words(archive.store)
    catch_up(archive.store)
    yield archive, archive.articles()
    archive.store.close()


@settings(max_examples=80)
@given(text=queries)
def test_matches_are_those_of_a_plain_matcher(edited, text):
    archive, articles = edited
    archive.check(text, articles)


@settings(max_examples=100)
@given(text=scraps)
def test_no_query_breaks_a_search(edited, text):
    archive, articles = edited
    assert all(each.startswith(text) for each in archive.searcher.suggestions(text, VISITOR))
    try:
        results = archive.searcher.search(text, VISITOR, now=NOW, limit=2)
    except BadInputError:
        return
    assert len(results.hits) == min(results.total, 2) <= len(articles)


def test_any_run_of_characters_finds_its_articles(engine, home):
    archive, chance = Archive(home, engine), random.Random(2)
    lines = (BRIDGE + "\n" + LIBRARY).split("\n")
    archive.add(*({"title": line[-12:], "body": line[:-12]} for line in lines))
    articles = archive.articles()
    for _ in range(80):
        run = chance.choice(re.findall("[一-鿿]+", chance.choice(articles).body))
        start = chance.randrange(len(run))
        text = run[start : start + chance.randint(1, 8)]
        holders = {each.id for each in articles if text in f"{each.title} {each.body}"}
        exact, loose = (archive.searcher.search(q, VISITOR, now=NOW) for q in (f'"{text}"', text))
        assert {hit.article.id for hit in exact.hits} == holders, text
        assert {hit.article.id for hit in loose.hits if not hit.is_close} >= holders, text


def test_the_longest_queries_are_answered(engine, home):
    archive, text = Archive(home, engine), prose(1, 980)
    archive.add({"body": text}, {"body": text[:500]})
    for query, total in [(f'"{text}"', 1), ("的" * 1000, 0), (" OR ".join(text[:19] * 3), 2)]:
        assert len(archive.searcher.matches(query, VISITOR, NOW).ids) == total
    assert archive.searcher.search(text.replace("。", ""), VISITOR, now=NOW).hits[0].article.id == 1


def test_searches_stay_right_while_articles_are_written(engine, home):
    archive = Archive(home, engine)
    archive.add({"title": "大桥 0"})

    def write():
        for number in range(1, 11):
            archive.add({"title": f"大桥 {number}"})

    writer = threading.Thread(target=write)
    writer.start()
    seen = 1
    while writer.is_alive():
        found = archive.searcher.matches('大桥 "大桥"', VISITOR, NOW).ids.tolist()
        assert found == list(range(1, max(len(found), seen) + 1))
        seen = len(found)
        writer.join(0.01)
    archive.check("大桥", archive.articles())
    assert len(archive.articles()) == 11
