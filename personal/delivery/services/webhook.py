"""Any address that takes JSON. `secret` is the Authorization header; `detail` shapes the body."""

import re
from typing import Any

import msgspec

from personal.delivery.digest import Digest
from personal.delivery.services.base import Hook, Place, Request, check_header, refuse
from store.channels import Channel
from store.errors import BadInputError

MAX_BRACKETS = 30


class Webhook(Hook):
    limit = 256_000  # bytes
    gap = 0.2

    def checked(self, place: Place) -> Place:
        check_header(place.secret)
        if place.detail and not _is_template(place.detail):
            raise BadInputError("The body must be JSON with {text} or {title} in one of its texts.")
        return super().checked(place)

    def identity(self, place: Place) -> object:
        return place.address, place.detail  # which may name a telephone

    def request(self, channel: Channel, digest: Digest) -> Request:
        lines = digest.lines(lambda item: [f"{item.title} {item.url}".strip()], str)
        texts = {"id": digest.key, "title": digest.title, "text": "\n".join([digest.title, *lines])}
        stories = [
            {name: value for name, value in msgspec.to_builtins(item).items() if name != "reasons"}
            | {"topic": section.name}
            for section in digest.sections
            for item in section.items
        ]
        headers = {"Idempotency-Key": digest.key}
        if channel.secret:
            headers["Authorization"] = channel.secret
        if channel.detail:
            return Request(channel.address, _filled(channel.detail, texts), headers)
        return Request(channel.address, texts | {"stories": stories}, headers)

    def check(self, answer: dict[str, Any]) -> bool:
        """Any 2xx is a success, unless its body plainly says otherwise."""
        for name in ("ok", "success"):
            if answer.get(name) is False:
                refuse(f"{name}:", "false")
        if type(code := answer.get("errcode")) is int and code:
            refuse("errcode:", code)
        return True


def _filled(template: str, texts: dict[str, str]) -> Any:
    def quoted(slot: re.Match[str]) -> str:
        return msgspec.json.encode(texts[slot[1]]).decode()[1:-1]

    return msgspec.json.decode(re.sub(r"\{(id|title|text)\}", quoted, template))


def _is_template(text: str) -> bool:
    if text.count("[") + text.count("{") > MAX_BRACKETS or not re.search(r"\{(text|title)\}", text):
        return False
    try:
        return isinstance(msgspec.json.decode(text), dict | list)
    except ValueError:
        return False
