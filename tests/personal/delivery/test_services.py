import json
from datetime import UTC, datetime

import pytest

from personal.delivery import addresses
from personal.delivery.digest import Digest, Item, Section, notice, shortened, split
from personal.delivery.services import SERVICES
from personal.delivery.services.base import BusyError, RefusalError
from store.errors import BadInputError, UnavailableError
from store.settings import load_settings
from tests.support.delivery import FORMS
from tests.support.servers import Reply
from tests.support.smtp import smtp_server
from tests.support.web import make_reader


@pytest.fixture
def channel(store, bots):
    reader = make_reader(store)

    def make(kind, **fields):
        with store.write() as db:
            return addresses.save_channel(db, reader.id, kind, bots.form(kind) | fields)

    return make


def send(channel, digest=None):
    digest = digest or notice("zh", "test")
    SERVICES[channel.kind].send(load_settings(), channel, digest, lambda: None)


def digest_of(*changes):
    usual = {"source": "日报", "published": datetime.now(UTC), "summary": "长" * 200}
    items = [
        Item(article_id=n, **usual | {"title": f"第{n}号", "url": f"https://a.example/{n}"} | own)
        for n, own in enumerate(changes)
    ]
    return Digest(
        title="剪报", language="zh", sections=[Section(topic_id=1, name="甲", items=items)]
    )


def test_each_service_accepts_a_long_digest_in_parts(channel, bots):
    digest = digest_of(*[{}] * 40, {"url": "https://a.example/" + "x" * 30_000}, {})
    for kind in FORMS:
        bots.taken.clear()
        place = channel(kind)
        for part in split(digest, lambda d, kind=kind, place=place: SERVICES[kind].fits(place, d)):
            send(place, part)
        assert (len(bots.taken) > 1) == (kind != "webhook"), kind
        if kind == "dingtalk":  # which would drop a part that had another's
            assert len({each["msgUuid"] for each in bots.taken}) == len(bots.taken)
        text = json.dumps(bots.taken, ensure_ascii=False)
        assert {text.count(f"第{n}号") for n in range(42)} == {2 if kind == "webhook" else 1}, kind


def test_a_headline_stays_text(channel, bots):
    digest = digest_of({"title": '](x) <@all> <at user_id="all"> *', "url": 'https://a.example/)"'})
    for kind in ("feishu", "dingtalk", "wecom", "telegram"):
        send(channel(kind), digest)
    text = json.dumps(bots.taken, ensure_ascii=False)
    assert not any(live in text for live in ("<@all", "<at"))
    assert "](x)" not in json.dumps(bots.taken[1:3])
    assert "(https://a.example/%29%22)" in bots.taken[2]["markdown"]["content"]
    assert 'href="https://a.example/)&quot;"' in bots.taken[3]["text"]


def test_errors_inside_a_200_and_outside(channel, bots):
    flood = {"ok": False, "error_code": 429, "parameters": {"retry_after": 7}}
    for kind, status, body, error, said in [
        ("feishu", 200, {"code": 11232, "msg": "frequency limited"}, BusyError, "60"),
        ("feishu", 200, {"code": 19024, "msg": "Key Words Not Found"}, RefusalError, "19024 Key"),
        ("feishu", 200, {"code": False}, UnavailableError, "does not say"),
        ("dingtalk", 200, {"errcode": 410100}, BusyError, "600"),
        ("dingtalk", 200, {"errcode": 660026}, BusyError, "600"),
        ("feishu", 400, {"code": 9499, "msg": "too many request"}, BusyError, "60"),
        ("feishu", 400, {"code": 9499, "msg": "Bad Request"}, RefusalError, "9499"),
        ("feishu", 400, {"code": 99991400}, BusyError, "60"),
        ("feishu", 429, {"code": 99991400}, BusyError, "60"),
        ("webhook", 429, {"success": False}, BusyError, "60"),
        ("webhook", 408, {"ok": False}, UnavailableError, "408"),
        ("wecom", 200, {"errcode": 45009}, BusyError, "60"),
        ("wecom", 200, {"errcode": 45033}, BusyError, "60"),
        ("wecom", 200, {"errcode": 93000, "errmsg": "invalid"}, RefusalError, "93000"),
        ("wecom", 200, "a login page", UnavailableError, "does not say"),
        ("telegram", 429, flood, BusyError, "7"),
        ("telegram", 403, {"ok": False, "error_code": 403}, RefusalError, "403"),
        ("ntfy", 429, {"code": 42901, "http": 429, "error": "limit"}, BusyError, "60"),
        ("ntfy", 200, {}, UnavailableError, "does not say"),
        ("webhook", 200, {"success": False}, RefusalError, "success"),
        ("webhook", 302, {}, RefusalError, "302"),
        ("webhook", 502, {}, UnavailableError, "502"),
    ]:
        bots.interfere = lambda _, reply=Reply(json.dumps(body), status): reply  # noqa: B008
        with pytest.raises(UnavailableError, match=said) as raised:
            send(channel(kind))
        assert raised.type is error, (kind, body)


