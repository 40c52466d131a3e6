import csv
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from lxml import html

from index.follow import catch_up
from store.database import Store
from store.settings import Settings
from store.sources import add_source
from tests.support.articles import add_articles
from tests.support.browser import PHONE, browsing, check_page, serving, settle
from tests.support.texts import BRIDGE, prose
from tests.support.web import follow, make_reader, signed_in, visitor
from webui.app import create_app

NOW = datetime.now(UTC)
SLY = '=1+1 <img src=x onerror="alert(1)">臺灣'


@pytest.fixture(scope="module")
def app(tmp_path_factory, new_database_url):
    store = Store(Settings(home=tmp_path_factory.mktemp("search"), database_url=new_database_url()))
    daily = [
        {"title": f"港口消息{day}", "body": prose(day), "published": NOW - timedelta(days=day)}
        for day in range(25)
    ]
    add_articles(
        store,
        {"title": "青溪大桥通车", "body": BRIDGE, "category": "社会", "source": "河东 晚报"},
        {"title": SLY, "body": "<script>台湾</script>"},
        *daily,
    )
    catch_up(store)
    yield create_app(store)
    store.close()


def page_of(app, path, status=200, **arguments):
    response = visitor(app).get(path, query_string=arguments or None, follow_redirects=True)
    assert response.status_code == status
    return html.fromstring(response.text)


def titles(page):
    return [title.text_content() for title in page.find_class("story-title")]


def test_the_api_answers_with_a_record_a_story(app):
    answer = visitor(app).get("/api/v1/search?q=渡船&limit=5").json
    [record] = answer["results"]
    assert answer["total"] == 1
    assert {"url", "title", "published", "category", "source", "story"} <= record.keys()
    assert "body" not in record
    [[start, end]] = record["highlights"]["snippet"]
    assert record["snippet"][start:end] == "渡船"
    assert visitor(app).get("/api/v1/suggestions?q=港").json == {"suggestions": ["港口"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Type something"),
        ("q=days:x", "days:x needs"),
        ("q=a&limit=-1", "limit must be"),
        ("q=a&limit=10001", "from 0 to 10000"),
        ("q=a&offset=" + "9" * 30, "offset must be"),
        ("q=a&sort=best", "relevance, newest"),
    ],
)
def test_the_api_says_what_is_wrong(app, arguments, message):
    response = visitor(app).get(f"/api/v1/search?{arguments}")
    assert response.status_code == 400
    assert message in response.json["error"]


def test_a_bad_query_stays_in_its_box(app):
    page = page_of(app, "/search", 400, q="大桥 after:soon")
    assert page.get_element_by_id("query").value == "大桥 after:soon"
    assert "needs a date" in page.find_class("error")[0].text


def test_text_stays_text_in_pages_and_spreadsheets(app):
    page = page_of(app, "/search", q="台湾")
    assert titles(page) == [SLY]
    assert page.xpath("//mark/text()") == ["臺灣", "台湾"]
    assert not page.xpath("//main//img | //main//script")
    assert page_of(app, "/search/preview/2", q="台湾").xpath("//p")[0].text == "<script>"
    table = visitor(app).get("/search.csv?q=台湾").data.decode("utf-8-sig")
    assert [row["title"] for row in csv.DictReader(StringIO(table))] == [f"'{SLY}"]


def test_downloads_hold_every_result(app):
    assert len(visitor(app).get("/search.json?q=港口").json["results"]) == 25


def test_each_count_leads_to_as_many_results(app):
    links = page_of(app, "/search", q="港口 OR (大桥").xpath("//ul[@class='counts']//a")
    assert len(links) >= 3
    for link in links:
        status = page_of(app, link.get("href")).xpath("//p[@role='status']")[0].text
        assert status.split()[0] == link.find("small").text


def test_the_advanced_form_writes_the_query(app):
    fields = {"title": "青溪 通车", "source": "河东 晚报", "category": "社会", "url": ""}
    page = page_of(app, "/search", q="渡船", **fields, **{"from": "2020/1/1", "to": "2999-12-30"})
    assert page.get_element_by_id("query").value == (
        '渡船 title:(青溪 通车) source:"河东 晚报" category:社会 after:2020-01-01 before:2999-12-31'
    )
    assert titles(page) == ["青溪大桥通车"]


def test_only_subscribers_find_a_private_article(store):
    with store.write() as db:
        source = add_source(db, "https://feeds.example/x", public=False, now=NOW)
    add_articles(store, {"title": "港口秘密协议"}, source_id=source.id)
    catch_up(store)
    app, owner = create_app(store), make_reader(store)
    follow(store, owner, source.id)
    for path in ["", ".csv", ".json", "/preview/1", "/like/1"]:
        assert "协议" in signed_in(app, store, owner).get(f"/search{path}?q=港口").text
        assert "协议" not in visitor(app).get(f"/search{path}?q=港口").text


def test_typing_previewing_and_scrolling_in_a_browser(app):
    with serving(app) as address, browsing(address, PHONE) as page:
        page.goto("/search")
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.focus("#query")
        keyboard = page.context.new_cdp_session(page)
        composing = {"text": "da qiao", "selectionStart": 7, "selectionEnd": 7}
        keyboard.send("Input.imeSetComposition", composing)
        page.wait_for_timeout(300)
        keyboard.send("Input.insertText", {"text": "大桥"})
        page.click(".preview summary")
        page.wait_for_selector(".preview-body mark")
        assert [url.partition("=")[2] for url in asked if "/search?" in url] == [
            "%E5%A4%A7%E6%A1%A5"
        ]
        check_page(page)

        page.click(".story-title a")
        page.wait_for_selector(".article")
        page.go_back()
        assert page.input_value("#query") == "大桥"

        page.fill("#query", "港口")
        page.press("#query", "Enter")
        page.wait_for_selector(".more")
        settle(page)
        page.evaluate("document.querySelector('.more').scrollIntoView()")
        page.wait_for_selector(".hit >> nth=24")
        assert len(set(page.locator(".story-title").all_inner_texts())) == 25
        # On a slow machine Enter overtakes a search in flight, and htmx logs the abort.
        aborts = ("htmx:afterRequest", "htmx:sendAbort")
        page.errors[:] = [each for each in page.errors if not each.startswith(aborts)]
