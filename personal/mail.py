"""Sends one mail through the operator's SMTP server."""

import re
import smtplib
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from uuid import uuid4

from network.tls import tls_context
from store.errors import BadInputError, UnavailableError
from store.settings import Settings

IMPLICIT_TLS_PORT = 465
# Servers scan a mail before they answer its end, and giving up early would send it twice.
END_SECONDS = 100
# Seven-bit bodies pass every relay. Refolding would encode the address in List-Unsubscribe.
_HEADER_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")
_WORD = re.compile(r'[^\s<>＜＞()（）\[\]",，;；:：]+')
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", re.ASCII)


def mail_is_set_up(settings: Settings) -> bool:
    return bool(settings.smtp_host and (settings.smtp_from or settings.smtp_user))


def checked_address(text: str) -> str:
    """One plain mail address, as typed into a form."""
    try:
        address = Address(addr_spec=text.strip())
    except Exception:  # the parser raises defects, ValueError and IndexError alike
        address = Address()
    if not (address.username and address.domain and address.addr_spec.isascii()):
        raise BadInputError("%(text)s is not a mail address.", text=text)
    return address.addr_spec


def sender_of(settings: Settings) -> Address:
    """The address and the name around it. Read as a header, `News, Daily <…>` is two senders."""
    text = settings.smtp_from or settings.smtp_user
    if not (found := [word for word in _WORD.findall(text) if "@" in word[1:-1]]):
        raise UnavailableError("Mail is not set up: SMTP_FROM must hold the sender's address.")
    if not _ADDRESS.fullmatch(found[-1]):
        raise UnavailableError(
            "Mail is not set up: %(address)s in SMTP_FROM is not one plain ASCII address."
            " Write an international domain in its xn-- form.",
            address=found[-1],
        )
    name = "".join(text.rsplit(found[-1], 1)).strip('<>＜＞()" \u3000')
    user, _, domain = found[-1].partition("@")
    return Address(" ".join(name.split()), user, domain)


def send_mail(
    settings: Settings,
    to: str,
    subject: str,
    text: str,
    html: str = "",
    headers: Mapping[str, str] | None = None,
    *,
    key: str = "",
    before_end: Callable[[], None] = lambda: None,
) -> None:
    """Return once the server has taken the mail; else raise UnavailableError.

    `key` makes the Message-ID. `headers` must be ASCII. `before_end` runs at the last moment
    when raising stops the mail.
    """
    if not mail_is_set_up(settings):
        raise UnavailableError("Mail is not set up: the admin must set SMTP_HOST and SMTP_FROM.")
    sender = sender_of(settings)
    message = EmailMessage(_HEADER_POLICY)
    fields = {
        "From": sender,
        "To": checked_address(to),
        "Date": formatdate(localtime=True),
        "Message-ID": f"<{key or uuid4().hex}@{sender.domain}>",
        "Auto-Submitted": "auto-generated",
    }
    for name, value in fields.items():
        message[name] = value
    # Headlines come from the web: one line, and nothing that reads as an encoded word.
    line = " ".join(subject.replace("=?", "= ?").split())
    # Header, since the policy's own folding drops spaces between Chinese words.
    folded = Header(line, header_name="Subject").encode(maxlinelen=76)
    for name, value in {"Subject": folded, **(headers or {})}.items():
        message.set_raw(name, value)
    message.set_content(text, cte="base64")
    if html:
        message.add_alternative(html, subtype="html", cte="base64")
    try:
        _submit(settings, message, before_end)
    except (OSError, UnicodeError) as error:
        raise UnavailableError("The mail was not sent: %(cause)s", cause=_cause(error)) from error


def _cause(error: Exception) -> str:
    """smtplib shows a server's reply as a tuple of bytes, and a bad password by its characters."""
    reply: bytes | str
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, reply)] = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException):
        code, reply = error.args[:2]
    elif isinstance(error, UnicodeEncodeError) and error.encoding == "ascii":
        return "SMTP_USER and SMTP_PASSWORD must be ASCII"
    else:
        return str(error)
    return f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"


def _submit(settings: Settings, message: EmailMessage, before_end: Callable[[], None]) -> None:
    security = settings.smtp_security
    if security == "auto":
        security = "ssl" if settings.smtp_port == IMPLICIT_TLS_PORT else "starttls"
    address = (settings.smtp_host, settings.smtp_port)
    context = tls_context()
    if security == "ssl":
        server: smtplib.SMTP = smtplib.SMTP_SSL(*address, timeout=settings.timeout, context=context)
    else:
        server = smtplib.SMTP(*address, timeout=settings.timeout)
    write = server.send

    def announce_end(data: str | bytes) -> None:
        is_end = isinstance(data, bytes) and data.endswith(b"\r\n.\r\n")
        if server.sock:
            server.sock.settimeout(max(settings.timeout, END_SECONDS if is_end else 0))
        if is_end:
            before_end()
        write(data)

    server.send = announce_end  # type: ignore[method-assign, assignment]
    # A failed goodbye must not make a mail that was taken look unsent.
    with closing(server):
        if security == "starttls":
            server.starttls(context=context)
        if settings.smtp_user:
            server.login(settings.smtp_user, settings.smtp_password)
        server.send_message(message)
        with suppress(OSError):
            server.quit()
