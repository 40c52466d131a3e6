import re
from datetime import UTC, datetime
from io import BytesIO

import pytest
from sqlalchemy import update
from werkzeug import Request, Response

from store import folders, site_rules, sources, subscriptions
from store.schema.sources import sources as source_table
from tests.support.articles import add_articles
from tests.support.browser import serving
from tests.support.web import make_reader, signed_in
from webui.app import create_app

FEED = """<rss version="2.0"><channel><title>青溪 &lt;script&gt;周报</title>
<item><title>大桥通车 &amp;lt;img src=x&amp;gt;</title><link>/bridge</link></item>
<item><title>图书馆延长开放</title><link>javascript:alert(1)</link></item></channel></rss>"""
BLOG = """<html><head><title>河边随笔</title>
<link rel="alternate" type="application/rss+xml" href="/feed.xml"></head>
<body>Hello</body></html>"""
OPML = """<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title>Mine</title></head><body>
<outline text="新闻"><outline text="本地">
<outline type="rss" text="青溪周报" xmlUrl="https://qingxi.example/rss?a=1&amp;b=2"/>
</outline></outline>
<outline type="rss" text="River notes" xmlUrl="https://river.example/feed"/>
</body></opml>
"""
FILED = {
    ("青溪周报", "https://qingxi.example/rss?a=1&b=2", ("新闻", "本地")),
    ("River notes", "https://river.example/feed", ()),
}


@pytest.fixture(scope="module")
def site():
    @Request.application
    def answer(request):
        body, kind = {"/feed.xml": (FEED, "text/xml"), "/": (BLOG, "text/html")}.get(
            request.path, ("", "text/plain")
        )
        return Response(body, 200 if body else 404, mimetype=kind)

    with serving(answer) as address:
        yield address


@pytest.fixture
def client(store):
    return signed_in(create_app(store), store, make_reader(store, admin=True))


def another(client, store):
    return signed_in(client.application, store, make_reader(store, "lin"))


def filed(store, reader_id=1):
    with store.read() as db:
        root = folders.tree(db, reader_id)
    return {(each.title, each.url, f.path) for f in root.walk() for each in f.subscriptions}


def all_sources(store):
    with store.read() as db:
        return sources.list_sources(db)


def add(client, url="https://qingxi.example/", **form):
    return client.post("/subscriptions/add", data={"url": url, **form}, follow_redirects=True)


def upload(client, content):
    data = {"file": (BytesIO(content), "mine.opml")}
    return client.post("/subscriptions/opml", data=data, follow_redirects=True)


def list_spider(store, enabled=False):
    with store.write() as db:
        facts = {"title": "青溪网", "url": "https://qx.example/", "channels": ["体育", "财经"]}
        now = datetime.now(UTC)
        return sources.list_spider(db, "qx", builtin=True, enabled=enabled, now=now, **facts)


def test_a_preview_shows_a_feed_as_text_and_stores_nothing(client, store, site):
    page = add(client, f"{site}/feed.xml", preview="1").text
    assert "大桥通车" in page and f'href="{site}/bridge"' in page
    assert not re.search(r'<script>|<img src=x|href="javascript', page)
    assert "HTTP 404" in add(client, f"{site}/gone", preview="1").text
    assert all_sources(store) == []


def test_a_site_is_followed_by_the_feed_that_it_declares(client, store, site):
    assert f'value="{site}/feed.xml" checked' in add(client, site, preview="1").text
    add(client, site, previewed=site, feed=f"{site}/feed.xml", title="随笔")
    assert filed(store) == {("随笔", f"{site}/feed.xml", ())}
    assert not all_sources(store)[0].public


def test_a_private_address_says_which_setting_allows_it(monkeypatch, site, request):
    monkeypatch.delenv("JIANBAO_ALLOW_HOSTS")
    page = add(request.getfixturevalue("client"), site, preview="1").text
    assert "ALLOW_HOSTS" in page and "河边随笔" not in page


