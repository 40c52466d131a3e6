"""A restore does not turn back who may get in: the replaced store has the last word on that."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, insert, select

from store import deliveries, keys, readers, state
from store.copying import last_id
from store.database import NAME
from store.schema.apps import access_keys
from store.schema.readers import passes
from store.schema.readers import readers as readers_table
from store.schema.subscriptions import folders
from store.schema.topics import topics

Fields = dict[str, Any]

# The mail address too, since a password can be reset through it.
_LOCKED: Fields = {"password_hash": "", "email": "", "admin": False}
# In the state: the stamps of readers who went with a restore, which is no removal.
_DISPLACED = "displaced readers"


class WaysIn(NamedTuple):
    accounts: dict[str, Fields]  # by readers.stamp
    removed: list[str]
    displaced: list[str]
    lost_feeds: dict[
        int, list[str]
    ]  # by reader: keys' digests, whose topic or folder a restore took
    passes: dict[int | None, list[Fields]]  # by reader; invitations have none
    keys: dict[int | None, list[Fields]]


class Returned(NamedTuple):
    """The names of the restored readers whom the operator should hear about."""

    changed: list[str]  # since the backup, and they stay so
    locked: list[str]  # removed since the backup
    unchecked: list[str]  # unknown to the replaced store


def note(db: Connection, backup: Connection) -> WaysIn:
    present = readers.list_readers(db)
    accounts = {readers.stamp(each): _account(db, each) for each in present}
    removed, displaced = state.get(db, readers.REMOVED, []), state.get(db, _DISPLACED, [])
    if state.get(db, NAME) == state.get(backup, NAME):
        # 0.1.0 listed no removals. A higher id was never here: it joined a copy of this store.
        last = last_id(db, readers_table.c.id)
        once_here = {readers.stamp(it) for it in readers.list_readers(backup) if it.id <= last}
        removed += once_here.difference(accounts, displaced)
    return WaysIn(
        accounts,
        removed,
        displaced,
        {each.id: state.get(db, state.of_lost_feeds(each.id), []) for each in present},
        _by_reader(db, passes),
        _by_reader(db, access_keys),
    )


def apply(db: Connection, before: WaysIn) -> tuple[Returned, list[str]]:
    """Also names the feed addresses that have stopped working."""
    db.execute(delete(passes))
    _put(db, passes, before.passes[None])
    state.drop(db, readers.SETUP_TOKEN)
    state.put(db, readers.REMOVED, sorted({*before.removed, *state.get(db, readers.REMOVED, [])}))
    restored, their_keys = readers.list_readers(db), _by_reader(db, access_keys)
    displaced = {*before.displaced, *before.accounts}.difference(map(readers.stamp, restored))
    state.put(db, _DISPLACED, sorted(displaced))
    returned, stopped = Returned([], [], []), []
    for reader in restored:
        if account := before.accounts.get(readers.stamp(reader)):
            if account != _account(db, reader):
                returned.changed.append(reader.name)
                readers.change(db, reader.id, **account)
            _put(db, passes, before.passes[reader.id])
            for key in _carry_keys(db, reader.id, before, their_keys[reader.id]):
                stopped.append(f"{key['name']} ({reader.name})")
        elif readers.stamp(reader) in before.removed:
            returned.locked.append(reader.name)
            readers.change(db, reader.id, **_LOCKED)
            keys.revoke_all(db, reader.id)
            deliveries.pause_outgoing(db, reader.id)
        else:
            returned.unchecked.append(reader.name)
    return returned, stopped


def _carry_keys(
    db: Connection, reader_id: int, before: WaysIn, in_backup: list[Fields]
) -> list[Fields]:
    """A feed's address goes with its topic or folder, and comes back with it. Gives those gone."""
    keys.revoke_all(db, reader_id)
    topic_ids, folder_ids = (
        {None, *db.scalars(select(it.c.id).filter_by(reader_id=reader_id))}
        for it in (topics, folders)
    )
    lost, gone = set(before.lost_feeds[reader_id]), []
    for key in [*before.keys[reader_id], *(it for it in in_backup if it["digest"] in lost)]:
        if key["topic_id"] in topic_ids and key["folder_id"] in folder_ids:
            _put(db, access_keys, [key])
            lost.discard(key["digest"])
        else:
            gone.append(key)
            lost.add(key["digest"])
    if lost:
        state.put(db, state.of_lost_feeds(reader_id), sorted(lost))
    return gone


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
