"""Importing stars, through the page."""

import json
import zipfile
from datetime import timedelta
from io import BytesIO
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest import stars
from ingest.pipeline import Pipeline
from personal import star_import
from store import sources, star_reports
from tests.support.apps import STATE, api_client
from tests.support.articles import add_articles
from tests.support.services import wait_until
from tests.support.texts import BRIDGE
from tests.support.web import make_reader, signed_in
from webui.app import create_app

FRESHRSS = {
    "id": "user/mei/state/org.freshrss/starred",
    "items": [
        {
            "title": "茶 &amp; 点心",
            "author": "; 林一",
            "published": 1600000000,
            "timestampUsec": "1600000600000000",
            "alternate": [{"href": "https://tea.example/1", "type": "text/html"}],
            "content": {"content": '<p onclick="x()">春茶上市。<img src="/a.png"></p>'},
            "enclosure": [{"href": "https://tea.example/a.mp3?v=1&amp;copy=2", "type": "audio"}],
            "origin": {"streamId": "feed/4", "title": "茶报"},
            "categories": [STATE + "starred", STATE + "read", "user/-/label/饮食", "茶"],
        },
        {
            "title": "只有标签",
            "timestampUsec": "1500000000000000",
            "alternate": [{"href": "https://tea.example/2"}],
            "categories": [STATE + "unread", "user/-/label/待读"],
        },
        {"title": "没有网址", "categories": [STATE + "starred"]},
    ],
}
GOOGLE = {
    "id": "user/0123/state/com.google/starred",
    "items": [
        {
            "title": f"Episode {name}",
            "published": 1300000000 + number,
            "canonical": [{"href": "https://radio.example/"}],
            "summary": {"direction": "ltr", "content": text},
            "enclosure": [{"href": f"https://radio.example/{name}.mp3", "type": "audio/mpeg"}],
            "annotations": [{"content": f"Hear {name} again"}],
        }
        for number, (name, text) in enumerate({"one": "On bees.", "two": "About tides."}.items())
    ],
}


def zipped(**files):
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, document in files.items():
            archive.writestr(f"Takeout/{name}.json", json.dumps(document))
    return content.getvalue()


@pytest.fixture
def site(store, monkeypatch):
    monkeypatch.setattr("webui.views.stars.PATIENCE", 120)
    app, mei = create_app(store), make_reader(store)
    browser = signed_in(app, store, mei)

    def upload(content):
        form = {"file": (BytesIO(content), "export")}
        return browser.post("/clippings/import", data=form, follow_redirects=True)

    return app, upload, api_client(app, store, mei)


def test_a_freshrss_export_becomes_private_clippings_once(site, store):
    app, upload, api = site
    page = upload(json.dumps(FRESHRSS, ensure_ascii=False).encode("utf-8-sig")).text
    assert "added: 2. Already clipped: 0" in page and "没有网址" in page
    assert "added: 0. Already clipped: 2" in upload(zipped(starred_2026=FRESHRSS, feed=[])).text
    kept, labelled = api.get("/api/v1/clippings").json["results"]
    assert (labelled["tags"], labelled["read"]) == (["待读"], False)
    assert (kept["title"], kept["source"], kept["author"]) == ("茶 & 点心", "茶报", "林一")
    assert (kept["tags"], kept["read"]) == (["饮食"], True)
    assert kept["published"] == "2020-09-13T12:26:40+00:00"
    assert kept["clipped_at"] == "2020-09-13T12:36:40Z"
    whole = api.get("/api/v1/articles/1").json
    assert "https://tea.example/a.png" in whole["html"] and "onclick" not in whole["html"]
    assert whole["enclosures"][0]["url"] == "https://tea.example/a.mp3?v=1&copy=2"
    lin = api_client(app, store, make_reader(store, "lin"))
    assert lin.get("/api/v1/articles/1").status_code == 404
    with store.read() as db:
        assert sources.list_sources(db) == []


def test_google_reader_items_that_share_a_link(site):
    _app, upload, api = site
    assert "added: 2" in upload(zipped(starred=GOOGLE)).text
    kept = api.get("/api/v1/clippings").json["results"]
    assert [each["note"] for each in kept] == ["Hear two again", "Hear one again"]
    whole = api.get(f"/api/v1/articles/{kept[0]['id']}").json
    assert whole["enclosures"] == [{"url": "https://radio.example/two.mp3", "type": "audio/mpeg"}]


def test_an_article_that_is_here_is_clipped_and_left_as_it_is(site, store):
    _app, upload, api = site
    add_articles(store, {"url": "https://tea.example/1", "title": "茶 & 点心", "body": "原文。"})
    upload(json.dumps(FRESHRSS).encode())
    found = api.get("/api/v1/articles/1").json
    assert (found["clipped"], found["body"], found["copies"]) == (True, "原文。", [])


def test_other_files_are_refused_by_name(site, monkeypatch):
    _app, upload, _api = site
    monkeypatch.setattr(stars, "MAX_BYTES", 2**20)
    for content, cause in [
        (b"<opml/>", "not JSON"),
        (json.dumps(FRESHRSS, ensure_ascii=False).encode("gb18030"), "not UTF-8"),
        (b"[" * 100_000, "no list of"),
        (json.dumps({"id": "feed/1", "items": GOOGLE["items"]}).encode(), "no starred items"),
        (zipped(starred=GOOGLE)[:-30], "damaged"),
        (zipped(starred=" " * 2**20), "larger than 1 MB"),
    ]:
        answer = upload(content)
        assert answer.status_code == 400 and cause in answer.text, cause


NAMES = st.sampled_from([*FRESHRSS["items"][0], *GOOGLE["items"][0], "href"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(NAMES, VALUES, max_size=4))
def test_no_item_stops_an_import(damage):
    document = GOOGLE | {"items": [GOOGLE["items"][0] | damage]}
    export = stars.read_export(json.dumps(document).encode())
    assert len(list(export.stars())) + len(export.unusable) == 1


def test_a_second_starred_copy_adds_its_labels_and_note(site):
    _app, upload, api = site
    copies = [
        {
            "title": "青溪大桥通车",
            "alternate": [{"href": f"https://{name}.example/1"}],
            "content": {"content": BRIDGE},
            "categories": [STATE + "starred", f"user/-/label/{name}", "user/-/label/桥"],
            "annotations": [{"content": f"from {name}"}],
        }
        for name in ("east", "west")
    ]
    for _ in range(2):
        upload(json.dumps({"items": copies}).encode())
        [kept] = api.get("/api/v1/clippings").json["results"]
        assert (kept["tags"], kept["note"]) == (["east", "桥", "west"], "from east\n\nfrom west")


def test_any_node_tells_how_an_import_stands(store, monkeypatch):
    mei, go_on = make_reader(store), Event()
    browser, elsewhere = (signed_in(create_app(store), store, mei) for _ in range(2))
    monkeypatch.setattr("webui.views.stars.PATIENCE", 0)
    monkeypatch.setattr(star_import, "Pipeline", lambda store: go_on.wait(60) and Pipeline(store))
    file = (BytesIO(json.dumps(GOOGLE).encode()), "starred.json")
    browser.post("/clippings/import", data={"file": file})
    assert "Importing: 0 of 2" in elsewhere.get("/clippings/import").text

    with monkeypatch.context() as later:  # as if its server had been stopped
        later.setattr(star_reports, "LONGEST_SILENCE", timedelta(0))
        assert "cut short" in elsewhere.get("/clippings/import").text

    go_on.set()
    wait_until(lambda: "added: 2" in elsewhere.get("/clippings/import").text)
    assert "added: 2" not in browser.get("/clippings/import").text
