"""A backup is a zip file: a manifest, the store as a SQLite file, and the operator's own files."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from filelock import FileLock

from store import own_files
from store.copying import counts, replace_rows
from store.database import DATABASE_FILE, Store
from store.errors import BadInputError, UnavailableError
from store.migrations import FORMAT_VERSION
from store.settings import Settings
from store.soundness import fault_of

FOLDER = "backups"
MANIFEST = "jianbao-backup.json"
LARGEST_FILES = 100 * 2**20  # all but the store, together

# What zipfile and msgspec raise at bytes that are cut short or changed.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError)


class Manifest(msgspec.Struct):
    format: int
    made: datetime
    counts: dict[str, int]
    files: list[str]


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    store: Store
    files: dict[str, bytes]


def new_path(folder: Path, prefix: str, now: datetime, ending: str = ".zip") -> Path:
    name = f"{prefix}-{now:%Y%m%d-%H%M%S}"
    while (folder / f"{name}{ending}").exists():
        name += "a"
    return folder / f"{name}{ending}"


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """One job has it at a time, so what a killed one left can be cleared."""
    folder = home / "backup.tmp"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "backup.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def present_files(home: Path) -> dict[str, bytes]:
    config = home / own_files.CONFIG
    settings = {own_files.CONFIG: config.read_bytes()} if config.exists() else {}
    return settings | own_files.read_folder(home)


def write_backup(
    store: Store, path: Path, scratch: Path, now: datetime, *, compress: bool = True
) -> Manifest:
    """The store as of one moment, without holding up its writers."""
    if path.exists() and not _is_backup(path):
        raise BadInputError("%(path)s exists and is not a backup. Choose another name.", path=path)
    files = present_files(store.home)
    if sum(map(len, files.values())) > LARGEST_FILES:
        raise BadInputError("The word list, categories and spiders are over 100 MB together.")
    with closing(_snapshot(store, scratch / "snapshot", now)) as copy, copy.read() as db:
        manifest = Manifest(FORMAT_VERSION, now, counts(db), sorted(files))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    method = ZIP_DEFLATED if compress else ZIP_STORED
    try:
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", method, compresslevel=1) as archive:
                archive.writestr(MANIFEST, msgspec.json.encode(manifest))
                archive.write(copy.home / DATABASE_FILE, DATABASE_FILE)
                for name, content in files.items():
                    archive.writestr(name, content)
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return manifest


@contextmanager
def read_backup(path: Path, scratch: Path) -> Iterator[Backup]:
    """Unpack it, check all of it, and bring it up to today's format."""
    settings = Settings(home=scratch / "unpacked")
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                manifest = _manifest(archive, path, scratch)
                files = {name: archive.read(name) for name in manifest.files}
                archive.extract(DATABASE_FILE, settings.home)
        except _DAMAGE as error:
            raise _damaged(path, error) from error
    if fault := fault_of(settings):
        raise BadInputError(
            "The store in %(path)s is of no use: %(cause)s.", path=path, cause=fault
        )
    with closing(Store(settings)) as store:
        with store.read() as db:
            if counts(db) != manifest.counts:
                raise _damaged(path, "its store is not the one that it lists")
        yield Backup(manifest, store, files)


def _snapshot(store: Store, home: Path, now: datetime) -> Store:
    if store.settings.database_url:
        copy = Store(Settings(home=home))
        with store.read() as source, copy.write() as target:
            replace_rows(target, source, now)
        return copy
    home.mkdir()
    with closing(store.engine.raw_connection()) as connection:
        try:
            connection.cursor().execute("VACUUM INTO ?", [str(home / DATABASE_FILE)])
        except sqlite3.DatabaseError as error:
            raise UnavailableError("The store was not copied: %(cause)s", cause=error) from error
    return Store(Settings(home=home))


def _manifest(archive: ZipFile, path: Path, scratch: Path) -> Manifest:
    sizes = {each.filename: each.file_size for each in archive.infolist()}
    if MANIFEST not in sizes:
        raise ValueError(f"it has no {MANIFEST}")
    if (needed := sizes.pop(DATABASE_FILE)) > shutil.disk_usage(scratch).free:
        raise UnavailableError("Unpacking the backup needs %(size)s MB free.", size=needed >> 20)
    if sum(sizes.values()) > 2 * LARGEST_FILES:
        raise ValueError("its files are too large")
    fields = msgspec.json.decode(archive.read(MANIFEST), type=dict)
    if msgspec.convert(fields["format"], int) > FORMAT_VERSION:
        raise BadInputError("%(path)s is from a newer Jianbao. Upgrade this one first.", path=path)
    manifest = msgspec.convert(fields, Manifest)
    for name in manifest.files:
        if name != own_files.CONFIG and not own_files.is_shared(name):
            raise ValueError(f"{name!r} does not belong in it")
    return manifest


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return path.is_file() and not path.stat().st_size  # as mktemp leaves it


def _damaged(path: Path, cause: object) -> BadInputError:
    return BadInputError(
        "%(path)s is damaged, or is not a backup: %(cause)s. Nothing was changed.",
        path=path,
        cause=cause,
    )
