"""A reader's marks on stories, as arrays to compare with the ledger.

Whoever marks all read has a mark on every story, too many to fetch for each page. So they are kept
in memory, and rows of `reads` and `cleared` come and go only through `change_marks`. It gives a new
stamp to each block of stories that it touched, by which every process knows what to fetch again.
"""

import secrets
from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import (
    ColumnElement,
    Connection,
    Delete,
    Engine,
    Insert,
    Table,
    select,
)

from store import state
from store.id_sets import Numbers, as_bits, from_bits, number_columns
from store.ledger import NO_ROWS
from store.schema.reading import cleared, reads

_BLOCK = 8192  # stories


class Marks(NamedTuple):
    read: Numbers
    cleared: Numbers


class _Kept(NamedTuple):
    stamps: dict[str, str]  # by block
    bits: list[bytes]  # for each kind of mark, a bit a story


_kept: WeakKeyDictionary[Engine, dict[int, _Kept]] = WeakKeyDictionary()


def change_marks(db: Connection, table: Table, statement: Insert | Delete) -> None:
    blocks = defaultdict(set)
    for reader_id, story_id in db.execute(
        statement.returning(table.c.reader_id, table.c.story_id)
    ).all():
        blocks[reader_id].add(story_id // _BLOCK)
    stamp = secrets.token_hex(8)  # a counter would give the same one again after a rollback
    for reader_id, touched in blocks.items():
        name = state.of_reader(reader_id)
        state.put(db, name, state.get(db, name, {}) | {str(block): stamp for block in touched})


def marks_of(db: Connection, reader_id: int | None) -> Marks:
    if reader_id is None:
        return Marks(NO_ROWS, NO_ROWS)
    stamps, by_reader = (
        state.get(db, state.of_reader(reader_id), {}),
        _kept.setdefault(db.engine, {}),
    )
    start, known = 0, [NO_ROWS, NO_ROWS]
    if kept := by_reader.get(reader_id):
        known = [from_bits(bits) for bits in kept.bits]
        if kept.stamps == stamps:
            return Marks(*known)
        start = _BLOCK * min(int(block) for block, _ in kept.stamps.items() ^ stamps.items())
    marks = Marks._make(
        np.append(old[old < start], story_numbers(db, table, reader_id, table.c.story_id >= start))
        for old, table in zip(known, (reads, cleared), strict=True)
    )
    by_reader[reader_id] = _Kept(stamps, [as_bits(each) for each in marks])
    return marks


def story_numbers(
    db: Connection, table: Table, reader_id: int | None, *conditions: ColumnElement[bool]
) -> Numbers:
    mine = select(table.c.story_id).where(table.c.reader_id == reader_id, *conditions)
    return number_columns(db, mine)[0]
