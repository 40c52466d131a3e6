"""The Google Reader API, through two real clients and the requests that others' sources make."""

import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import feedparser
import pytest
from flask import Flask
from hypothesis import given
from hypothesis import strategies as st

from index.follow import catch_up
from personal import filing, picks, subscribing
from personal.mutes import add_mute
from personal.topics import save_topic
from store import clippings, folders, mutes, reads
from tests.support.apps import READER, STATE, app_client, make_key
from tests.support.articles import add_articles
from tests.support.browser import serving
from tests.support.newsroom import STORIES, fill, title
from tests.support.web import follow, make_reader, signed_in
from webui.app import create_app
from webui.views.google_reader.names import Item, read_item

ALL, READ, STARRED = (STATE + name for name in ("reading-list", "read", "starred"))
TECH = "user/-/label/新闻/科技"


@pytest.fixture
def site(store):
    """feed/1 (chip, film) is in 新闻/科技, feed/2 (fab, car) in no folder; one topic, 芯片."""
    now = datetime.now(UTC) - timedelta(hours=1)
    ids, reader = fill(store, now), make_reader(store)
    with store.write() as db:
        news = filing.add_folder(db, reader, "新闻")
        tech = filing.add_folder(db, reader, "科技", news.id)
        save_topic(db, reader.id, "", "芯片", now)
    follow(store, reader, 1, now, folder_id=tech.id)
    follow(store, reader, 2, now)
    app = create_app(store)
    plain, full = (app_client(app, store, reader, topics) for topics in (False, True))
    return SimpleNamespace(app=app, reader=reader, ids=ids, plain=plain, full=full)


def listed(client, stream=ALL, **filters):
    answer = client.get(READER + "stream/items/ids", query_string={"s": stream, "n": 99} | filters)
    return [each["id"] for each in answer.json["itemRefs"]]


def fetched(client, ids):
    return client.post(READER + "stream/items/contents", data={"i": ids}).json["items"]


def titles(client, stream=ALL, **filters):
    return [item["title"] for item in fetched(client, listed(client, stream, **filters))]


def named(*names):
    return list(map(title, names))


def post(client, path, **form):
    answer = client.post(READER + path, data=form)
    assert answer.text == "OK"


def feeds(client):
    found = client.get(READER + "subscription/list").json["subscriptions"]
    return {each["id"]: [tag["label"] for tag in each["categories"]] for each in found}


def test_the_google_reader_package(site, store):
    library = pytest.importorskip("google_reader", reason="it installs on Python 3.12 or later")
    publisher = Flask("publisher")
    publisher.get("/feed")(lambda: "<rss><channel><title>Far</title></channel></rss>")
    with serving(site.app) as address, serving(publisher) as far:
        client = library.Client(address)
        with pytest.raises(library.AuthenticationError):
            client.login("mei", "wrong")
        auth = client.login("mei", make_key(store, site.reader, "app"))
        edit = (auth, client.get_token(auth))
        assert client.get_user_info(auth).user_name == "mei"
        assert [tag.id for tag in client.list_tags(auth)] == [STARRED, "user/-/label/新闻", TECH]

        first = client.get_stream_items_ids(auth, ALL, limit=3)
        rest = client.get_stream_items_ids(auth, ALL, continuation=first.continuation)
        ids = [each.id for each in first.item_refs + rest.item_refs]
        items = client.get_stream_items_contents(*edit, ids).items
        assert [item.title for item in items] == named("car", "film", "fab", "chip")
        assert items[3].summary.content == f"<p>{STORIES['chip'][1]}</p>"
        assert (items[3].origin.stream_id, items[3].categories) == ("feed/1", [ALL, TECH])

        client.edit_tags(*edit, [items[0].id], add_tags=[READ, STARRED])
        client.mark_all_as_read(*edit, TECH)
        assert titles(site.plain, xt=READ) == named("fab")
        assert titles(site.plain, STARRED) == named("car")

        added = client.quick_add_subscription(*edit, f"{far}/feed").stream_id
        assert client.quick_add_subscription(*edit, f"{far}/nothing").num_results == 0
        client.edit_subscription(*edit, added, "edit", add_label_id="user/-/label/a/b", title="远")
        client.rename_tag(*edit, "user/-/label/a/b", "新闻/远方")
        client.disable_tag(*edit, TECH)
        client.edit_subscription(*edit, "feed/2", "unsubscribe")
        left = {it.title: it.categories for it in client.list_subscriptions(auth)}
        labels = {name: [tag.label for tag in tags] for name, tags in left.items()}
        assert labels == {"日报0": ["新闻"], "远": ["新闻/远方"], "剪报夹": []}


