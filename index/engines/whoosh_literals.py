"""The positions of single characters, in SQLite's FTS5, since Whoosh is too slow for that many."""

import sqlite3
import string
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from index.engines import LITERAL_FIELDS, Document, Ids
from index.words import characters

FILE = "literals.db"


class Literals:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        address = f"{(folder / FILE).as_uri()}?mode={'rwc' if create else 'rw'}"
        self._db = sqlite3.connect(address, uri=True, timeout=60, check_same_thread=False)
        # A batch stays in memory until it commits, so that readers wait only for the commit.
        self._db.execute("PRAGMA cache_spill = OFF")
        if create:
            self._create_tables()
        self._db.execute("SELECT id FROM originals LIMIT 1").fetchall()  # fails if truncated

    def find(self, field: str, tokens: Sequence[str], span: tuple[int, int]) -> Ids:
        phrase = '"' + " ".join(tokens).replace('"', '""') + '"'
        query = f"SELECT group_concat(rowid) FROM {field} WHERE {field} MATCH ?"
        [(found,)] = self._db.execute(f"{query} AND rowid BETWEEN ? AND ?", [phrase, *span])
        return np.fromstring(found or "", np.int64, sep=",")

    def replace(self, ids: Sequence[int], documents: Sequence[Document]) -> None:
        with self._db as db:
            for article_id in sorted(ids):
                self._delete(article_id)
            for field in LITERAL_FIELDS:
                rows = ((each.id, _spaced(getattr(each, field))) for each in documents)
                db.executemany(f"INSERT INTO {field} (rowid, text) VALUES (?, ?)", rows)
            db.executemany(
                "INSERT INTO originals VALUES (?, ?, ?)",
                ((each.id, each.title, zlib.compress(each.body.encode(), 1)) for each in documents),
            )

    def close(self) -> None:
        self._db.close()

    def _delete(self, article_id: int) -> None:
        """FTS5 can only forget a row if it is shown the row's text again."""
        query = "DELETE FROM originals WHERE id = ? RETURNING title, body"
        for title, body in self._db.execute(query, [article_id]).fetchall():
            for field, text in [("title", title), ("body", zlib.decompress(body).decode())]:
                self._db.execute(
                    f"INSERT INTO {field} ({field}, rowid, text) VALUES ('delete', ?, ?)",
                    [article_id, _spaced(text)],
                )

    def _create_tables(self) -> None:
        marks = string.punctuation.replace("'", "''")
        tokenizer = f"ascii tokenchars '{marks}'".replace('"', '""')
        with self._db as db:
            db.execute("BEGIN")
            db.execute("CREATE TABLE originals (id INTEGER PRIMARY KEY, title TEXT, body BLOB)")
            for field in LITERAL_FIELDS:
                db.execute(
                    f"CREATE VIRTUAL TABLE {field} USING fts5"
                    f"(text, content='', columnsize=0, tokenize=\"{tokenizer}\")"
                )


def _spaced(text: str) -> str:
    return " ".join(characters(text))
