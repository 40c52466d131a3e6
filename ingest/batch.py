"""One writing transaction: look up what a batch may touch, decide in memory, write at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from index.analysis import Analysis
from ingest.duplicates.fingerprint import fingerprint
from ingest.events import keyword_pairs
from ingest.grouping import Clues, Grouper
from ingest.identity import (
    at_same_link,
    is_another_item,
    is_same_item,
    merge,
    supplants,
    variant_by_title,
    was_deleted,
)
from store import deleted, intake, originals
from store.articles import Article, Headline, articles_by_id, record_changes
from store.database import Connection
from store.intake import Listing
from store.story_moves import carry_marks
from store.visibility import PUBLIC_SCOPE


class Added(NamedTuple):
    article_id: int | None
    story_id: int | None
    outcome: Literal["new", "updated", "known", "refused"]


REFUSED = Added(None, None, "refused")
DELETED = Added(None, None, "known")


@dataclass(frozen=True)
class Prepared:
    """A draft with the work done that needs no lock. Its ids, scope and source are still blank."""

    article: Article
    guid: str
    digest: int
    original: bytes  # compressed
    analysis: Analysis

    @cached_property
    def clues(self) -> Clues:
        """Left to the process that writes: it has time to spare, and they need no dictionary."""
        article = self.article
        return Clues(fingerprint(article.title, article.body), keyword_pairs(article.keywords))


def find_clues(entries: Iterable[Prepared]) -> None:
    """Call it before taking the lock, or `Batch` works them out while other writers wait."""
    for entry in entries:
        _ = entry.clues


class Batch:
    def __init__(self, db: Connection, entries: Sequence[tuple[int, Prepared]]) -> None:
        self._db = db
        keys = {entry.article.key for _, entry in entries}
        guids = {entry.guid for _, entry in entries if entry.guid}
        self._origins = intake.origins(db, {source_id for source_id, _ in entries})
        self._deleted = deleted.traces_at(db, keys)
        self._next_id = self._first_new_id = intake.next_article_id(db)
        self._grouper = Grouper(db, [(entry.article, entry.clues) for _, entry in entries])

        held = intake.at_keys(db, keys)
        self._at_link: defaultdict[str, dict[int, Headline]] = defaultdict(dict)
        for each in held:
            self._at_link[each.key][each.id] = each
        with_guids = intake.listings_with_guids(db, self._origins.keys(), guids) if guids else []
        self._by_guid = {(each.source_id, each.guid): each.article_id for each in with_guids}
        listings = [*with_guids, *intake.listings(db, (each.id for each in held))]
        self._listings = {(each.source_id, each.article_id): each for each in listings}
        plain = {each.id for each in held if not each.variant} | set(self._by_guid.values())
        self._articles = {each.id: each for each in articles_by_id(db, plain)}
        self._keys = keys

        self._written: set[int] = set()
        self._listed: set[tuple[int, int]] = set()
        self._changed: set[int] = set()
        self._supplanted: set[int] = set()  # first articles of stories, now other news
        self._originals: dict[int, bytes] = {}
        self.public_stories: list[tuple[Analysis, datetime]] = []  # that began in this batch

    def take(self, source_id: int, entry: Prepared) -> Added:
        origin = self._origins.get(source_id)
        if origin is None:  # removed while it was being crawled
            return REFUSED
        fresh = replace(entry.article, scope=origin.scope, source_title=origin.title)
        held = self._find(source_id, fresh, entry.guid)
        if held and supplants(fresh, held) and self._keeps_its_text(source_id, held, fresh):
            held = self._as_variant(fresh, variant_by_title(fresh.title))
        if held:
            added = self._edit(source_id, held, fresh, entry)
        elif was_deleted(fresh, self._deleted.get((fresh.scope, fresh.key), ())):
            return DELETED
        else:
            added = self._create(fresh, entry)
        self._list(Listing(source_id, (held or fresh).id, entry.guid, entry.digest))
        return added

    def write(self, now: datetime) -> None:
        db = self._db
        written = [self._articles[each] for each in sorted(self._written)]
        intake.update_articles(db, [each for each in written if each.id < self._first_new_id])
        intake.insert_articles(db, [each for each in written if each.id >= self._first_new_id])
        intake.save_listings(
            db, ((self._listings[it], self._articles[it[1]]) for it in self._listed)
        )
        for first in sorted(self._supplanted):
            self._free_copies(self._articles[first])
        originals.save(db, self._originals, now)
        originals.drop_old(db, now)
        self._grouper.save()
        record_changes(db, self._changed | self._written)

    def _free_copies(self, first: Article) -> None:
        """They must not stay hidden behind other news. They keep everybody's marks."""
        freed = self._grouper.part_from(first, intake.in_story(self._db, first.id))
        intake.update_articles(self._db, freed)
        for each in freed:
            carry_marks(self._db, each.id, PUBLIC_SCOPE, first.id, each.story_id)
            self._changed.add(each.id)

    def _find(self, source_id: int, fresh: Article, guid: str) -> Article | None:
        """The article that this entry is, if we hold it. May give the entry a variant."""
        namesake = self._articles.get(self._by_guid.get((source_id, guid), 0))
        in_place = namesake and namesake.key == fresh.key and not fresh.variant
        if namesake and in_place and not (namesake.variant and is_another_item(fresh, namesake)):
            return namesake
        at_link = [each for each in self._at_link[fresh.key].values() if each.scope == fresh.scope]
        if found := at_same_link(fresh, at_link):
            held = self._whole(found.id)
            listing = self._listings.get((source_id, held.id))
            other_guid = guid and listing and listing.guid not in ("", guid)
            if fresh.variant or not other_guid or not is_another_item(fresh, held):
                return held
            # The link has been given to another item.
            return self._as_variant(fresh, guid)
        # While the feed still has the old link, a guid under a new one is merely repeated.
        moved = namesake and (namesake.key == fresh.key or namesake.key not in self._keys)
        return namesake if namesake and moved and is_same_item(fresh, namesake) else None

    def _as_variant(self, fresh: Article, variant: str) -> Article | None:
        """Set the entry apart from the article at its link, and find it if it was so before."""
        fresh.variant = variant
        for each in self._at_link[fresh.key].values():
            if (each.scope, each.variant) == (fresh.scope, variant):
                return self._whole(each.id)
        return None

    def _keeps_its_text(self, source_id: int, held: Article, fresh: Article) -> bool:
        """A clipping takes corrections, but not other news or a notice of removal at its link."""
        return self._is_own(source_id, held, fresh) and intake.is_clipped(self._db, held.id)

    def _is_own(self, source_id: int, held: Article, fresh: Article) -> bool:
        """Whether the source brought the article, rather than pointing at another's."""
        return fresh.source_title == held.source_title or not any(
            article_id == held.id and other != source_id for other, article_id in self._listings
        )

    def _create(self, fresh: Article, entry: Prepared) -> Added:
        fresh.id = fresh.story_id = fresh.event_id = self._next_id
        self._next_id += 1
        self._take_text(fresh, entry)
        self._keep(fresh)
        if fresh.scope == PUBLIC_SCOPE and fresh.story_id == fresh.id:
            self.public_stories.append((entry.analysis, fresh.listed_at))
        return Added(fresh.id, fresh.story_id, "new")

    def _edit(self, source_id: int, held: Article, fresh: Article, entry: Prepared) -> Added:
        listing = self._listings.get((source_id, held.id))
        if listing and listing.digest == entry.digest:
            return Added(held.id, held.story_id, "known")
        own = listing is not None and (bool(entry.original) or self._is_own(source_id, held, fresh))
        edited = merge(held, fresh, may_edit=own)
        if fresh.key != held.key:
            self._at_link[held.key].pop(held.id, None)
            edited.key, edited.variant = fresh.key, fresh.variant
            edited.url, edited.site = fresh.url, fresh.site
        if edited == held:
            return Added(held.id, held.story_id, "known")
        self._keep(edited)
        if edited.body != held.body or (edited.title != held.title and edited.body == fresh.body):
            self._take_text(edited, entry)
        joins_other_news = edited.story_id != edited.id and supplants(fresh, held)
        if held.story_id == held.id and edited.body != held.body and supplants(fresh, held):
            self._supplanted.add(held.id)
        if edited.story_id != held.story_id and not joins_other_news:
            carry_marks(self._db, held.id, held.scope, held.story_id, edited.story_id)
        return Added(edited.id, edited.story_id, "updated")

    def _take_text(self, article: Article, entry: Prepared) -> None:
        self._grouper.place(article, entry.clues, self._at_link[article.key].keys())
        self._originals[article.id] = entry.original

    def _keep(self, article: Article) -> None:
        self._articles[article.id] = self._at_link[article.key][article.id] = article
        self._written.add(article.id)

    def _list(self, listing: Listing) -> None:
        pair = (listing.source_id, listing.article_id)
        if pair not in self._listings:
            self._changed.add(listing.article_id)
        if self._listings.get(pair) != listing:
            self._listings[pair] = listing
            self._listed.add(pair)

    def _whole(self, article_id: int) -> Article:
        if article_id not in self._articles:
            [self._articles[article_id]] = articles_by_id(self._db, [article_id])
        return self._articles[article_id]
