"""What is found, in which order, and how it is marked."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh.index import open_dir
from whoosh.qparser import QueryParser

from index.disk import live_folder
from index.engines import tantivy_engine
from index.follow import catch_up
from index.highlights import Highlighter
from index.query import parse_query, wanted_texts
from index.search import Searcher
from index.text import fold
from store.articles import delete_articles
from store.database import Store
from store.settings import Settings
from store.sources import add_source
from store.visibility import VISITOR, Viewer
from tests.support.articles import add_articles
from tests.support.texts import BRIDGE, LIBRARY, prose

NOW = datetime(2026, 12, 10, 4, tzinfo=UTC)
ARTICLES = {
    "league": {
        "title": "新赛季开幕",
        "body": "中超联赛周末开赛，十六支球队到齐。",
        "category": "体育",
    },
    "across": {"title": "其中超过半数", "body": "受访者里，其中超过半数是学生。"},
    "team": {"title": "国足输给客队", "body": "主帅柯岚称，球员已经尽力。"},
    "brand": {"title": "家电销量", "body": "美的集团发布了新款空调。"},
    "perfect": {"title": "演出落幕", "body": "这是一场完美的演出。"},
    "literal": {"title": "产业观察", "body": "国产芯片出货量回升，工厂重新招人。"},
    "apart": {"title": "国产人工智能芯片亮相", "body": "国产人工智能芯片在展会亮相。"},
    "island": {"title": "臺灣茶葉豐收", "body": "今年ＧＤＰ成長３．５％。"},
    "mac": {"title": "A new Mac", "body": "Teachers are running C++ courses at the café."},
    "machine": {"title": "The machine age", "body": "Vitamin C output rose 13.5% this year."},
    "bridge": {"title": "青溪大桥通车", "body": BRIDGE, "category": "社会"},
    "repost": {"title": "青溪大桥通车", "body": BRIDGE + "\n转载自邻县", "source": "河东晚报"},
    "ferry": {
        "title": "老渡口改建滨河公园",
        "body": "青溪大桥通车后，渡口的船工和渡船都闲了下来。",
    },
    "library": {"title": "图书馆延长开放", "body": LIBRARY, "published": "2026-12-08T23:30+08:00"},
}


@pytest.fixture(scope="module")
def archive(tmp_path_factory, new_database_url):
    store = Store(
        Settings(home=tmp_path_factory.mktemp("archive"), database_url=new_database_url())
    )
    named = (each | {"url": f"https://news.example/{name}"} for name, each in ARTICLES.items())
    add_articles(store, *named, now=NOW)
    catch_up(store)
    yield store
    store.close()


@pytest.fixture(scope="module")
def searcher(archive):
    return Searcher(archive)


def names(results):
    return [hit.article.url.rpartition("/")[2] for hit in results.hits]


@pytest.mark.parametrize(
    ("text", "loose", "strict"),
    [
        ("中超", "league across", "league"),
        ("美的", "brand perfect", "brand"),
        ("国足", "team", "team"),
        ("柯岚", "team", "team"),
        ('"中超"', "league across", "league across"),
        ("国产芯片", "literal apart", "literal apart"),
        ('"国产芯片"', "literal", "literal"),
        ("台湾 gdp 3.5%", "island", "island"),
        ("3.5%", "island", "island"),
        ("mac", "mac", "mac"),
        ("MACHINES", "machine", "machine"),
        ("teacher runs cafe", "mac", "mac"),
        ("C++", "mac", "mac"),
        ("title:通车", "bridge", "bridge"),
        ("邻县", "repost", "repost"),
        ("大桥 source:河东", "repost", "repost"),
        ("category:Sport 球队", "league", "league"),
        ("https://news.example/brand?utm_source=mail", "brand", "brand"),
        ("before:2026-12-09", "library", "library"),
        ("县图书馆为“夜猫子”延长开放时间", "library", ""),
        ("“夜猫子” 县图书馆延长开放时间", "library", ""),
        ("县图书馆延长开放：“夜猫子”", "library", ""),
        ('县图书馆为"夜猫子"延长开放时间', "library", ""),
        ("图书馆 延长 开放 “夜猫子”", "", ""),
        ("什么是空调", "brand", ""),
        ("县图书馆的自习室每天几点关门？", "library", ""),
    ],
)
def test_what_is_found_and_in_which_order(searcher, text, loose, strict):
    assert names(searcher.search(text, VISITOR, now=NOW)) == loose.split()
    assert sorted(names(searcher.search(text, VISITOR, now=NOW, strict=True))) == sorted(
        strict.split()
    )


def test_the_closest_are_added_and_marked_but_filters_hold(searcher):
    results = searcher.search("图书馆 自习室 火星", VISITOR, now=NOW)
    assert (names(results), results.close, results.hits[0].is_close) == (["library"], 1, True)
    for text in ["图书馆 自习室 火星 days:1", "图书馆 自习室 火星 -周末", '图书馆 自习室 "火星"']:
        assert searcher.search(text, VISITOR, now=NOW).total == 0


def test_a_sentence_puts_the_best_answer_above_a_long_text_with_all_its_words(store):
    words = ["河东", "港口", "明年", "扩建", "码头", "开工"]
    scattered = "".join(f"{prose(number, 400)}，{word}。" for number, word in enumerate(words))
    add_articles(store, {"body": scattered}, {"body": "河东港口明年扩建码头。"}, now=NOW)
    catch_up(store)
    for text, close in [("".join(words), [True, False]), ("河东 港口 开工", [False, True])]:
        hits = Searcher(store).search(text, VISITOR, now=NOW).hits
        assert [hit.is_close for hit in hits] == close


def test_quotation_marks_in_a_row_belong_to_a_pasted_headline(searcher):
    assert names(searcher.search("“火星”“周末”图书馆自习室", VISITOR, now=NOW))[0] == "library"
    assert names(searcher.search("“火星”“图书馆”", VISITOR, now=NOW)) == []


def test_a_story_is_one_result_and_counts_under_each_of_its_sources(searcher):
    results = searcher.search("大桥 OR 图书馆", VISITOR, now=NOW, sort="newest")
    assert names(results) == ["bridge", "ferry", "library"]
    assert results.counts.sources == {"青溪日报": 3, "河东晚报": 1}
    assert results.counts.days == {date(2026, 12, 8): 1, date(2026, 12, 10): 2}


def test_an_article_counts_under_every_source_that_lists_it(store):
    shared = {"url": "https://news.example/shared", "title": "港口扩建"}
    for name in ["晨报", "午报", "晚报"]:
        with store.write() as db:
            source = add_source(
                db, f"https://feeds.example/{name}", public=True, now=NOW, title=name
            )
        add_articles(store, shared, source_id=source.id, now=NOW)
    add_articles(store, {"title": "港口罢工"}, source_id=source.id, now=NOW)
    catch_up(store)
    results = Searcher(store).search("港口", VISITOR, now=NOW)
    assert (results.total, results.counts.sources) == (2, {"晚报": 2, "晨报": 1, "午报": 1})


def test_of_equal_answers_those_that_agree_come_first(store):
    lengths = ["980", "1460", "1460", "1460"]
    bodies = (f"青溪大桥的长度是{it}米。{prose(seed, 60)}" for seed, it in enumerate(lengths))
    add_articles(store, *({"title": "简讯", "body": body} for body in bodies), now=NOW)
    catch_up(store)
    hits = Searcher(store).search("青溪大桥的长度是多少", VISITOR, now=NOW).hits
    assert ["1460" in hit.article.body for hit in hits] == [True, True, True, False]


def test_the_engines_give_the_same_first_page_of_many_matches(store, monkeypatch):
    monkeypatch.setattr(tantivy_engine, "EXACT_SCORES", 10)
    articles = [
        {
            "body": "港口。" * (1 + number % 7)
            + "罢工。" * (number % 3)
            + prose(number, 40 + number),
            "source": "晚报" if number % 7 < 2 else "日报",
        }
        for number in range(80)
    ]
    add_articles(store, *articles, now=NOW)

    def pages(engine):
        with closing(
            Store(
                Settings(home=store.home, database_url=store.settings.database_url, engine=engine)
            )
        ) as other:
            catch_up(other)
            search = partial(Searcher(other).search, viewer=VISITOR, now=NOW, limit=8)
            texts = ["港口", "港口 source:晚报", "港口 -罢工"]
            return [[hit.article.id for hit in search(text).hits] for text in texts]

    assert pages("tantivy") == pages("whoosh")


def test_more_like_this_and_suggestions(searcher):
    [bridge] = searcher.search("title:通车", VISITOR, now=NOW).hits
    assert names(searcher.like(bridge.article.id, VISITOR, now=NOW)) == ["ferry"]
    assert searcher.suggestions("days:3 人工", VISITOR) == ["days:3 人工智能"]
    assert searcher.suggestions("machi", VISITOR) == ["machine"]


def test_whoosh_itself_can_search_the_index(archive):
    index = open_dir(live_folder(archive.home))
    with index.searcher() as stock:
        hits = stock.search(QueryParser("body", index.schema).parse("芯片 国产"))
        assert {hit["id"] for hit in hits} == {6, 7}


def test_titles_nearness_and_recency_count(store):
    far = f"港口{prose(1, 100)}罢工"
    near = f"港口的罢工{prose(2, 100)}"
    old = NOW - timedelta(days=300)
    articles = [
        {"title": "甲", "body": far, "published": old},
        {
            "title": "乙",
            "body": far.replace("。", "；")[::-1].replace("口港", "港口").replace("工罢", "罢工"),
        },
        {"title": "丙", "body": near},
        {"title": "港口工人罢工", "body": near[::-1] + "港口的罢工"},
    ]
    add_articles(store, *articles, now=NOW)
    catch_up(store)
    hits = Searcher(store).search("港口 罢工", VISITOR, now=NOW).hits
    assert [hit.article.id for hit in hits] == [4, 3, 2, 1]


@pytest.mark.parametrize("sort", ["relevance", "newest"])
def test_pages_hold_each_story_once_though_articles_arrive(store, sort):
    def add(numbers):
        bodies = ("港口罢工。" * (1 + number % 5) + prose(number, 60) for number in numbers)
        add_articles(store, *({"body": body} for body in bodies), now=NOW)
        catch_up(store)

    def page(**options):
        return searcher.search("港口 罢工", VISITOR, now=NOW, sort=sort, limit=7, **options)

    searcher = Searcher(store)
    add(range(30))
    first = page()
    add(range(30, 33))
    later = [page(offset=offset, upto=first.newest_id) for offset in range(7, 36, 7)]
    assert sorted(hit.article.id for each in [first, *later] for hit in each.hits) == [
        *range(1, 31)
    ]
    assert {each.total for each in later} == {30}


def test_private_muted_and_deleted_articles_are_left_out(store):
    with store.write() as db:
        source = add_source(db, "https://feeds.example/x", public=False, now=NOW, title="密报")
    [private] = add_articles(store, {"title": "港口秘密协议"}, source_id=source.id, now=NOW)
    [public] = add_articles(store, {"title": "港口扩建"}, now=NOW)
    catch_up(store)
    searcher, owner = Searcher(store), Viewer(1, frozenset({0, source.id}))
    seen = searcher.search("港口", VISITOR, now=NOW)
    assert (seen.total, seen.counts.sources) == (1, {"青溪日报": 1})
    assert searcher.suggestions("港口", owner) == ["港口扩建"]
    matches = searcher.matches("港口", owner, NOW)
    assert matches.story_ids == {private.story_id, public.story_id}
    assert matches.after(private.article_id).story_ids == {public.story_id}
    muting = replace(owner, muted_stories=frozenset({public.story_id}))
    assert searcher.matches("港口", muting, NOW).story_ids == {private.story_id}
    with store.write() as db:
        delete_articles(db, [public.article_id])
    assert searcher.search("港口", VISITOR, now=NOW).hits == []


@given(st.text(st.sampled_from("臺Ａé…½\u200b\0\ud800😀") | st.characters(), min_size=1))
def test_a_long_text_folds_as_its_characters_do(text):
    assert fold(text * 200) == "".join(map(fold, text)) * 200


def highlighter(text):
    return Highlighter(wanted_texts(parse_query(text, NOW, UTC)), "body")


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("台湾", "到[臺灣]去"),
        ("gdp", "½ ㈱ ﬁne…[ＧＤＰ]"),
        ("cafe", "a [cafe\u0301] b"),
        ("芯片", "国产[芯\u200b片]"),
        ("国产芯片", "[国产]人工智能[芯片]"),
        ("mac run", "[Mac] machine [running] runway"),
        ("中超", "其中超过一半是[中超]球队"),
        ('"interest rate" -cut', "[Interest\nrate] cut, interest"),
        ("title:大桥", "大桥"),
    ],
)
def test_highlights_fall_on_the_text_as_written(query, marked):
    found = highlighter(query).mark(marked.replace("[", "").replace("]", ""))
    assert "".join(f"[{text}]" if hit else text for text, hit in found.stretches()) == marked


def test_the_snippet_is_the_passage_with_most_of_the_query():
    snippet = highlighter("渡船 船工").snippet("渡船" + prose(1) + BRIDGE + prose(2))
    assert [text for text, hit in snippet.stretches() if hit] == ["渡船", "船工"]
    assert snippet.text[0] == snippet.text[-1] == "…"