def test_a_wrong_secret_is_refused_by_the_service(channel):
    for kind in ("feishu", "dingtalk", "ntfy"):
        with pytest.raises(RefusalError):
            send(channel(kind, secret="wrong"))


def test_a_webhook_takes_the_shape_that_a_gateway_wants(channel, bots):
    send(channel("webhook", detail='{"to": "138", "sms": "{text}"}'), digest_of({"title": '"{id}'}))
    assert bots.taken == [{"to": "138", "sms": '剪报\n【甲】\n"{id} https://a.example/0'}]


def test_a_webhook_gets_the_fields_that_the_manual_shows(channel, bots):
    send(channel("webhook"), digest_of({"reasons": {"en": "Something new"}}))
    [story] = bots.taken[0]["stories"]
    assert " ".join(story) == "article_id title url source published summary reason topic"


def test_a_summary_is_cut_between_english_words():
    assert shortened("the growers used to make", 23) == "the growers used to…"
    assert shortened("the growers used to make", 20) == "the growers used to…"
    assert shortened("AI 芯片在望川量产", 8) == "AI 芯片在望…"


def test_bad_forms_are_refused(channel):
    for kind, fields in [
        ("wecom", {"address": "qyapi.example/send"}),
        ("wecom", {"address": "http://[bad"}),
        ("ntfy", {"address": "https://ntfy.example"}),
        ("telegram", {"secret": "1:a/../b"}),
        ("webhook", {"detail": '{"a": {text}}'}),
        ("webhook", {"secret": "密码"}),
    ]:
        with pytest.raises(BadInputError):
            channel(kind, **fields)


def test_a_missing_mailbox_is_a_refusal_and_one_click_needs_https(store, monkeypatch, tmp_path):
    reader = make_reader(store)
    with store.write() as db:
        there, missing = (
            addresses.save_channel(db, reader.id, "mail", {"address": f"{name}@example.org"})
            for name in ("reader", "nobody")
        )
    with smtp_server(monkeypatch, tmp_path) as mailbox:
        send(there)
        with pytest.raises(RefusalError, match=r"sent: 550 No such mailbox$"):
            send(missing)
    [mail] = mailbox.messages
    assert mail["List-Unsubscribe"].startswith("<http:")
    assert "List-Unsubscribe-Post" not in mail


def test_a_digest_goes_with_tls_from_the_start_on_its_port(store, monkeypatch, tmp_path):
    reader, handed = make_reader(store), []
    with store.write() as db:
        place = addresses.save_channel(db, reader.id, "mail", {"address": "reader@example.org"})
    with smtp_server(monkeypatch, tmp_path, "ssl") as mailbox:
        monkeypatch.delenv("JIANBAO_SMTP_SECURITY")
        monkeypatch.setenv("JIANBAO_SMTP_FROM", "剪报 <paper@example.org>")
        settings = load_settings()
        monkeypatch.setattr("personal.mail.IMPLICIT_TLS_PORT", settings.smtp_port)  # 465 takes root
        SERVICES["mail"].send(
            settings, place, digest_of({}), lambda: handed.append(len(mailbox.raw))
        )
    [mail] = mailbox.messages
    assert (handed, mail["From"]) == ([0], "剪报 <paper@example.org>")
    assert "第0号" in mail.get_body(["html"]).get_content()
