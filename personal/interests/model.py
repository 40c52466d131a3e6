"""The model's arithmetic: learning, fading, and what it comes to at a given moment."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from index.categories.taxonomy import top_of
from index.text import stem
from store.interests import LONG_AGO, Features, Kind, Model, Rating, Vector

KINDS: tuple[Kind, ...] = ("word", "category", "source")

SHORT_HALF_LIFE = timedelta(hours=6)
LONG_HALF_LIFE = timedelta(days=45)
SHORT_SIZE = 200  # names of each kind
LONG_SIZE = 800
FAINTEST = 0.002

# In openings: opening one story teaches with a strength of 1.
RATING = 6.0
HOT_WORDS = 0.3
DOUBT = 1.0  # a memory of this length counts for half, so one that fades loses its say


@dataclass(frozen=True)
class Interests:
    """A model at one moment. Each learned vector is shorter than 1, by how little it rests on."""

    short: Features
    long: Features
    by_hand: Features  # from -1 to 1
    hot: Vector

    def learned(self, kind: Kind) -> Vector:
        """Both memories as one."""
        return total([(self.short[kind], 0.5), (self.long[kind], 0.5)])

    def vector(self) -> Vector:
        """All of the words as one vector of length 1."""
        words = total([(unit(self.learned("word")), 1), (self.by_hand["word"], 1)])
        return unit(_strongest(words, SHORT_SIZE))


def features_of(keywords: Vector, category: str = "", source: str = "") -> Features:
    return {
        "word": keywords,
        "category": category_vector(category),
        "source": {source: 1.0} if source else {},
    }


def category_vector(category: str) -> Vector:
    """A sub-category speaks for the category above it too."""
    return unit(dict.fromkeys([top_of(category), category], 1.0)) if category else {}


def taught(model: Model, features: Features, strength: float, now: datetime) -> Model:
    """The model after a lesson."""

    def memory(old: Features, half_life: timedelta, size: int) -> Features:
        both = [(old, _left(now - model.learned_at, half_life)), (features, strength)]
        return {kind: _strongest(_total_of(kind, both), size) for kind in KINDS}

    return replace(
        model,
        short=memory(model.short, SHORT_HALF_LIFE, SHORT_SIZE),
        long=memory(model.long, LONG_HALF_LIFE, LONG_SIZE),
        learned_at=max(now, model.learned_at),
    )


def rated_model(ratings: Sequence[Rating]) -> Model:
    """What the ratings alone have taught."""
    latest = max((each.rated_at for each in ratings), default=LONG_AGO)

    def memory(half_life: timedelta, size: int) -> Features:
        parts = [
            (each.features, (RATING if each.liked else -RATING) * left)
            for each in ratings
            if (left := _left(latest - each.rated_at, half_life)) > FAINTEST
        ]
        return {kind: _strongest(_total_of(kind, parts), size) for kind in KINDS}

    return Model(memory(SHORT_HALF_LIFE, SHORT_SIZE), memory(LONG_HALF_LIFE, LONG_SIZE), latest)


def interests_at(model: Model, rated: Model, hot_words: Sequence[str], now: datetime) -> Interests:
    """What is set by hand takes the place of what was learned of the same name."""
    by_hand = {kind: model.by_hand.get(kind, {}) for kind in KINDS}

    def recalled(memories: Sequence[Features], half_life: timedelta) -> Features:
        left = [_left(now - each.learned_at, half_life) for each in (model, rated)]
        parts = list(zip(memories, left, strict=True))
        vectors = {kind: _without(_total_of(kind, parts), by_hand[kind]) for kind in KINDS}
        return {kind: scaled(each, 1 / (length(each) + DOUBT)) for kind, each in vectors.items()}

    short = recalled([model.short, rated.short], SHORT_HALF_LIFE)
    long = recalled([model.long, rated.long], LONG_HALF_LIFE)
    hot = _without(unit(dict.fromkeys(hot_words, 1.0)), by_hand["word"])
    return Interests(short, long, by_hand, scaled(hot, HOT_WORDS * (1 - length(long["word"]))))


def term(name: str) -> str:
    """What a name is compared by: "chips" and "chip" are one word. Capitals mark a title."""
    return stem(name) if name.isascii() and name.islower() else name


def total(parts: Iterable[tuple[Vector, float]]) -> Vector:
    """The sum of the vectors, each by its factor. A word keeps the spelling that came first."""
    spellings: dict[str, str] = {}
    sums: Vector = {}
    for vector, factor in parts:
        for name, weight in vector.items():
            if name.isascii():
                name = spellings.setdefault(term(name), name)
            sums[name] = sums.get(name, 0.0) + weight * factor
    return sums


def length(vector: Vector) -> float:
    return math.hypot(*vector.values())


def scaled(vector: Vector, factor: float) -> Vector:
    return {name: weight * factor for name, weight in vector.items()}


def unit(vector: Vector) -> Vector:
    return scaled(vector, 1 / (length(vector) or 1))


def _total_of(kind: Kind, parts: Iterable[tuple[Features, float]]) -> Vector:
    return total((features.get(kind, {}), factor) for features, factor in parts)


def _left(elapsed: timedelta, half_life: timedelta) -> float:
    return math.pow(0.5, max(elapsed / half_life, 0))


def _strongest(vector: Vector, size: int) -> Vector:
    sizes = dict(zip(vector, map(abs, vector.values()), strict=True))
    names = sorted(sizes, key=sizes.__getitem__, reverse=True)[:size]
    return {name: round(vector[name], 4) for name in names if sizes[name] >= FAINTEST}


def _without(vector: Vector, names: Vector) -> Vector:
    terms = set(map(term, names))
    return {k: v for k, v in vector.items() if term(k) not in terms} if terms else vector
