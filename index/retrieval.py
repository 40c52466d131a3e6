"""One search of one snapshot: match, loosen if need be, rank, fold into stories, and cut a page."""

from typing import TypeGuard

import numpy as np

from index.catalogue import Mask, Rows
from index.categories.taxonomy import Taxonomy
from index.counts import count_results
from index.highlights import Highlighter
from index.matching import Grade, Grades, Matcher
from index.query import AllOf, AnyOf, Query, Text, wanted_texts
from index.ranking import (
    NO_WORDS,
    Scorer,
    Word,
    date_keys,
    leading,
    leading_stories,
    relevance_keys,
    weighted_words,
)
from index.rereading import coverage, rescored
from index.results import Hit, Request, Results
from index.snapshot import Snapshot
from index.words import pieces
from store.articles import Article, articles_by_id
from store.database import Connection
from store.indexing import openable

FEW = 10  # stories; with fewer, a query of three words or more gets the closest ones too
MAX_CLOSE = 30
LEAST_COVERAGE = 0.2  # of a question's words, by weight, that a close article has
LONGEST_NAME = 8  # characters that cannot be cut into words, and are still taken for one
SENTENCE = 5  # words; from so many on, having them all counts for no more than it scores
REREAD = {0: 0, 1: 0, 2: 20}  # leading results, by the words of the query; with more, MAX_CLOSE
FAVOURED = 200  # the leading results, which a caller may put in an order of its own
LIKE_WORDS = 12


