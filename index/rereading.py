"""A second look at the leading results, for what the index does not keep.

An article gains when the query's words stand close together in it, when it says things as the
query does, and early; and when it agrees with the other leading results on subject and figures.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from index.query import Query, wanted_texts
from index.text import fold
from index.words import FILLER, is_unspaced, root, words_of
from store.articles import Article

# Each measure multiplies the score by e to the power of its weighted value, which runs from 0 to 1
# for all but the characters.
PROXIMITY_WEIGHT = 1.2
PAIR_WEIGHT = 1.3
EARLY_PAIR_WEIGHT = 1.7
CHARACTER_WEIGHT = 0.85
NUMBER_WEIGHT = 0.8
SUBJECT_WEIGHT = 6.0
FIGURE_WEIGHT = 8.0

PROXIMITY_SPAN = 80  # characters of Chinese; a letter counts a third
LEAD = 150  # likewise; a pair that first stands this far in counts half
SMOOTHING = 300  # characters of average text that each article is taken to have besides
WITNESSES = 20  # the results that others may agree with
CHARACTERS_READ = 20_000
_FIGURES_READ = 600  # characters
_MAX_PLACES = 30  # of one word, that proximity looks at
_FIGURE = re.compile(r"\d+月\d+日|\d+(?:\.\d+)?[万亿%]?")
_VAGUE = re.compile(r"20\d\d|\d")  # unrelated articles share a year or a digit

Values = NDArray[np.float64]


def rescored(
    articles: Sequence[Article | None], scores: Values, query: Query, worth: Mapping[str, float]
) -> Values:
    """New scores for the articles. `worth` says how much each word of the query tells."""
    texts = [_folded(it)[:CHARACTERS_READ] if it else "" for it in articles]
    asked = " ".join(term.text for term in wanted_texts(query))
    gains = _wording(texts, asked, worth)
    if doubt := _doubt(scores, len(worth)):
        subjects = [
            {word: weight for word, weight in it.keywords.items() if word not in asked}
            if it
            else {}
            for it in articles
        ]
        gains += doubt * SUBJECT_WEIGHT * _agreements(subjects, scores)
        gains += doubt * FIGURE_WEIGHT * _agreements([_figures(it, asked) for it in texts], scores)
    return np.asarray(scores * np.exp(gains))


def coverage(article: Article, worth: Mapping[str, float]) -> float:
    """How much of the query the article has, a rare word counting for more."""
    folded = _folded(article)
    held = sum(each for word, each in worth.items() if root(word) in folded)
    return held / sum(worth.values()) if held else 0


def _folded(article: Article) -> str:
    return f"{fold(article.title)}\n{fold(article.body)}"


def _wording(texts: Sequence[str], asked: str, worth: Mapping[str, float]) -> Values:
    scale = 1 if is_unspaced(asked) else 3
    words = words_of(asked)
    proximity = _Proximity(worth, scale * PROXIMITY_SPAN)
    gains = PROXIMITY_WEIGHT * np.array([proximity.densest(text) for text in texts])
    if pairs := _neighbours(words):
        places = _first_places(texts, pairs)
        held = places >= 0
        rarity = np.log(1 + len(texts) / (held.sum(axis=0) + 1)) * held.any(axis=0)
        gains += PAIR_WEIGHT * held @ rarity / (rarity.sum() or 1)
        gains += EARLY_PAIR_WEIGHT * (held / (1 + places.clip(0) / (scale * LEAD))).mean(axis=1)
    if telling := "".join(word for word in words if is_unspaced(word) and word not in FILLER):
        gains += CHARACTER_WEIGHT * _densities(texts, set(telling))
    if numbers := set(re.findall(r"\d+", asked)):
        gains += NUMBER_WEIGHT * (_first_places(texts, numbers) >= 0).mean(axis=1)
    return np.asarray(gains)


def _densities(texts: Sequence[str], characters: Collection[str]) -> Values:
    """How much thicker the characters lie in each text than in all, as a mean of logarithms.

    Characters survive what words do not: 孔院 for 孔子学院, 电诈 for 电信诈骗.
    """
    counts = np.array([list(map(text.count, characters)) for text in texts])
    lengths = np.array([[len(text)] for text in texts])
    usual = (counts.sum(axis=0) + 0.5) / (lengths.sum() + 1)
    return np.asarray(np.log((counts / usual + SMOOTHING) / (lengths + SMOOTHING)).mean(axis=1))


def _first_places(texts: Sequence[str], wanted: Collection[str]) -> NDArray[np.int64]:
    """A row a text, with -1 for what it lacks."""
    return np.array([list(map(text.find, wanted)) for text in texts], np.int64)


def _doubt(scores: Values, words: int) -> float:
    """How far to heed agreement, from 0 to 1.

    It settles a short question that many results fit about equally. A long query, or one with a
    clear winner, asks for one article, which need agree with no other.
    """
    if words < 3 or len(scores) < 3:
        return 0
    third, _, best = np.sort(scores)[-3:]
    return float(np.interp(words, [6, 12], [1, 0]) * np.interp(third / best, [0.6, 0.85], [0, 1]))


def _figures(folded: str, asked: str) -> dict[str, float]:
    """The dates and amounts that the text opens with. A long one is seldom shared by chance."""
    found = _FIGURE.findall(folded, 0, _FIGURES_READ)
    return {it: min(len(it), 4) ** 2 for it in found if not (it in asked or _VAGUE.fullmatch(it))}


def _agreements(vectors: Sequence[Mapping[str, float]], scores: Values) -> Values:
    """Each vector's likeness to those of the best results but itself, from 0 to 1."""
    votes = scores**2
    votes[np.argsort(-scores, kind="stable")[WITNESSES:]] = 0
    shares = (votes / votes.sum()).tolist()
    lengths = [math.hypot(*vector.values()) or 1 for vector in vectors]
    centre: dict[str, float] = defaultdict(float)
    for vector, length, share in zip(vectors, lengths, shares, strict=True):
        for word, weight in vector.items():
            centre[word] += share * weight / length
    likeness = [
        sum(weight * centre[word] for word, weight in vector.items()) / length - share
        for vector, length, share in zip(vectors, lengths, shares, strict=True)
    ]
    return np.array(likeness).clip(0)


class _Proximity:
    def __init__(self, worth: Mapping[str, float], span: int) -> None:
        total = sum(worth.values())
        self._words = [
            (re.compile(re.escape(root(word))), each / total) for word, each in worth.items()
        ]
        self._span = span

    def densest(self, folded: str) -> float:
        """The greatest share of the query that stands within one span."""
        places = sorted(
            (match.start(), number)
            for number, (finder, _) in enumerate(self._words)
            for match, _ in zip(finder.finditer(folded), range(_MAX_PLACES), strict=False)
        )
        inside: Counter[int] = Counter()
        best = share = 0.0
        first = 0
        for place, number in places:
            share += 0 if inside[number] else self._words[number][1]
            inside[number] += 1
            while places[first][0] < place - self._span:
                leaving = places[first][1]
                inside[leaving] -= 1
                share -= 0 if inside[leaving] else self._words[leaving][1]
                first += 1
            best = max(best, share)
        return best


def _neighbours(words: Sequence[str]) -> set[str]:
    """What a text has if it says things as the query does: pairs of characters, or of words."""
    pairs = set()
    for word, following in pairwise([*words, ""]):
        if is_unspaced(word):
            run = word + following[:1]
            pairs |= {run[at : at + 2] for at in range(len(run) - 1)}
        elif following:
            pairs.add(
                word + following[0] if is_unspaced(following) else f"{word} {root(following)}"
            )
    return pairs - FILLER
