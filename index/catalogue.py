"""What a search filters, folds and counts by: a few numbers an article, as numpy columns.

On disk it is a log of records with a log of URLs beside it. An article's last record counts, and
the checkpoint says how far the logs are valid.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from index.disk import Checkpoint, Extent, sync
from index.engines import Document, Ids, Spans, reading
from index.text import fold
from store.id_sets import as_numbers
from store.indexing import Entry

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

LABELS = ("category", "source", "site")  # each is a place in the checkpoint's list of labels
RECORD = np.dtype(
    [(name, "<i8") for name in ("id", "story", "scope", "time")]
    + [(name, "<u4") for name in (*LABELS, "digest", "url_size")]
)
DELETED = -1  # as a scope
_DAY = 86_400
MAX_SPANS = 16
_SPAN_GAP = 200  # ids; across fewer, one span is quicker to ask about than two
SPARE_RECORDS = 1000  # the logs are rewritten when they hold this many over twice the articles


class Calendar(NamedTuple):
    days: list[date]  # in order
    numbers: NDArray[np.int32]  # each row's place among them


class Later(NamedTuple):
    """The articles that were added or changed after some record."""

    rows: Rows
    spans: Spans  # a few, which take in all their ids


class Catalogue:
    """The articles at one checkpoint, a row each, in the order of their ids."""

    def __init__(self, folder: Path, checkpoint: Checkpoint) -> None:
        self._records_file, urls_file = _files(folder, checkpoint)
        self.records = checkpoint.records
        with reading():
            log = np.fromfile(self._records_file, RECORD, self.records)
            if len(log) < self.records or zlib.crc32(log.data) != checkpoint.checksum:
                raise ValueError(self._records_file)
            self._urls_file = urls_file.open("rb")  # held open, since a writer may replace it
            if urls_file.stat().st_size < checkpoint.url_bytes:
                raise EOFError(urls_file)
        self._url_bytes = checkpoint.url_bytes
        self._url_ends = np.cumsum(log["url_size"], dtype=np.int64)
        latest = np.full(log["id"].max(initial=0) + 1, -1)
        np.maximum.at(latest, log["id"], np.arange(len(log)))
        latest = latest[latest >= 0]
        self._places = latest[log["scope"][latest] != DELETED]
        self._is_tidy = np.array_equal(self._places, np.arange(self.records))
        self.columns = {name: log[name].take(self._places) for name in RECORD.names or ()}
        self.ids: Ids = self.columns["id"]
        self.times: Ids = self.columns["time"]
        self.labels = checkpoint.labels
        self._calendars: dict[tzinfo, Calendar] = {}
        self._later: dict[int, Later] = {}
        self._row_of = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        self._row_of[self.ids] = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.ids)

    def __del__(self) -> None:
        if hasattr(self, "_urls_file"):
            self._urls_file.close()

    def mask(self, ids: Ids) -> Mask:
        found = np.zeros(len(self) + 1, bool)  # the spare place takes the unknown ids
        found[self._row_of.take(ids, mode="clip")] = True
        return found[:-1]

    def packed(self, mask: Mask) -> bytes:
        """A bit for each record, which unlike a row keeps its place as the log grows."""
        if not self._is_tidy:
            mask, by_row = np.zeros(self.records, bool), mask
            mask[self._places] = by_row
        return np.packbits(mask).tobytes()

    def unpacked(self, bits: bytes) -> Mask:
        """The records that came after the bits were packed are not in the mask."""
        codes = np.frombuffer(bits or b"\0", np.uint8)
        mask = np.unpackbits(codes, count=self.records).view(bool)
        return mask if self._is_tidy else mask.take(self._places)

    def extends(self, extent: Extent) -> bool:
        """Whether the log begins with those very records."""
        with reading():
            start = np.fromfile(self._records_file, RECORD, min(extent.records, self.records))
        return Extent(len(start), zlib.crc32(start.data)) == extent

    def later_than(self, records: int) -> Later:
        if records not in self._later:
            rows = np.flatnonzero(self._places >= records)
            self._later[records] = Later(rows, _spans(self.ids[rows]))
        return self._later[records]

    def among(self, column: str, values: Iterable[int]) -> Mask:
        wanted = as_numbers(values)
        if len(wanted) == 1:
            return np.asarray(self.columns[column] == wanted[0])
        return np.isin(self.columns[column], wanted)

    @cached_property
    def story_numbers(self) -> Rows:
        """Each row's story, numbered without gaps."""
        stories = self.columns["story"]
        return np.asarray(np.cumsum(np.bincount(stories) > 0).take(stories) - 1)

    def calendar(self, zone: tzinfo) -> Calendar:
        if zone not in self._calendars:
            self._calendars[zone] = _calendar(self.times, zone)
        return self._calendars[zone]

    @cached_property
    def names(self) -> dict[str, dict[int, str]]:
        """The labels that each column uses, folded, by their codes."""
        used = {name: np.flatnonzero(np.bincount(self.columns[name])).tolist() for name in LABELS}
        return {name: {code: fold(self.labels[code]) for code in used[name]} for name in LABELS}

    @cached_property
    def groups(self) -> dict[str, tuple[list[str], Rows]]:
        """The names that results are counted under, and a table of each label's places among them.

        An article has one category but may have several sources. Short rows end in -1.
        """
        return {
            "category": _grouped([[label.partition("/")[0]] for label in self.labels]),
            "source": _grouped([label.split("\n") for label in self.labels]),
        }

    def with_url(self, text: str) -> Mask:
        hits = re.finditer(re.escape(text.encode()) + b"[^\n]*", self._urls)
        found = np.zeros(len(self._url_ends), bool)
        found[np.searchsorted(self._url_ends, [hit.start() for hit in hits], side="right")] = True
        return np.asarray(found[self._places])

    def compacted(self) -> tuple[bytes, bytes]:
        """Both logs, without what was replaced or deleted."""
        records = np.empty(len(self), RECORD)
        for name, column in self.columns.items():
            records[name] = column
        urls = self._urls.split(b"\n")
        return records.tobytes(), b"".join(urls[place] + b"\n" for place in self._places.tolist())

    @cached_property
    def _urls(self) -> bytes:
        self._urls_file.seek(0)
        return self._urls_file.read(self._url_bytes)


