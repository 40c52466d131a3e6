"""The way in to search: for results, for topics and mutes, and for suggestions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import NamedTuple

import numpy as np

from index.catalogue import Mask
from index.categories.taxonomy import load_taxonomy
from index.engines import Ids
from index.matching import Matcher
from index.query import parse_query
from index.results import Favour, Request, Results, Sort
from index.retrieval import Retrieval
from index.snapshot import Snapshot
from index.snapshots import Snapshots
from index.suggestions import suggest
from store.articles import article
from store.database import Store
from store.visibility import VISITOR, Viewer


@dataclass(frozen=True, eq=False)
class Matches:
    """Every matching article, in the order of arrival: the same place in each array."""

    ids: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    stories: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    times: Ids = field(default_factory=lambda: np.empty(0, np.int64))  # published, in Unix seconds

    @cached_property
    def story_ids(self) -> frozenset[int]:
        return frozenset(self.stories.tolist())

    def after(self, article_id: int) -> "Matches":
        """Those that arrived later than the article."""
        return self._only(self.ids > article_id)

    def since(self, moment: datetime) -> "Matches":
        return self._only(self.times >= moment.timestamp())

    def _only(self, kept: Mask) -> "Matches":
        return Matches(self.ids[kept], self.stories[kept], self.times[kept])


class Progress(NamedTuple):
    change: int = 0  # the number of the last searchable change
    newest_id: int = 0


class Searcher:
    """Keep one for the process; threads may share it. It reads the index and never writes it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._snapshots = Snapshots(store)
        self._taxonomy = load_taxonomy(store.home)

    def search(
        self,
        text: str,
        viewer: Viewer,
        *,
        now: datetime,
        zone: tzinfo | None = None,
        sort: Sort = "relevance",
        offset: int = 0,
        limit: int = 20,
        strict: bool = False,
        within: Collection[int] | None = None,
        upto: int | None = None,
        favour: Favour | None = None,
    ) -> Results:
        """A page of results, a story each.

        `strict` adds no close articles and takes no hit across words. `within` searches just these
        articles, muted or not, as far as the viewer may open them. `upto` leaves out later ids.
        `favour` reorders the leading results.
        """
        zone = zone or self._store.settings.timezone
        query = parse_query(text, now, zone)
        request = Request(viewer, now, zone, sort, offset, limit, strict, within, upto, favour)
        return self._retrieve(request, lambda retrieval: retrieval.search(query))

    def like(self, article_id: int, viewer: Viewer, *, now: datetime, limit: int = 20) -> Results:
        """More like this: other stories, the most alike first."""
        with self._store.read() as db:
            example = article(db, viewer, article_id)
        request = Request(viewer, now, self._store.settings.timezone, limit=limit)
        return self._retrieve(request, lambda retrieval: retrieval.like(example))

    def matches(
        self, text: str, viewer: Viewer, now: datetime, zone: tzinfo | None = None
    ) -> Matches:
        """All that a topic brings or a mute hides. Quick to ask again, until the index changes."""
        query = parse_query(text, now, zone or self._store.settings.timezone)

        def find(snapshot: Snapshot) -> Matches:
            matcher = Matcher(snapshot, self._taxonomy, snapshot.visible(viewer), strict=True)
            rows = np.flatnonzero(matcher.grades(query) > 0)
            columns = snapshot.catalogue.columns
            return Matches(columns["id"][rows], columns["story"][rows], columns["time"][rows])

        return self._snapshots.consult(find) or Matches()

    def progress(self) -> Progress:
        """How far the index has come. While this stays the same, so does every answer."""
        return self._snapshots.consult(_progress) or Progress()

    def suggestions(self, text: str, viewer: Viewer, limit: int = 6) -> list[str]:
        """Queries that go on from what is typed, taken from public headlines."""

        def find(snapshot: Snapshot) -> list[str]:
            with self._store.read() as db:
                return suggest(db, snapshot, text, viewer, limit)

        return self._snapshots.consult(find) or []

    def warm_up(self) -> None:
        """Load now what the next search would have to: dictionaries, columns and tables."""
        if self.progress().newest_id:
            self.search("新闻 OR news OR source:news", VISITOR, now=datetime.now(UTC))

    def _retrieve(self, request: Request, ask: Callable[[Retrieval], Results]) -> Results:
        def find(snapshot: Snapshot) -> Results:
            with self._store.read() as db:
                return ask(Retrieval(db, snapshot, self._taxonomy, request))

        results = self._snapshots.consult(find) or Results()
        return replace(results, rebuilding=self._snapshots.is_rebuilding())


def _progress(snapshot: Snapshot) -> Progress:
    ids = snapshot.catalogue.ids
    return Progress(snapshot.checkpoint.mark.number, int(ids[-1]) if len(ids) else 0)
