"""Lists, marks, history and past news, through their pages."""

from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from store import folders, sources
from store.schema.sources import crawl_runs
from store.schema.sources import sources as source_table
from tests.support.articles import add_articles
from tests.support.web import follow, make_reader, signed_in, visitor
from webui.app import create_app

FRAGMENT = {"HX-Request": "true"}
FLOOD = (
    "连日降雨使青溪水位超过警戒线，县里连夜转移了沿岸三个村的居民，并在中学体育馆设立安置点。"
    "水文站预计洪峰将在明天上午通过县城，渡口和两座漫水桥已经关闭，学校停课一天。"
)


@pytest.fixture
def app(store):
    return create_app(store)


@pytest.fixture
def mei(store):
    return make_reader(store, timezone="Asia/Shanghai")


@pytest.fixture
def client(app, store, mei):
    return signed_in(app, store, mei)


def subscribe(store, reader, name="青溪日报", **options):
    with store.write() as db:
        source = sources.import_source(db, name, datetime.now(UTC))
    return follow(store, reader, source.id, **options)


def notices(count):
    now = datetime.now(UTC)
    return [
        {"title": f"公告{n}", "body": chr(0x4E10 + n) * 9, "published": now - timedelta(hours=n)}
        for n in range(count)
    ]


def find(response, selector):
    assert response.status_code == 200
    return html.fromstring(response.text).cssselect(selector)


def texts(response, selector=".story-title"):
    return [" ".join(each.text_content().split()) for each in find(response, selector)]


def following_page(client, response):
    return client.get(find(response, ".more a")[0].get("href"))


def test_a_story_is_listed_once_and_its_copies_share_their_marks(store, mei, client):
    subscribe(store, mei)
    subscribe(store, mei, "南岭在线", title="我的南岭")
    flood = {"title": "青溪水位超警", "body": FLOOD}
    add_articles(store, flood, flood | {"source": "南岭在线", "url": "https://nanling.example/1"})

    listed = client.get("/read")
    assert texts(listed) == ["青溪水位超警"]
    assert "also at 1 site" in listed.text
    assert texts(listed, ".folders small") == ["1", "1", "1"]
    assert texts(listed, "#counts") == ["Unread 1 / Total 1"]

    copy = client.get("/article/2")
    assert texts(copy, ".article .source") == ["我的南岭"]
    assert [each.get("href") for each in find(copy, ".article .story-line > a")] == ["/article/1"]
    assert texts(client.get("/read")) == []
    assert texts(client.get("/read?show=all"), "[data-read] h2") == ["青溪水位超警"]


def test_a_folder_counts_and_lists_those_inside_it(store, mei, client):
    with store.write() as db:
        outer = folders.add(db, mei.id, folders.tree(db, mei.id), "本地")
        inner = folders.add(db, mei.id, outer, "日报")
    subscribe(store, mei, folder_id=inner.id)
    subscribe(store, mei, "南岭在线")
    add_articles(store, {"title": "渡口夜航"}, {"title": "山路封闭", "source": "南岭在线"})

    assert texts(client.get(f"/read?folder={outer.id}")) == ["渡口夜航"]
    counts = client.get("/read/counts?folders").json
    assert [counts[f"folder-{each}"] for each in (0, outer.id, inner.id)] == [2, 1, 1]


@pytest.mark.parametrize("order", ["newest", "oldest"])
def test_paging_skips_nothing_while_stories_are_read_and_arrive(store, mei, client, order):
    subscribe(store, mei)
    add_articles(store, *notices(35))
    first = client.get(f"/read?order={order}")
    client.get("/article/15")
    add_articles(store, {"title": "补发", "published": datetime.now(UTC) - timedelta(hours=14)})

    expected = [f"公告{n}" for n in range(35)][:: 1 if order == "newest" else -1]
    assert texts(first) + texts(following_page(client, first)) == expected


def test_marking_all_spares_what_came_later_and_undo_spares_what_was_read(store, mei, client):
    subscribe(store, mei)
    add_articles(store, *notices(3))
    client.get("/article/1")
    action = find(client.get("/read"), "#mark-all")[0].action
    add_articles(store, {"title": "迟到的消息"})

    marked = client.post(action, follow_redirects=True)
    assert texts(marked) == ["迟到的消息"]
    assert "2 stories marked read." in marked.text

    client.get("/article/2")
    (undo,) = find(marked, ".notice.ok form")
    undone = client.post(undo.action, data={"at": undo.fields["at"]}, follow_redirects=True)
    assert texts(undone) == ["迟到的消息", "公告2"]


