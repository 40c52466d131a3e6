"""What can be told of a SQLite store without opening it, which would create or upgrade it."""

import sqlite3
from contextlib import closing

from sqlalchemy.exc import DatabaseError

from store.database import DATABASE_FILE, is_emptied, is_out_of_order, make_engine
from store.errors import BadInputError, UnavailableError
from store.migrations import FORMAT_VERSION, format_version
from store.settings import Settings


def has_file(settings: Settings) -> bool:
    return not settings.database_url and (settings.home / DATABASE_FILE).exists()


def require_store(settings: Settings) -> None:
    """With a wrong JIANBAO_HOME, an empty store would pass for the real one."""
    if not (settings.database_url or has_file(settings)):
        raise BadInputError(
            "There is no store in %(path)s. Is JIANBAO_HOME right?", path=settings.home
        )


def fault_of(settings: Settings) -> str:
    """Why the file cannot be used, if it cannot. This reads all of it."""
    if not has_file(settings):
        return ""
    if is_emptied(settings.home):
        return "its file is empty"
    engine = make_engine(settings)
    try:
        with engine.connect() as db:
            finding = str(db.exec_driver_sql("PRAGMA quick_check(1)").scalar())
            if finding != "ok":
                return f"it is damaged ({finding.splitlines()[-1]})"
            return "it is from a newer Jianbao" if format_version(db) > FORMAT_VERSION else ""
    except DatabaseError as error:
        if is_out_of_order(error):
            return f"it is damaged ({error.orig})"
        raise UnavailableError(
            "The database cannot be used: %(cause)s", cause=error.orig
        ) from error
    finally:
        engine.dispose()


def is_open_elsewhere(settings: Settings) -> bool:
    with closing(sqlite3.connect(settings.home / DATABASE_FILE, timeout=1)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
