"""Which articles match a query, and how well: the query's tree worked out on numpy masks."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from index.catalogue import Mask
from index.categories.taxonomy import Taxonomy
from index.query import AllOf, AnyOf, Label, Not, Period, Query, Text
from index.snapshot import Snapshot
from index.text import fold, stem
from index.words import is_unspaced, known, pieces, words_of

Grades = NDArray[np.uint8]


class Grade(IntEnum):
    """Results come in this order, from the top down, whatever their scores."""

    WHOLE = 4  # the very text, on word boundaries
    WORDS = 3  # each of its words, somewhere
    ACROSS = 2  # the very text, but across words: 中超 in 其中超过
    CLOSE = 1  # some of its words; only when there is little else
    NONE = 0


class Matcher:
    def __init__(self, snapshot: Snapshot, taxonomy: Taxonomy, allowed: Mask, strict: bool) -> None:
        self._snapshot = snapshot
        self._catalogue = snapshot.catalogue
        self._taxonomy = taxonomy
        self._allowed = allowed
        self._strict = strict

    def grades(self, query: Query) -> Grades:
        """A grade for each row of the catalogue."""
        return self._grades(query) * self._allowed

    def _grades(self, query: Query) -> Grades:
        match query:
            case Text():
                return self._text(query)
            case Label():
                return _graded(self._label(query))
            case Period(start, end):
                times = self._catalogue.times
                after = times >= (int(start.timestamp()) if start else times.min(initial=0))
                return _graded(after & (times < int(end.timestamp())) if end else after)
            case Not(part):
                return _graded(self._grades(part) == 0)
            case AnyOf(parts):
                return np.asarray(np.max([self._grades(part) for part in parts], axis=0))
            case AllOf(parts):
                grades = _graded(self._allowed)
                for part in parts:
                    if grades.any():
                        np.minimum(grades, self._grades(part), out=grades)
                return grades

    def _text(self, term: Text) -> Grades:
        text, field = term.text, term.field
        if term.quoted:
            literal = self._snapshot.with_literal(field, text)
            if self._strict or not is_unspaced(text):
                return _graded(literal)
            whole = self._whole(field, text, literal)
            return np.maximum(_graded(whole), _graded(literal, Grade.ACROSS))
        grades = _graded(self._whole(field, text, self._allowed))
        if len(wanted := pieces(text)) > 1:
            by_words = self._allowed
            for piece in sorted(
                set(wanted), key=lambda each: self._snapshot.frequency(field, each)
            ):
                if by_words.any():
                    by_words = self._whole(field, piece, by_words)
            np.maximum(grades, _graded(by_words, Grade.WORDS), out=grades)
        if is_unspaced(text) and not self._strict:
            literal = self._snapshot.with_literal(field, text)
            np.maximum(grades, _graded(literal, Grade.ACROSS), out=grades)
        return grades

    def _whole(self, field: str, text: str, among: Mask) -> Mask:
        """Those of the articles that have the text on word boundaries.

        A word that jieba knows must have been cut as that word. Names and new words are cut in
        many ways, so of longer text only the known words at either end are checked.
        """
        words = words_of(text)
        is_short = len(text) <= 2
        if words == [text] and (known(text) or not is_unspaced(text)):
            return self._narrowed(among, field, stem(text))
        if words == [text] and is_short:
            words = list(text)
        ends = {word for word in words[:1] + words[-1:] if is_short or _is_cut_reliably(word)}
        whole = among & self._snapshot.with_literal(field, text)
        for word in ends:
            whole = self._narrowed(whole, field, stem(word))
        return whole | self._narrowed(among, field, text) if is_short or known(text) else whole

    def _narrowed(self, among: Mask, field: str, word: str) -> Mask:
        return among & self._snapshot.with_word(field, word) if among.any() else among

    def _label(self, label: Label) -> Mask:
        if label.field == "url":
            return self._snapshot.with_url(label.value)
        if label.field == "site":
            return self._labelled("site", self._sites(label.value))
        if label.field == "category":
            return self._labelled("category", self._categories(label.value))
        return self._source(label.value)

    def _source(self, value: str) -> Mask:
        """The source of that very name; failing that, those whose name or site has the text."""
        titles = {
            code: [" ".join(title.split()) for title in label.split("\n")]
            for code, label in self._catalogue.names["source"].items()
        }
        named = self._labelled("source", (code for code in titles if value in titles[code]))
        if (named & self._allowed).any():
            return named
        alike = (code for code in titles if any(value in title for title in titles[code]))
        return self._labelled("source", alike) | self._labelled("site", self._sites(value))

    def _sites(self, value: str) -> list[int]:
        """A host and those under it; or, for a bare name, the hosts that have it between dots."""
        host = value.rpartition("://")[2].partition("/")[0].partition(":")[0]
        host = host.removeprefix("www.").strip("*.")
        sites = self._catalogue.names["site"].items()
        if "." in host:
            return [code for code, site in sites if f".{site}".endswith(f".{host}")]
        return [code for code, site in sites if host in site.split(".")]

    def _categories(self, value: str) -> list[int]:
        """A category and those under it, by its path, its own name, or any name it is known by."""
        paths = self._catalogue.names["category"].items()
        value = value.replace(">", "/").strip("/")
        spellings = [value] if value in self._taxonomy else [value, self._taxonomy.resolve(value)]
        for wanted in filter(None, map(fold, spellings)):
            if codes := [code for code, path in paths if f"/{wanted}/" in f"/{path}/"]:
                return codes
        return []

    def _labelled(self, column: str, codes: Iterable[int]) -> Mask:
        wanted = np.zeros(len(self._catalogue.labels), bool)
        wanted[list(codes)] = True
        return np.asarray(wanted.take(self._catalogue.columns[column]))


def _is_cut_reliably(word: str) -> bool:
    return not is_unspaced(word) or (len(word) > 1 and known(word))


def _graded(mask: Mask, grade: Grade = Grade.WHOLE) -> Grades:
    return mask.view(np.uint8) * np.uint8(grade)
