"""Looking up the commonest words of a large archive ahead of time, so that no search has to."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from zipfile import ZipFile

import msgspec
from filelock import FileLock, Timeout

from index.disk import live_folder, read_checkpoint, sync
from index.findings import COMMON_FILE, open_common
from store.database import Store
from store.indexing import entries

if TYPE_CHECKING:
    from index.snapshot import Snapshot

LOCK_FILE = "common-words.lock"
LEAST_ARTICLES = 10_000  # with fewer, every word is quick to look up
STALE_SHARE = 0.02  # of the catalogue's records, that have come since
STALE_AGE = timedelta(hours=6)  # then any change counts: a few far apart cost as much as many
SAMPLE = 500  # articles
CHARACTERS_READ = 5_000  # of each
LEAST_SHARE = 0.025  # of the sample, that a common word stands in
MAX_WORDS = 2_500


def common_words_due(store: Store, now: datetime) -> bool:
    folder = live_folder(store.home)
    checkpoint = read_checkpoint(folder)
    if checkpoint is None or checkpoint.articles < LEAST_ARTICLES:
        return False
    if not (common := open_common(folder)):
        return True
    allowed = STALE_SHARE if now - common.saved < STALE_AGE else 0
    return not 1 - allowed <= common.extent.records / checkpoint.records <= 1


def save_common_words(store: Store) -> None:
    """If that is due. It only reads the index, so indexing and searches go on meanwhile."""
    if not common_words_due(store, datetime.now(UTC)):
        return
    from index.snapshots import Snapshots

    # The folder is not found if a rebuilt index has just taken its place.
    with suppress(Timeout, FileNotFoundError), FileLock(store.home / LOCK_FILE, blocking=False):
        Snapshots(store).consult(lambda snapshot: _save(snapshot, _commonest(store, snapshot)))


def _commonest(store: Store, snapshot: "Snapshot") -> list[str]:
    from index.text import fold
    from index.words import indexed_words

    ids = snapshot.catalogue.ids
    with store.read() as db:
        sample = entries(db, ids[:: len(ids) // SAMPLE + 1].tolist())
    texts = (fold(f"{each.title}\n{each.body[:CHARACTERS_READ]}") for each in sample)
    counts = Counter(word for text in texts for word in set(indexed_words(text)))
    least = LEAST_SHARE * len(sample)
    return [word for word, count in counts.most_common(MAX_WORDS) if count >= least]


def _save(snapshot: "Snapshot", words: list[str]) -> None:
    draft = snapshot.folder / f"{COMMON_FILE}.new"
    try:
        with ZipFile(draft, "w") as file:
            file.comment = msgspec.json.encode(snapshot.checkpoint.extent)
            for word in words:
                for key, finding in snapshot.findings(word).items():
                    file.writestr(key, finding.bits)
        sync(draft)
        draft.replace(snapshot.folder / COMMON_FILE)
    finally:
        draft.unlink(missing_ok=True)
