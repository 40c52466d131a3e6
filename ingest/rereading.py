"""Reads kept pages again, so that a better extractor or a mended site rule repairs old articles."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from ingest.draft import Draft
from ingest.limits import within_limits
from ingest.pages.article import Reading
from ingest.pages.document import Page, parse_page
from ingest.pipeline import Pipeline, batches
from store import intake, originals
from store.articles import Article, articles_by_id
from store.database import Store

PageReader = Callable[[int, Page, datetime], Reading | None]  # by the id of the source
_AT_ONCE = 20  # pages


class Reread(NamedTuple):
    article: Article
    draft: Draft | None  # None when nothing changes


def reread(
    store: Store, read: PageReader, now: datetime, *, site: str, headlines: bool, dry_run: bool
) -> Iterator[Reread]:
    """Titles and dates may have come from a feed, so only `headlines` replaces them."""
    pipeline = Pipeline(store)
    with store.read() as db:
        kept = originals.kept_ids(db, site)
    for ids in batches(kept, _AT_ONCE):
        with store.read() as db:
            pages, articles = originals.pages(db, ids), articles_by_id(db, ids)
            listings = {each.article_id: each for each in intake.listings(db, ids)}
        for article in articles:
            if not (article.id in pages and (listing := listings.get(article.id))):
                continue
            page = pages[article.id]
            # "Yesterday" on the page means the day before it was fetched.
            reading = read(listing.source_id, parse_page(page, article.url), article.first_seen)
            draft = _revised(article, reading, headlines, now) if reading else None
            if draft and not dry_run:
                draft.guid, draft.original = listing.guid, originals.pack(page)
                pipeline.commit([(listing.source_id, pipeline.prepare(draft, now))], now)
            yield Reread(article, draft)


def _revised(held: Article, reading: Reading, headlines: bool, now: datetime) -> Draft | None:
    """Only a story's first page is kept, and that must not replace the whole of it."""
    draft = within_limits(reading.draft, now)
    if not (draft and draft.body and reading.is_article) or reading.next_page:
        return None
    draft.url, draft.discriminator, draft.category = held.url, held.variant, held.label
    draft.title = (headlines and draft.title) or held.title or draft.title
    draft.published = (headlines and draft.published) or held.published or draft.published
    compared = ("title", "body", "html", "published")
    return draft if any(getattr(draft, it) != getattr(held, it) for it in compared) else None
