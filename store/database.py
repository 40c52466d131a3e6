"""The open data folder, and its two kinds of transaction."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError, OperationalError

from store import own_files, state
from store.errors import UnavailableError
from store.extras import require_cluster
from store.migrations import upgrade
from store.settings import Settings, load_settings

__all__ = ["Connection", "Store", "open_store"]

DATABASE_FILE = "jianbao.db"
LOCK_WAIT_SECONDS = 60
FULL_BELOW_BYTES = 2**20
NAME = "store_name"  # in the state: tells this store from all others, also after a restore
RESTORED = "restored"  # in the state: a new value for each restore
USED_MARK = "store.used"  # a file that outlives the store's contents
FILES_LOCK = "shared-files.lock"
_LEAST_PAGE_BYTES = 512
_WRITE_LOCK = 0x6A69616E  # Any number will do, as long as every writer uses the same one.


class Store:
    """Hands out transactions; the functions of the other modules here run inside them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.home = settings.home
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.engine = make_engine(settings)
        self._restored: str | None = None
        upgrade(self)
        with self.read() as db:
            self._restored = state.get(db, RESTORED, "")
            self.name: str = state.get(db, NAME, "")
        if not self.name:
            with self.write() as db:
                self.name = state.get(db, NAME, secrets.token_hex(8))
                state.put(db, NAME, self.name)
        if not settings.database_url:
            with suppress(OSError):
                (self.home / USED_MARK).touch(exist_ok=False)
        self.share_files()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view of the store, which never waits for a writer."""
        with self._transaction(
            sqlite="BEGIN", postgresql="SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        ) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, one writer at a time, so ids are committed in the order they are given.

        Keep it short, and never nest it.
        """
        with self._transaction(
            sqlite="BEGIN IMMEDIATE", postgresql=f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        ) as db:
            if self.is_outdated(db):
                raise UnavailableError("A backup has just been restored. Try again.")
            yield db

    def is_outdated(self, db: Connection) -> bool:
        """True after a restore: the ids that this process holds may now name other things."""
        return self._restored is not None and self._restored != state.get(db, RESTORED, "")

    def share_files(self) -> None:
        """On PostgreSQL, bring the operator's files here and on the other machines in step."""
        if not self.settings.database_url:
            return
        with self.read() as db:
            if own_files.in_step(db, self.home, self.name):
                return
        with FileLock(self.home / FILES_LOCK):
            with self.write() as db:
                files = own_files.merge(db, self.home, self.name)
            own_files.settle(self.home, files, self.name)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, **opening: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as db:
                db.exec_driver_sql(opening[db.dialect.name])
                yield db
        except DatabaseError as error:
            if not (isinstance(error, OperationalError) or is_out_of_order(error)):
                raise
            raise self._explained(error) from error

    def _explained(self, error: DatabaseError) -> UnavailableError:
        """SQLite's own words often hide the cause: a full disk can be a "disk I/O error"."""
        name = getattr(error.orig, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return UnavailableError(
                "The store is damaged (%(cause)s). `jianbao restore` puts a backup back.",
                cause=error.orig,
            )
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            if not all(os.access(it, os.W_OK) for it in [self.home, *self.home.glob("*.db*")]):
                return UnavailableError("The data folder is gone, read-only, or another user's.")
            if name == "SQLITE_FULL" or shutil.disk_usage(self.home).free < FULL_BELOW_BYTES:
                return UnavailableError("The disk is full. Make room, then try again.")
        return UnavailableError("The database cannot be used: %(cause)s", cause=error.orig)


def open_store() -> Store:
    """Open the data folder that the environment names, creating it on first use."""
    return Store(load_settings())


def is_emptied(home: Path) -> bool:
    """SQLite would take the file for a new store. So would we, but for the traces of an old one."""
    file = home / DATABASE_FILE
    was_used = (home / USED_MARK).exists() or (home / "index").exists()
    return was_used and file.exists() and file.stat().st_size < _LEAST_PAGE_BYTES


def is_out_of_order(error: DatabaseError) -> bool:
    """A damaged SQLite file, or a PostgreSQL database that is read-only or closed to this user."""
    sqlstate = getattr(error.orig, "sqlstate", None)
    return type(error.orig) is sqlite3.DatabaseError or sqlstate in {"25006", "42501"}


def make_engine(settings: Settings) -> Engine:
    options: dict[str, Any] = {
        "json_serializer": lambda value: msgspec.json.encode(value).decode(),
        "json_deserializer": msgspec.json.decode,
        "hide_parameters": True,
        "max_overflow": -1,
    }
    if settings.database_url:
        require_cluster("DATABASE_URL", "psycopg")
        from store.postgresql import postgresql_engine

        return postgresql_engine(settings.database_url, LOCK_WAIT_SECONDS, **options)
    engine = create_engine(
        URL.create("sqlite", database=str(settings.home / DATABASE_FILE)),
        connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
        **options,
    )
    event.listen(engine, "do_connect", lambda *_: _refuse_emptied(settings.home))
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _refuse_emptied(home: Path) -> None:
    """Before each connection, which would write a header into the file and drop its log."""
    if is_emptied(home):
        raise UnavailableError(
            "The store's file is empty, though this folder has held a store. `jianbao restore` "
            "puts a backup back; to start anew, delete %(name)s.",
            name=DATABASE_FILE,
        )


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON;"
    )
