"""Articles as columns that a model can be multiplied with, kept in memory between requests."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from index.keywords.vectors import VECTOR_SIZE
from index.text import fold
from personal.interests.model import term
from store.articles import last_change
from store.database import Connection
from store.id_sets import Numbers, as_numbers, is_among
from store.interests import Vector
from store.ledger import Flags
from store.traits import changed_articles, trait_rows

Scores = NDArray[np.float64]

MOST_KEPT = 80_000  # articles; past that, the memory starts afresh
_BATCH = 500
_LAST_HASH = 2**63 - 1
_ROW = np.dtype(
    [(name, np.int64) for name in ("id", "story", "event", "time", "category", "source")]
)


class Names:
    """Numbers names as they come. 0 stands for no name."""

    def __init__(self) -> None:
        self.codes: defaultdict[str, int] = defaultdict(count().__next__)
        self.codes[""]

    def dense(self, vector: Vector) -> NDArray[np.float32]:
        weights = np.zeros(len(self.codes), np.float32)
        for name, weight in vector.items():
            if 0 < (code := self.codes.get(name, 0)) < len(weights):
                weights[code] += weight
        return weights


class Terms:
    """Numbers words by their terms, as they come. 0 stands for no word.

    Three days of news have 150,000 keywords, so only their hashes are kept, in order.
    """

    def __init__(self) -> None:
        self._known = as_numbers([_LAST_HASH]), np.zeros(1, np.int32)

    def add(self, words: Iterable[str]) -> NDArray[np.int32]:
        """Their codes."""
        hashes, each = np.unique(_hashes(words), return_inverse=True)  # sorted, they are found fast
        found, (known, codes) = self._find(hashes), self._known
        new = np.flatnonzero(found == 0)
        found[new] = len(codes) + np.arange(len(new))
        places = np.searchsorted(known, hashes[new])
        self._known = np.insert(known, places, hashes[new]), np.insert(codes, places, found[new])
        return found[each]

    def codes(self, words: Iterable[str]) -> NDArray[np.int32]:
        return self._find(_hashes(words))

    def dense(self, vector: Vector) -> NDArray[np.float32]:
        codes = self.codes(vector)
        weights = np.zeros(len(self._known[1]), np.float32)
        np.add.at(weights, codes, list(vector.values()))
        weights[0] = 0
        return weights

    def _find(self, hashes: Numbers) -> NDArray[np.int32]:
        known, codes = self._known
        places = np.searchsorted(known, hashes)
        return np.where(known[places] == hashes, codes[places], 0)


def _hashes(words: Iterable[str]) -> Numbers:
    return as_numbers([hash(term(word) if word.isascii() else word) for word in words])


@dataclass(frozen=True)
class Traits:
    """An article a row."""

    rows: NDArray[np.void]
    words: NDArray[np.int32]  # the codes of each article's keywords, padded with 0
    weights: NDArray[np.float32]
    titles: NDArray[np.object_]  # folded
    terms: Terms
    categories: Names
    sources: Names

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> Numbers:
        return np.ascontiguousarray(self.rows[name], np.int64)

    def take(self, places: NDArray[np.intp]) -> "Traits":
        arrays = {name: getattr(self, name).take(places, axis=0) for name in _ARRAYS}
        return replace(self, **arrays)

    def dot(self, vector: Vector) -> Scores:
        """Each article's keywords times the vector: the cosine, if that has length 1."""
        if not vector:
            return np.zeros(len(self))
        return np.asarray(self.products(vector).sum(axis=1), np.float64)

    def products(self, vector: Vector) -> NDArray[np.float32]:
        """What each keyword adds to `dot`."""
        return self.terms.dense(vector).take(self.words) * self.weights

    def weights_of(self, words: Sequence[str]) -> dict[str, dict[int, float]]:
        """For each word, its weight in the rows that have it as a keyword."""
        wanted = self.terms.dense(dict.fromkeys(words, 1)) > 0
        rows, slots = np.nonzero(wanted.take(self.words))
        found: defaultdict[int, dict[int, float]] = defaultdict(dict)
        cells = (self.words[rows, slots], rows, self.weights[rows, slots])
        for code, row, weight in zip(*(each.tolist() for each in cells), strict=True):
            found[code][row] = weight
        codes = self.terms.codes(words).tolist()
        return {word: found[code] for word, code in zip(words, codes, strict=True)}

    def titled(self, texts: Sequence[str]) -> dict[str, Flags]:
        """For each text, the rows whose headline has it; letters must make whole words."""
        titles = self.titles.tolist()
        joined, ends = "\n".join(titles), np.cumsum(as_numbers(map(len, titles)) + 1)
        found = {text: np.zeros(len(self), bool) for text in texts}
        for text, rows in found.items():
            literal = re.escape(text)
            before = f"(?<![a-z0-9]{literal})" if text[0].isascii() else ""
            after = "(?![a-z0-9])" if text[-1].isascii() else ""
            starts = [hit.start() for hit in re.finditer(literal + before + after, joined)]
            rows[np.searchsorted(ends, starts, side="right")] = True
        return found


_ARRAYS = ("rows", "words", "weights", "titles")
_kept: WeakKeyDictionary[Any, tuple[int, Traits]] = WeakKeyDictionary()
_loading = Lock()


def load_traits(db: Connection, article_ids: Numbers, most_kept: int = MOST_KEPT) -> Traits:
    """Those of the articles that exist, in the order given, whoever may see them."""
    change = last_change(db)
    with _loading:
        seen, kept = _kept.get(db.engine) or (change, _empty())
        if len(kept) > most_kept:
            kept = _empty()
        if seen < change:
            stale = is_among(kept.column("id"), changed_articles(db, seen))
            kept = kept.take(np.flatnonzero(~stale)) if stale.any() else kept
        missing = article_ids[~np.isin(article_ids, kept.column("id"))].tolist()
        batches = (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH))
        if parts := [_read(kept, rows) for ids in batches if (rows := trait_rows(db, ids))]:
            kept = _joined([kept, *parts])
        # An older transaction may have read older rows, so the next look goes back as far.
        _kept[db.engine] = change, kept
    return kept.take(places_of(article_ids, kept.column("id")))


def places_of(wanted: Numbers, ids: Numbers) -> NDArray[np.intp]:
    """Where each wanted id is among the ids; those that are not there are left out."""
    order = np.argsort(ids, kind="stable")
    return order[np.searchsorted(ids[order], wanted[np.isin(wanted, ids)])]


def _empty() -> Traits:
    shape = (0, VECTOR_SIZE)
    arrays = np.empty(0, _ROW), np.empty(shape, np.int32), np.empty(shape, np.float32)
    return Traits(*arrays, np.empty(0, object), Terms(), Names(), Names())


def _joined(parts: list[Traits]) -> Traits:
    arrays: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS
    }
    return replace(parts[0], **arrays)


def _read(names: Traits, found: Sequence[Sequence[Any]]) -> Traits:
    categories, sources = names.categories.codes, names.sources.codes
    rows = [(*row[:4], categories[row[4]], sources[row[5]]) for row in found]
    vectors = [row[7] for row in found]
    filled = np.arange(VECTOR_SIZE) < as_numbers(map(len, vectors))[:, None]
    words, weights = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    words[filled] = names.terms.add(chain.from_iterable(vectors))
    weights[filled] = np.fromiter(chain.from_iterable(map(dict.values, vectors)), np.float32)
    titles = np.array([fold(row[6]) for row in found], object)
    return replace(names, rows=np.array(rows, _ROW), words=words, weights=weights, titles=titles)
