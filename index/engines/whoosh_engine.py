"""The default engine: a Whoosh index of jieba's words, with a table of characters beside it."""

import math
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from whoosh.analysis import Token, Tokenizer
from whoosh.fields import STORED, TEXT, Schema
from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC, clean_files

from index.disk import sync
from index.engines import (
    WORD_FIELDS,
    Document,
    EngineError,
    Ids,
    Scores,
    Spans,
    Term,
    inverse_frequency,
    reading,
)
from index.engines.whoosh_literals import Literals
from index.engines.whoosh_segments import (
    INDEX_NAME,
    MAX_COUNT,
    POSTING,
    Segment,
    segment_file,
    write_documents,
    write_merged,
)
from index.text import fold
from index.words import count_words

K1, B = 1.2, 0.75  # BM25's usual values, and Tantivy's only ones
KEPT_POSTINGS = 100  # lists; one search reads a list up to three times
MERGE_FACTOR = 8
MAX_MERGED = 6_000  # documents; this bounds the time and the memory of one merge


class JiebaAnalyzer(Tokenizer):  # type: ignore[misc]
    """The schema's analyzer: the same words that the writer counts in bulk."""

    def __call__(self, value: str, **options: Any) -> Iterator[Any]:
        for word, count in count_words(fold(value)).items():
            yield from [Token(text=word, boost=1.0, pos=0, **options)] * count


def create(folder: Path) -> None:
    fields = {field: TEXT(analyzer=JiebaAnalyzer(), phrase=False) for field in WORD_FIELDS}
    TOC.create(FileStorage(str(folder)), Schema(id=STORED, **fields), INDEX_NAME)
    with _writing():
        Literals(folder, create=True).close()


def open_reader(folder: Path) -> "_Reader":
    return _Reader(folder)


def open_writer(folder: Path) -> "_Writer":
    return _Writer(folder)


class _Index:
    def __init__(self, folder: Path) -> None:
        # Whoosh copies a mapped file into memory whole.
        self.storage = FileStorage(str(folder), supports_mmap=False)
        with reading():
            self.contents = TOC.read(self.storage, INDEX_NAME)
            self.segments = [Segment(self.storage, record) for record in self.contents.segments]
            self.literals = Literals(folder)


class _Reader(_Index):
    """It numbers the documents of all segments in one sequence."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        segments = self.segments
        self._ids = np.concatenate([np.empty(0, np.int64), *(each.ids for each in segments)])
        alive = np.concatenate([np.empty(0, bool), *(each.alive for each in segments)])
        self._count = int(np.count_nonzero(alive))
        none = np.empty((0, len(WORD_FIELDS)), np.float32)
        lengths = np.concatenate([none, *(each.lengths for each in segments)], dtype=np.float32)
        usual = np.maximum(alive.astype(np.float32) @ lengths, 1) / max(self._count, 1)
        damping = K1 * (1 - B + B * _rounded(lengths) / usual)
        self._damping = dict(zip(WORD_FIELDS, damping.T.copy(), strict=True))
        self._postings = lru_cache(KEPT_POSTINGS)(partial(_living_postings, segments, alive))

    def frequency(self, field: str, word: str) -> int:
        return len(self._postings(field, word)[0])

    def word(self, fields: Sequence[str], word: str, spans: Spans) -> Ids:
        return self._ids.take(np.concatenate([self._postings(field, word)[0] for field in fields]))

    def literal(
        self, fields: Sequence[str], characters: Sequence[str], spans: Spans, besides: str = ""
    ) -> Ids:
        with reading():
            return np.concatenate(
                [self.literals.find(field, characters, span) for field in fields for span in spans]
            )

    def scores(self, terms: Sequence[Term], among: Ids, shared: Collection[str]) -> Scores:
        by_id = np.zeros(max(self._ids.max(initial=0), among[-1]) + 1, np.float32)
        for field, word, weight in terms:
            numbers, counts = self._postings(field, word)
            most = weight * (K1 + 1) * inverse_frequency(len(numbers), self._count)
            shares = counts / (counts + self._damping[field].take(numbers))
            np.add.at(by_id, self._ids.take(numbers), most * shares)
        return by_id[among]


def _living_postings(
    segments: Sequence[Segment], alive: NDArray[np.bool_], field: str, word: str
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """The documents that have the word, and how often each has it."""
    with reading():
        lists = [segment.postings(field, word) for segment in segments]
        postings = np.concatenate([np.empty(0, POSTING), *lists])
        firsts = np.cumsum([0, *(len(segment.ids) for segment in segments)])[:-1]
        numbers = (postings >> 8) + firsts.repeat([len(each) for each in lists])
        kept = alive.take(numbers)
    return numbers[kept].astype(np.int32), (postings[kept] & MAX_COUNT).astype(np.uint8)


def _rounded(lengths: NDArray[np.float32]) -> NDArray[np.float32]:
    """Lengths as Tantivy keeps them, so that the engines score alike: 24, and four bits more."""
    fraction, exponent = np.frexp(lengths - 24)
    return np.where(lengths > 40, 24 + np.ldexp(np.floor(fraction * 16), exponent - 4), lengths)


class _Writer(_Index):
    def replace(self, ids: Sequence[int], documents: Sequence[Document]) -> None:
        with _writing():
            self.literals.replace(ids, documents)
        for segment in self.segments:
            segment.delete(ids)
        self.segments = [segment for segment in self.segments if segment.alive.any()]
        if documents:
            self._adopt(write_documents(self.storage, documents))
        while crowd := choose_merge([segment.record for segment in self.segments]):
            merging = [each for each in self.segments if each.record in crowd]
            self.segments = [each for each in self.segments if each not in merging]
            self._adopt(write_merged(self.storage, merging))
        self._commit()

    def close(self) -> None:
        self.literals.close()

    def _adopt(self, record: Any) -> None:
        sync(segment_file(self.storage, record))
        self.segments.append(Segment(self.storage, record))

    def _commit(self) -> None:
        """Whoosh never syncs, so that is done here before the old files go."""
        records = [segment.record for segment in self.segments]
        generation = self.contents.generation + 1
        self.contents = TOC(self.contents.schema, records, generation)
        self.contents.write(self.storage, INDEX_NAME)
        sync(Path(self.storage.folder, TOC._filename(INDEX_NAME, generation)))
        sync(Path(self.storage.folder))
        clean_files(self.storage, INDEX_NAME, generation, records)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:  # a full disk, for one
        raise OSError(f"The search index cannot be written: {error}") from error
    except sqlite3.DatabaseError as error:
        raise EngineError(str(error)) from error


def choose_merge(records: Sequence[Any]) -> list[Any]:
    """Segments to merge now: one that is mostly deleted, or a crowd of about one size."""
    by_size: dict[int, list[Any]] = defaultdict(list)
    for record in records:
        if record.deleted_count() > record.doc_count():
            return [record]
        if record.doc_count() <= MAX_MERGED // 3:
            crowd = by_size[int(math.log(record.doc_count(), MERGE_FACTOR))]
            crowd.append(record)
            is_full = sum(each.doc_count() for each in crowd) > MAX_MERGED * 2 // 3
            if is_full or len(crowd) == MERGE_FACTOR:
                return crowd
    return []