class Retrieval:
    def __init__(
        self, db: Connection, snapshot: Snapshot, taxonomy: Taxonomy, request: Request
    ) -> None:
        self._db = db
        self._snapshot = snapshot
        self._catalogue = snapshot.catalogue
        self._request = request
        self._allowed = self._allowed_rows()
        self._matcher = Matcher(snapshot, taxonomy, self._allowed, request.strict)
        self._articles: dict[int, Article] = {}
        self._close: set[int] = set()  # rows

    def search(self, query: Query) -> Results:
        grades = self._matcher.grades(query)
        words = weighted_words(query)
        is_loosened = not self._request.strict and self._has_too_few(query, grades)
        if self._request.sort == "newest" and not is_loosened:
            return self._results(query, grades, Scorer(self._snapshot, {}))
        scorer = Scorer(self._snapshot, words)
        scorer.favour_titles(query)
        if is_loosened:
            others = AllOf(tuple(part for part in _parts(query) if not _is_loose(part)))
            candidates = self._matcher.grades(others) > 0
            self._close = set(self._closest(grades, candidates, scorer, LEAST_COVERAGE))
            grades[list(self._close)] = Grade.CLOSE
            if self._request.sort == "relevance" and len(_loose_words(query)) >= SENTENCE:
                grades[(grades > 0) & (grades < Grade.WHOLE)] = Grade.WORDS
        return self._results(query, grades, scorer, REREAD.get(len(words), MAX_CLOSE))

    def like(self, article: Article) -> Results:
        """The other stories that share most of the article's keywords."""
        leading_words = sorted(article.keywords, key=lambda word: -article.keywords[word])
        words = {Word(word): article.keywords[word] for word in leading_words[:LIKE_WORDS]}
        scorer = Scorer(self._snapshot, words)
        others = self._allowed & ~self._catalogue.among("story", [article.story_id])
        grades = np.zeros(len(self._catalogue), np.uint8)
        grades[self._closest(grades, others, scorer, LEAST_COVERAGE / 2)] = Grade.WORDS
        return self._results(AnyOf(tuple(Text(word.text) for word in words)), grades, scorer)

    def _allowed_rows(self) -> Mask:
        request = self._request
        if request.within is None:
            allowed = self._snapshot.visible(request.viewer)
        else:
            ids = openable(self._db, request.viewer, request.within)
            allowed = self._catalogue.mask(np.array(ids, np.int64))
        return allowed & (self._catalogue.ids <= request.upto) if request.upto else allowed

    def _has_too_few(self, query: Query, grades: Grades) -> bool:
        """Two words are meant as they are, unless nothing has both; more may be a question."""
        words = _loose_words(query)
        is_as_typed = words in ([], [part.text for part in _parts(query) if _is_loose(part)])
        if len(words) < 2 and is_as_typed and sum(map(len, words)) <= LONGEST_NAME:
            return False
        return int(np.count_nonzero(self._stories(grades > 0))) < (FEW if len(words) > 2 else 1)

    def _stories(self, rows: Mask | Rows) -> Mask:
        """Whether each story has one of the rows."""
        stories = np.zeros(len(self._catalogue), bool)
        stories[self._catalogue.story_numbers[rows]] = True
        return stories

    def _closest(self, grades: Grades, candidates: Mask, scorer: Scorer, least: float) -> list[int]:
        matching = self._stories(grades > 0).take(self._catalogue.story_numbers)
        rows = np.flatnonzero(candidates & ~matching)
        scores = scorer.scores(rows, self._request.now)
        rows = rows[scores > 2 * NO_WORDS]
        keys = relevance_keys(rows, grades[rows], scorer.scores(rows, self._request.now))
        closest = leading_stories(keys, MAX_CLOSE, self._catalogue)
        return [
            row
            for row, article in zip(closest.tolist(), self._load(closest), strict=True)
            if article and coverage(article, scorer.worth) >= least
        ]

    def _results(self, query: Query, grades: Grades, scorer: Scorer, reread: int = 0) -> Results:
        request = self._request
        rows = np.flatnonzero(grades > 0)
        end = request.offset + request.limit
        order = self._order(rows, grades, scorer, max(end, FAVOURED if request.favour else reread))
        is_reread = request.sort == "relevance" and (request.offset < reread or request.favour)
        if is_reread and len(order[:reread]) > 1:
            order[:reread] = self._reread(order[:reread], query, grades, scorer)
        if request.favour:
            best = order[:FAVOURED]
            liking = np.array(request.favour(self._catalogue.ids[best].tolist()), float)
            order[:FAVOURED] = best[np.lexsort((-liking, grades[best] == Grade.CLOSE))]
        return Results(
            hits=self._hits(order[request.offset : end], query),
            total=int(np.count_nonzero(self._stories(rows))),
            close=len(self._close),
            counts=count_results(self._catalogue, rows, request.zone),
            newest_id=request.upto or int(self._catalogue.ids[rows].max(initial=0)),
        )

    def _order(self, rows: Rows, grades: Grades, scorer: Scorer, count: int) -> Rows:
        """The leading stories' rows. A grade is scored only if those above it leave room."""
        catalogue = self._catalogue
        if self._request.sort == "newest":
            return leading_stories(date_keys(rows, grades[rows], catalogue), count, catalogue)
        keys, order = np.empty(0, np.int64), rows[:0]
        for grade in Grade:
            if len(order) < count and len(some := rows[grades[rows] == np.uint8(grade)]):
                more = relevance_keys(some, grades[some], scorer.scores(some, self._request.now))
                keys = np.concatenate([keys, more])
                order = leading_stories(keys, count, catalogue)
        return order

    def _reread(self, rows: Rows, query: Query, grades: Grades, scorer: Scorer) -> Rows:
        first = scorer.scores(rows, self._request.now).astype(float)
        scores = rescored(self._load(rows), first, query, scorer.worth).astype(np.float32)
        return leading(relevance_keys(rows, grades[rows], scores), len(rows))

    def _hits(self, rows: Rows, query: Query) -> list[Hit]:
        titles, bodies = (Highlighter(wanted_texts(query), field) for field in ("title", "body"))
        return [
            Hit(each, titles.mark(each.title), bodies.snippet(each.body), row in self._close)
            for each, row in zip(self._load(rows), rows.tolist(), strict=True)
            if each
        ]

    def _load(self, rows: Rows) -> list[Article | None]:
        """The store has the last word: None for an article that has gone since it was indexed."""
        ids = self._catalogue.ids[rows].tolist()
        if missing := [each for each in ids if each not in self._articles]:
            for article in articles_by_id(self._db, missing):
                if article.scope in self._request.viewer.scopes or self._request.within is not None:
                    self._articles[article.id] = article
        return [self._articles.get(each) for each in ids]


def _parts(query: Query) -> tuple[Query, ...]:
    return query.parts if isinstance(query, AllOf) else (query,)


def _loose_words(query: Query) -> list[str]:
    return [piece for part in _parts(query) if _is_loose(part) for piece in pieces(part.text)]


def _is_loose(part: Query) -> TypeGuard[Text]:
    """Plain words may be let go. Quotes, fields, choices and exclusions always hold."""
    return isinstance(part, Text) and not part.field and (part.in_prose or not part.quoted)
