"""A custom bot in a Feishu or Lark group. `detail` is the keyword that it may require."""

import time
from typing import Any

from personal.delivery.digest import Digest, Item
from personal.delivery.services.base import Hook, Place, Request, check_code, signature
from personal.delivery.services.chat import checked_keyword, inert, title_with
from store.channels import Channel


class Feishu(Hook):
    limit = 20_000  # bytes of the whole request
    gap = 0.7

    def checked(self, place: Place) -> Place:
        return super().checked(place._replace(detail=checked_keyword(place.detail)))

    def request(self, channel: Channel, digest: Digest) -> Request:
        def story(item: Item) -> list[list[dict[str, str]]]:
            link = {"tag": "a", "text": inert(item.title), "href": item.url}
            below = map(_text, filter(None, [digest.byline(item), item.summary]))
            return [[link] if item.url else _text(item.title), *below, _text("")]

        title = title_with(channel.detail, digest.title)
        post = {"zh_cn": {"title": title, "content": digest.lines(story, _text)}}
        payload: dict[str, Any] = {"msg_type": "post", "content": {"post": post}}
        if channel.secret:
            stamp = str(int(time.time()))
            payload |= {"timestamp": stamp, "sign": signature(f"{stamp}\n{channel.secret}", "")}
        return Request(channel.address, payload)

    def check(self, answer: dict[str, Any]) -> bool:
        pauses = {11232: 60, 99991400: 60}  # the bot's own rate limit, and the gateway's
        if "too many request" in str(answer.get("msg")):
            pauses[9499] = 60  # which otherwise means a malformed request
        return check_code(answer.get("code"), answer.get("msg"), pauses)


def _text(line: str) -> list[dict[str, str]]:
    return [{"tag": "text", "text": inert(line)}]
