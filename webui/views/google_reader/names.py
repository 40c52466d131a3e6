"""How the protocol spells streams, items and times."""

import re
from datetime import datetime
from typing import NamedTuple

from flask import abort

STATE = "user/-/state/com.google/"
LABEL = "user/-/label/"
READING_LIST = f"{STATE}reading-list"

ARTICLE_BITS = 32
_LONG_ID = "tag:google.com,2005:reader/item/"
# Padded hexadecimal starts with a zero, which no decimal does.
_ITEM = re.compile(rf"(?:{_LONG_ID}|(?=0[0-9a-f]{{15}}$))([0-9a-f]{{1,16}})|([0-9]{{1,19}})", re.I)


class Item(NamedTuple):
    """An article in a lane: 0 for subscriptions, and another for each topic and For you."""

    lane: int
    article_id: int

    @classmethod
    def of(cls, number: int) -> "Item":
        return cls(*divmod(number, 1 << ARTICLE_BITS))

    @property
    def number(self) -> int:
        return self.lane << ARTICLE_BITS | self.article_id

    @property
    def long_id(self) -> str:
        return f"{_LONG_ID}{self.number:016x}"


def read_item(text: str) -> Item:
    found = _ITEM.fullmatch(text.strip()) or abort(400, f"{text[:60]!r} is not an item id.")
    return Item.of(int(found[1], 16) if found[1] else int(found[2]))


def plain_stream(stream: str) -> str:
    """Apps may put the reader's id where the dash is."""
    return re.sub("^user/[^/]+/", "user/-/", stream)


def read_time(text: str, *, end: bool = False) -> int:
    """Microseconds, or 0 for none; the length tells the unit. With `end`, the instant after."""
    found = re.fullmatch(r"(-?[0-9]{0,17})(?:\.[0-9]*)?", text)
    if not found or found[1] == "-":
        abort(400, f"{text[:60]!r} is not a Unix time.")
    digits = found[1]
    if int(digits or 0) <= 0:
        return 0
    unit = 1 if len(digits) >= 15 else 1000 if len(digits) >= 12 else 1_000_000
    return (int(digits) + end) * unit


def microseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6)
