"""Folding, cutting and stemming: the steps that make two spellings of a text compare equal."""

import re
import threading
import unicodedata
from array import array
from functools import cache, lru_cache
from operator import add

from opencc import OpenCC
from Stemmer import Stemmer

_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")  # and variation selectors
_PUNCTUATION = {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "・": "·", "•": "·"}
_LONG = 200  # characters
_stemmer = Stemmer("english", 0)
_stemming = threading.Lock()  # a Snowball stemmer keeps state while it works


class _Foldings(dict[int, str]):
    """The table for `str.translate`, filled as characters are met."""

    def __init__(self) -> None:
        self.uneven: dict[str, int] = {}
        self.even = array("I", bytes(4 * 0x110000))  # by code; 0 for those unmet or uneven

    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        if len(folded) != 1:
            self.uneven[chr(code)] = len(folded)
        else:
            self.even[code] = ord(folded)
        self[code] = folded
        return folded


_foldings = _Foldings()


def fold(text: str) -> str:
    """Lower case, half width and Simplified, without Latin accents or invisible characters.

    Each character is folded alone, so a part of a text folds to a part of the folded text.
    A character may fold to none or to several.
    """
    return text.translate(_foldings) if len(text) < _LONG or text.isascii() else _fold_long(text)


def uneven_foldings() -> dict[str, int]:
    """Of the characters folded so far, those that did not become one, and how many they became."""
    return _foldings.uneven.copy()


def cut(folded: str) -> list[str]:
    """jieba's words, with spaces and punctuation, so that they join up to the text again."""
    import rjieba  # its dictionary costs 0.1 s and 35 MB

    words: list[str] = rjieba.cut(folded)
    return words


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The stem of a folded English word; any other word stays as it is."""
    with _stemming:
        return str(_stemmer.stemWord(word))


@lru_cache(40)  # a result is read again for its rank, then for its snippet
def _fold_long(text: str) -> str:
    """The same table as an array, which is several times as quick as `translate`."""
    import numpy as np

    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    even = np.frombuffer(_foldings.even, np.uint32).take(codes)
    stretches = even.astype("<u4").tobytes().decode("utf-32-le").split("\0")
    others = [_foldings[code] for code in codes[even == 0].tolist()]
    return "".join(map(add, stretches, [*others, ""]))


def _fold_character(character: str) -> str:
    kind = unicodedata.category(character)
    if kind in {"Cf", "Cs"}:
        return ""
    if kind == "Cc":
        return character if character.isspace() else " "
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", character).casefold())
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", plain))
    if plain.isascii():
        return plain
    # Twice, because a few characters simplify to one that has a simpler form still.
    simplified = _simplifier().convert(_simplifier().convert(plain))
    return "".join(_PUNCTUATION.get(each, each) for each in simplified)


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
