"""Moving all the rows of one store into another, between SQLite and PostgreSQL alike."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Double,
    Table,
    Text,
    cast,
    delete,
    exists,
    func,
    select,
    text,
    type_coerce,
)
from sqlalchemy.dialects.postgresql import REGCLASS

from store import runs, schema
from store.articles import last_change
from store.errors import UnavailableError
from store.schema.articles import article_changes, article_prints, articles
from store.schema.readers import readers
from store.schema.sources import sources

_ROWS_AT_ONCE = 500

Rows = Iterable[Sequence[Any]]


def counts(db: Connection) -> dict[str, int]:
    return {
        table.name: db.scalar(select(func.count()).select_from(table)) or 0
        for table in (articles, sources, readers)
    }


def is_unused(db: Connection) -> bool:
    """True while it holds no more than a server puts there by starting."""
    added = exists().where(sources.c.kind != "spider")
    return not db.scalar(select(exists(articles.select()) | exists(readers.select()) | added))


def replace_rows(target: Connection, source: Connection, now: datetime) -> None:
    """Make the target hold what the source does, and nothing else.

    Its log of changes goes on from where it was and names every article that comes, goes or
    differs, so indexes follow as they follow any edit. No id of either store is given again.
    """
    tables, log = schema.all_tables(), _continued_log(target, source)
    if target.dialect.name == "sqlite":  # a folder may come before its parent
        target.exec_driver_sql("PRAGMA defer_foreign_keys=ON")
    if two_files := target.dialect.name == source.dialect.name == "sqlite":
        target.exec_driver_sql("ATTACH ? AS source", (source.engine.url.database,))
    for table in [article_changes] if two_files else reversed(tables):
        target.execute(delete(table))
    for table in tables:
        if table is article_changes:
            _insert(target, table, log)
        elif two_files:
            _mend_from_attached(target, table)
        else:
            _insert(target, table, _rows(source, *map(_as_stored, table.c)))
        if (column := table.autoincrement_column) is not None:
            _number_after(target, column, max(last_id(db, column) for db in (source, target)))
    for run_id in runs.unfinished(target):
        runs.finish(target, run_id, now, interrupted=True)
    if target.dialect.name == "postgresql":
        target.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in tables)}")


def _as_stored(column: Column[Any]) -> ColumnElement[Any]:
    if isinstance(column.type, JSON):
        return cast(column, Text)
    return type_coerce(column, Double) if isinstance(column.type, schema.Moment) else column


def _rows(db: Connection, *columns: ColumnElement[Any]) -> Iterator[Sequence[Any]]:
    with db.execute(select(*columns).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
        yield from map(tuple, result)


def _continued_log(target: Connection, source: Connection) -> Rows:
    """An article whose last change is the same in both keeps its place, so no index rereads it."""
    after, vanishing = last_change(target), dict(_last_changes(target))
    log = [
        (change[0] if vanishing.pop(article_id, None) == change else change[0] + after, article_id)
        for article_id, change in _last_changes(source)
    ]
    return [*log, *enumerate(sorted(vanishing), after + last_change(source) + 1)]


def _last_changes(db: Connection) -> Iterator[tuple[int, tuple[int, int]]]:
    """By article: the number, and a hash to tell apart two stores that went on from one copy."""
    traits = (
        _as_stored(articles.c.first_seen),
        *articles.c["scope", "story_id", "category", "title", "summary"],
        article_prints.c.simhash,  # stands for the body, which would take long to read
    )
    query = (
        select(article_changes, *traits)
        .outerjoin(articles, articles.c.id == article_changes.c.article_id)
        .outerjoin(article_prints, article_prints.c.article_id == article_changes.c.article_id)
    )
    for number, article_id, *values in db.execute(query):
        yield article_id, (number, hash(tuple(values)))


def _mend_from_attached(db: Connection, table: Table) -> None:
    """Write only the rows that differ. What goes with them comes back in its own table's turn."""
    quote = db.dialect.identifier_preparer.quote
    name, columns = quote(table.name), [quote(column.name) for column in table.c]
    same = " AND ".join(f"theirs.{column} IS ours.{column}" for column in columns)
    twin = f"SELECT 1 FROM source.{name} AS theirs WHERE {same}"
    db.exec_driver_sql(f"DELETE FROM main.{name} AS ours WHERE NOT EXISTS ({twin})")
    listed = ", ".join(columns)
    db.exec_driver_sql(
        f"INSERT OR IGNORE INTO main.{name} ({listed}) SELECT {listed} FROM source.{name}"
    )


def _insert(db: Connection, table: Table, rows: Rows) -> None:
    """Past SQLAlchemy's conversions, which would take most of the time."""
    quote = db.dialect.identifier_preparer.quote
    into = f"{quote(table.name)} ({', '.join(quote(column.name) for column in table.c)})"
    cursor: Any = db.connection.cursor()
    try:
        if db.dialect.name == "sqlite":
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join('?' * len(table.c))})", rows)
        else:
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
    except db.dialect.loaded_dbapi.Error as error:
        raise UnavailableError("The store was not copied: %(cause)s", cause=error) from error


def last_id(db: Connection, column: Column[Any]) -> int:
    """The highest ever given, though its row may be gone."""
    if db.dialect.name == "sqlite":
        given = db.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :table"), _of(column))
    else:
        given = db.scalar(select(func.pg_sequence_last_value(_sequence(column))))
    return max(given or 0, db.scalar(select(func.max(column))) or 0)


def _number_after(db: Connection, column: Column[Any], last: int) -> None:
    if db.dialect.name == "sqlite":
        db.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), _of(column))
        db.execute(text(f"INSERT INTO sqlite_sequence VALUES (:table, {last:d})"), _of(column))
    elif last:
        db.execute(select(func.setval(_sequence(column), last)))


def _of(column: Column[Any]) -> dict[str, str]:
    return {"table": column.table.name}


def _sequence(column: Column[Any]) -> ColumnElement[Any]:
    return cast(func.pg_get_serial_sequence(column.table.name, column.name), REGCLASS)
