"""An ntfy topic. `address` is the topic's own, and `secret` an access token."""

import re
from typing import Any

from personal.delivery.digest import Digest, Item
from personal.delivery.services.base import Hook, Place, Request, check_header, refuse
from store.channels import Channel
from store.errors import BadInputError


class Ntfy(Hook):
    limit = 4096  # bytes; a longer message would become an attachment
    gap = 1

    def checked(self, place: Place) -> Place:
        check_header(place.secret)
        place = super().checked(place._replace(address=place.address.rstrip("/")))
        if not re.fullmatch(r"https?://[^?]+/[\w-]{1,64}", place.address, re.ASCII):
            raise BadInputError("The address must end in the topic, as in https://ntfy.sh/mynews.")
        return place

    def request(self, channel: Channel, digest: Digest) -> Request:
        def story(item: Item) -> list[str]:
            lines = [item.title, digest.byline(item), item.summary, item.url]
            return ["\n".join(filter(None, lines))]

        # JSON goes to the server's root, and unlike headers it carries a Chinese title as it is.
        server, _, topic = channel.address.rpartition("/")
        text = "\n\n".join(digest.lines(story, str))
        payload = {"topic": topic, "title": digest.title, "message": text}
        if len(digest.items) == 1 and digest.items[0].url:
            payload["click"] = digest.items[0].url
        headers = {"Authorization": f"Bearer {channel.secret}"} if channel.secret else {}
        return Request(f"{server}/", payload, headers)

    def check(self, answer: dict[str, Any]) -> bool:
        if "error" in answer:
            refuse(answer.get("code", ""), answer["error"])
        return answer.get("event") == "message"
