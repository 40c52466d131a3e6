"""What the pipeline looks up and writes: a few statements for a whole batch of articles."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, insert, select, update

from store.articles import HEADLINE_FIELDS, TEXT_FIELDS, Article, Headline, to_headline
from store.schema.articles import article_changes, article_sources, article_texts, articles
from store.schema.reading import clippings
from store.schema.sources import sources
from store.sql import among, upsert
from store.visibility import PUBLIC_SCOPE


class Origin(NamedTuple):
    """What an article takes from the source that brings it."""

    scope: int
    title: str


class Listing(NamedTuple):
    """A source lists an article."""

    source_id: int
    article_id: int
    guid: str
    digest: int


def origins(db: Connection, source_ids: Iterable[int]) -> dict[int, Origin]:
    query = select(sources.c.id, sources.c.public, sources.c.title)
    return {
        source_id: Origin(PUBLIC_SCOPE if public else source_id, title)
        for source_id, public, title in db.execute(query.where(among(sources.c.id, source_ids)))
    }


def next_article_id(db: Connection) -> int:
    """The change log remembers deleted articles too, so no id is given twice."""
    highest = (select(func.max(articles.c.id)), select(func.max(article_changes.c.article_id)))
    found = db.execute(select(*(query.scalar_subquery() for query in highest))).one()
    return max(number or 0 for number in found) + 1


def at_keys(db: Connection, keys: Collection[str]) -> list[Headline]:
    """The articles at these addresses, in every scope."""
    return [
        to_headline(row) for row in db.execute(select(articles).where(articles.c.key.in_(keys)))
    ]


def complete_at(db: Connection, source_id: int, keys: Collection[str]) -> set[str]:
    """Those of the keys at which a source lists an article in full."""
    # As a subquery, so that the planner starts from the keys, not from all that the source lists.
    listed = exists().where(
        article_sources.c.article_id == articles.c.id, article_sources.c.source_id == source_id
    )
    query = select(articles.c.key, listed).where(articles.c.key.in_(keys), articles.c.complete)
    return {key for key, is_listed in db.execute(query) if is_listed}


def listings(db: Connection, article_ids: Iterable[int]) -> list[Listing]:
    query = _select_listings().where(among(article_sources.c.article_id, article_ids))
    return [Listing(*row) for row in db.execute(query)]


def listings_with_guids(
    db: Connection, source_ids: Collection[int], guids: Collection[str]
) -> list[Listing]:
    columns = article_sources.c
    query = _select_listings().where(columns.source_id.in_(source_ids), columns.guid.in_(guids))
    return [Listing(*row) for row in db.execute(query.order_by(columns.article_id))]


def insert_articles(db: Connection, new: Sequence[Article]) -> None:
    if new:
        db.execute(insert(articles), [_headline_row(each) for each in new])
        db.execute(insert(article_texts), [_text_row(each) for each in new])


def update_articles(db: Connection, edited: Sequence[Article]) -> None:
    if not edited:
        return
    for table, column, row_of in (
        (articles, articles.c.id, _headline_row),
        (article_texts, article_texts.c.article_id, _text_row),
    ):
        rows = [row_of(each) for each in edited]
        for row in rows:
            row["which"] = row.pop(column.name)
        db.execute(update(table).where(column == bindparam("which")), rows)
    db.execute(
        update(article_sources).where(article_sources.c.article_id == bindparam("which")),
        [{"which": each.id, **_listed(each)} for each in edited],
    )


def save_listings(db: Connection, listed: Iterable[tuple[Listing, Headline]]) -> None:
    if rows := [listing._asdict() | _listed(headline) for listing, headline in listed]:
        statement = upsert(db, article_sources)
        newer = {"guid": statement.excluded.guid, "digest": statement.excluded.digest}
        keys = ["article_id", "source_id"]
        db.execute(statement.on_conflict_do_update(index_elements=keys, set_=newer), rows)


def in_story(db: Connection, story_id: int) -> list[int]:
    """The story's articles in every scope, the first to arrive first."""
    query = select(articles.c.id).where(articles.c.story_id == story_id)
    return list(db.scalars(query.order_by(articles.c.id)))


def is_clipped(db: Connection, article_id: int) -> bool:
    return bool(db.scalar(select(exists().where(clippings.c.article_id == article_id))))


def _select_listings() -> Any:
    return select(*(article_sources.c[name] for name in Listing._fields))


def _listed(headline: Headline) -> dict[str, Any]:
    return {"story_id": headline.story_id, "listed_at": headline.listed_at}


def _headline_row(article: Article) -> dict[str, Any]:
    offset = article.published.utcoffset() if article.published else None
    row = {name: getattr(article, name) for name in HEADLINE_FIELDS}
    return row | {"published_offset": int(offset.total_seconds()) if offset else 0}


def _text_row(article: Article) -> dict[str, Any]:
    return {"article_id": article.id} | {name: getattr(article, name) for name in TEXT_FIELDS}
