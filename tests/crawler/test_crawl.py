"""Two real crawls of one small web, with every kind of source in it, the hostile ones too."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from time import monotonic
from types import SimpleNamespace

import pytest
from filelock import FileLock

from crawler import limits
from index.search import Searcher
from ingest.dates import BEIJING
from ingest.records import to_record
from store import runs, sources
from store.articles import articles_by_id
from store.database import Store
from store.health import health
from store.settings import load_settings
from store.visibility import VISITOR
from tests.support.servers import Reply, drip, feed, hang, item, listing, serving, story

NOW = datetime.now(BEIJING).replace(second=0, microsecond=0)
FRESH, OLD = NOW - timedelta(hours=2), NOW - timedelta(days=30)
BRIDGE = "石门大桥今天上午通车，两岸往来从四十分钟缩短到五分钟，渡口的老船工改行当了护桥员。"
TEA = "春茶上市一周，收购价每斤涨了八元，茶农说雨水来得正是时候，叶片比往年厚实。"
LIBRARY = "县图书馆从下月起开到夜里十点，一楼的自习室添了六十个座位，还备有热水。"
ORCHARD = "果园里装上了会驱鸟的风筝，果农说这一季的梨子少了三成啄痕，卖相好了不少。"
MARKET = "摊位摆到了桥头，卖山货的比去年多了一倍，散集要到天黑。"
OPERATOR_SPIDER = """
from spiders.base import Entry, NewsSpider, PageRules


class Gazette(NewsSpider):
    name = "gazette"
    title = "青溪公报"
    home = "{origin}/gazette/"
    entries = (Entry(home, "教育"),)
    article_pattern = r"/gazette/\\d+"

    def read(self, page, now):
        reading = super().read(page, now)
        reading.draft.credit = "公报室"
        return reading
