"""Interest models, ratings, and the record of what was learned."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BigInteger,
    Connection,
    Double,
    case,
    cast,
    delete,
    exists,
    func,
    insert,
    select,
    type_coerce,
)

from store.id_sets import number_columns
from store.schema.articles import article_sources, article_texts
from store.schema.interests import interest_models, lessons, ratings
from store.schema.sources import sources
from store.schema.subscriptions import subscriptions
from store.sql import among, upsert
from store.visibility import Viewer

Kind = Literal["word", "category", "source"]
Vector = dict[str, float]
Features = dict[Kind, Vector]

LONG_AGO = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class Model:
    short: Features = field(default_factory=dict)
    long: Features = field(default_factory=dict)
    learned_at: datetime = LONG_AGO
    by_hand: Features = field(default_factory=dict)
    paused: bool = False
    learning_since: datetime = LONG_AGO


class Rating(NamedTuple):
    story_id: int
    article_id: int
    title: str
    liked: bool
    features: Features
    rated_at: datetime


def model_of(db: Connection, reader_id: int) -> Model:
    query = select(*(interest_models.c[each.name] for each in fields(Model)))
    row = db.execute(query.where(interest_models.c.reader_id == reader_id)).first()
    return Model(*row) if row else Model()


def save_model(db: Connection, reader_id: int, model: Model, vector: Vector) -> None:
    values = vars(model) | {"vector": vector}
    statement = upsert(db, interest_models).values(reader_id=reader_id, **values)
    db.execute(statement.on_conflict_do_update(index_elements=["reader_id"], set_=values))


def interest_vector(db: Connection, reader_id: int) -> Vector:
    """Folded word to weight, of length 1; disliked words weigh below 0. Empty for a new reader."""
    mine = interest_models.c.reader_id == reader_id
    return db.scalar(select(interest_models.c.vector).where(mine)) or {}


def erase(db: Connection, reader_id: int) -> None:
    for table in (interest_models, ratings, lessons):
        db.execute(delete(table).where(table.c.reader_id == reader_id))


def list_ratings(db: Connection, reader_id: int, limit: int) -> list[Rating]:
    """The latest first."""
    query = select(*ratings.c[Rating._fields]).where(ratings.c.reader_id == reader_id)
    rows = db.execute(query.order_by(ratings.c.rated_at.desc()).limit(limit))
    return [Rating(*row) for row in rows]


def verdicts(db: Connection, reader_id: int) -> dict[int, bool]:
    """Whether the reader liked it, by the id of each story that they rated."""
    query = select(ratings.c.story_id, ratings.c.liked).where(ratings.c.reader_id == reader_id)
    return dict(db.execute(query).all())


def ratings_stamp(db: Connection, reader_id: int) -> tuple[object, ...]:
    """Changes whenever the reader's ratings do."""
    signed = case((ratings.c.liked, ratings.c.story_id), else_=-ratings.c.story_id)
    query = select(func.count(), func.sum(signed), func.max(ratings.c.rated_at))
    return tuple(db.execute(query.where(ratings.c.reader_id == reader_id)).one())


def save_rating(db: Connection, reader_id: int, rating: Rating) -> None:
    remove_rating(db, reader_id, rating.story_id)
    db.execute(insert(ratings).values(reader_id=reader_id, **rating._asdict()))


def remove_rating(db: Connection, reader_id: int, story_id: int) -> None:
    mine = delete(ratings).where(ratings.c.reader_id == reader_id)
    db.execute(mine.where(among(ratings.c.story_id, [story_id])))


def record_lesson(
    db: Connection, reader_id: int, kind: str, subject: int, strength: float, now: datetime
) -> float:
    """How much of the strength is new: 0 when the lesson was learned as well before."""
    key = {"reader_id": reader_id, "kind": kind, "subject": subject}
    before: float = db.scalar(select(lessons.c.strength).filter_by(**key)) or 0.0
    if strength <= before:
        return 0.0
    statement = upsert(db, lessons).values(**key, strength=strength, learned_at=now)
    db.execute(statement.on_conflict_do_update(index_elements=key, set_={"strength": strength}))
    return strength - before


def record_lessons(
    db: Connection, reader_id: int, kind: str, subjects: list[int], strength: float, now: datetime
) -> None:
    """Many at once. One that is on record already stays as it is."""
    shared = {"reader_id": reader_id, "kind": kind, "strength": strength, "learned_at": now}
    rows = [shared | {"subject": subject} for subject in subjects]
    db.execute(upsert(db, lessons).on_conflict_do_nothing(), rows)


def forget_lessons(db: Connection, reader_id: int, before: datetime) -> None:
    mine = delete(lessons).where(lessons.c.reader_id == reader_id)
    db.execute(mine.where(lessons.c.learned_at < before))


def last_lessons(
    db: Connection, reader_id: int, kinds: Iterable[str], limit: int
) -> dict[int, datetime]:
    """When each subject was learned, the oldest first."""
    query = select(lessons.c.subject, lessons.c.learned_at).filter_by(reader_id=reader_id)
    # Without the sum, SQLite walks the index of everybody's lessons to find the reader's.
    time = type_coerce(lessons.c.learned_at, Double) + 0
    query = query.where(lessons.c.kind.in_(kinds)).order_by(time.desc())
    return dict(reversed(db.execute(query.limit(limit)).all()))


def recent_lessons(db: Connection, kind: str, since: datetime, limit: int) -> NDArray[np.float64]:
    """Everyone's latest lessons of a kind, oldest first, in three rows: reader, subject, time."""
    time = lessons.c.learned_at
    milliseconds = cast(type_coerce(time, Double) * 1000, BigInteger)
    latest = select(lessons.c.reader_id, lessons.c.subject, milliseconds.label("milliseconds"))
    latest = latest.where(lessons.c.kind == kind, time >= since).order_by(time.desc()).limit(limit)
    found = np.array(number_columns(db, latest)) / [[1], [1], [1000]]
    return np.asarray(found[:, np.argsort(found[2])])


def unlearned_sources(db: Connection, reader_id: int, kind: str, since: datetime) -> list[int]:
    """The sources that the reader added since then, that have articles and have taught nothing."""
    source = subscriptions.c.source_id
    taught = select(lessons.c.subject).filter_by(reader_id=reader_id, kind=kind)
    query = select(source).where(
        subscriptions.c.reader_id == reader_id,
        subscriptions.c.added >= since,
        source.not_in(taught),
        exists().where(article_sources.c.source_id == source),
    )
    return list(db.scalars(query.distinct()))


def source_names(db: Connection, viewer: Viewer) -> list[str]:
    """Those that the viewer may lean to or away from."""
    visible = sources.c.public | among(sources.c.id, viewer.scopes)
    names = select(sources.c.title).where(visible, sources.c.title != "")
    return list(db.scalars(names.distinct().order_by(sources.c.title)))


def keywords_of(db: Connection, article_ids: Iterable[int]) -> dict[int, Vector]:
    query = select(article_texts.c.article_id, article_texts.c.keywords)
    return dict(db.execute(query.where(among(article_texts.c.article_id, article_ids))).all())
