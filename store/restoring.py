"""Putting a backup, or a SQLite store, in the place of what a store holds."""

import re
import secrets
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from msgspec.structs import replace

from store import carried_over, own_files, state, ways_in
from store.backup import (
    FOLDER,
    Backup,
    Manifest,
    new_path,
    present_files,
    read_backup,
    scratch_folder,
    write_backup,
)
from store.copying import counts, is_unused, replace_rows
from store.database import DATABASE_FILE, FILES_LOCK, NAME, RESTORED, Connection, Store
from store.errors import BadInputError, UnavailableError
from store.settings import Settings
from store.soundness import fault_of, is_open_elsewhere, require_store

_KEPT = "before-restore"
_PLACE = re.compile(rb"""(?im)^[ \t]*["']?(?:jianbao[_-])?(?:database|redis)[_-]url\b.*\n?""")
_BOM = "\N{BYTE ORDER MARK}".encode()


class Restored(NamedTuple):
    manifest: Manifest
    kept: Path | None  # what was replaced
    returned: ways_in.Returned
    stopped_feeds: list[str]
    paused: list[str]  # the readers of deliveries that run in the backup, but not now


def restore(settings: Settings, path: Path, now: datetime) -> Restored:
    """In one transaction: readers see the old store until they see the whole new one."""
    home = settings.home
    with scratch_folder(home) as scratch, read_backup(path, scratch) as backup:
        kept = _set_aside(home, now) if fault_of(settings) else None
        with closing(Store(settings)) as store, FileLock(home / FILES_LOCK):
            with backup.store.read() as source, store.write() as db:
                # Under the write lock, so that nothing is stored between the two.
                # Compressing it would keep writers waiting several times as long.
                if not kept and (present_files(home) or not is_unused(db)):
                    kept = new_path(home / FOLDER, _KEPT, now)
                    write_backup(store, kept, scratch, now, compress=False)
                shared = {k: v for k, v in backup.files.items() if own_files.is_shared(k)}
                past, access = carried_over.note(db), ways_in.note(db, source)
                _take_over(db, source, shared, now)
                paused = carried_over.apply(db, past)
                returned, stopped_feeds = ways_in.apply(db, access)
            _restore_config(home, backup)
            own_files.settle(home, shared, store.name)
        return Restored(backup.manifest, kept, returned, stopped_feeds, paused)


def copy_to_postgresql(settings: Settings, url: str, now: datetime) -> dict[str, int]:
    """Copy the data folder's SQLite store, which stays as it is, and say how much that was."""
    local = replace(settings, database_url="")
    require_store(local)
    if fault := fault_of(local):
        raise UnavailableError("The store cannot be copied: %(cause)s.", cause=fault)
    if is_open_elsewhere(local):
        raise UnavailableError(
            "The store is in use. Stop `jianbao serve` and any crawl first,"
            " or what they store from now on would be left behind."
        )
    with (
        scratch_folder(settings.home) as scratch,
        closing(Store(local)) as old,
        closing(Store(Settings(home=scratch, database_url=url))) as new,
        old.write() as source,
        new.write() as db,
    ):
        if not is_unused(db):
            raise BadInputError("That database holds a store already. Name an empty one.")
        _take_over(db, source, own_files.read_folder(settings.home), now)
        return counts(db)


def _take_over(db: Connection, source: Connection, files: own_files.Files, now: datetime) -> None:
    name = state.get(db, NAME)
    replace_rows(db, source, now)
    own_files.publish(db, files)
    state.put(db, NAME, name)
    state.put(db, RESTORED, secrets.token_hex(8))


def _set_aside(home: Path, now: datetime) -> Path:
    """No backup can be made of a store that cannot be read, so its bytes are kept."""
    folder = new_path(home / FOLDER, _KEPT, now, ending="")
    folder.mkdir(mode=0o700, parents=True)
    for name, content in present_files(home).items():
        own_files.write_file(folder / name, content)
    for file in sorted(home.glob(f"{DATABASE_FILE}*"), reverse=True):  # its log first
        file.rename(folder / file.name)
    return folder


def _restore_config(home: Path, backup: Backup) -> None:
    """All but DATABASE_URL and REDIS_URL: a copy must not turn to the original's servers."""
    present, wanted = (files.get(own_files.CONFIG) for files in (present_files(home), backup.files))
    ours, theirs = ((text or b"").removeprefix(_BOM) for text in (present, wanted))
    if (places := _PLACE.findall(ours)) != _PLACE.findall(theirs):
        wanted = b"".join([*(line.rstrip() + b"\n" for line in places), _PLACE.sub(b"", theirs)])
    own_files.write_file(home / own_files.CONFIG, wanted)
