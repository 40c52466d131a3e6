"""How a reader's import of stars stands. It is stored, so that any node can tell, at any time."""

from datetime import datetime, timedelta
from typing import Any

import msgspec
from sqlalchemy import Connection

from store import readers, state

LONGEST_SILENCE = timedelta(minutes=2)


class Report(msgspec.Struct):
    heard: datetime  # when the import last saved it
    total: int
    unstarred: int
    unusable: list[str]  # titles
    added: int = 0
    known: int = 0
    finished: bool = False
    failure: tuple[str, dict[str, Any]] | None = None  # an error's template and values

    def running(self, now: datetime) -> bool:
        """An import whose server was stopped falls silent."""
        return not (self.finished or self.failure) and abs(now - self.heard) < LONGEST_SILENCE


def load(db: Connection, reader_id: int) -> Report | None:
    saved = state.get(db, state.of_import(reader_id))
    return msgspec.convert(saved, Report) if saved else None


def save(db: Connection, reader_id: int, report: Report) -> None:
    if readers.get(db, reader_id):  # who may have deleted their account meanwhile
        state.put(db, state.of_import(reader_id), msgspec.to_builtins(report, enc_hook=str))


def forget(db: Connection, reader_id: int) -> None:
    state.drop(db, state.of_import(reader_id))