def test_crawl_options_reach_the_source(client, store):
    form = {"keywords": "大桥，渡口 ferry", "depth": "３", "pages": "40", "steer": "1"}
    add(client, "qingxi.example", examples="qingxi.example/a/1\r\n", **form)
    add(client, watch="1", selector="#notices")
    focused, watched = all_sources(store)
    assert (focused.kind, focused.url) == ("site", "https://qingxi.example/")
    options = focused.options
    assert (options.keywords, options.depth, options.pages) == (("大桥", "渡口", "ferry"), 3, 40)
    assert (options.examples, options.steered_by) == (("https://qingxi.example/a/1",), 1)
    assert (watched.kind, watched.options.selector) == ("watch", "#notices")
    assert "#notices" in client.get("/subscriptions/2").text


def test_a_bad_form_names_the_cause_and_adds_nothing(client, store):
    for form, cause in [
        ({"url": "not an address"}, "is not an http or https address"),
        ({"prefix": "news"}, "is not an http or https address"),
        ({"depth": "99"}, "from 1 to 10"),
        ({"watch": "1", "keywords": "桥"}, "not both"),
        ({"watch": "1", "selector": "div >> ["}, "not a CSS selector"),
        ({"folder": "7"}, "no such folder"),
    ]:
        assert cause in add(client, **form).text
    assert all_sources(store) == []


def test_keywords_go_only_to_the_ticked_services(client, store):
    assert 'value="bing"' in client.get("/subscriptions/keywords").text
    assert client.post("/subscriptions/keywords", data={"words": "大桥"}).status_code == 400
    client.post("/subscriptions/keywords", data={"words": "大桥", "service": "sina"})
    [source] = all_sources(store)
    assert (source.kind, source.title, source.options.services) == ("search", "大桥", ("sina",))
    assert not source.public


def test_a_channel_is_one_click_and_wakes_its_site(client, store):
    source = list_spider(store)
    assert f'value="{source.id}:体育"' in client.get("/subscriptions/add").text
    client.post("/subscriptions/follow", data={"source": f"{source.id}:体育"})
    assert all_sources(store)[0].enabled
    news = [{"title": "球队夺冠", "category": "体育"}, {"title": "股市收盘", "category": "财经"}]
    add_articles(store, *news, source_id=source.id)
    assert re.search(r"青溪网 · 体育</a>.*?1 unread", client.get("/subscriptions").text, re.S)


def test_a_reader_cannot_wake_a_site_that_the_admin_disabled(client, store):
    source = list_spider(store)
    client.post("/admin/sources/chosen", data={"id": source.id, "do": "disable"})
    lin = another(client, store)
    lin.post("/subscriptions/follow", data={"source": source.id})
    assert not all_sources(store)[0].enabled
    assert "has disabled this source" in lin.get("/subscriptions/1").text


def test_folders_nest_move_and_dissolve(client, store):
    for name, parent in [("新闻", ""), ("本地", 1), ("Other", "")]:
        client.post("/subscriptions/folders", data={"name": name, "parent": parent})
    add(client, title="周报", folder=2)
    assert "already a folder" in client.post("/subscriptions/folders", data={"name": "other"}).text
    loop = client.post("/subscriptions/folders/1", data={"name": "新闻", "parent": 2})
    assert "into itself" in loop.text
    client.post("/subscriptions/folders/1", data={"name": "要闻", "parent": 3})
    assert filed(store) == {("周报", "https://qingxi.example/", ("Other", "要闻", "本地"))}
    client.post("/subscriptions/folders/1/delete")
    assert filed(store) == {("周报", "https://qingxi.example/", ("Other",))}
    client.post("/subscriptions/1", data={"title": "", "folder": ""})
    assert filed(store) == {("qingxi.example", "https://qingxi.example/", ())}


def test_a_shared_source_goes_with_its_last_follower(client, store):
    lin = another(client, store)
    add(client, title="My secret name")
    assert "My secret name" not in add(lin).text
    client.post("/subscriptions/chosen", data={"id": 1, "do": "unsubscribe"})
    assert len(all_sources(store)) == 1
    lin.post("/subscriptions/chosen", data={"id": 2, "do": "unsubscribe"})
    assert all_sources(store) == []


