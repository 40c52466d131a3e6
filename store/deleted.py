"""What was deleted on purpose: enough to know it again, though its link may bring other news."""

import zlib
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from store.schema.articles import article_texts, articles, deleted_articles
from store.sql import among, upsert

_OPENING = 200  # characters of the body


class Trace(NamedTuple):
    """Stored in the `variant` column, a field a line. The first release kept only the first."""

    variant: str
    day: str = ""  # of publication
    opening: str = ""  # a checksum of the title and the start of the body


def trace_of(variant: str, published: datetime | None, title: str, body: str) -> Trace:
    day = f"{published.astimezone(UTC):%Y%m%d}" if published else ""
    return Trace(variant, day, f"{zlib.crc32((title + body[:_OPENING]).encode()):x}")


def remember(db: Connection, ids: Collection[int]) -> None:
    opening = func.substr(article_texts.c.body, 1, _OPENING)
    query = select(*articles.c["key", "scope", "variant", "published", "title"], opening)
    found = db.execute(query.join(article_texts).where(among(articles.c.id, ids)))
    if rows := [
        {"key": key, "scope": scope, "variant": "\n".join(trace_of(*rest))}
        for key, scope, *rest in found
    ]:
        db.execute(upsert(db, deleted_articles).on_conflict_do_nothing(), rows)


def traces_at(db: Connection, keys: Collection[str]) -> dict[tuple[int, str], list[Trace]]:
    """By scope and key."""
    traces = defaultdict(list)
    for row in db.execute(select(deleted_articles).where(deleted_articles.c.key.in_(keys))):
        traces[row.scope, row.key].append(Trace(*row.variant.split("\n")))
    return dict(traces)
