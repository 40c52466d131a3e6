"""The narrow interface of a search engine: folded text goes in, and arrays of article ids come out.

Parsing, filtering, ranking, story folding and highlighting are done once, above it.
"""

import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Scores = NDArray[np.float32]
Spans = Sequence[tuple[int, int]]  # of ids: the first and the last of each

# Python remarks on Whoosh's source whenever it has to compile it.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*whoosh")

WORD_FIELDS = ("title", "body", "url", "category")
LITERAL_FIELDS = ("title", "body")
EXACT_SCORES = 500


class Document(NamedTuple):
    id: int
    title: str
    body: str
    url: str
    category: str


class Term(NamedTuple):
    field: str
    word: str
    weight: float = 1.0


class EngineError(Exception):
    """The engine's files cannot be read: they are damaged, or a writer has just replaced them."""


class Reader(Protocol):
    """One thread at a time. Its files close when it is dropped."""

    def frequency(self, field: str, word: str) -> int:
        """About how many articles have the word in the field."""

    def word(self, fields: Sequence[str], word: str, spans: Spans) -> Ids:
        """The articles that have the word in one of the fields, in any order, some maybe twice.

        Those outside the spans may be left out.
        """

    def literal(
        self, fields: Sequence[str], characters: Sequence[str], spans: Spans, besides: str = ""
    ) -> Ids:
        """Likewise, those in which these tokens of `words.characters` follow one another.

        Those that have the word `besides` in one of the fields may be left out.
        """

    def scores(self, terms: Sequence[Term], among: Ids, shared: Collection[str]) -> Scores:
        """The weighted sum of BM25 for each of these articles, whose ids ascend.

        After the best `EXACT_SCORES`, the rest may share one lower score. `shared` is a hint:
        words among the terms that every one of the articles has.
        """


class Writer(Protocol):
    def replace(self, ids: Sequence[int], documents: Sequence[Document]) -> None:
        """Drop these articles, add the documents, and sync. Doing it twice does no harm."""

    def close(self) -> None: ...


class Engine(Protocol):
    """What each engine's module offers."""

    def create(self, folder: Path) -> None: ...

    def open_reader(self, folder: Path) -> Reader: ...

    def open_writer(self, folder: Path) -> Writer: ...


def load_engine(name: str) -> Engine:
    engine: Engine = import_module(f"index.engines.{name}_engine")
    return engine


def inverse_frequency(found: int, total: int) -> float:
    """BM25's weight for a word that `found` of `total` articles have."""
    return float(np.log(1 + (max(total - found, 0) + 0.5) / (found + 0.5)))


@contextmanager
def reading() -> Iterator[None]:
    """Damaged files make an engine fail in any way at all; turn each into `EngineError`."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is no `Exception`
        raise EngineError(repr(error)) from error
