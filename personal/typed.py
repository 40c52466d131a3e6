"""Checks of the short texts, numbers and dates that people type into forms."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from store.errors import BadInputError

_YEARS = range(1800, 3000)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def short_line(text: str, limit: int) -> str:
    line = one_line(text)
    if len(line) > limit:
        raise BadInputError(
            "“%(start)s…” is longer than %(limit)s characters.", start=line[:20], limit=limit
        )
    return line


def whole_number(text: str, lowest: int, highest: int) -> int | None:
    """None for an empty field. Full-width digits, as Chinese keyboards type them, are digits."""
    digits = unicodedata.normalize("NFKC", text).strip()
    if not digits:
        return None
    if len(digits) > 18 or not digits.isdecimal() or not lowest <= int(digits) <= highest:
        raise BadInputError(
            "“%(text)s” is not a whole number from %(lowest)s to %(highest)s.",
            text=one_line(text[:20]),
            lowest=lowest,
            highest=highest,
        )
    return int(digits)


def calendar_day(text: str) -> date | None:
    """Year, month and day in that order, whatever stands between them. None for an empty field."""
    if not (typed := text.strip()):
        return None
    found = re.fullmatch(r"(\d{4})\D?(\d\d?)\D?(\d\d?)日?", typed)
    if found and int(found[1]) in _YEARS:
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    raise BadInputError("%(text)s is not a date such as 2026-12-01.", text=typed[:40])
