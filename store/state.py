"""Small named values of the whole instance: the admin's choices, secrets, and job marks."""

from typing import Any

from sqlalchemy import Connection, delete, select

from store.schema.state import state
from store.sql import upsert


def get(db: Connection, name: str, default: Any = None) -> Any:
    row = db.execute(select(state.c.value).where(state.c.name == name)).first()
    return default if row is None else row.value


def put(db: Connection, name: str, value: Any) -> None:
    statement = upsert(db, state).values(name=name, value=value)
    db.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def drop(db: Connection, name: str) -> None:
    db.execute(delete(state).where(state.c.name == name))


def of_reader(reader_id: int) -> str:
    """The name of the stamps that `story_sets` keeps for a reader."""
    return f"marks of {reader_id}"


def of_lost_feeds(reader_id: int) -> str:
    """The name of the digests that `ways_in` keeps for a reader, for undoing a restore."""
    return f"lost feeds of {reader_id}"


def of_import(reader_id: int) -> str:
    """The name of the report that `star_reports` keeps for a reader."""
    return f"import of {reader_id}"