def readdress(client, subscription_id, url, **form):
    path = f"/subscriptions/{subscription_id}"
    return client.post(path, data={"url": url, **form}, follow_redirects=True).text


def bring(store, source_id, *titles):
    drafts = [{"title": t, "body": t * 9, "url": f"https://qingxi.example/{t}"} for t in titles]
    add_articles(store, *drafts, source_id=source_id)


def listed(client, query):
    return set(re.findall("大桥通车|渡口夜航|古籍开放", client.get(f"/read?{query}").text))


def test_a_new_address_keeps_the_stories_from_those_who_know_only_one_address(client, store):
    client.post("/subscriptions/folders", data={"name": "本地"})
    add(client, "qingxi.example/rss?token=old")
    bring(store, 1, "大桥通车", "渡口夜航")
    client.post("/article/1/mark", data={"read": "1"})
    assert 'value="https://qingxi.example/rss?token=old"' in client.get("/subscriptions/1").text
    readdress(client, 1, "qingxi.example/rss?token=new", title="周报", folder=1, full_text="no")
    assert filed(store) == {("周报", "https://qingxi.example/rss?token=new", ("本地",))}
    [source] = all_sources(store)
    assert (source.public, source.full_text, source.next_poll) == (False, False, None)
    bring(store, source.id, "大桥通车", "古籍开放")
    assert listed(client, "subscription=1") == {"渡口夜航", "古籍开放"}
    assert len(listed(client, "subscription=1&show=all")) == 3

    lin = another(client, store)
    assert "token=new" not in add(lin, "qingxi.example/rss?token=old").text
    add(lin, "qingxi.example/rss?token=new")
    assert listed(lin, "show=all") == set()
    add(client, "qingxi.example/rss?token=new")
    assert len(filed(store)) == 1


@pytest.mark.parametrize("public", [False, True])
def test_a_new_address_leaves_a_shared_source_as_it_is(client, store, public):
    if public:
        client.post("/admin/sources", data={"url": "https://qingxi.example/"})
    lin = another(client, store)
    add(client), add(lin)
    with store.write() as db:
        sources.set_title(db, 1, "青溪周报")
    bring(store, 1, "大桥通车", "渡口夜航")
    client.post("/article/1/mark", data={"read": "1"})
    client.post("/article/2/mark", data={"clipped": "1"})
    before = all_sources(store), filed(store, 2)
    assert "no such subscription" in readdress(lin, 1, "river.example")
    readdress(client, 1, "river.example")
    assert filed(store) == {("青溪周报", "https://river.example/", ())}
    assert (all_sources(store)[:1], filed(store, 2)) == before
    bring(store, 2, "大桥通车", "古籍开放")
    assert listed(client, "subscription=1") == {"古籍开放"}
    assert listed(lin, "") == {"大桥通车", "渡口夜航"}
    assert "渡口夜航" in client.get("/clippings").text


def test_a_refused_address_changes_nothing(client, store):
    client.post("/admin/sources", data={"url": "public.example"})
    add(client, "public.example"), add(client), add(client, watch="1")
    with store.write() as db:
        site_rules.change(db, source_quota=2)
    before = all_sources(store), filed(store)
    for subscription_id, url, cause in [
        (2, "not an address", "is not an http or https address"),
        (2, "public.example", "already follow"),
        (1, "river.example", "at most 2 sources"),
        (3, "river.example", "Only the address of a feed"),
    ]:
        assert cause in readdress(client, subscription_id, url, title="Changed")
        assert (all_sources(store), filed(store)) == before
    assert "Saved." in readdress(client, 2, "river.example")  # a full quota allows an exchange


