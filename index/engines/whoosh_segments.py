"""Whoosh segments, read and written a posting list at a time.

Whoosh's own writer and searcher handle each posting in Python, which is most of their cost. This
codec keeps Whoosh's files, but stores a posting list as one array for numpy to work on.
"""

import os
import secrets
import struct
from array import array
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from io import FileIO
from itertools import accumulate, compress, count
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary, finalize

import numpy as np
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.filedb.filetables import HashReader, HashWriter, OrderedHashReader, OrderedHashWriter
from whoosh.filedb.structfile import BufferFile
from whoosh.matching import ListMatcher
from whoosh.util.numlists import GrowableArray

from index.disk import stamp
from index.engines import WORD_FIELDS, Document, Ids, reading
from index.words import count_words

INDEX_NAME = "MAIN"
# A posting is the document's number in its segment, then one byte for the word's count.
POSTING = np.dtype("<u4")
MAX_COUNT = 255
# Whoosh's W3TermInfo, which ends in the extent of the term's list.
_TERM_INFO = np.dtype(
    [
        ("inlined", "u1"),
        ("weight", ">f4"),
        ("documents", ">u4"),
        ("shortest", "u1"),
        ("longest", "u1"),
        ("heaviest", ">f4"),
        ("first", ">u4"),
        ("last", ">u4"),
        ("offset", ">i8"),
        ("size", ">i4"),
    ]
)
_ENTRY_HEAD = struct.Struct("!ii")  # the sizes of a key and its value
_CRC32 = 1  # of Whoosh's hash functions, the quickest
_EXTENT = struct.Struct("!qi")
_FIELD_KEYS = {field: struct.pack("!H", number) for number, field in enumerate(WORD_FIELDS)}

Postings = NDArray[np.uint32]
Vocabulary = dict[bytes, int]  # gives each new key the next number
Terms = NDArray[np.int32]  # those numbers
Lengths = NDArray[np.int32]  # a row a document, a column a field


class ArrayCodec(W3Codec):  # type: ignore[misc]
    """Lets Whoosh's own searcher read these segments too."""

    def postings_reader(
        self, dbfile: Any, terminfo: Any, format_: Any, term: Any = None, scorer: Any = None
    ) -> Any:
        offset, [size] = terminfo.extent()  # Whoosh leaves the size in a tuple
        postings = np.frombuffer(dbfile.get(offset, size), POSTING)
        numbers, counts = (postings >> 8).tolist(), (postings & MAX_COUNT).tolist()
        return ListMatcher(numbers, counts, None, format_, scorer, term=term, terminfo=terminfo)


class _Part:
    """One part of a segment's compound file. It keeps no position, so threads may share it."""

    def __init__(self, file: FileIO, offset: int, size: int) -> None:
        self._file, self._offset, self.size = file, offset, size

    def get(self, position: int, size: int) -> bytes:
        content = os.pread(self._file.fileno(), size, self._offset + position)
        if len(content) < size:
            raise EOFError(self._file.name)
        return content


class _Contents:
    """What never changes in a segment. Each new reader takes it over from the one before."""

    def __init__(self, storage: Any, record: Any, path: Path) -> None:
        file = FileIO(path)
        finalize(self, file.close)
        terms, postings = map(record.make_filename, [W3Codec.TERMS_EXT, W3Codec.POSTS_EXT])
        with closing(record.open_compound_file(storage)) as files:
            self.terms = OrderedHashReader(files.open_file(terms), files.file_length(terms))
            self.terms.dbfile = _Part(file, *files.range(terms))
            self.postings = _Part(file, *files.range(postings))


_opened: WeakValueDictionary[object, _Contents] = WeakValueDictionary()


