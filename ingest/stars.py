"""Starred items as Google Reader and FreshRSS export them: JSON, perhaps in a ZIP."""

import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from html import unescape
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from ingest.limits import one_line
from ingest.records import Record, RecordError, read_record
from store.errors import BadInputError

MAX_BYTES = 32 * 2**20  # of JSON, unpacked
MAX_ITEMS = 10_000

_STARRED = re.compile(r"user/[^/]+/state/(?:com\.google|org\.freshrss)/starred")
_LABEL = re.compile(r"user/[^/]+/label/(.+)")
_READ = re.compile(r"user/[^/]+/state/com\.google/read")


@dataclass(frozen=True)
class Star:
    record: Record
    starred_at: datetime | None
    read: bool
    labels: list[str]
    note: str


@dataclass
class Export:
    """The starred items, to be read one at a time: cleaning their HTML is most of the work."""

    items: list[dict[str, Any]]
    unstarred: int
    unusable: list[str] = field(default_factory=list)  # titles, filled in by `stars`

    def stars(self) -> Iterator[Star]:
        links = Counter(map(_link, self.items))
        for number, item in enumerate(self.items, 1):
            try:
                yield _star(item, shares_link=links[_link(item)] > 1)
            except RecordError:
                self.unusable.append(one_line(_plain(item, "title"), 100) or f"#{number}")


def read_export(content: bytes) -> Export:
    starred, listed = [], 0
    for document in map(_parse, _unpacked(content) if content.startswith(b"PK") else [content]):
        items = [item for item in document["items"] if isinstance(item, dict)]
        # FreshRSS lists labelled items with the starred ones: the reader kept those too.
        whole = _STARRED.fullmatch(_text(document, "id"))
        starred += [it for it in items if whole or any(map(_STARRED.fullmatch, _categories(it)))]
        listed += len(items)
    if not starred:
        raise BadInputError("The file holds no starred items.")
    if len(starred) > MAX_ITEMS:
        raise BadInputError("The file holds over %(limit)s starred items.", limit=MAX_ITEMS)
    return Export(starred, listed - len(starred))


def _unpacked(content: bytes) -> list[bytes]:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            members = [
                member
                for member in archive.infolist()
                if PurePosixPath(member.filename.lower()).match("starred*.json")
                and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            ]
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise BadInputError(
                    "The document is larger than %(limit)s MB.", limit=MAX_BYTES >> 20
                )
            # A bounded read, since the sizes are only what the file claims.
            return [archive.open(member).read(member.file_size) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BadInputError("The ZIP file is damaged, or needs a password.") from None


def _parse(content: bytes) -> dict[str, Any]:
    try:
        document = json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        raise BadInputError(
            "The file is not JSON, or is cut short: see line %(line)s.", line=error.lineno
        ) from None
    except UnicodeDecodeError:
        raise BadInputError("The file is not UTF-8. Export it again, or save it so.") from None
    except (ValueError, RecursionError):
        document = None
    if not (isinstance(document, dict) and isinstance(document.get("items"), list)):
        raise BadInputError("This is not an export of starred items: it has no list of “items”.")
    return document


def _star(item: dict[str, Any], *, shares_link: bool) -> Star:
    title = _plain(item, "title")
    fields = {
        "url": _link(item),
        "title": title,
        "variant": title if shares_link else "",
        "html": _text(item, "content", "content") or _text(item, "summary", "content"),
        "author": _plain(item, "author").strip("; "),
        "source": _plain(item, "origin", "title"),
        "published": _text(item, "published") or _text(item, "updated"),
        "enclosures": [
            {"url": _attachment(each), "type": _text(each, "type")}
            for each in _list(item, "enclosure")
        ],
    }
    categories = _categories(item)
    return Star(
        read_record(json.dumps(fields).encode(), UTC),
        _moment(_text(item, "timestampUsec")),
        any(map(_READ.fullmatch, categories)),
        [unescape(found[1]) for found in map(_LABEL.fullmatch, categories) if found],
        "\n".join(_plain(each, "content") for each in _list(item, "annotations")).strip(),
    )


def _link(item: dict[str, Any]) -> str:
    links = (_text(each, "href") for each in _list(item, "canonical") + _list(item, "alternate"))
    return next(filter(None, links), "")


def _attachment(enclosure: Any) -> str:
    """FreshRSS leaves it escaped. `unescape` would also make © of an unescaped &copy=1."""
    return (_text(enclosure, "href") or _text(enclosure, "url")).replace("&amp;", "&")


def _categories(item: dict[str, Any]) -> list[str]:
    return [each for each in _list(item, "categories") if isinstance(each, str)]


def _moment(digits: str) -> datetime | None:
    seconds = int(digits) / 1e6 if digits.isdecimal() and len(digits) < 20 else 0
    return datetime.fromtimestamp(seconds, UTC) if 1 < seconds < 2**32 else None


def _list(item: dict[str, Any], name: str) -> list[Any]:
    value = item.get(name)
    return value if isinstance(value, list) else [value] if value else []


def _plain(value: Any, *path: str) -> str:
    """These exports escape titles and names as HTML."""
    return unescape(_text(value, *path))


def _text(value: Any, *path: str) -> str:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return str(value).strip() if isinstance(value, str | int | float) else ""
