import re
from datetime import UTC, datetime, timedelta

import pytest

from index.follow import catch_up
from personal.mutes import add_mute
from personal.topics import save_topic
from store import readers, site_rules
from tests.support.articles import add_articles
from tests.support.delivery import run, running_bots
from tests.support.newsroom import fill, title
from tests.support.servers import Reply
from tests.support.smtp import smtp_server
from tests.support.web import make_reader, signed_in, visitor
from webui.app import create_app

DAY = timedelta(days=1)


@pytest.fixture
def mailbox(monkeypatch, tmp_path):
    monkeypatch.setenv("JIANBAO_BASE_URL", "https://news.example.org")
    with smtp_server(monkeypatch, tmp_path, "starttls") as box:
        yield box


@pytest.fixture
def store(mailbox, store):
    """Opened after the mailbox has set the SMTP settings."""
    return store


@pytest.fixture
def client(store):
    fill(store)
    reader = make_reader(store)
    with store.write() as db:
        save_topic(db, reader.id, "芯片动态", "芯片", datetime.now(UTC))
    return signed_in(create_app(store), store, reader)


def post(client, path, **form):
    answer = client.post(path, data=form, follow_redirects=True)
    assert answer.status_code == 200, answer.text
    return answer.text


def test_mail_from_confirming_to_one_click_unsubscribe(store, client, mailbox):
    now, stranger = datetime.now(UTC), visitor(client.application)
    with store.write() as db:
        site_rules.change(db, visitors_may_browse=False)
    add_articles(store, {"title": "<b>芯片</b> & 1 < 2", "body": ""})
    catch_up(store)
    assert "channels/new?topic=1" in client.get("/deliveries/new?topic=1").location
    post(client, "/deliveries/channels/new", kind="mail", address=" mei@example.org ")
    assert "Not confirmed" in post(client, "/deliveries/new", channel=1, topic=1, when_empty=1)
    run(store, now + 2 * DAY)
    [asking] = mailbox.messages
    link = re.search(r"https://news.example.org(/confirm\S+)", asking.get_content())[1]
    assert "Confirmed" not in stranger.get(link).text
    assert "Confirmed" in post(stranger, link)
    assert stranger.get(link).status_code == 404

    mailbox.refusal = "451 Try later"
    run(store, now + 2 * DAY)
    assert "Try later" in client.get("/deliveries").text
    mailbox.refusal = None
    post(client, "/deliveries/messages/1/retry")
    run(store, now + 2 * DAY)
    [_, digest] = mailbox.messages
    text, html = (digest.get_body([kind]).get_content() for kind in ("plain", "html"))
    for part in (title("chip"), "日报0", "华为今天发布", "https://news.example/a/", f"{now:%Y}-"):
        assert part in text
        assert part in html
    assert "<b>" not in html
    assert "1 &lt; 2" in html
    assert digest["Subject"].startswith("Jianbao · 芯片动态 | ")

    assert digest["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    leave = digest["List-Unsubscribe"].strip("<>").removeprefix("https://news.example.org")
    assert stranger.get(leave).status_code == 200
    run(store, now + 3 * DAY)
    assert "Nothing new" in mailbox.messages[2]["Subject"]
    clicked = stranger.post(leave, data={"List-Unsubscribe": "One-Click"}, csrf=False)
    assert clicked.status_code == 200
    post(client, "/deliveries/1/send")
    run(store, now + 4 * DAY)
    assert len(mailbox.messages) == 3
    asked = [client.post("/deliveries/channels/1/test").status_code for _ in range(3)]
    assert asked == [303, 303, 400]


def test_a_bot_is_tested_mended_paused_and_skipped(store, client):
    now = datetime.now(UTC)
    with running_bots() as bots:
        form = bots.form("feishu")
        post(client, "/deliveries/channels/new", kind="feishu", **form | {"secret": "wrong"})
        assert "19021" in post(client, "/deliveries/channels/1/test")
        post(client, "/deliveries/channels/1", **form)
        assert "was accepted" in post(client, "/deliveries/channels/1/test")
        assert client.post("/deliveries/new", data={"channel": 1}).status_code == 400
        post(client, "/deliveries/new", channel=1, all_topics=1, schedule="weekly", hour="７")
        post(client, "/deliveries/1/pause")
        bots.interfere = lambda body: Reply('{"code": 19024, "msg": "Key Words Not Found"}')
        assert run(store, now + 8 * DAY) == []
        post(client, "/deliveries/1/resume")
        assert run(store, now + 8 * DAY)
        assert "19024 Key Words" in client.get("/deliveries").text
        post(client, "/deliveries/messages/1/skip")
        assert run(store, now + 16 * DAY) == []
    assert "Nothing is delivered" in post(client, "/deliveries/channels/1/delete")


def test_the_paper_gives_its_reasons_in_the_language_that_it_is_read_in(store, client):
    assert "Among the latest" in client.get("/paper").text
    with store.write() as db:
        readers.change(db, 1, language="zh")
    paper = client.get("/paper").text
    assert "最新报道" in paper and "Among the latest" not in paper


def test_the_paper_stays_as_printed_and_has_back_issues(store, client):
    now = datetime.now(UTC)
    first = client.get("/paper").text
    assert first.count("<article") == 10
    assert "芯片动态" in first
    add_articles(store, {"title": "量子芯片问世", "body": ""})
    catch_up(store)
    assert "量子" not in client.get("/paper").text.partition("<main")[2]
    assert post(client, "/paper").count("<article") == 11

    add_articles(store, {"title": "车规芯片降价", "body": ""})
    catch_up(store)
    run(store, now + DAY)
    later, earlier = re.findall(r"/paper/[\d-]+", client.get("/paper/issues").text)
    assert client.get(later).text.count("<article") == 1
    with store.write() as db:
        add_mute(db, 1, "华为", None, now)
    assert client.get(earlier).text.count("<article") == 10
    assert client.get("/paper/2001-01-01").status_code == 404
    assert "What goes in the paper" in client.get("/deliveries/1").text
    assert "No. 1" in post(client, "/deliveries/1", channel=1, topic=1, most=5)
