"""The index as it stood at one checkpoint, with a memory of what was looked up in it."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from index.catalogue import Catalogue, Mask, Rows
from index.disk import Checkpoint, listing
from index.engines import (
    LITERAL_FIELDS,
    Ids,
    Scores,
    Spans,
    Term,
    load_engine,
    reading,
)
from index.findings import Finding, RecentFindings, open_common
from index.words import characters, is_unspaced, known
from store.visibility import Viewer

PROBE = 8  # tokens


class Snapshot:
    """Threads may share it. The engine may be a batch ahead; its unknown articles are left out."""

    def __init__(self, folder: Path, checkpoint: Checkpoint, earlier: "Snapshot | None") -> None:
        self.folder = folder
        self.checkpoint = checkpoint
        self._files = listing(folder)
        self._origin = _inode(folder)
        self.catalogue = Catalogue(folder, checkpoint)
        self._engine = load_engine(checkpoint.engine).open_reader(folder)
        self._lock = threading.Lock()
        self._recent = RecentFindings()
        if earlier and self._follows(earlier):
            with earlier._lock:
                self._recent.update(earlier._recent)
        common = open_common(folder)
        self._common = common if common and self.catalogue.extends(common.extent) else None

    def is_intact(self) -> bool:
        """False once a file is gone or cut short: reading a mapped one would end the process."""
        now = listing(self.folder)
        return all(now.get(name, -1) >= size for name, size in self._files.items())

    def visible(self, viewer: Viewer) -> Mask:
        mask = self.catalogue.among("scope", viewer.scopes)
        if viewer.muted_stories:
            mask &= ~self.catalogue.among("story", viewer.muted_stories)
        return mask

    def frequency(self, field: str, word: str) -> int:
        """About how many articles have the word in the field, or, for "", in title or body."""
        with self._lock:
            return max(self._engine.frequency(each, word) for each in _fields(field))

    def scores(self, terms: Sequence[Term], rows: Rows) -> Scores:
        """BM25 for rows in ascending order."""
        if not (terms and len(rows)):
            return np.zeros(len(rows), np.float32)
        words = {term.word for term in terms if term.field == "title"}
        words &= {term.word for term in terms if term.field == "body"}
        shared = [
            word
            for word in words
            if _key("word", "", word) in self._recent and self.with_word("", word).take(rows).all()
        ]
        with self._lock:
            return self._engine.scores(terms, self.catalogue.ids[rows], shared)

    def with_word(self, field: str, word: str) -> Mask:
        return self._found(
            _key("word", field, word),
            lambda spans: self.catalogue.mask(self._engine.word(_fields(field), word, spans)),
        )

    def with_literal(self, field: str, text: str) -> Mask:
        # Most articles that hold a word's characters have the word, and need not be listed twice.
        word = text if is_unspaced(text) and known(text) else ""

        def look_up(spans: Spans) -> Ids:
            fields, tokens, find = _fields(field), characters(text), self._engine.literal
            # Each token costs a pass over its postings, so a long text has its start tried first.
            if len(tokens) > 2 * PROBE:
                fields = [each for each in fields if find([each], tokens[:PROBE], spans).size]
            return find(fields, tokens, spans, besides=word) if fields else np.empty(0, np.int64)

        key = _key("literal", field, text)
        found = self._found(key, lambda spans: self.catalogue.mask(look_up(spans)))
        return found | self.with_word(field, word) if word else found

    def with_url(self, text: str) -> Mask:
        return self._found(_key("literal", "url", text), lambda _: self.catalogue.with_url(text))

    def findings(self, word: str) -> dict[str, Finding]:
        """What a search for the word looks up."""
        self.with_word("", word)
        keys = [_key("word", "", word)]
        if is_unspaced(word):
            self.with_literal("", word)
            keys.append(_key("literal", "", word))
        return {key: self._recent[key] for key in keys}

    def _found(self, key: str, look_up: Callable[[Spans], Mask]) -> Mask:
        """What is known already, and what `look_up` says of the articles that came since."""
        catalogue = self.catalogue
        with self._lock:
            finding = self._recent.get(key) or (self._common and self._common.get(key)) or Finding()
            mask = catalogue.unpacked(finding.bits)
            if finding.records < catalogue.records:
                rows, spans = catalogue.later_than(finding.records)
                if spans:
                    mask[rows] = look_up(spans).take(rows)
                finding = Finding(catalogue.records, catalogue.packed(mask))
            self._recent.keep(key, finding)
        return mask

    def _follows(self, earlier: "Snapshot") -> bool:
        """A rebuilt index may hold the same records, but owes nothing to a damaged one."""
        return self._origin == earlier._origin and self.catalogue.extends(earlier.checkpoint.extent)


def _inode(folder: Path) -> int:
    with reading():
        return folder.stat().st_ino


def _key(kind: str, field: str, text: str) -> str:
    return f"{kind}:{field}:{text}"


def _fields(field: str) -> Sequence[str]:
    return [field] if field else LITERAL_FIELDS