def test_history_holds_what_was_opened_and_can_be_erased(store, client):
    add_articles(store, *notices(4))
    client.get("/article/2")
    client.get("/article/1")
    client.post("/article/3/mark", data={"read": "1"})
    client.get("/article/4", headers={"Sec-Purpose": "prefetch"})
    assert texts(client.get("/history")) == ["公告0", "公告1"]

    assert texts(client.post("/history/forget", follow_redirects=True)) == []
    assert texts(client.get("/latest"), "[data-read] h2") == ["公告0", "公告1", "公告2"]


def test_past_news_is_cut_at_the_readers_midnight(store, app, client):
    add_articles(
        store,
        {"title": "深夜", "published": "2024-03-01T15:59:00+00:00"},
        {"title": "凌晨", "published": "2024-03-01T16:00:00+00:00"},
        {"title": "无日期", "published": None},
    )
    for typed in ("2024-03-02", "2024/3/2", "2024年3月2日", "20240302", "２０２４－０３－０２", ""):
        assert texts(client.get("/archive", query_string={"date": typed})) == ["凌晨"]
    assert "Mar 2, 2024 00:00" in client.get("/article/2").text

    abroad = visitor(app)
    abroad.set_cookie("zone", "Europe/London")
    assert texts(abroad.get("/archive?date=2024-03-01")) == ["凌晨", "深夜"]


def test_bad_addresses_get_a_plain_refusal(store, mei, client):
    subscribe(store, mei)
    refusals = {
        "/archive?date=2024-02-30": 400,
        "/archive?date=9999-12-31": 400,
        "/latest?after=x": 400,
        "/history?before=soon": 400,
        "/clippings?q=" + "长" * 201: 400,
        "/category/没有": 404,
        f"/article/{10**30}": 404,
        "/read?folder=77": 404,
        "/read?subscription=77": 404,
        "/read?open=77": 404,
    }
    assert {path: client.get(path).status_code for path in refusals} == refusals
    assert client.get("/latest?after=x", headers=FRAGMENT).headers["HX-Retarget"] == "#toasts"


def test_a_fragment_is_never_cached_as_its_page(store, mei, client):
    subscribe(store, mei)
    fragment = client.get("/read", headers=FRAGMENT)
    assert "masthead" not in fragment.text
    assert "HX-Request" in fragment.vary


def test_the_front_page_leads_with_the_widest_story_and_shows_none_twice(store, app):
    flood = {"title": "青溪水位超警", "body": FLOOD, "category": "社会"}
    flood["published"] = datetime.now(UTC) - timedelta(hours=20)
    add_articles(store, flood, flood | {"source": "南岭在线", "url": "https://nanling.example/1"})
    add_articles(store, *(each | {"category": "体育/篮球"} for each in notices(25)))

    front = visitor(app).get("/")
    assert texts(front, ".lead h2") == ["青溪水位超警"]
    shown = [each.get("data-story") for each in find(front, "[data-story]")]
    assert len(shown) == len(set(shown))
    assert texts(front, ".desks header a") == ["Sport", "Basketball"]
    assert len(texts(visitor(app).get("/category/体育"))) == 25


def test_a_second_report_of_the_lead_gives_way_to_other_news(store, app):
    sequel = (
        "安置点里的村民说，青溪水位涨得很快，转移时渡口已经看不见了。水文站的人整夜盯着警戒线，"
        "等洪峰过了县城，漫水桥才能重开，沿岸的居民还要在体育馆住上两天。"
    )
    flood = {"title": "青溪水位超警", "body": FLOOD}
    second = {"title": "青溪水位超警之夜", "body": sequel, "source": "南岭在线"}
    add_articles(store, *(each | {"published": datetime.now(UTC)} for each in (flood, second)))
    add_articles(store, *notices(6))
    leads = texts(visitor(app).get("/"), ".leads h2, .leads h3")
    assert len(leads) == 5 and sum("青溪" in each for each in leads) == 1


def test_a_failing_source_is_named_above_its_list(store, mei, client):
    followed = subscribe(store, mei)
    assert texts(client.get("/read"), ".notice.warning") == []
    with store.write() as db:
        db.execute(source_table.update().values(problem="gone", detail="410"))
    (warning,) = texts(client.get(f"/read?subscription={followed.id}"), ".notice.warning p")
    assert warning == "青溪日报 The address no longer exists (HTTP 410)."


def test_an_empty_instance_says_how_to_add_a_source(app):
    assert "jianbao add" in visitor(app).get("/").text


