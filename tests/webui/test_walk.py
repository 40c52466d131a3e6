"""A new reader's first hour, in Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from index.follow import catch_up
from personal.accounts import invite
from store import sources
from tests.support.articles import add_articles
from tests.support.browser import DESKTOP, PHONE, browsing, check_page, serving, settle
from tests.support.web import PASSWORD, make_reader
from webui.app import create_app

OPML = """<opml version="2.0"><body><outline text="本地">
<outline text="青溪晚报" xmlUrl="http://127.0.0.1:9/evening.xml"/>
</outline></body></opml>"""
FERRY = "青溪渡口恢复夜航"
LIBRARY = "县图书馆开放古籍书库"


def bring_news(store):
    """What a crawl of the imported feed would store: more than one page of it."""
    now = datetime.now(UTC)
    articles = [
        {"title": FERRY, "body": "停航三年后，渡轮昨晚载着四十名乘客驶向对岸。"},
        {"title": LIBRARY, "body": "读者凭证件即可翻阅清代县志的影印本。"},
        *({"title": f"第{n}号公告", "body": chr(0x4E10 + n) * 9} for n in range(38)),
    ]
    for age, article in enumerate(articles):
        article["published"] = now - timedelta(minutes=age)
    with store.read() as db:
        (source,) = sources.list_sources(db)
    add_articles(store, *articles, source_id=source.id)
    catch_up(store)


def join(page, token):
    page.goto(f"/register?token={token}")
    page.fill("[name=name]", "小梅")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.click('.sections a[href="/read"]')
    page.click(".three-panes .empty .primary")
    page.locator('main a[href$="/opml"]').first.click()
    file = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": OPML.encode()}
    page.set_input_files("[type=file]", file)
    page.locator("form:has([type=file]) button").click()
    expect(page.locator("main")).to_contain_text("青溪晚报")


@pytest.mark.parametrize(
    ("viewport", "locale", "scheme"),
    [(DESKTOP, "en-GB", "light"), (PHONE, "zh-CN", "dark")],
    ids=["desktop", "phone"],
)
def test_from_invitation_to_search(store, viewport, locale, scheme):
    make_reader(store, "admin", admin=True)
    with store.write() as db:
        token = invite(db, "", datetime.now(UTC))
    with (
        serving(create_app(store)) as address,
        browsing(address, viewport, locale=locale, color_scheme=scheme) as page,
    ):
        join(page, token)
        page.evaluate("window.neverReloaded = true")
        bring_news(store)
        page.click(".nameplate")
        expect(page.locator(".lead")).to_contain_text(FERRY)
        check_page(page)

        page.click('.sections a[href="/read"]')
        expect(page.locator(".list .story")).to_have_count(30)
        expect(page.locator('[data-count="unread"]')).to_have_text("40")
        (read_by_keys if viewport is DESKTOP else read_by_touch)(page)
        mark_all_and_undo(page)

        page.click('.sections a[href="/clippings"]')
        expect(page.locator(".clippings .story-title")).to_have_text([FERRY])
        page.click(".note summary")
        page.fill("[name=note]", "周末去坐一次")
        page.fill("[name=tags]", "交通，周末")
        page.click(".note button")
        expect(page.locator(".note .tag")).to_have_text(["#交通", "#周末"])
        check_page(page)
        if viewport is DESKTOP:
            slip_and_go_back(page)

        page.fill("#quick-search", "古籍")
        page.keyboard.press("Enter")
        expect(page.locator("main .story-title")).to_have_text([LIBRARY])
        check_page(page)
        page.click("main .story-title a")
        expect(page.locator(".article h1")).to_have_text(LIBRARY)
        page.go_back()
        expect(page.locator("main .story-title mark")).to_have_text("古籍")
        assert page.evaluate("window.neverReloaded")


def slip_and_go_back(page):
    """A star put back keeps its note, and Back shows the list as it was, with the note as it is."""
    for pressed in ("false", "true"):
        page.click(".story [name=clipped]")
        expect(page.locator(".story [name=clipped]")).to_have_attribute("aria-pressed", pressed)
        settle(page)
    page.evaluate("document.querySelector('.story').id = 'as-it-was'")
    page.click(".story-title a")
    expect(page.locator(".article .note blockquote")).to_have_text("周末去坐一次")
    page.click(".note summary")
    page.fill("[name=note]", "坐过了")
    page.click(".note button")
    expect(page.locator(".note blockquote")).to_have_text("坐过了")
    page.go_back()
    expect(page.locator("#as-it-was blockquote")).to_have_text("坐过了")


def read_by_keys(page):
    headline = page.locator("#pane h1")
    for key, title in [("j", FERRY), ("j", LIBRARY), ("k", FERRY)]:
        page.keyboard.press(key)
        expect(headline).to_have_text(title)
    page.keyboard.press("s")
    expect(page.locator(".current [name=clipped]")).to_have_attribute("aria-pressed", "true")
    for unread in ("39", "38"):
        page.keyboard.press("m")
        expect(page.locator('[data-count="unread"]')).to_have_text(unread)
    check_page(page)

    page.go_back()
    expect(headline).to_have_text(LIBRARY)
    expect(page.locator(".current")).to_contain_text(LIBRARY)
    expect(page.locator(".story [name=clipped]").first).to_have_attribute("aria-pressed", "true")

    page.evaluate("window.open = (address) => { window.opened = address; }")
    page.keyboard.press("v")
    assert page.evaluate("window.opened").startswith("https://news.example/")
    page.keyboard.press("?")
    expect(page.locator("#shortcuts")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.locator("#quick-search")).to_be_focused()


def read_by_touch(page):
    page.click("[popovertarget=folders]")
    page.get_by_role("link", name="本地").click()
    expect(page.locator(".list h1")).to_have_text("本地")
    page.get_by_role("link", name=FERRY).click()
    page.click("#pane [name=clipped]")
    expect(page.locator("#pane [name=clipped]")).to_have_attribute("aria-pressed", "true")
    check_page(page)
    page.click('[data-step="1"]')
    expect(page.locator("#pane h1")).to_have_text(LIBRARY)
    page.click("[data-close-pane]")
    expect(page.locator(".list .story[data-read]")).to_have_count(2)


def mark_all_and_undo(page):
    page.locator(".more").scroll_into_view_if_needed()
    expect(page.locator(".list .story")).to_have_count(40)
    page.click("#mark-all button")
    expect(page.locator('[data-count="unread"]')).to_have_text("0")
    page.click(".list .notice.ok button")
    expect(page.locator('[data-count="unread"]')).to_have_text("38")
    settle(page)
