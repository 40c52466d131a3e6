"""What becomes of a source's articles when it is made public, moved or removed."""

from sqlalchemy import Connection, delete, exists, literal, select, update

from store.articles import delete_articles, record_changes
from store.schema.articles import article_sources, articles, deleted_articles
from store.schema.reading import clippings
from store.sql import among, upsert
from store.story_moves import carry_history, carry_marks
from store.visibility import PUBLIC_SCOPE


def make_articles_public(db: Connection, source_id: int) -> None:
    """Move a private source's articles to the public scope, overwriting none that is there."""
    public = articles.alias()
    same = (public.c.key == articles.c.key) & (public.c.variant == articles.c.variant)
    twins = db.execute(
        select(articles.c.id, articles.c.story_id, public.c.id.label("twin"), public.c.story_id)
        .join(public, same & (public.c.scope == PUBLIC_SCOPE))
        .where(articles.c.scope == source_id)
    ).all()
    for private_id, private_story, twin, story_id in twins:
        listing = update(article_sources).where(article_sources.c.article_id == private_id)
        db.execute(listing.values(article_id=twin, story_id=story_id))
        carry_marks(db, private_id, source_id, private_story, story_id)
        carry_history(db, private_id, twin)
    twin_ids = [row.id for row in twins]
    # A clipped twin stays behind, where only those who clipped it can open it.
    delete_articles(db, _unclipped(db, twin_ids), for_good=False)
    move = update(articles).where(articles.c.scope == source_id, ~among(articles.c.id, twin_ids))
    moved = db.scalars(move.values(scope=PUBLIC_SCOPE).returning(articles.c.id)).all()
    record_changes(db, [*moved, *(row.twin for row in twins)])

    columns = deleted_articles.c
    deleted = select(columns.key, literal(PUBLIC_SCOPE), columns.variant)
    deleted = deleted.where(columns.scope == source_id)
    db.execute(
        upsert(db, deleted_articles).from_select(list(columns), deleted).on_conflict_do_nothing()
    )
    db.execute(delete(deleted_articles).where(columns.scope == source_id))


def hand_over_articles(db: Connection, source_id: int, heir_id: int) -> None:
    """Give a private source's articles to a new private source, which has none yet."""
    listed = update(article_sources).where(article_sources.c.source_id == source_id)
    handed = listed.values(source_id=heir_id).returning(article_sources.c.article_id)
    record_changes(db, db.scalars(handed).all())
    for table in (articles, deleted_articles):
        db.execute(update(table).where(table.c.scope == source_id).values(scope=heir_id))


def remove_source_articles(db: Connection, source_id: int) -> int:
    """Delete, and count, the source's articles that no other source lists and nobody clipped."""
    unlist = delete(article_sources).where(article_sources.c.source_id == source_id)
    listed = db.scalars(unlist.returning(article_sources.c.article_id)).all()
    elsewhere = exists().where(article_sources.c.article_id == articles.c.id)
    orphans = db.scalars(select(articles.c.id).where(among(articles.c.id, listed), ~elsewhere))
    removed = delete_articles(db, _unclipped(db, list(orphans)), for_good=False)
    record_changes(db, listed)
    db.execute(delete(deleted_articles).where(deleted_articles.c.scope == source_id))
    return removed


def _unclipped(db: Connection, ids: list[int]) -> set[int]:
    column = clippings.c.article_id
    return set(ids) - set(db.scalars(select(column).where(among(column, ids))))