def test_the_first_crawl_shows_its_progress_then_a_missing_network(store, app):
    now = datetime.now(UTC)
    with store.write() as db:
        sources.add_source(db, "https://news.example/feed", public=True, now=now)
        db.execute(crawl_runs.insert().values(started=now, heartbeat=now, sources=4, done=1))
    assert "1 of 4 sources done" in visitor(app).get("/").text

    with store.write() as db:
        db.execute(source_table.update().values(last_poll=now, problem="dns"))
        db.execute(crawl_runs.update().values(finished=now, offline=True))
    assert texts(visitor(app).get("/"), "h1") == ["No network"]


def test_the_language_follows_the_reader_then_the_choice_then_the_browser(store, app):
    def language(client):
        return find(client.get("/"), "#page")[0].get("lang")

    browsers = {"zh-TW": "zh-Hans", "fr, zh;q=0.5": "zh-Hans", "en-US, zh": "en", "fr": "en"}
    assert {asked: language(visitor(app, asked)) for asked in browsers} == browsers
    chooser = visitor(app)
    chooser.post("/language", data={"language": "zh"})
    assert texts(chooser.get("/"), "h1") == ["还没有新闻"]
    assert language(signed_in(app, store, make_reader(store, language="zh"), "en")) == "zh-Hans"


def clip(client, number, note="", tags=""):
    return client.post(f"/article/{number}/note", data={"note": note, "tags": tags})


def test_clippings_are_found_by_text_note_and_tag(store, client):
    add_articles(store, {"title": "青溪水位超警", "body": FLOOD}, {"title": "Ferry Returns"})
    clip(client, 1, "问问外婆家", "#天气 #家乡")
    clip(client, 2, tags="交通，家乡, Night Boats")

    def found(**query):
        return texts(client.get("/clippings", query_string=query))

    assert found(tag="家乡") == ["Ferry Returns", "青溪水位超警"]
    assert found(q="洪峰 外婆") == found(q="體育館") == found(tag="天气") == ["青溪水位超警"]
    assert found(q="FERRY") == found(tag="night boats") == ["Ferry Returns"]
    assert found(q="洪峰", tag="交通") == []


def test_clippings_page_on_when_the_next_one_was_removed(store, client):
    add_articles(store, *notices(32))
    for number in range(1, 33):
        clip(client, number)
    first = client.get("/clippings")
    client.post("/article/2/mark", data={"clipped": "0"})
    assert texts(following_page(client, first)) == ["公告0"]


def test_a_removed_note_can_be_brought_back(store, client):
    add_articles(store, {"title": "渡口夜航"})
    clip(client, 1, "第一行\r\n第二行", "交通")
    removed = client.post("/article/1/mark", data={"clipped": "0"}, headers=FRAGMENT)
    assert texts(client.get("/clippings")) == []

    (undo,) = find(removed, "form")
    clip(client, 1, undo.fields["note"], undo.fields["tags"])
    assert clip(client, 1, "长" * 10_001).status_code == 400
    assert texts(client.get("/clippings"), ".note blockquote, .tag") == ["第一行 第二行", "#交通"]


def test_exports_hold_the_text_and_the_note(store, client):
    add_articles(store, {"title": "水位 [超警]", "body": FLOOD}, {"title": "渡口夜航"})
    clip(client, 1, "*要紧*", "天气")
    clip(client, 2)

    markdown = client.get("/clippings/export.md?tag=天气").text
    assert r"## [水位 \[超警\]](https://news.example/" in markdown
    assert r"> \*要紧\*" in markdown
    assert FLOOD in markdown
    assert "渡口夜航" not in markdown
    page = client.get("/clippings/export.html")
    assert texts(page, "h2, .note") == ["渡口夜航", "水位 [超警]", "*要紧*"]


def test_an_open_list_learns_of_new_stories_and_of_its_first_fetch(store, mei, client):
    def asked_by(page):
        return client.get(find(page, "#arrivals")[0].get("hx-get"), headers=FRAGMENT)

    page = client.post("/subscriptions/add", data={"url": "qingxi.example"}, follow_redirects=True)
    assert "not been fetched yet" in page.text and texts(asked_by(page), "a") == []
    with store.write() as db:
        db.execute(source_table.update().values(last_poll=datetime.now(UTC)))
    assert texts(asked_by(page), "a") == ["Refresh"]

    add_articles(store, {"title": "早到的"}, source_id=1)
    page = client.get("/read")
    add_articles(store, {"title": "别处的"})
    add_articles(store, *notices(2), source_id=1)
    assert texts(asked_by(asked_by(page)), "a") == ["Show 2 new stories"]
