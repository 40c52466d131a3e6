import pytest

from personal.mail import checked_address, send_mail, sender_of
from store.errors import BadInputError, UnavailableError
from store.settings import load_settings
from tests.support.smtp import smtp_server


@pytest.mark.parametrize("security", ["ssl", "starttls", "none"])
def test_mail_arrives_with_both_parts(monkeypatch, tmp_path, security):
    link = f"<https://news.example.org/unsubscribe/{'a' * 120}>"
    with smtp_server(monkeypatch, tmp_path, security) as mailbox:
        send_mail(
            load_settings(),
            "reader@example.org",
            "今日剪报",
            "渡口恢复运行",
            "<p>渡口恢复运行</p>",
            {"List-Unsubscribe": link},
        )
    [message] = mailbox.messages
    assert message["Subject"] == "今日剪报"
    assert message.get_body(["plain"]).get_content().strip() == "渡口恢复运行"
    assert "<p>" in message.get_body(["html"]).get_content()
    assert link.encode() in mailbox.raw[0]
    assert mailbox.raw[0].isascii()


@pytest.mark.parametrize("subject", ["a\r\nBcc: x@example.org", "=?utf-8?q?a=0D=0ABcc:_x?="])
def test_a_headline_cannot_add_a_header(monkeypatch, tmp_path, subject):
    with smtp_server(monkeypatch, tmp_path) as mailbox:
        send_mail(load_settings(), "reader@example.org", subject, "text")
    assert mailbox.messages[0]["Bcc"] is None


def test_nothing_goes_in_the_clear_by_default(monkeypatch, tmp_path):
    with smtp_server(monkeypatch, tmp_path) as mailbox:
        monkeypatch.delenv("JIANBAO_SMTP_SECURITY")
        with pytest.raises(UnavailableError, match="STARTTLS"):
            send_mail(load_settings(), "reader@example.org", "subject", "text")
    assert mailbox.messages == []


def test_an_unknown_certificate_is_refused(monkeypatch, tmp_path):
    with smtp_server(monkeypatch, tmp_path, "starttls"):
        monkeypatch.delenv("SSL_CERT_FILE")
        with pytest.raises(UnavailableError, match="certificate"):
            send_mail(load_settings(), "reader@example.org", "subject", "text")


@pytest.mark.parametrize("text", ["", "reader", "a@", "a@b.org, c@d.org", "a@b.org\nBcc: c@d.org"])
def test_only_one_plain_address_is_taken(text):
    with pytest.raises(BadInputError):
        checked_address(text)


def test_lines_keep_to_the_lengths_of_mime(monkeypatch, tmp_path):
    subject = "剪报 · 芯片 | " + "新一代 AI 芯片 算力提升三倍 多家厂商跟进 " * 6 + "完"
    with smtp_server(monkeypatch, tmp_path) as mailbox:
        send_mail(load_settings(), "reader@example.org", subject, "渡口恢复运行" * 200)
    assert max(map(len, mailbox.raw[0].splitlines())) <= 76
    assert mailbox.messages[0]["Subject"] == subject


def test_a_sender_is_read_as_people_type_it(monkeypatch):
    for typed, name in {
        "news@example.org": "",
        "News, Daily <news@example.org>": "News, Daily",
        '"News: Daily" <news@example.org>': "News: Daily",
        "剪报 ＜news@example.org＞": "剪报",
        "剪报 news@example.org": "剪报",
        "news@example.org (剪报)": "剪报",
    }.items():
        monkeypatch.setenv("JIANBAO_SMTP_FROM", typed)
        sender = sender_of(load_settings())
        assert (sender.display_name, sender.addr_spec) == (name, "news@example.org")
    monkeypatch.setenv("JIANBAO_SMTP_FROM", "R&D <r&d@example.org>")
    assert str(sender_of(load_settings())) == "R&D <r&d@example.org>"
    for typed in ("剪报", "news@", "apikey", "news@bücher.de", "jörg@example.org", "a@b@c.org"):
        monkeypatch.setenv("JIANBAO_SMTP_FROM", typed)
        with pytest.raises(UnavailableError, match="SMTP_FROM"):
            sender_of(load_settings())
