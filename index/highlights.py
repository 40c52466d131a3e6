"""Marking a query's hits in the text as it was written, and choosing the passage to show."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

from index.query import Text
from index.text import cut, fold, stem, uneven_foldings
from index.words import FILLER, LETTER, characters, is_unspaced, known, pieces, root, words_of

SNIPPET_LENGTH = 110  # characters of Chinese; twice as many of English
MAX_MARKS = 300
_CONTEXT = 8  # characters on each side of a hit that tell whether it is a word
_CHECKED = 12  # hits in one text whose boundaries are checked
_SENTENCE_END = re.compile(r"[。！？；\n]|[.!?] ")

Span = tuple[int, int]


@dataclass(frozen=True)
class Marked:
    """Plain text, and where in it the hits begin and end."""

    text: str
    marks: tuple[Span, ...] = ()

    def stretches(self) -> Iterator[tuple[str, bool]]:
        """The whole text in order, each stretch with whether it is a hit."""
        place = 0
        for start, end in self.marks:
            yield self.text[place:start], False
            yield self.text[start:end], True
            place = end
        yield self.text[place:], False


class Highlighter:
    def __init__(self, terms: Iterable[Text], field: str) -> None:
        literals: set[str] = set()
        words: set[str] = set()
        for term in terms:
            if term.field not in {"", field}:
                continue
            wanted = {term.text} if term.quoted else {term.text, *_telling(term.text)}
            for text in wanted:
                is_word = not term.quoted and re.fullmatch(f"{LETTER}+", text)
                (words if is_word else literals).add(text)
        self._stems = {stem(word) for word in words}
        patterns = [_literal_pattern(text) for text in sorted(literals, key=len, reverse=True)]
        self._literals = re.compile("|".join(patterns)) if patterns else None
        roots = "|".join(sorted({re.escape(root(word)) for word in words}))
        self._words = re.compile(f"(?<!{LETTER})(?:{roots}){LETTER}*") if words else None

    def mark(self, text: str) -> Marked:
        return Marked(text, _joined(self._hits(text)))

    def snippet(self, text: str, length: int = SNIPPET_LENGTH) -> Marked:
        """The passage with the most of the query in it, on one line."""
        if not is_unspaced(text[:length]):
            length *= 2
        hits = self._hits(text)
        start = _passage_start(text, hits, length)
        end = _word_edge(text, start + length)
        lead = "…" if start else ""
        passage = lead + text[start:end].replace("\n", " ") + ("…" if end < len(text) else "")
        shift = len(lead) - start
        inside = [(a + shift, min(b, end) + shift) for a, b in hits if start <= a < end]
        return Marked(passage, _joined(inside))

    def _hits(self, text: str) -> list[Span]:
        if not (self._literals or self._words):
            return []
        folded = fold(text)
        hits: list[Span] = []
        if self._literals:
            found = [hit.span() for hit in islice(self._literals.finditer(folded), MAX_MARKS)]
            hits += _prefer_words(folded, found)
        if self._words:
            forms = (hit for hit in self._words.finditer(folded) if stem(hit[0]) in self._stems)
            hits += [hit.span() for hit in islice(forms, MAX_MARKS)]
        return _unfolded(text, sorted(hits))


def _telling(text: str) -> set[str]:
    wanted = pieces(text)
    if len(wanted) < 2:
        return set()
    return {*wanted, *(word for word in words_of(text) if len(word) > 1 and word not in FILLER)}


def _literal_pattern(text: str) -> str:
    pattern = r"\s+".join(map(re.escape, text.split()))
    tokens = characters(text)
    if re.match(LETTER, tokens[0]):
        pattern = f"(?<!{LETTER}){pattern}"
    return f"{pattern}(?!{LETTER})" if re.match(LETTER, tokens[-1]) else pattern


def _prefer_words(folded: str, hits: list[Span]) -> list[Span]:
    """Leave 中超 in 其中超过 unmarked, if the text also has it as a word."""
    across = {hit for hit in hits[:_CHECKED] if _is_across_words(folded, *hit)}
    if not across:
        return hits
    as_words = {folded[start:end] for start, end in set(hits) - across}
    return [hit for hit in hits if hit not in across or folded[hit[0] : hit[1]] not in as_words]


def _is_across_words(folded: str, start: int, end: int) -> bool:
    if end - start != 2 or not (
        known(folded[start - 1 : end - 1]) or known(folded[start + 1 : end + 1])
    ):
        return False
    first = max(start - _CONTEXT, 0)
    edges = set(accumulate(map(len, cut(folded[first : end + _CONTEXT])), initial=first))
    return start + 1 in edges and not {start, end} <= edges


def _unfolded(text: str, spans: list[Span]) -> list[Span]:
    """Places in the folded text as places in the text. A character may fold to none, or several."""
    sizes = uneven_foldings()
    if not (spans and sizes):
        return spans
    # Where each uneven character's folding starts and ends, and how far ahead the text then is.
    starts, ends, leads = [], [], [0]
    for hit in _any_of("".join(sizes)).finditer(text):
        starts.append(hit.start() - leads[-1])
        ends.append(starts[-1] + sizes[hit[0]])
        leads.append(hit.end() - ends[-1])
    if not ends:
        return spans

    def character_at(place: int) -> int:
        passed = bisect_right(ends, place)
        return min([place, *starts[passed : passed + 1]]) + leads[passed]

    # A hit takes in the accents that follow its last letter.
    return [(character_at(a), max(character_at(b - 1) + 1, character_at(b))) for a, b in spans]


@lru_cache(1)
def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(characters)}]")


def _joined(spans: list[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _passage_start(text: str, hits: list[Span], length: int) -> int:
    """Shortly before the richest group of hits, at the start of a sentence if one is near."""
    if not hits or len(text) <= length:
        return 0
    lead = length // 4
    starts = [start for start, _ in hits]
    spellings = [text[start:end].lower() for start, end in hits]

    richest = sum(map(len, set(spellings)))
    best, anchor = 0, starts[0]
    for first, start in enumerate(starts):
        last = bisect_left(starts, start + length - lead)
        if (richness := sum(map(len, set(spellings[first:last])))) > best:
            best, anchor = richness, start
        if best == richest:
            break
    if anchor <= lead:
        return 0
    ends = [end.end() for end in _SENTENCE_END.finditer(text, anchor - lead, anchor)]
    return ends[-1] if ends else min(_word_edge(text, anchor - lead), anchor)


def _word_edge(text: str, place: int) -> int:
    """The place, moved on to the end of the English word or number that it falls in."""
    rest = re.match("[A-Za-z0-9]{0,20}", text[place : place + 20])
    return place + (rest.end() if rest else 0)
