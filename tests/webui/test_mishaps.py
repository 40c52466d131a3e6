"""A stolen session, a slip of the finger, and bad timing."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from crawler.problems import ProblemError
from crawler.run import Observer
from ingest.feeds import read_feed
from ingest.pipeline import Pipeline
from network.errors import RefusedError
from personal import clippings, subscribing
from personal.delivery import addresses, paper
from store import articles, channels, deliveries, outbox, readers
from store.clippings import Clipping, list_clippings, save
from store.health import describe
from store.polls import Outcome
from store.runs import LogEntry
from store.sources import add_source, import_source
from tests.support.apps import READER, api_client, app_client
from tests.support.articles import add_articles
from tests.support.delivery import order
from tests.support.web import PASSWORD, follow, make_reader, signed_in
from webui.app import create_app
from webui.formats import cause

NOW = datetime.now(UTC)
HOOK = {"address": "http://127.0.0.1/hook", "secret": "s3cret"}


@pytest.fixture
def app(store):
    return create_app(store)


@pytest.fixture
def mei(store):
    return make_reader(store)


@pytest.fixture
def browser(app, store, mei):
    return signed_in(app, store, mei)


@pytest.mark.parametrize("way", ["password", "sign-out-everywhere"])
def test_shutting_others_out_pauses_what_they_may_have_had_sent(store, mei, browser, way):
    sent = order(store, mei, "webhook", HOOK, NOW, for_you="1")
    others = order(store, make_reader(store, "lin"), "webhook", HOOK, NOW, for_you="1")
    with store.write() as db:
        outbox.add(db, sent.channel_id, sent.id, {}, NOW)
        own_paper, _ = paper.start(db, mei.id, NOW)
    form = {"password": PASSWORD, "new_password": "another long password"}
    page = browser.post(f"/account/{way}", data=form, follow_redirects=True).text
    assert "Your deliveries are paused" in page
    with store.read() as db:
        standing = deliveries.to_channels(db, [sent.channel_id, others.channel_id, own_paper.id])
        assert [each.paused for each in standing] == [True, False, False]
        assert outbox.waiting(db, [sent.channel_id]) == []


def test_the_address_for_password_links_changes_only_with_the_password(store, mei, browser):
    form = {"email": "mei@example.org"}
    assert browser.post("/account", data=form).status_code == 400
    assert browser.post("/account", data=form | {"password": PASSWORD}).status_code == 303
    assert browser.post("/account", data=form | {"occupation": "编辑"}).status_code == 303
    with store.read() as db:
        assert readers.get(db, mei.id).email == "mei@example.org"


def test_a_channel_that_is_deleted_and_added_again_knows_what_it_was_sent(store, mei, browser):
    channel_id = order(store, mei, "webhook", HOOK, NOW, for_you="1").channel_id
    with store.write() as db:
        outbox.mark_stories(db, channel_id, [7])
    browser.post(f"/deliveries/channels/{channel_id}/delete")
    assert browser.get(f"/deliveries/channels/{channel_id}").status_code == 404
    with store.write() as db:
        assert channels.list_channels(db, mei.id) == deliveries.to_channels(db, [channel_id]) == []
        left = str(db.exec_driver_sql("SELECT * FROM channels").all())
        assert not any(text in left for text in HOOK.values())
        elsewhere = addresses.save_channel(db, mei.id, "webhook", {"address": "http://127.0.0.1/"})
        again = addresses.save_channel(db, mei.id, "webhook", HOOK)
        assert (again.state, again.secret) == ("open", "s3cret")
        assert [outbox.stories_sent(db, each.id) for each in (again, elsewhere)] == [{7}, set()]


def test_unclipping_can_be_undone_after_the_source_has_gone(app, store, mei, browser):
    with store.write() as db:
        followed = subscribing.subscribe(db, mei, subscribing.Wish("https://a.example/"), NOW)
    [added] = add_articles(store, {"title": "内部通讯"}, source_id=followed.source_id)
    with store.write() as db:
        clippings.clip(db, mei.id, articles.articles_by_id(db, [added.article_id])[0], NOW)
        subscribing.unsubscribe(db, mei, followed.id)
    path, lin = f"/article/{added.article_id}", signed_in(app, store, make_reader(store, "lin"))
    for undo, form in [("mark", {"clipped": "1"}), ("note", {"note": "要紧"})]:
        browser.post(f"{path}/mark", data={"clipped": "0"})
        assert lin.post(f"{path}/{undo}", data=form).status_code == 404
        assert browser.post(f"{path}/{undo}", data=form).status_code == 303
    with store.read() as db:
        assert [each.note for each in list_clippings(db, mei.id)] == ["要紧"]


def test_an_app_gets_the_article_that_was_being_stored_while_it_synced(app, store, mei):
    with store.write() as db:
        source_id = import_source(db, "青溪日报", NOW).id
    follow(store, mei, source_id, NOW - timedelta(hours=1))
    client, synced = app_client(app, store, mei, with_topics=False), datetime.now(UTC)

    def listed(**query):
        answer = client.get(READER + "stream/items/ids", query_string=query).json
        return [each["id"] for each in answer["itemRefs"]]

    add_articles(store, {"title": "早到的"}, now=synced - timedelta(seconds=40))
    assert listed() == ["1"]
    add_articles(store, {"title": "迟到的"}, now=synced - timedelta(seconds=30))
    assert listed(ot=int(synced.timestamp())) == listed(ot=int(synced.timestamp())) == ["2"]


def test_the_whole_cause_of_a_problem_is_in_the_readers_language(app):
    refusal = RefusedError(
        "%(host)s is a private address. To reach it, add it to the ALLOW_HOSTS setting.",
        host="nas.lan",
    )
    problem = ProblemError("example", ProblemError("address", refusal))
    health = describe(problem.problem, problem.detail)
    assert health.cause.endswith(str(refusal))
    with app.test_request_context(headers={"Accept-Language": "zh"}):
        assert "nas.lan" in cause(health) and "address" not in cause(health)
    said = ProblemError("refused", '%(x)9s\n{"x": 1}')
    assert describe(said.problem, said.detail).cause.endswith('%(x)9s {"x": 1}')


def test_a_public_feeds_password_reaches_no_reader(app, store, mei, browser):
    url = "https://press:hunter2@wire.example/feed"
    feed = b"""<rss version="2.0"><channel><title>Wire</title><item><title>One</title>
        <link>/1</link><comments>/1/talk</comments><enclosure url="/1.mp3" type="audio/mpeg"/>
        <description>&lt;img src="/1.png"&gt; to a@b.example</description></item></channel></rss>"""
    with store.write() as db:
        source_id = add_source(db, url, public=True, now=NOW).id
    Pipeline(store).add(source_id, read_feed(feed, url, now=NOW).entries, NOW)
    followed, api = follow(store, mei, source_id), api_client(app, store, mei)
    answers = [
        *(api.get(f"/api/v1/{path}") for path in ("articles/1", "sources", "subscriptions")),
        *(browser.get(f"/subscriptions/{path}") for path in (followed.id, "export.opml")),
        browser.get("/account/export"),
        app_client(app, store, mei).get(READER + "subscription/list"),
    ]
    assert "a@b.example" in answers[0].text
    assert all("https://wire.example/" in it.text and "hunter2" not in it.text for it in answers)


def test_the_log_does_not_name_a_readers_own_source(caplog):
    entry = LogEntry(1, 7, NOW, 1, 1, 0, "refused", "no")
    for title, public in [("裁员", False), ("青溪日报", True)]:
        Observer().polled(Outcome(entry, SimpleNamespace(title=title), {}, [], public))
    assert "Source 7" in caplog.text and "青溪日报" in caplog.text and "裁员" not in caplog.text


def test_a_form_returns_to_its_page_behind_a_proxy_that_rewrites_the_host(browser):
    for sender, back in [("https://news.example/read?a=1", "/read?a=1"), ("http://a//b", "/")]:
        assert browser.post("/subscriptions/refresh", headers={"Referer": sender}).location == back


def test_an_ended_session_leads_back_to_the_page_after_signing_in(app):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://localhost/topics"}
    for more, back in [({"HX-Boosted": "true"}, "/read"), ({}, "/topics")]:
        answer = app.test_client().get("/read", headers=headers | more)
        assert answer.headers["HX-Redirect"] == f"/login?next={back}"


def test_a_clipping_stays_listed_when_the_clock_is_set_back_and_keeps_its_tags(app, store, mei):
    add_articles(store, {"title": "渡口夜航"})
    with store.write() as db:
        save(db, mei.id, Clipping(1, NOW + timedelta(days=1), ["读书 笔记"], ""))
    assert "渡口夜航" in signed_in(app, store, mei).get("/clippings").text

    api = api_client(app, store, mei)
    api.patch("/api/v1/articles/1", json={"note": "再读"})
    assert api.get("/api/v1/articles/1").json["tags"] == ["读书 笔记"]