class CatalogueWriter:
    """Extends the logs, and the checkpoint in memory with them."""

    def __init__(self, folder: Path, checkpoint: Checkpoint) -> None:
        self._folder = folder
        self._checkpoint = checkpoint
        self._codes = {label: code for code, label in enumerate(checkpoint.labels)}
        catalogue = Catalogue(folder, checkpoint)
        digests = catalogue.columns["digest"].tolist()
        self._digests = dict(zip(catalogue.ids.tolist(), digests, strict=True))
        if checkpoint.records > 2 * len(catalogue) + SPARE_RECORDS:
            checkpoint.generation += 1
            checkpoint.records = checkpoint.url_bytes = checkpoint.checksum = 0
            append(folder, checkpoint, *catalogue.compacted())

    def has_text(self, document: Document) -> bool:
        """Whether the engine holds this very document already."""
        return self._digests.get(document.id) == _digest(document)

    def record(self, present: Sequence[tuple[Entry, Document]], gone: Iterable[int]) -> None:
        records, urls = [], []
        for entry, document in present:
            labels = map(self._code, (entry.category, "\n".join(entry.sources), entry.site))
            self._digests[entry.id] = digest = _digest(document)
            urls.append(document.url.replace("\n", " ").encode() + b"\n")
            numbers = (entry.id, entry.story_id, entry.scope, int(entry.listed_at.timestamp()))
            records.append((*numbers, *labels, digest, len(urls[-1])))
        for article_id in gone:
            self._digests.pop(article_id, None)
            urls.append(b"\n")
            records.append((article_id, 0, DELETED, 0, 0, 0, 0, 0, 1))
        append(self._folder, self._checkpoint, np.array(records, RECORD).tobytes(), b"".join(urls))
        self._checkpoint.articles = len(self._digests)
        self._checkpoint.labels = list(self._codes)

    def _code(self, label: str) -> int:
        return self._codes.setdefault(label, len(self._codes))


def append(folder: Path, checkpoint: Checkpoint, records: bytes, urls: bytes) -> None:
    """Write on from where the checkpoint ends, over whatever an interrupted writer left."""
    ends = (checkpoint.records * RECORD.itemsize, checkpoint.url_bytes)
    for path, end, content in zip(_files(folder, checkpoint), ends, (records, urls), strict=True):
        with path.open("ab") as log:
            log.truncate(end)
            log.write(content)
        sync(path)
    checkpoint.records += len(records) // RECORD.itemsize
    checkpoint.url_bytes += len(urls)
    checkpoint.checksum = zlib.crc32(records, checkpoint.checksum)


def remove_old_logs(folder: Path, checkpoint: Checkpoint) -> None:
    for path in set(folder.glob("catalogue-*")) - set(_files(folder, checkpoint)):
        path.unlink()


def _spans(ids: Ids) -> Spans:
    """The ascending ids, parted at the widest gaps."""
    gaps = np.diff(ids)
    wide = np.flatnonzero(gaps > _SPAN_GAP)
    widest = np.sort(wide[np.argsort(-gaps[wide])[: MAX_SPANS - 1]])
    return [(int(part[0]), int(part[-1])) for part in np.split(ids, widest + 1) if len(part)]


def _grouped(labels: list[list[str]]) -> tuple[list[str], Rows]:
    names = sorted({name for label in labels for name in label})
    places = {name: place for place, name in enumerate(names)}
    table = np.full((len(labels), max([2, *map(len, labels)])), -1, np.intp)
    for row, label in zip(table, labels, strict=True):
        row[: len(label)] = [places[name] for name in label]
    return names, table


def _calendar(times: Ids, zone: tzinfo) -> Calendar:
    """In any zone, a time falls on its day in UTC or on one next to that."""
    in_utc = np.unique(times // _DAY)
    near = np.unique([in_utc - 1, in_utc, in_utc + 1]).tolist()
    days = [date(1970, 1, 1) + timedelta(days=number) for number in near]
    midnights = np.array([datetime.combine(day, time(), zone).timestamp() for day in days], int)
    return Calendar(days, np.searchsorted(midnights, times, side="right").astype(np.int32) - 1)


def _files(folder: Path, checkpoint: Checkpoint) -> tuple[Path, Path]:
    name = f"catalogue-{checkpoint.generation}"
    return folder / f"{name}.records", folder / f"{name}.urls"


def _digest(document: Document) -> int:
    return zlib.crc32("\0".join(document[1:]).encode())
