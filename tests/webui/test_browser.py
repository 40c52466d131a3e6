"""What only a browser shows: pictures behind hotlink checks, the first start, installation."""

import pytest
from flask import Flask, Response, request
from playwright.sync_api import expect

from tests.support.articles import add_articles
from tests.support.browser import PHONE, browsing, check_page, serving, settle
from tests.support.web import make_reader, signed_in, visitor
from webui.app import create_app
from webui.assets import FOLDER


@pytest.fixture
def publisher():
    """Its pictures go to those who send no Referer, or only to its own pages."""
    site = Flask("publisher")

    @site.get("/<name>")
    def picture(name):
        if name == "drawing.svg":
            return Response("<svg/>", mimetype="image/svg+xml")
        if request.referrer != (request.host_url if name == "own.png" else None):
            return "", 403
        return Response((FOLDER / "icons/192.png").read_bytes(), mimetype="image/png")

    with serving(site) as address:
        yield address


def add_gallery(store, publisher, *names):
    html = "<p>渡口的早晨。</p>" + "".join(f'<img src="{publisher}/{name}">' for name in names)
    article = {"url": f"{publisher}/1.html", "title": "渡口", "body": "渡口的早晨。", "html": html}
    add_articles(store, article)


def test_pictures_load_despite_hotlink_checks(store, publisher):
    add_gallery(store, publisher, "shy.png", "own.png?w=1&amp;h=1")
    with serving(create_app(store)) as address, browsing(address) as page:
        page.goto("/article/1")
        for image in page.locator(".article-text img").all():
            expect(image).to_have_js_property("naturalWidth", 192)
        expect(page.locator(".article-text img:visible")).to_have_count(2)
        assert len(page.errors) == 1 and "own.png" in page.errors.pop()


def test_a_wide_table_scrolls_inside_a_phones_page(store):
    html = f"<table><tbody><tr>{'<td>1,234.56</td>' * 12}</tr></tbody></table>"
    add_articles(store, {"title": "渡口客流", "body": "1,234.56", "html": html})
    with serving(create_app(store)) as address, browsing(address, PHONE) as page:
        page.goto("/article/1")
        check_page(page)
        assert page.locator("table").evaluate("table => table.scrollWidth > table.clientWidth")


def test_an_articles_own_page_leads_on_through_its_list(store):
    add_articles(store, *({"title": title} for title in ["渡口夜航", "古籍开放", "大桥通车"]))
    with serving(create_app(store)) as address, browsing(address, PHONE) as page:
        page.goto("/latest")
        first, *rest = page.locator(".story-title").all_inner_texts()
        page.get_by_role("link", name=first).click()
        for title in rest:
            page.click("#next-story")
            expect(page.locator(".article h1")).to_have_text(title)
            settle(page)
        expect(page.locator("#next-story")).to_be_hidden()
        page.go_back()
        expect(page.locator(".story-title")).to_have_count(3)


def test_a_page_kept_for_back_is_dropped_once_its_reader_has_signed_out(store):
    # Playwright turns the back-forward cache off, so a second tab stands for the kept page.
    bring_back = "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    app = create_app(store)
    cookie = signed_in(app, store, make_reader(store)).get_cookie("jianbao").value
    with serving(app) as address, browsing(address) as kept:
        kept.context.add_cookies([{"name": "jianbao", "value": cookie, "url": address}])
        kept.goto("/history")
        assert kept.evaluate(f"{bring_back}; !document.getElementById('page').hidden")
        page = kept.context.new_page()
        page.goto("/history")
        page.click(".menu summary")
        with page.expect_event("load"):
            page.get_by_role("button", name="Sign out").click()
        with kept.expect_event("load"):
            assert kept.evaluate(f"{bring_back}; document.getElementById('page').hidden")
        assert "/login" in kept.url


def test_the_server_fetches_only_the_articles_own_harmless_pictures(store, publisher):
    add_gallery(store, publisher, "drawing.svg")
    client = visitor(create_app(store))
    assert client.get(f"/article/1/image?url={publisher}/own.png").status_code == 404
    assert client.get(f"/article/1/image?url={publisher}/drawing.svg").status_code == 503


def test_the_first_page_fills_by_itself_and_installs(store):
    with (
        serving(create_app(store)) as address,
        browsing(address, service_workers="allow") as page,
    ):
        page.goto("/")
        expect(page.locator("h1")).to_have_text("No news yet")
        add_articles(store, {"title": "青溪渡口恢复夜航", "category": "社会"})
        expect(page.locator(".lead")).to_contain_text("青溪渡口恢复夜航")
        expect(page.locator(".masthead")).to_have_count(1)

        page.click('.sections a[href="/archive"]')
        expect(page.locator(".calendar")).to_be_visible()
        check_page(page)

        devtools = page.context.new_cdp_session(page)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        assert "cannot be reached" in page.evaluate("caches.match('/offline').then(r => r.text())")
