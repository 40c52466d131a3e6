"""What is worked out from an article's text: its keywords, summary and category."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from index.categories.classifier import Classifier
from index.categories.taxonomy import load_taxonomy
from index.keywords.dictionary import Dictionary, load_dictionary
from index.keywords.hot import count_keywords
from index.keywords.summary import summarise
from index.keywords.vectors import count_terms, weigh
from index.keywords.words import load_word_list
from store import words
from store.database import Connection, Store

REFRESH_INTERVAL = 200  # articles


@dataclass(frozen=True)
class Analysis:
    keywords: dict[str, float]  # the TF-IDF vector, heaviest first
    terms: str  # every content word as the dictionary counts it, a line each: quick to pickle
    summary: str
    category: str  # "", "体育" or "体育/篮球"
    category_by: str  # "", "publisher" or "model"


class Analyser:
    """Reads the store and never writes it, so it can run in a worker process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._classifier = Classifier(store, load_taxonomy(store.home))
        self._word_list = load_word_list(store.home)
        self._dictionary = Dictionary({}, {})
        self._analysed = self._next_reload = 0

    def analyse(self, title: str, body: str, label: str = "") -> Analysis:
        """`label` is the publisher's channel, which wins where it names a topic."""
        self._refresh()
        text = self._word_list.read(title, body)
        terms = count_terms(text, self._word_list)
        keywords = weigh(terms, self._dictionary)
        category, category_by = self._classifier.file(text, label)
        summary = summarise(title, body, keywords)
        return Analysis(keywords, "\n".join(terms.counts), summary, category, category_by)

    def _refresh(self) -> None:
        if self._analysed % REFRESH_INTERVAL == 0:
            self._classifier.refresh()
            # Only when the archive may have grown by half, to keep the cost an article flat.
            if self._analysed >= self._next_reload:
                self._dictionary = load_dictionary(self._store)
                self._next_reload = self._analysed + self._dictionary.stories // 2
        self._analysed += 1


def remember(db: Connection, stories: Sequence[tuple[Analysis, datetime]], now: datetime) -> None:
    """Count new public stories, each with its date, in the dictionary and for hot words."""
    if not stories:
        return
    counts = Counter({words.EVERY_STORY: len(stories)})
    for analysis, _ in stories:
        counts.update(analysis.terms.splitlines())
    words.add_to_dictionary(db, counts)
    count_keywords(db, [(analysis.keywords, dated) for analysis, dated in stories], now)
