"""A restore does not turn back who may get in: the replaced store has the last word on that."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, insert, select

from store import deliveries, keys, readers, state
from store.schema.apps import access_keys
from store.schema.readers import passes
from store.schema.subscriptions import folders
from store.schema.topics import topics

Fields = dict[str, Any]

# The mail address too, since a password can be reset through it.
_LOCKED: Fields = {"password_hash": "", "email": "", "admin": False}


class WaysIn(NamedTuple):
    accounts: dict[str, Fields]  # by readers.stamp
    removed: list[str]
    passes: dict[int | None, list[Fields]]  # by reader; invitations have none
    keys: dict[int | None, list[Fields]]


class Returned(NamedTuple):
    """The names of the restored readers whom the operator should hear about."""

    changed: list[str]  # since the backup, and they stay so
    locked: list[str]  # removed since the backup
    unchecked: list[str]  # unknown to the replaced store


def note(db: Connection) -> WaysIn:
    return WaysIn(
        {readers.stamp(each): _account(db, each) for each in readers.list_readers(db)},
        state.get(db, readers.REMOVED, []),
        _by_reader(db, passes),
        _by_reader(db, access_keys),
    )


def apply(db: Connection, before: WaysIn) -> Returned:
    db.execute(delete(passes))
    _put(db, passes, before.passes[None])
    state.drop(db, readers.SETUP_TOKEN)
    state.put(db, readers.REMOVED, sorted({*before.removed, *state.get(db, readers.REMOVED, [])}))
    # A feed's address goes with its topic or folder.
    topic_ids, folder_ids = ({None, *db.scalars(select(it.c.id))} for it in (topics, folders))
    returned = Returned([], [], [])
    for reader in readers.list_readers(db):
        if account := before.accounts.get(readers.stamp(reader)):
            if account != _account(db, reader):
                returned.changed.append(reader.name)
                readers.change(db, reader.id, **account)
            keys.revoke_all(db, reader.id)
            _put(db, passes, before.passes[reader.id])
            for key in before.keys[reader.id]:
                if key["topic_id"] in topic_ids and key["folder_id"] in folder_ids:
                    _put(db, access_keys, [key])
        elif readers.stamp(reader) in before.removed:
            returned.locked.append(reader.name)
            readers.change(db, reader.id, **_LOCKED)
            keys.revoke_all(db, reader.id)
            deliveries.pause_outgoing(db, reader.id)
        else:
            returned.unchecked.append(reader.name)
    return returned


def _account(db: Connection, reader: readers.Reader) -> Fields:
    password = readers.password_hash(db, reader.id)
    return {"password_hash": password, "email": reader.email, "admin": reader.admin}


def _by_reader(db: Connection, table: Table) -> dict[int | None, list[Fields]]:
    """Without their ids, which the restored rows of other readers may have."""
    found = defaultdict(list)
    columns = (column for column in table.c if column is not table.c.id)
    for row in db.execute(select(*columns).order_by(table.c.id)):
        found[row.reader_id].append(row._asdict())
    return found


def _put(db: Connection, table: Table, rows: list[Fields]) -> None:
    if rows:
        db.execute(insert(table), rows)