"""


def summaries(tea_title="茶价回升"):
    return feed(
        "摘要",
        item(tea_title, "/tea", FRESH, "春茶上市……"),
        item("页面已删", "/deleted", FRESH, "只剩这句摘要。"),
        item("页面不稳", "/flaky", FRESH, "先存摘要。"),
        item("多年前的旧文", "/private/old", OLD, "订阅源留下每一条。"),
    )


def feeds_site():
    tagged = {"ETag": '"v1"', "Last-Modified": "Tue, 02 Jan 2024 01:30:00 GMT"}
    return {
        "/robots.txt": "User-agent: *\nDisallow: /private/",
        "/summaries": summaries(),
        "/tea": story("茶价回升_某站", FRESH, TEA),
        "/flaky": Reply(status=500),
        "/bulletin": feed("播报", item("河水回落", "/today", FRESH, "水位降了……")),
        "/today": story("河水回落", FRESH, "水位降了半米，沿岸的步道今天下午重新开放。"),
        "/frozen": feed("停更", item("春耕", "/deleted", NOW - timedelta(days=300), "旧事。")),
        "/tagged": Reply(feed("标签"), headers=tagged),
        "/ttl": feed("慢些", extra="<ttl>600</ttl>"),
        "/cached": Reply(feed("缓存"), headers={"Cache-Control": "max-age=36000"}),
        "/moved": Reply(status=301, headers={"Location": "/moved-here"}),
        "/moved-here": feed("搬家", item("乔迁", "/deleted?moved", FRESH, "新址。")),
        "/detour": Reply(status=302, headers={"Location": "/moved-here"}),
        "/turns-to-page": feed("改版"),
        "/private/feed": feed("内部"),
        "/forbidden": Reply(status=403),
        "/empty-page": "<title>空</title><p>建设中</p>",
        "/gazette/": listing("公报", {"/gazette/1": "图书馆延时"}),
        "/gazette/1": story("图书馆延时", FRESH, LIBRARY),
    }


def news_site():
    bridge, old = f"/sports/{FRESH:%Y-%m/%d}/c_10001.htm", f"/sports/{OLD:%Y-%m/%d}/c_10002.htm"
    second = bridge.replace(".htm", "_2.htm")
    menu = {"/sports/": "体育", "/about.html": "关于我们", "/private/desk.html": "内部"}
    return {
        "/robots.txt": "User-agent: *\nDisallow: /private/",
        "/": listing("首页_青溪网", menu | {"/a/50001": "这是一张列表而不是一篇报道"}),
        "/sports/": listing("体育", {bridge: "石门大桥今天上午通车"}, "index2.html"),
        "/sports/index2.html": listing("体育", {"/a/50002": "果园装上驱鸟的风筝"}, "index3.html"),
        "/sports/index3.html": listing(
            "体育", {old: "一个月以前的一场比赛", "/a/50003": "另一场很久以前的比赛"}, "index4.html"
        ),
        bridge: story("石门大桥通车", FRESH, BRIDGE, after=f'<p><a href="{second}">下一页</a></p>'),
        second: story("石门大桥通车", FRESH, "首班公交车明早六点过桥。"),
        "/a/50001": listing("专题", {f"/x/{n}": f"第{n}条与此无关的长长的标题" for n in range(9)}),
        "/a/50002": story("果园装上驱鸟的风筝", FRESH, ORCHARD),
        "/a/50003": story("另一场很久以前的比赛", OLD, "主队以二比一险胜，终场前才打进制胜一球。"),
    }


def hostile_site(outside):
    def endless_list(handler):
        page = int(handler.path.partition("=")[2] or 1)
        link = f"/endless/{FRESH:%Y-%m-%d}/doc-{page:05}.html"
        return listing("无尽", {link: f"永远还有下一条新闻{page}"}, f"/endless/?page={page + 1}")

    def endless_story(handler):
        page = int(handler.path.partition("=")[2] or 1)
        pager = f'<p><a href="/serial/story?page={page + 1}">下一页</a></p>'
        return story("连载", FRESH, f"第{page}回，说书人喝了一口茶，又接着往下讲。", after=pager)

    def calendar(handler):
        stated = handler.path.split("/")[2]
        day = date.fromisoformat(stated) if stated else NOW.date()
        days = (day + timedelta(days=step) for step in range(-9, 10))
        links = {f"/calendar/{each}/": f"{each:%m月%d日}" for each in days}
        return listing("日历", links, f"/calendar/{day + timedelta(days=1)}/")

    return {
        "/hang": hang,
        "/drip": drip,
        "/loop*": lambda it: Reply(status=302, headers={"Location": f"{it.path}x"}),
        "/bomb": Reply(gzip.compress(bytes(50 * 2**20), 1), headers={"Content-Encoding": "gzip"}),
        "/huge": Reply(b"", headers={"Content-Length": 2**31}),
        "/headers": Reply(feed("长"), headers={f"X-{n}": "x" * 1000 for n in range(2000)}),
        "/deep": feed("深", "<a>" * 5000),
        "/to-private": Reply(status=302, headers={"Location": f"{outside.origin}/"}),
        "/endless/2*": story("无尽", FRESH, "同一段话，换了一个地址又登了一遍，如此而已。"),
        "/endless/*": endless_list,
        "/serial": feed("连载", item("连载", "/serial/story", FRESH)),
        "/serial/story*": endless_story,
        "/calendar/*": calendar,
    }


def delaying_site(times):
    def timed(reply):
        return lambda _: times.append(monotonic()) or reply

    return {
        "/robots.txt": "User-agent: *\nCrawl-delay: 0.3",
        "/feed": timed(feed("守时", *(item(f"第{n}条", f"/{n}", FRESH) for n in range(3)))),
        "/*": timed(Reply(status=404)),
    }


@pytest.fixture(scope="module")
def web(tmp_path_factory, new_database_url):
    home = tmp_path_factory.mktemp("crawl")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("JIANBAO_") and not name.lower().endswith("_proxy")
    } | {
        "JIANBAO_HOME": str(home),
        "JIANBAO_DATABASE_URL": new_database_url(),
        "JIANBAO_BUILTIN_SOURCES": "false",
        "JIANBAO_ALLOW_HOSTS": "127.0.0.1",
        "JIANBAO_DELAY": "0",
        "JIANBAO_TIMEOUT": "4",
        "SCRAPY_SETTINGS_MODULE": "crawler.settings",
    }
    store = Store(load_settings(environment))

    def run(*command):
        done = subprocess.run(
            [sys.executable, "-m", *command],
            env=environment,
            cwd=home,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stderr
        with store.read() as db:
            now = {source.id: source for source in sources.list_sources(db)}
            crawl = runs.latest(db)
        return SimpleNamespace(
            output=done.stdout + done.stderr,
            sources={name: now[number] for name, number in ids.items()},
            articles=stored(store),
            hits={name: list(server.hits) for name, server in servers.items()},
            crawl=crawl,
        )

    with ExitStack() as stack:
        times = []
        outside = stack.enter_context(serving({}, "127.0.0.2"))
        routes = {
            "feeds": feeds_site(),
            "news": news_site(),
            "hostile": hostile_site(outside),
            "delaying": delaying_site(times),
            "busy": {"/feed": Reply(status=429, headers={"Retry-After": "7200"})},
        }
        servers = {name: stack.enter_context(serving(each)) for name, each in routes.items()}
        paths = {
            "feeds": "summaries frozen tagged ttl cached moved detour turns-to-page private/feed"
            " forbidden empty-page missing bulletin",
            "hostile": "hang drip loop bomb huge headers deep to-private endless/ serial calendar/",
        }
        urls = {p: f"{servers[name].origin}/{p}" for name in paths for p in paths[name].split()}
        urls |= {name: f"{servers[name].origin}/feed" for name in ("delaying", "busy")}
        urls |= {"news": f"{servers['news'].origin}/", "outside": f"{outside.origin}/"}
        with store.write() as db:
            add = sources.add_source
            ids = {name: add(db, url, public=True, now=NOW).id for name, url in urls.items()}
            killed = runs.start(db, datetime.now(UTC))
            runs.lease(db, killed, [ids["summaries"]], datetime.now(UTC))
        (home / "runs").mkdir()
        (home / "runs" / f"{killed}.lock").touch()
        (home / "spiders").mkdir()
        spider = OPERATOR_SPIDER.format(origin=servers["feeds"].origin)
        (home / "spiders" / "gazette.py").write_text(spider, encoding="utf-8")
        (home / "spiders" / "typo.py").write_text("import nowhere\n")

        first = run("jianbao", "crawl")
        first.times = list(times)
        for server in servers.values():
            server.hits.clear()
        tagged = routes["feeds"]["/tagged"]
        routes["feeds"] |= {
            "/summaries": summaries("茶价明显回升"),
            "/flaky": story("页面不稳", FRESH, "第二次来取，页面好了，全文也就补上了。"),
            "/tagged": tagged._replace(headers=tagged.headers | {"ETag": '"v2"'}),
            "/ttl": feed("慢些", item("茶价", "/tea", FRESH, "另一个源的摘要……")),
            "/bulletin": feed("播报", item("集市开张", "/today", NOW, "摊位摆到了……")),
            "/today": story("集市开张", NOW, MARKET),
            "/turns-to-page": "<title>此域名出售</title>",
        }
        with store.write() as db:
            for name in ("hang", "drip", "bomb"):
                sources.set_enabled(db, ids[name], False)
        second = run("scrapy", "crawl", "feeds", "-O", "out.jsonl")
        second.items = [json.loads(line) for line in (home / "out.jsonl").open(encoding="utf-8")]
        for server in servers.values():
            server.hits.clear()

        # Another crawl is alive and holds one of the sources that are due.
        with store.write() as db:
            due = [ids[name] for name in ("news", "tagged", "frozen")]
            sources.request_crawl(db, due, datetime.now(UTC))
            living = runs.start(db, datetime.now(UTC))
            runs.lease(db, living, [ids["frozen"]], datetime.now(UTC))
        with FileLock(home / "runs" / f"{living}.lock"):
            third = run("jianbao", "crawl", "--due")
    yield SimpleNamespace(first=first, second=second, third=third, outside=outside, store=store)
    store.close()


def stored(store):
    with store.read() as db:
        return {each.title: to_record(each) for each in articles_by_id(db, range(1000))}


def paths(crawl, server):
    return [hit.path for hit in crawl.hits[server] if hit.path != "/robots.txt"]


def test_a_summary_is_filled_from_its_page_and_kept_when_that_fails(web):
    articles = web.first.articles
    assert (articles["茶价回升"]["body"], articles["茶价回升"]["source"]) == (TEA, "摘要")
    assert articles["页面已删"]["body"] == "只剩这句摘要。"
    assert articles["多年前的旧文"]["published"] == OLD.isoformat()
    assert web.first.sources["summaries"].kind == "feed"


def test_a_site_gives_its_recent_stories_and_nothing_else(web):
    found = {k: it for k, it in web.first.articles.items() if it["source"] == "青溪网"}
    assert {title: record["body"] for title, record in found.items()} == {
        "石门大桥通车": f"{BRIDGE}\n首班公交车明早六点过桥。",
        "果园装上驱鸟的风筝": ORCHARD,
    }
    assert found["石门大桥通车"]["category"].startswith("体育")
    assert found["石门大桥通车"]["published"] == FRESH.isoformat()
    unwanted = ("c_10002", "index4", "about")
    assert not [path for path in paths(web.first, "news") for it in unwanted if it in path]


def test_all_is_searchable_when_the_crawl_ends(web):
    results = Searcher(web.store).search("护桥员", VISITOR, now=NOW, zone=BEIJING)
    assert [hit.article.title for hit in results.hits] == ["石门大桥通车"]


def test_robots_are_obeyed_and_the_crawler_names_itself(web):
    hits = [hit for each in web.first.hits.values() for hit in each]
    assert not [hit for hit in hits if "/private/" in hit.path]
    assert {hit.headers["User-Agent"].partition("/")[0] for hit in hits} == {"Jianbao"}
    assert len(web.first.times) == 4
    assert min(later - sooner for sooner, later in pairwise(web.first.times)) >= 0.29


def test_an_operators_spider_runs_beside_a_broken_one(web):
    record = web.first.articles["图书馆延时"]
    assert (record["source"], record["credit"], record["body"]) == ("青溪公报", "公报室", LIBRARY)
    assert record["category"].startswith("教育")
    assert "typo.py, line 1 cannot be loaded" in web.first.output


@pytest.mark.parametrize(
    ("name", "state", "problem"),
    [
        ("summaries", "ok", ""),
        ("news", "ok", ""),
        ("frozen", "stale", "stale"),
        ("missing", "failing", "gone"),
        ("empty-page", "failing", "layout"),
        ("forbidden", "blocked", "forbidden"),
        ("private/feed", "blocked", "robots"),
        ("busy", "blocked", "busy"),
        ("outside", "blocked", "address"),
        ("to-private", "blocked", "address"),
        ("hang", "failing", "timeout"),
        ("drip", "failing", "timeout"),
        ("loop", "failing", "redirects"),
        ("bomb", "failing", "too_large"),
        ("huge", "failing", "too_large"),
        ("headers", "failing", "broken"),
        ("deep", "failing", "limit"),
        ("calendar/", "failing", "layout"),
    ],
)
def test_each_source_has_its_health_and_a_next_poll(web, name, state, problem):
    source = web.first.sources[name]
    assert (health(source).state, source.problem) == (state, problem)
    assert health(source).cause in web.first.output
    assert source.enabled and source.next_poll > source.last_poll


def test_no_request_reaches_a_private_address(web):
    assert not web.outside.hits


def test_what_has_no_end_is_cut_off_by_a_limit(web):
    asked = paths(web.first, "hostile")

    def count(prefix):
        return sum(path.startswith(prefix) for path in asked)

    assert count("/loop") == limits.MAX_REDIRECTS + 1
    assert count("/endless/") == 2 * limits.MAX_LIST_PAGES
    assert count("/serial/story") == limits.MAX_STORY_PAGES
    assert count("/calendar/") == 1


def test_what_a_host_asks_for_sets_the_next_poll(web):
    for name, hours in (("busy", 2), ("ttl", 10), ("cached", 10)):
        source = web.first.sources[name]
        assert source.next_poll - source.last_poll >= timedelta(hours=hours)
    assert not web.second.hits["busy"]


def test_only_a_permanent_redirect_moves_a_source(web):
    assert web.first.sources["moved"].url.endswith("/moved-here")
    assert web.first.sources["detour"].url.endswith("/detour")
    assert "/moved" not in paths(web.second, "feeds")


def test_a_second_crawl_fetches_only_the_page_that_failed(web):
    pages = {"/tea", "/deleted", "/flaky"}
    assert [path for path in paths(web.second, "feeds") if path in pages] == ["/flaky"]
    assert [hit.status for hit in web.second.hits["feeds"] if hit.path == "/frozen"] == [304]
    assert web.second.sources["frozen"].problem == "stale"
    assert web.second.articles["页面不稳"]["body"].startswith("第二次来取")
    statuses = {hit.path: hit.status for hit in web.third.hits["news"]}
    assert statuses == {"/": 304, "/sports/": 304}


def test_an_edited_headline_keeps_its_article_and_its_full_text(web):
    assert web.second.articles["茶价明显回升"]["body"] == TEA
    assert len(web.second.articles) == len(web.first.articles)


def test_a_link_that_is_given_to_other_news_is_fetched_again(web):
    assert web.second.articles["集市开张"]["body"] == MARKET
    assert web.second.sources["bulletin"].newest == NOW


def test_scrapy_crawl_exports_what_changed(web):
    titles = {record["title"] for record in web.second.items}
    assert titles == {"茶价明显回升", "页面不稳", "集市开张"}


def test_a_new_etag_is_kept_though_nothing_else_changed(web):
    crawls = (web.first, web.second, web.third)
    asked = [hit for crawl in crawls for hit in crawl.hits["feeds"] if hit.path == "/tagged"]
    assert [hit.headers["If-None-Match"] for hit in asked] == [None, '"v1"', '"v2"']


def test_a_feed_that_turns_into_a_page_is_failing_and_errors_add_up(web):
    assert web.second.sources["turns-to-page"].problem == "not_feed"
    assert [crawl.sources["missing"].errors for crawl in (web.first, web.second)] == [1, 2]


def test_a_killed_crawls_sources_are_taken_at_once_but_a_living_ones_are_not(web):
    assert "Waiting for" not in web.first.output
    assert paths(web.third, "feeds") == ["/tagged"]
    crawl = web.third.crawl
    assert (crawl.sources, crawl.done, crawl.failed, crawl.interrupted) == (2, 2, 0, False)
