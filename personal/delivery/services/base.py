"""What every kind of channel does, and what those that take a JSON request share."""

import base64
import hmac
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn
from urllib.parse import urlsplit

import msgspec

from network.client import Client, Reply, encode_json
from network.policy import AddressPolicy
from personal.delivery.digest import Digest, shortened
from store.channels import Channel
from store.errors import BadInputError, UnavailableError
from store.settings import Settings

LONGEST_WAIT = 86_400  # seconds, whatever a service asks for
# Left free in each message, for a signature or keyword that is added while it waits.
SPARE = 300


class RefusalError(UnavailableError):
    """The service understood and said no. The same again is unlikely to help."""


class BusyError(UnavailableError):
    """The service asks for a pause."""

    def __init__(self, template: str, seconds: int) -> None:
        self.seconds = min(seconds, LONGEST_WAIT)
        super().__init__(template, seconds=self.seconds)


class Place(NamedTuple):
    """The fields of a channel's form."""

    address: str
    secret: str = ""
    detail: str = ""


class Request(NamedTuple):
    url: str
    payload: Any
    headers: Mapping[str, str] = {}


class Service(ABC):
    gap: float = 0  # seconds between messages, to keep under its rate limit

    @abstractmethod
    def checked(self, place: Place) -> Place:
        """As it is to be stored, or BadInputError."""

    def identity(self, place: Place) -> object:
        """The same for two channels that reach the same people."""
        return place.address

    def fits(self, channel: Channel, digest: Digest) -> bool:
        return True

    @abstractmethod
    def send(
        self, settings: Settings, channel: Channel, digest: Digest, hand_over: Callable[[], None]
    ) -> None:
        """Call `hand_over` just before the last bytes, and return only if they were accepted."""


class Hook(Service):
    limit: int  # in the unit of `size`

    @abstractmethod
    def request(self, channel: Channel, digest: Digest) -> Request: ...

    @abstractmethod
    def check(self, answer: dict[str, Any]) -> bool:
        """Raise the error that a reply's JSON reports; else say whether it reports success."""

    def size(self, payload: Any) -> int:
        return len(encode_json(payload))

    def checked(self, place: Place) -> Place:
        with suppress(ValueError):
            parts = urlsplit(place.address)
            if parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0:
                return place._replace(address=parts._replace(fragment="").geturl())
        raise BadInputError("Give the whole address, from https:// on.")

    def fits(self, channel: Channel, digest: Digest) -> bool:
        return self.size(self.request(channel, digest).payload) <= self.limit - SPARE

    def send(
        self, settings: Settings, channel: Channel, digest: Digest, hand_over: Callable[[], None]
    ) -> None:
        url, payload, headers = self.request(channel, digest)
        client = Client(AddressPolicy(settings.allow_hosts), settings.timeout)
        reply = client.post_json(url, payload, headers=headers, before_body=hand_over)
        if reply.status >= 500 or reply.status == 408:
            raise UnavailableError("The service is down: HTTP %(status)s", status=reply.status)
        if reply.status == 429:
            with suppress(RefusalError):  # the body may say how long to wait
                self.check(_json_of(reply))
            asked = reply.headers.get("Retry-After", "")[:9]
            busy(int(asked) if asked.isdecimal() else 60)
        accepted = self.check(_json_of(reply))
        if not reply.ok:
            refuse("HTTP", reply.status)
        if not accepted:
            raise UnavailableError("The reply does not say that the message was accepted.")


def busy(seconds: int) -> NoReturn:
    raise BusyError("The service is busy, and asks to wait %(seconds)s seconds.", seconds)


def refuse(code: object, reason: object) -> NoReturn:
    said = shortened(f"{code} {reason or ''}", 200)
    raise RefusalError("The service refused the message: %(cause)s", cause=said)


def check_code(code: object, reason: object, pauses: Mapping[int, int]) -> bool:
    """Where success is the code 0. `pauses` gives the seconds for "try later" codes."""
    if type(code) is not int:
        return False
    if code in pauses:
        busy(pauses[code])
    if code:
        refuse(code, reason)
    return True


def signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def check_header(secret: str) -> None:
    if not secret.isascii():
        raise BadInputError("A token holds only ASCII letters, digits and signs.")


def _json_of(reply: Reply) -> dict[str, Any]:
    try:
        return msgspec.json.decode(reply.body, type=dict[str, Any])
    except (ValueError, RecursionError):
        return {}
