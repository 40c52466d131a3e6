"""What a reader's doings teach their model. Each counts once, and none while learning is paused."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from index.keywords.vectors import text_vector
from index.query import parse_query, wanted_texts
from ingest.hashing import stable_hash
from personal.interests.memory import keep
from personal.interests.model import KINDS, features_of, taught, total, unit
from store import interests, subscriptions
from store.articles import Headline, headlines
from store.database import Connection, Store
from store.errors import BadInputError
from store.interests import Features
from store.shelf import Selection, Shelf
from store.visibility import unmuted_viewer

OPENED = "opened"
RANKED = ("chosen", "offered")  # openings from a list that is not in order of time
STRENGTHS = {OPENED: 1.0, "read": 1.5, "clipped": 3.0, "searched": 1.0, "chosen": 1.0, "feed": 0.5}
GLANCE_SECONDS = 10
THOROUGH_SECONDS = 120
ALL_NEW_FEEDS = 2.0  # shared by feeds that come at once, as from an OPML file
FEEDS_READ = 20
FEED_ARTICLES = 15
REMEMBERED = timedelta(days=30)


def opened(db: Connection, reader_id: int, article: Headline, now: datetime) -> None:
    _learn_story(db, reader_id, OPENED, article, now)


def read_for(
    db: Connection, reader_id: int, article: Headline, seconds: float, now: datetime
) -> None:
    """A glance adds nothing to the opening, and a tab left open no more than a thorough read."""
    share = (seconds - GLANCE_SECONDS) / (THOROUGH_SECONDS - GLANCE_SECONDS)
    _learn_story(db, reader_id, "read", article, now, min(share, 1))


def clipped(db: Connection, reader_id: int, article: Headline, now: datetime) -> None:
    _learn_story(db, reader_id, "clipped", article, now)


def chose(
    db: Connection, home: Path, reader_id: int, article: Headline, query: str, now: datetime
) -> None:
    """The reader picked it from the results, perhaps before they had ever sent the query."""
    with suppress(BadInputError):
        searched(db, home, reader_id, query, now)
    _learn_story(db, reader_id, "chosen", article, now)


def took_offer(db: Connection, reader_id: int, article: Headline, now: datetime) -> None:
    """Opened from For you. That is noted, but teaches no more than any opening."""
    if not interests.model_of(db, reader_id).paused:
        interests.record_lesson(db, reader_id, "offered", article.story_id, 1, now)


def searched(db: Connection, home: Path, reader_id: int, query: str, now: datetime) -> None:
    """Only the words asked for count: not those shut out, nor fields such as `site:`."""
    wanted = " ".join(each.text for each in wanted_texts(parse_query(query, now, UTC)))
    if words := text_vector(db, home, wanted):
        _learn(db, reader_id, "searched", stable_hash(*sorted(words)), features_of(words), now)


def notice_new_feeds(store: Store, reader_id: int, now: datetime) -> None:
    """A new feed has no articles yet, so it teaches when the model is next wanted."""
    with store.read() as db:
        model = interests.model_of(db, reader_id)
        since = max(model.learning_since, now - REMEMBERED)
        new = [] if model.paused else interests.unlearned_sources(db, reader_id, "feed", since)
        if not new:
            return
        samples = _samples(db, reader_id, new[:FEEDS_READ])
    share = min(1, ALL_NEW_FEEDS / STRENGTHS["feed"] / max(len(samples), 1))
    together = {kind: total((each[kind], share) for each in samples) for kind in KINDS}
    with store.write() as db:
        _learn(db, reader_id, "feed", new[0], together, now)
        interests.record_lessons(db, reader_id, "feed", new, STRENGTHS["feed"], now)


def article_features(db: Connection, article: Headline) -> Features:
    keywords = interests.keywords_of(db, [article.id]).get(article.id, {})
    return features_of(keywords, article.category, article.source_title)


def _learn_story(
    db: Connection, reader_id: int, kind: str, article: Headline, now: datetime, share: float = 1
) -> None:
    _learn(db, reader_id, kind, article.story_id, article_features(db, article), now, share)


def _learn(
    db: Connection,
    reader_id: int,
    kind: str,
    subject: int,
    features: Features,
    now: datetime,
    share: float = 1,
) -> None:
    model = interests.model_of(db, reader_id)
    if model.paused:
        return
    interests.forget_lessons(db, reader_id, now - REMEMBERED)
    if news := interests.record_lesson(db, reader_id, kind, subject, STRENGTHS[kind] * share, now):
        keep(db, reader_id, taught(model, features, news, now), now)


def _samples(db: Connection, reader_id: int, source_ids: list[int]) -> list[Features]:
    """What the latest articles of each source, in the channels followed, have in common."""
    viewer = unmuted_viewer(db, reader_id)
    shelf, followed = Shelf(db, viewer), subscriptions.list_subscriptions(db, reader_id)
    samples = []
    for source_id in source_ids:
        selection = Selection(subscriptions=[s for s in followed if s.source_id == source_id])
        latest = headlines(db, viewer, shelf.page(selection, limit=FEED_ARTICLES).article_ids)
        keywords = interests.keywords_of(db, [each.id for each in latest])
        features = [features_of(keywords[e.id], e.category, e.source_title) for e in latest]
        samples.append({kind: unit(total((e[kind], 1) for e in features)) for kind in KINDS})
    return samples
