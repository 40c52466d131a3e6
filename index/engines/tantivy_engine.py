"""The engine for large archives."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from operator import itemgetter
from pathlib import Path

import numpy as np
import tantivy
from tantivy import FieldType, Occur, Query

from index.engines import (
    EXACT_SCORES,
    LITERAL_FIELDS,
    WORD_FIELDS,
    Document,
    Ids,
    Scores,
    Spans,
    Term,
    reading,
)
from index.words import characters, indexed_words

WRITER_HEAP = 100_000_000
HITS_PER_ID = 8  # that take as long as naming one article in a query


def create(folder: Path) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_unsigned_field("id", indexed=True, fast=True)
    options = dict.fromkeys(WORD_FIELDS, "freq")
    for field in LITERAL_FIELDS:
        # Pairs of characters are far rarer than single ones, and so much quicker to line up.
        options |= {f"{field}_singles": "basic", f"{field}_pairs": "position"}
    for name, option in options.items():
        schema.add_text_field(name, tokenizer_name="whitespace", index_option=option)
    with _writing():
        tantivy.Index(schema.build(), str(folder))


def open_reader(folder: Path) -> "_Reader":
    return _Reader(folder)


def open_writer(folder: Path) -> "_Writer":
    return _Writer(folder)


def _open(folder: Path) -> tantivy.Index:
    with reading():
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
    return index


class _Reader:
    def __init__(self, folder: Path) -> None:
        index = _open(folder)
        self._schema, self._searcher = index.schema, index.searcher()
        self._frequency = lru_cache(1000)(self._searcher.doc_freq)

    def frequency(self, field: str, word: str) -> int:
        with reading():
            return self._frequency(field, word)

    def word(self, fields: Sequence[str], word: str, spans: Spans) -> Ids:
        return self._all(_any([self._term(field, word) for field in fields]), spans)

    def literal(
        self, fields: Sequence[str], characters: Sequence[str], spans: Spans, besides: str = ""
    ) -> Ids:
        tokens = _pairs(characters).split(" ") if len(characters) > 1 else characters
        names = [f"{field}_{'pairs' if len(characters) > 1 else 'singles'}" for field in fields]
        query = _any([self._run(name, tokens) for name in names])
        if besides:
            query = query.and_must_not_match(*(self._term(field, besides) for field in fields))
        return self._all(query, spans)

    def scores(self, terms: Sequence[Term], among: Ids, shared: Collection[str]) -> Scores:
        found = np.zeros(len(among), np.float32)
        if not (terms := [each for each in terms if self.frequency(each.field, each.word)]):
            return found
        widest = max(self.frequency(term.field, term.word) for term in terms)
        places, scores = self._best_among(self._scoring(terms, shared), among, widest)
        if len(scores) >= EXACT_SCORES < len(among):
            # Cut at the same place however many came, so that the pages of a search agree.
            least = scores[EXACT_SCORES - 1]
            found[:] = 0.9 * least
            places, scores = places[scores > least], scores[scores > least]
        found[places] = scores
        return found

    def _scoring(self, terms: Sequence[Term], shared: Collection[str]) -> Query:
        """Requiring several words leaves far fewer to go through; one alone is quicker without."""
        groups: dict[str, list[Query]] = {}
        for field, word, weight in terms:
            group = groups.setdefault(word if word in shared and len(shared) > 1 else "", [])
            group.append(Query.boost_query(self._term(field, word, "freq"), weight))
        return Query.boolean_query(
            [(Occur.Must if word else Occur.Should, _any(group)) for word, group in groups.items()]
        )

    def _best_among(self, query: Query, among: Ids, widest: int) -> tuple[Ids, Scores]:
        """Go down the best of all articles until enough are among these, or else name them."""
        query, share = self._within(query, [(int(among[0]), int(among[-1]))])
        wanted = min(EXACT_SCORES, len(among))
        limit = int(1.2 * (wanted if len(among) > 2 * wanted else max(share * widest, wanted)))
        while True:
            if limit > HITS_PER_ID * len(among):
                named = Query.term_set_query(self._schema, "id", among.tolist())
                query, limit = query.and_must_match(Query.const_score_query(named, 0)), wanted
            ids, scores = self._best(query, limit)
            places = np.searchsorted(among, ids).clip(max=len(among) - 1)
            is_among = among[places] == ids
            reached = int(np.count_nonzero(is_among))
            if len(ids) < limit or reached >= wanted:
                return places[is_among], scores[is_among]
            limit = max(int(1.3 * limit * wanted / (reached + 1)), 2 * limit)

    def _term(self, field: str, word: str, reads: str = "basic") -> Query:
        return Query.term_query(self._schema, field, word, reads)

    def _run(self, field: str, tokens: Sequence[str]) -> Query:
        if len(tokens) == 1:
            return self._term(field, tokens[0])
        return Query.phrase_query(self._schema, field, list(tokens))

    def _best(self, query: Query, limit: int) -> tuple[Ids, Scores]:
        with reading():
            limit = min(limit, self._searcher.num_docs + 1)
            hits = self._searcher.search(query, limit, count=False).hits
            ids = self._searcher.fast_field_values("id", list(map(itemgetter(1), hits)))
            return np.array(ids, np.int64), np.fromiter(map(itemgetter(0), hits), np.float32)

    def _all(self, query: Query, spans: Spans) -> Ids:
        query, share = self._within(query, spans)
        limit = round(share * self._searcher.num_docs) + 1
        with reading():
            hits = self._searcher.search(query, limit, count=False, order_by_field="id").hits
            return np.fromiter(map(itemgetter(0), hits), np.int64, len(hits))

    def _within(self, query: Query, spans: Spans) -> tuple[Query, float]:
        """The query held to the spans, if that saves work; and the share of the index it sees."""
        ids = sum(last - first + 1 for first, last in spans)
        if ids >= self._searcher.num_docs / 2:
            return query, 1
        ranges = [Query.range_query(self._schema, "id", FieldType.Unsigned, *it) for it in spans]
        inside = Query.const_score_query(_any(ranges), 0)
        return query.and_must_match(inside), ids / self._searcher.num_docs


class _Writer:
    def __init__(self, folder: Path) -> None:
        index = _open(folder)
        self._schema = index.schema
        with _writing():
            self._writer = index.writer(WRITER_HEAP, num_threads=1)

    def replace(self, ids: Sequence[int], documents: Sequence[Document]) -> None:
        with _writing():
            self._writer.delete_documents_by_query(Query.term_set_query(self._schema, "id", ids))
            for document in documents:
                self._writer.add_document(_analysed(document))
            self._writer.commit()

    def close(self) -> None:
        with _writing():
            self._writer.wait_merging_threads()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # Tantivy's word for every failure, a full disk too
        cause = "the disk is full" if "No space left" in str(error) else error
        raise OSError(f"The search index cannot be written: {cause}") from error


def _analysed(document: Document) -> tantivy.Document:
    analysed = tantivy.Document()
    analysed.add_unsigned("id", document.id)
    for field in WORD_FIELDS:
        analysed.add_text(field, " ".join(indexed_words(getattr(document, field))))
    for field in LITERAL_FIELDS:
        tokens = characters(getattr(document, field))
        analysed.add_text(f"{field}_singles", " ".join(set(tokens)))
        analysed.add_text(f"{field}_pairs", _pairs(tokens))
    return analysed


def _any(queries: Sequence[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _pairs(tokens: Sequence[str]) -> str:
    """Each token joined to the next, with spaces between the pairs."""
    pieces = ["", "\x01", "", " "] * (len(tokens) - 1)
    pieces[::4], pieces[2::4] = tokens[:-1], tokens[1:]
    return "".join(pieces)[:-1]
