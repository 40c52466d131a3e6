"""The pages that articles were read from, kept compressed for a while to be read again."""

import sys
from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert, select

from store.schema.articles import article_originals, articles
from store.sql import among

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

KEPT = timedelta(days=7)
LARGEST = 2_000_000  # bytes
_DROPPED_AT_ONCE = 1000
_ID = article_originals.c.article_id


def pack(page: bytes) -> bytes:
    """Nothing, for a page that is too large to keep."""
    return zstd.compress(page, level=1) if 0 < len(page) <= LARGEST else b""


def save(db: Connection, packed: Mapping[int, bytes], now: datetime) -> None:
    """By article. An empty one drops the page that the article's former text came from."""
    db.execute(delete(article_originals).where(among(_ID, packed)))
    rows = [{"article_id": at, "fetched": now, "content": it} for at, it in packed.items() if it]
    if rows:
        db.execute(insert(article_originals), rows)


def drop_old(db: Connection, now: datetime) -> int:
    """Drop and count some of the old ones: few enough to keep the transaction short."""
    old = select(_ID).where(article_originals.c.fetched < now - KEPT)
    some = _ID.in_(old.limit(_DROPPED_AT_ONCE))
    return db.execute(delete(article_originals).where(some)).rowcount


def kept_ids(db: Connection, site: str = "") -> list[int]:
    """The articles that have one, on the site and its sub-domains, or anywhere."""
    query = select(_ID).join(articles).order_by(_ID)
    if site:
        within = articles.c.site.endswith(f".{site}", autoescape=True)
        query = query.where((articles.c.site == site) | within)
    return list(db.scalars(query))


def pages(db: Connection, ids: list[int]) -> dict[int, bytes]:
    rows = db.execute(select(_ID, article_originals.c.content).where(among(_ID, ids)))
    return {article_id: zstd.decompress(content) for article_id, content in rows}