def test_subscribers_and_the_admin_see_a_failing_source_and_can_refresh_it(client, store):
    client.post("/admin/sources", data={"url": "qingxi.example/rss", "title": "周报"})
    add(client, "qingxi.example/rss")
    add(client, "river.example")
    with store.write() as db:
        failure = {"problem": "gone", "detail": "404", "errors": 3, "last_poll": datetime.now(UTC)}
        db.execute(update(source_table).where(source_table.c.id == 1).values(failure))
    for path in ["/subscriptions", "/subscriptions/1", "/admin/sources", "/admin/sources/1"]:
        assert "no longer exists (HTTP 404)" in client.get(path).text, path
    assert "no longer exists (HTTP 404)" in client.get("/read?subscription=1").text
    client.post("/admin/sources/chosen", data={"id": 1, "do": "refresh"})
    assert [bool(source.requested) for source in all_sources(store)] == [True, False]
    client.post("/subscriptions/refresh")
    assert all(source.requested for source in all_sources(store))
    assert client.post("/admin/sources/chosen", data={"id": 2, "do": "remove"}).status_code == 404
    client.post("/admin/sources/chosen", data={"id": 1, "do": "remove"})
    assert [source.id for source in all_sources(store)] == [2]


def test_opml_reads_alike_however_it_was_saved(client, store):
    variants = [
        OPML.encode("utf-8-sig"),
        OPML.replace("\n", "\r\n\r\n").encode(),
        ("\n  " + OPML).encode(),
        OPML.replace("UTF-8", "UTF-16").encode("utf-16"),
        OPML.replace("UTF-8", "GB2312").encode("gbk"),
        OPML.replace("xmlUrl", "xmlurl").replace("&amp;", "&").replace('"', "'").encode(),
    ]
    for number, content in enumerate(variants):
        reader = make_reader(store, f"reader{number}")
        upload(signed_in(client.application, store, reader), content)
        assert filed(store, reader.id) == FILED, content


def test_opml_comes_back_with_folders_channels_and_options(client, store):
    upload(client, OPML.encode())
    client.post("/subscriptions/follow", data={"source": f"{list_spider(store).id}:体育"})
    add(client, keywords="大桥", depth="2")
    add(client, watch="1", selector="#notices")
    before, exported = all_sources(store), client.get("/subscriptions/export.opml").data
    assert "added: 0. Already followed: 5." in upload(client, exported).text
    assert "added: 5." in upload(another(client, store), exported).text
    assert filed(store, 2) == filed(store, 1) and all_sources(store) == before


def test_an_import_names_what_it_left_out_and_keeps_to_the_quota(client, store):
    with store.write() as db:
        site_rules.change(db, source_quota=1)
    bad = '<outline text="Not a feed" xmlUrl="mailto:a@example.org"/></body>'
    page = upload(client, OPML.replace("</body>", bad).encode()).text
    assert "Left out: 2" in page and "at most 1 sources" in page and "Not a feed" in page
    assert len(all_sources(store)) == 1
    urls = [*(f"https://{n}.example/" for n in range(200)), list_spider(store).url]
    many = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
    page = upload(client, f"<opml><body>{many}</body></opml>".encode()).text
    assert "Left out: 200" in page and "added: 1." in page  # a public source is free


def test_a_wrong_or_huge_upload_is_refused_whole(client, store):
    many = "".join(f'<outline xmlUrl="https://{n}.example/"/>' for n in range(10_001))
    for content, status, cause in [
        (b"", 400, "not an OPML file"),
        (FEED.encode(), 400, "not an OPML file"),
        (OPML.encode()[:-30], 400, "cut short"),
        (f"<opml><body>{many}</body></opml>".encode(), 400, "over 10000 feeds"),
        (b"<opml><body>" + b"<outline text='a'>" * 5_000 + b"</body>", 400, "nested"),
        (OPML.encode() + b" " * 6_000_000, 413, "too large"),
    ]:
        answer = upload(client, content)
        assert (answer.status_code, cause in answer.text) == (status, True), cause
    with store.read() as db:
        assert subscriptions.list_subscriptions(db, 1) == []
