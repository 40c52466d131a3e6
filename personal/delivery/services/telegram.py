"""A Telegram bot. `secret` is its token, `detail` the chat, and `address` the Bot API server."""

import re
from html import escape
from typing import Any

from personal.delivery.digest import Digest, Item
from personal.delivery.services.base import Hook, Place, Request, busy, refuse
from store.channels import Channel
from store.errors import BadInputError

SERVER = "https://api.telegram.org"


class Telegram(Hook):
    limit = 4096  # UTF-16 units. Counting the markup too keeps a message under 100 links.
    gap = 3.2  # a group takes 20 a minute

    def checked(self, place: Place) -> Place:
        token = place.secret.removeprefix("bot")
        if not re.fullmatch(r"[0-9]+:[\w-]+", token, re.ASCII):
            raise BadInputError("A bot token looks like 123456:ABC-DEF. BotFather gives it.")
        if not re.fullmatch(r"-?[0-9]+|@\w+", place.detail, re.ASCII):
            raise BadInputError("A chat is a number, or a channel's @name.")
        return super().checked(Place(place.address.rstrip("/") or SERVER, token, place.detail))

    def identity(self, place: Place) -> object:
        return place.secret.partition(":")[0], place.detail.lower()

    def request(self, channel: Channel, digest: Digest) -> Request:
        def story(item: Item) -> list[str]:
            title = _text(item.title)
            link = f'<a href="{escape(item.url)}">{title}</a>' if item.url else title
            return [
                "\n".join(filter(None, [link, *map(_text, [digest.byline(item), item.summary])]))
            ]

        payload = {
            "chat_id": channel.detail,
            "text": "\n\n".join([f"<b>{_text(digest.title)}</b>", *digest.lines(story, _text)]),
            "parse_mode": "HTML",
            "link_preview_options": {"is_disabled": True},
        }
        return Request(f"{channel.address}/bot{channel.secret}/sendMessage", payload)

    def size(self, payload: Any) -> int:
        return len(payload["text"].encode("utf-16-le")) // 2

    def check(self, answer: dict[str, Any]) -> bool:
        match answer:
            case {"ok": False, "parameters": {"retry_after": int(seconds)}}:
                busy(seconds)
            case {"ok": False, "error_code": code}:
                refuse(code, answer.get("description"))
        return answer.get("ok") is True


def _text(line: str) -> str:
    """Telegram would notify whoever an @name in a headline happens to be."""
    return escape(line, quote=False).replace("@", "＠")
