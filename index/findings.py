"""Which articles were found to have a word or a run of characters, kept while the index grows.

A finding has a bit for each record that the catalogue's log held when it was made. Records never
change, so it stays true, and only later records have to be asked about.
"""

from collections import OrderedDict
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

import msgspec

from index.disk import Extent, stamp

COMMON_FILE = ".common-words.zip"  # the dot keeps it out of the folder's listing
MEMORY_BYTES = 16_000_000
_ENTRY_BYTES = 2_000


class Finding(NamedTuple):
    records: int = 0
    bits: bytes = b""


class RecentFindings(OrderedDict[str, Finding]):
    def keep(self, key: str, finding: Finding) -> None:
        self[key] = finding
        self.move_to_end(key)
        while len(self) * (_ENTRY_BYTES + len(finding.bits)) > MEMORY_BYTES:
            self.popitem(last=False)


class CommonFindings:
    """Those of the commonest words, which are the dearest to look up, as an indexer saved them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = ZipFile(path)
        self.saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        self.extent = msgspec.json.decode(self._file.comment, type=Extent)

    def get(self, key: str) -> Finding | None:
        try:
            return Finding(self.extent.records, self._file.read(key))
        except KeyError:
            return None
        except (BadZipFile, EOFError, OSError, ValueError):
            with suppress(OSError):
                self._path.unlink()  # so that it is made again
            return None


def open_common(folder: Path) -> CommonFindings | None:
    path = folder / COMMON_FILE
    return _open_common(path, stamp(path))


@lru_cache(1)
def _open_common(path: Path, _stamp: object) -> CommonFindings | None:
    try:
        return CommonFindings(path)
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        return None
