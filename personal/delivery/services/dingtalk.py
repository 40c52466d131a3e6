"""A custom bot in a DingTalk group. `detail` is the keyword that it may require."""

import time
from typing import Any

from w3lib.url import add_or_replace_parameters

from personal.delivery.digest import Digest
from personal.delivery.services.base import Hook, Place, Request, check_code, signature
from personal.delivery.services.chat import checked_keyword, markdown, title_with
from store.channels import Channel

# Over 20 messages a minute, a bot is blocked for ten minutes. -1 is "system busy".
PAUSES = {410100: 600, 130101: 600, 660026: 600, -1: 60}


class DingTalk(Hook):
    limit = 20_000  # bytes
    gap = 3.2

    def checked(self, place: Place) -> Place:
        return super().checked(place._replace(detail=checked_keyword(place.detail)))

    def request(self, channel: Channel, digest: Digest) -> Request:
        url, title = channel.address, title_with(channel.detail, digest.title)
        if channel.secret:
            stamp = str(int(time.time() * 1000))
            sign = signature(channel.secret, f"{stamp}\n{channel.secret}")
            url = add_or_replace_parameters(url, {"timestamp": stamp, "sign": sign})
        text = {"title": title, "text": markdown(title, digest)}
        # By msgUuid, it drops the repeat of a message whose answer was lost.
        return Request(url, {"msgtype": "markdown", "markdown": text, "msgUuid": digest.key})

    def check(self, answer: dict[str, Any]) -> bool:
        return check_code(answer.get("errcode"), answer.get("errmsg"), PAUSES)