@pytest.mark.skipif(not shutil.which("newsboat"), reason="newsboat is not on PATH")
def test_newsboat(site, store, tmp_path):
    post(site.full, "edit-tag", i=site.ids["film"], a=READ)
    with serving(site.app) as address:
        (tmp_path / "config").write_text(
            f'urls-source "feedhq"\nfeedhq-url "{address}"\nfeedhq-login "mei"\n'
            f'feedhq-password "{make_key(store, site.reader, "app", with_topics=True)}"\n'
        )
        command = ["newsboat", "-C", "config", "-c", "cache", "-x", "reload", "print-unread"]
        environment = {"HOME": str(tmp_path), "LANG": "C.UTF-8", "PATH": "/usr/bin:/usr/local/bin"}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )
    # Three in subscriptions, three in the topic and nine in For you.
    assert done.stdout.strip() == "15 unread articles", done.stderr


def test_signing_in(site, store):
    password = make_key(store, site.reader, "app")

    def login(name, secret, **more):
        form = {"Email": name, "Passwd": secret}
        return site.app.test_client().post("/accounts/ClientLogin", data=form | more)

    assert login("mei", password).text == f"SID={password}\nLSID={password}\nAuth={password}\n"
    assert login(" MEI", password.upper().replace("-", " "), output="json").json["Auth"] == password
    token = make_key(store, site.reader, "token")
    for name, secret in [("lin", password), ("", password), ("mei", token), ("mei", "")]:
        assert login(name, secret).status_code == 401
    browser = signed_in(site.app, store, site.reader)
    for headers in [{}, {"Authorization": f"GoogleLogin auth={token}"}]:
        refused = browser.get(READER + "user-info", headers=headers)
        assert (refused.status_code, refused.headers["X-Reader-Google-Bad-Token"]) == (401, "true")


def test_a_topic_is_a_whole_feed_whose_items_share_their_marks(site):
    assert feeds(site.plain) == {"feed/2": [], "feed/1": ["新闻/科技"]}
    assert list(feeds(site.full)) == ["feed/for-you", "feed/topic-1", "feed/2", "feed/1"]
    # NetNewsWire asks for the reading list alone, and files each item by its origin.
    everything = fetched(site.full, listed(site.full, xt=READ))
    in_topic = [item for item in everything if item["origin"]["streamId"] == "feed/topic-1"]
    assert [item["title"] for item in in_topic] == named("export", "fab", "chip")
    assert len({item["id"] for item in everything}) == 4 + 3 + len(STORIES)

    post(site.full, "edit-tag", i=in_topic[2]["id"], a=[READ, STARRED])
    assert title("chip") not in titles(site.full, xt=READ)
    assert [item["id"] for item in fetched(site.full, listed(site.full, STARRED))] == [
        in_topic[2]["id"]
    ]
    assert listed(site.plain, STARRED) == [str(site.ids["chip"])]
    refused = site.full.post(READER + "subscription/edit?ac=unsubscribe&s=feed/topic-1")
    assert refused.status_code == 400


def test_a_star_from_no_feed_gets_one(site, store):
    post(site.plain, "edit-tag", i=[site.ids["cat"], site.ids["chip"]], a=STARRED)
    origins = [
        item["origin"]["streamId"] for item in fetched(site.plain, listed(site.plain, STARRED))
    ]
    assert sorted(origins) == ["feed/1", "feed/clippings"]
    assert titles(site.plain, "feed/clippings") == named("cat")
    assert "feed/clippings" in feeds(site.plain)
    post(site.plain, "edit-tag", i=site.ids["cat"], r=STARRED)
    assert "feed/clippings" not in feeds(site.plain)
    with store.read() as db:
        assert len(clippings.list_clippings(db, site.reader.id)) == 1


def test_for_you_keeps_what_it_gave_and_gives_more_later(site, monkeypatch):
    monkeypatch.setattr(picks, "MOST", 4)
    post(site.full, "mark-all-as-read", s="feed/for-you")  # nothing was handed over yet
    first = listed(site.full, "feed/for-you")
    post(site.full, "edit-tag", i=first[0], a=READ)
    assert listed(site.full, "feed/for-you") == first
    assert len(listed(site.full, "feed/for-you", xt=READ)) == 3
    monkeypatch.setattr(picks, "WITHIN", timedelta(0))
    later = listed(site.full, "feed/for-you")
    assert len(later) == 8 and set(first) < set(later)
    monkeypatch.setattr(picks, "MOST", 0)
    seen = fetched(site.full, first)[0]["timestampUsec"]
    post(site.full, "mark-all-as-read", s="feed/for-you", ts=seen)
    assert set(listed(site.full, "feed/for-you", xt=READ)) == set(later) - set(first)


def test_times_are_those_of_arrival(site, store):
    before = int(datetime.now(UTC).timestamp()) - 60
    add_articles(store, {"title": "迟到的旧闻", "published": "2020-01-01T00:00Z"}, source_id=1)
    catch_up(store)
    assert titles(site.plain, ot=before) == ["迟到的旧闻"]
    assert titles(site.plain, ot=1)[0] == titles(site.plain)[-1] == "迟到的旧闻"
    assert titles(site.plain, "feed/1", nt=before, r="o") == named("chip", "film")
    for stamp in (before, before * 1000, fetched(site.plain, ["1"])[0]["timestampUsec"]):
        post(site.plain, "edit-tag", i=listed(site.plain), r=READ)
        post(site.plain, "mark-all-as-read", s="user/1/state/com.google/reading-list", ts=stamp)
        assert titles(site.plain, xt=READ) == ["迟到的旧闻"]


