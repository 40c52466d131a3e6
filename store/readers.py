"""Readers and their profiles."""

import unicodedata
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from store import state
from store.errors import BadInputError
from store.schema.readers import readers

# In the state.
SETUP_TOKEN = "setup_token"  # makes the first admin
REMOVED = "removed readers"  # their stamps, so that a restore does not let them in again


@dataclass(frozen=True)
class Reader:
    id: int
    name: str
    admin: bool
    email: str
    language: str  # zh, en, or "" to follow the browser
    timezone: str  # an IANA name, or "" for the instance's
    city: str
    gender: str
    occupation: str
    birth_year: int | None
    joined: datetime


_READERS = select(*(readers.c[field.name] for field in fields(Reader)))


def name_key(name: str) -> str:
    """Names that differ only in case or width are one name."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def stamp(reader: Reader) -> str:
    """Tells a reader from those of other instances, who have the same ids."""
    return f"{reader.id} {reader.joined.timestamp()}"


def add(
    db: Connection, name: str, password_hash: str, now: datetime, *, admin: bool = False
) -> Reader:
    if named(db, name):
        raise BadInputError("The name %(name)s is taken.", name=name)
    row = db.execute(
        insert(readers)
        .values(
            name=name, name_key=name_key(name), password_hash=password_hash, admin=admin, joined=now
        )
        .returning(*_READERS.selected_columns)
    )
    return Reader(*row.one())


def get(db: Connection, reader_id: int) -> Reader | None:
    return _first(db, readers.c.id == reader_id)


def named(db: Connection, name: str) -> Reader | None:
    return _first(db, readers.c.name_key == name_key(name))


def list_readers(db: Connection) -> list[Reader]:
    return [Reader(*row) for row in db.execute(_READERS.order_by(readers.c.id))]


def password_hash(db: Connection, reader_id: int) -> str:
    return db.scalar(select(readers.c.password_hash).where(readers.c.id == reader_id)) or ""


def change(db: Connection, reader_id: int, **values: str | int | None) -> None:
    db.execute(update(readers).where(readers.c.id == reader_id).values(values))


def remove(db: Connection, reader_id: int) -> None:
    """Every row that belongs to the reader goes too."""
    if reader := get(db, reader_id):
        state.put(db, REMOVED, [*state.get(db, REMOVED, []), stamp(reader)])
    db.execute(delete(readers).where(readers.c.id == reader_id))
    state.drop(db, state.of_reader(reader_id))
    state.drop(db, state.of_import(reader_id))
    state.drop(db, state.of_lost_feeds(reader_id))


def _first(db: Connection, condition: ColumnElement[bool]) -> Reader | None:
    row = db.execute(_READERS.where(condition)).first()
    return None if row is None else Reader(*row)
