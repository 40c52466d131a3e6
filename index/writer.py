"""Applying the store's changes to one index folder, a batch at a time. The caller has the lock."""

import shutil
from pathlib import Path
from urllib.parse import unquote

from index.catalogue import CatalogueWriter, append, remove_old_logs
from index.disk import Checkpoint, listing, write_checkpoint
from index.engines import Document, load_engine
from index.text import fold
from index.words import indexed_words
from store.articles import changes_since
from store.database import Connection, Store
from store.indexing import Entry, Mark, entries, mark_of

BATCH_ARTICLES = 2_000
BATCH_CHARACTERS = 1_500_000
_READ_AT_ONCE = 100


def create_index(folder: Path, engine: str) -> Checkpoint:
    """Make an empty index in place of whatever is there."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    checkpoint = Checkpoint(engine=engine)
    load_engine(engine).create(folder)
    append(folder, checkpoint, b"", b"")
    write_checkpoint(folder, checkpoint)
    return checkpoint


def warm_up(engine: str) -> None:
    """Load what the first batch would have to."""
    load_engine(engine)
    indexed_words(fold("加载词典"))


class IndexWriter:
    """Raises `EngineError` if the index is damaged."""

    def __init__(self, store: Store, folder: Path, checkpoint: Checkpoint) -> None:
        self._store = store
        self._folder = folder
        self._checkpoint = checkpoint
        # After an interrupted batch, the engine may hold texts that the catalogue never heard of.
        self._in_step = checkpoint.files == listing(folder)
        self._catalogue = CatalogueWriter(folder, checkpoint)
        engine = load_engine(checkpoint.engine)
        if not self._in_step:
            engine.open_reader(folder)  # or the cause may be damage, which a writer may not meet
        self._engine = engine.open_writer(folder)

    def apply_batch(self) -> int:
        """Make the next changes searchable, and say how many they were."""
        with self._store.read() as db:
            ids, found, mark = _read_batch(db, self._checkpoint.mark)
        if not ids:
            return 0
        present = [(entry, _document(entry)) for entry in sorted(found)]
        gone = set(ids) - {entry.id for entry in found}
        changed = [
            document
            for _, document in present
            if not (self._in_step and self._catalogue.has_text(document))
        ]
        if changed or gone:
            self._engine.replace([*gone, *(document.id for document in changed)], changed)
        self._catalogue.record(present, gone)
        self._checkpoint.mark = mark
        write_checkpoint(self._folder, self._checkpoint)
        return len(ids)

    def finish(self) -> None:
        self._engine.close()
        write_checkpoint(self._folder, self._checkpoint)
        remove_old_logs(self._folder, self._checkpoint)
        if self._checkpoint.files != listing(self._folder):
            write_checkpoint(self._folder, self._checkpoint)


def _read_batch(db: Connection, after: Mark) -> tuple[list[int], list[Entry], Mark]:
    waiting = [change.article_id for change in changes_since(db, after.number, BATCH_ARTICLES)]
    found: list[Entry] = []
    taken = size = 0
    while taken < len(waiting) and size < BATCH_CHARACTERS:
        more = entries(db, waiting[taken : taken + _READ_AT_ONCE])
        found += more
        size += sum(len(entry.body) for entry in more)
        taken += _READ_AT_ONCE
    ids = waiting[:taken]
    return ids, found, mark_of(db, ids[-1]) if ids else after


def _document(entry: Entry) -> Document:
    texts = (entry.title, entry.body, unquote(entry.url), entry.category)
    return Document(entry.id, *map(fold, texts))
