"""App passwords, API tokens and feed addresses. Only a digest of each secret is kept."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, insert, select, update

from store import state
from store.passes import digest
from store.schema.apps import access_keys

Kind = Literal["app", "token", "for_you", "topic", "folder"]


@dataclass(frozen=True)
class Grant:
    """What a key opens. A folder feed without a folder is that of all subscriptions."""

    kind: Kind
    with_topics: bool = False
    topic_id: int | None = None
    folder_id: int | None = None


@dataclass(frozen=True, kw_only=True)
class Key(Grant):
    id: int
    reader_id: int
    name: str
    created: datetime
    used: datetime | None


_KEYS = select(*(access_keys.c[field.name] for field in fields(Key))).order_by(access_keys.c.id)


def add(
    db: Connection, reader_id: int, grant: Grant, name: str, secret: str, now: datetime
) -> None:
    values = {"reader_id": reader_id, "name": name, "digest": digest(secret), "created": now}
    db.execute(insert(access_keys).values(vars(grant) | values))


def find(db: Connection, secret: str) -> Key | None:
    row = db.execute(_KEYS.where(access_keys.c.digest == digest(secret))).first()
    return None if row is None else Key(**row._asdict())


def list_keys(db: Connection, reader_id: int) -> list[Key]:
    rows = db.execute(_KEYS.where(access_keys.c.reader_id == reader_id))
    return [Key(**row._asdict()) for row in rows]


def note_use(db: Connection, key: Key, now: datetime) -> None:
    db.execute(update(access_keys).where(access_keys.c.id == key.id).values(used=now))


def revoke(db: Connection, reader_id: int, key_id: int) -> None:
    db.execute(delete(access_keys).filter_by(reader_id=reader_id, id=key_id))


def revoke_all(db: Connection, reader_id: int) -> None:
    db.execute(delete(access_keys).filter_by(reader_id=reader_id))
    state.drop(db, state.of_lost_feeds(reader_id))
