"""Many ids at once, as arrays."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Text, cast, func, select

Numbers = NDArray[np.int64]


class IdSet(Set[int]):
    """A common word matches tens of thousands of stories; a `set` of them takes long to make."""

    def __init__(self, ids: Iterable[int]) -> None:
        self.numbers = distinct(as_numbers(ids))

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[int]:
        yield from self.numbers.tolist()

    def __contains__(self, value: object) -> bool:
        return bool((self.numbers == value).any())


def as_numbers(values: Iterable[int]) -> Numbers:
    if isinstance(values, IdSet):
        return values.numbers
    if isinstance(values, np.ndarray):
        return values.astype(np.int64, copy=False)
    return np.fromiter(values, np.int64)


def as_bits(ids: Numbers) -> bytes:
    """A bit for each id up to the highest."""
    flags = np.zeros(ids.max(initial=0) + 1, bool)
    flags[ids] = True
    return np.packbits(flags).tobytes()


def from_bits(bits: bytes) -> Numbers:
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)).view(bool))


def number_columns(db: Connection, query: Select[*tuple[Any, ...]]) -> list[Numbers]:
    """Each fetched as one string: a row at a time would cost ten times as much."""
    joined = (func.aggregate_strings(cast(each, Text), " ") for each in query.subquery().c)
    return [
        np.fromstring(text or "", np.int64, sep=" ") for text in db.execute(select(*joined)).one()
    ]


def distinct(numbers: Numbers) -> Numbers:
    """In order. `np.unique` hashes them first, which is several times slower."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]


def is_among(numbers: Numbers, ids: Iterable[int]) -> NDArray[np.bool_]:
    """`np.isin` for the store's own ids, which are small enough to index a table of flags."""
    flags, wanted = np.zeros(numbers.max(initial=0) + 1, bool), as_numbers(ids)
    flags[wanted[(wanted >= 0) & (wanted < len(flags))]] = True
    return flags.take(numbers)