def test_a_sync_brings_old_articles_that_have_joined_the_stream_since(site, store):
    now = datetime.now(UTC)
    since = int(now.timestamp())
    with store.write() as db:
        mute = add_mute(db, site.reader.id, "票房", None, now)
    assert titles(site.plain) == named("car", "fab", "chip")

    with store.write() as db:
        mutes.remove(db, site.reader.id, mute.id, now)
        save_topic(db, site.reader.id, "", "图书馆", now)
    follow(store, site.reader, 3)
    assert set(titles(site.plain, ot=since)) == set(named("film", "export", "cat"))

    # This app's lists are not remembered, as after a restart or on another node.
    assert titles(site.full, "feed/3", ot=since) == named("cat", "export")
    assert titles(site.full, "feed/topic-2", ot=since) == named("cat")
    assert titles(site.full, "feed/1", ot=since) == titles(site.plain, ot=since + 60) == []


def test_unread_counts_agree_with_the_lists(site):
    post(site.full, "edit-tag", i=site.ids["chip"], a=READ)
    counts = site.full.get(READER + "unread-count").json
    found = {each["id"]: each["count"] for each in counts["unreadcounts"]}
    assert found == {stream: len(listed(site.full, stream, xt=READ)) for stream in found}
    assert (found[TECH], found["feed/topic-1"], counts["max"]) == (1, 2, 14)
    assert titles(site.plain, READ) == titles(site.plain, it=READ) == named("chip")


def test_a_long_queue_with_items_that_are_gone(site, store):
    ids = [Item(0, number).long_id for number in range(1, 10_001)]
    post(site.plain, "edit-tag", i=ids, a=READ, T="x")
    post(
        site.plain, "edit-tag", i=ids[0], a=[STATE + "kept-unread", STATE + "tracking-kept-unread"]
    )
    with store.read() as db:
        assert reads.read_stories(db, site.reader.id, range(99)) == set(range(2, len(STORIES) + 1))


def test_contents_by_path_and_as_atom(site):
    page = site.plain.get(READER + "stream/contents/feed%2F1?n=1").json
    rest = site.plain.get(READER + f"stream/contents?s=feed/1&c={page['continuation']}").json
    assert [item["title"] for item in page["items"] + rest["items"]] == named("film", "chip")
    assert "continuation" not in rest
    feed = feedparser.parse(site.plain.get(f"/reader/atom/{TECH}").text)
    assert [entry.id for entry in feed.entries] == [page["items"][0]["id"], rest["items"][0]["id"]]


def test_subscribing_filing_and_opml(site, store):
    label, stream = "user/-/label/新闻/国际", "feed/https://far.example/rss?a=1"
    post(site.plain, "subscription/edit", ac="subscribe", s=stream, t="远方", a=label)
    post(site.plain, "subscription/edit", ac="edit", s="feed/1", r=label)  # not where it is
    assert feeds(site.plain) == {"feed/2": [], "feed/3": ["新闻/国际"], "feed/1": ["新闻/科技"]}
    post(site.plain, "subscription/edit", ac="edit", s="feed/1", r=TECH)
    assert feeds(site.plain)["feed/1"] == []

    lin = make_reader(store, "lin")
    other = app_client(site.app, store, lin, with_topics=False)
    opml = site.plain.get(READER + "subscription/export").data
    assert other.post(READER + "subscription/import", data=opml, mimetype="text/xml").text == "OK"
    assert feeds(other) == {"feed/4": ["新闻/国际"]}
    assert other.post(READER + "subscription/edit?ac=unsubscribe&s=feed/1").status_code == 404
    with store.write() as db:
        subscribing.unsubscribe_from_all(db, lin)
        assert len(folders.tree(db, site.reader.id).all_subscriptions()) == 3


def test_bad_requests_are_named(site):
    for path in [
        "stream/items/ids?n=x",
        "stream/items/ids?ot=-",
        "stream/items/ids?nt=999999999999999999",
        "stream/items/ids?c=7",
        "stream/items/contents?i=seven",
        "stream/contents/feed/9",
        "stream/contents/user/-/label/none",
    ]:
        answer = site.full.get(READER + path)
        assert answer.status_code in (400, 404) and answer.mimetype == "text/plain", path
    assert fetched(site.full, ["9" * 19, "0"]) == listed(site.full, STATE + "broadcast") == []


@given(st.integers(0, 2**27), st.integers(1, 2**32 - 1))
def test_every_spelling_of_an_item_id(lane, article_id):
    item = Item(lane, article_id)
    unpadded = f"tag:google.com,2005:reader/item/{item.number:x}"
    for text in (item.long_id, unpadded, f"{item.number:016x}", str(item.number)):
        assert read_item(text) == item