class Segment:
    """An open segment. `record` is Whoosh's entry for it in the table of contents."""

    def __init__(self, storage: Any, record: Any) -> None:
        self.record = record
        path = segment_file(storage, record)
        key = (path, stamp(path))
        self._contents = _opened[key] = _opened.get(key) or _Contents(storage, record, path)
        self._terms, self._postings = self._contents.terms, self._contents.postings
        self.ids: Ids = self._terms.extras["ids"]
        self.lengths: Lengths = self._terms.extras["lengths"]
        self.alive = np.ones(len(self.ids), bool)
        self.alive[list(record.deleted_docs())] = False

    def postings(self, field: str, word: str) -> Postings:
        info = self._terms.get(_FIELD_KEYS[field] + word.encode())
        extent = _EXTENT.unpack(info[-_EXTENT.size :]) if info else None
        return np.frombuffer(self._postings.get(*extent) if extent else b"", POSTING)

    def delete(self, ids: Sequence[int]) -> None:
        for number in np.flatnonzero(np.isin(self.ids, ids)).tolist():
            self.record.delete_document(number)
            self.alive[number] = False

    def living(self, first: int, vocabulary: Vocabulary) -> tuple[Terms, Postings]:
        """Every posting with its term, the living documents numbered from `first`."""
        postings = np.frombuffer(self._postings.get(0, self._postings.size), POSTING)
        size = self._terms.dbfile.size
        whole = BufferFile(self._terms.dbfile.get(0, size))  # one read, not 3 a term
        listed, infos = array("i"), bytearray()
        for key, info in HashReader(whole, size).items():
            listed.append(vocabulary[key])
            infos += info
        terms = np.repeat(listed, np.frombuffer(infos, _TERM_INFO)["size"] // POSTING.itemsize)
        kept = self.alive[postings >> 8]
        numbers = (np.cumsum(self.alive) + (first - 1)).astype(POSTING)
        moved = numbers[postings >> 8] << 8 | postings & MAX_COUNT
        return terms[kept], moved[kept].astype(POSTING)


def segment_file(storage: Any, record: Any) -> Path:
    return Path(storage.folder, record.make_filename(record.COMPOUND_EXT))


def write_documents(storage: Any, documents: Sequence[Document]) -> Any:
    """Write a new segment, and return its record."""
    lengths = np.zeros((len(documents), len(WORD_FIELDS)), np.int32)
    keys: list[bytes] = []
    found = []
    for column, field in enumerate(WORD_FIELDS):
        vocabulary: dict[str, int] = defaultdict(count(len(keys)).__next__)
        terms, times, sizes = array("i"), array("I"), []
        for number, document in enumerate(documents):
            counts = count_words(getattr(document, field))
            terms.extend(map(vocabulary.__getitem__, counts))
            times.extend(counts.values())
            sizes.append(len(counts))
            lengths[number, column] = sum(counts.values())
        keys += [_FIELD_KEYS[field] + word.encode() for word in vocabulary]
        numbers = np.arange(len(documents), dtype=POSTING).repeat(sizes)
        found.append((np.asarray(terms), numbers << 8 | np.minimum(times, MAX_COUNT)))
    ids = np.array([each.id for each in documents], np.int64)
    return _write(storage, ids, lengths, *_inverted(keys, found))


def write_merged(storage: Any, segments: Sequence[Segment]) -> Any:
    """Write the living documents of the segments as one new segment, and return its record."""
    ids = np.concatenate([segment.ids[segment.alive] for segment in segments])
    lengths = np.concatenate([segment.lengths[segment.alive] for segment in segments])
    return _write(storage, ids, lengths, *_inverted(*_living(segments)))


def _living(segments: Sequence[Segment]) -> tuple[list[bytes], list[tuple[Terms, Postings]]]:
    vocabulary: Vocabulary = defaultdict(count().__next__)
    firsts = accumulate((segment.record.doc_count() for segment in segments), initial=0)
    with reading():
        found = [it.living(first, vocabulary) for it, first in zip(segments, firsts, strict=False)]
    return list(vocabulary), found


def _inverted(
    keys: list[bytes], found: list[tuple[Terms, Postings]]
) -> tuple[list[bytes], Ids, Postings]:
    """The keys that have postings, in order; how many each has; and all their lists.

    Empties `found`.
    """
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ranks = np.empty(len(keys), np.uint64)
    ranks[order] = np.arange(len(keys))
    tallies = (np.bincount(terms, minlength=len(keys)) for terms, _ in found)
    frequencies = sum(tallies, np.zeros(len(keys), np.int64))[order]
    # Filled in place: a merge's copies of this array would be most of an indexer's memory.
    both = np.empty(frequencies.sum(), np.uint64)
    start = 0
    while found:
        terms, postings = found.pop()
        both[start : start + len(terms)] = ranks[terms] << 32 | postings
        start += len(terms)
    both.sort()
    used = [keys[place] for place in compress(order, frequencies.tolist())]
    return used, frequencies[frequencies > 0], both.astype(POSTING)


def _write(
    storage: Any, ids: Ids, lengths: Lengths, keys: list[bytes], sizes: Ids, postings: Postings
) -> Any:
    record = W3Segment(ArrayCodec(), INDEX_NAME, len(ids), secrets.token_hex(8))
    _write_stored_fields(storage, record, ids, lengths)
    terms = _TermsWriter(record.create_file(storage, W3Codec.TERMS_EXT))
    fieldmap = {field: number for number, field in enumerate(WORD_FIELDS)}
    terms.extras.update(fieldmap=fieldmap, ids=ids, lengths=lengths)
    terms.add_sorted(keys, _term_infos(postings, sizes))
    terms.close()
    with record.create_file(storage, W3Codec.POSTS_EXT) as file:
        file.write(postings.tobytes())
    record.create_compound_file(storage)
    return record


class _TermsWriter(OrderedHashWriter):  # type: ignore[misc]
    """Whoosh's term dictionary, filled in one write rather than in five a term."""

    def __init__(self, file: Any) -> None:
        HashWriter.__init__(self, file, hashtype=_CRC32)
        self.index = GrowableArray("I")

    def add_sorted(self, keys: list[bytes], values: list[bytes]) -> None:
        pack = _ENTRY_HEAD.pack
        entries = bytearray()
        start, places = self.dbfile.tell(), []
        for key, value in zip(keys, values, strict=True):
            places.append(start + len(entries))
            entries += pack(len(key), len(value)) + key + value
        self.dbfile.write(entries)
        self.index.array.extend(places)
        for hashed, place in zip(map(self.hashfn, keys), places, strict=True):
            self.buckets[hashed & 255].append((hashed, place))


def _term_infos(postings: Postings, frequencies: Ids) -> list[bytes]:
    """Whoosh's statistics of each term. The bounds on field length are the widest there are."""
    starts = np.cumsum(frequencies) - frequencies
    counts = postings & MAX_COUNT
    infos = np.zeros(len(starts), _TERM_INFO)
    infos["weight"] = np.add.reduceat(counts, starts)
    infos["documents"] = frequencies
    infos["longest"] = 255
    infos["heaviest"] = np.maximum.reduceat(counts, starts)
    infos["first"] = postings[starts] >> 8
    infos["last"] = postings[starts + frequencies - 1] >> 8
    infos["offset"] = starts * POSTING.itemsize
    infos["size"] = frequencies * POSTING.itemsize
    packed: list[bytes] = infos.view(f"V{_TERM_INFO.itemsize}").tolist()
    return packed


def _write_stored_fields(storage: Any, record: Any, ids: Ids, lengths: Lengths) -> None:
    writer = record.codec().per_document_writer(storage, record)
    for number, (article_id, row) in enumerate(zip(ids.tolist(), lengths.tolist(), strict=True)):
        writer.start_doc(number)
        writer.add_field("id", None, article_id, 0)
        for field, length in zip(WORD_FIELDS, row, strict=True):
            writer.add_field(field, None, None, length)
        writer.finish_doc()
    writer.close()
