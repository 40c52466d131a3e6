"""Where the index lies, and its checkpoint: the small file, written last, that makes it count."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from store.indexing import Mark

# Raise it whenever the files, or the way text is folded or cut, change: indexes then rebuild.
VERSION = 1
CHECKPOINT = "checkpoint.json"


class Extent(NamedTuple):
    """The start of a catalogue's log, told from any other log's by its checksum."""

    records: int
    checksum: int


class Checkpoint(msgspec.Struct, kw_only=True):
    version: int = VERSION
    engine: str
    mark: Mark = Mark()  # the last change that is searchable
    articles: int = 0
    generation: int = 0  # of the catalogue's files
    records: int = 0  # how much of those files counts
    url_bytes: int = 0
    checksum: int = 0  # of the records
    labels: list[str] = []
    files: dict[str, int] = {}  # the folder's listing, to notice damage or an interrupted writer

    @property
    def extent(self) -> Extent:
        return Extent(self.records, self.checksum)


def live_folder(home: Path) -> Path:
    return home / "index" / "live"


def next_folder(home: Path) -> Path:
    """Where a new index is built until it can take the live one's place."""
    return home / "index" / "next"


def read_checkpoint(folder: Path) -> Checkpoint | None:
    """None if it is missing, damaged or of another version."""
    try:
        checkpoint = msgspec.json.decode((folder / CHECKPOINT).read_bytes(), type=Checkpoint)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        return None
    return checkpoint if checkpoint.version == VERSION else None


def write_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    checkpoint.files = listing(folder)
    draft = folder / f".{CHECKPOINT}"
    draft.write_bytes(msgspec.json.encode(checkpoint))
    sync(draft)
    draft.replace(folder / CHECKPOINT)


def condemn(folder: Path) -> None:
    """Have the index built anew."""
    (folder / CHECKPOINT).unlink(missing_ok=True)


def listing(folder: Path) -> dict[str, int]:
    """The size of each file that holds a part of the index."""
    sizes = {}
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file() and not entry.name.startswith(".") and entry.name != CHECKPOINT:
                with suppress(FileNotFoundError):  # a writer has just merged it away
                    sizes[entry.name] = entry.stat().st_size
    return sizes


def stamp(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
