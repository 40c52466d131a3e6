"""Standing orders: which topics go to a channel, and when."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from store import outbox
from store.channels import PAPER
from store.errors import NotFoundError
from store.schema.delivery import channels, deliveries
from store.sql import among


@dataclass(frozen=True)
class Delivery:
    id: int
    channel_id: int
    for_you: bool
    all_topics: bool
    topic_ids: list[int]
    schedule: str
    hour: int
    weekday: int  # Monday is 0
    monthday: int
    most: int  # stories of each topic
    separately: bool
    when_empty: bool
    paused: bool
    asked: bool
    saved: datetime
    last_run: datetime
    runs: int
    seen_change: int  # the store's last change at the last run
    after_article: int  # "at once" has passed over the articles up to this one


def to_channels(db: Connection, channel_ids: Iterable[int]) -> list[Delivery]:
    query = select(deliveries).where(among(deliveries.c.channel_id, channel_ids))
    return [Delivery(*row) for row in db.execute(query.order_by(deliveries.c.id))]


def get(db: Connection, reader_id: int, delivery_id: int) -> Delivery:
    query = select(deliveries).join(channels).where(channels.c.reader_id == reader_id)
    if row := db.execute(query.where(deliveries.c.id == delivery_id)).first():
        return Delivery(*row)
    raise NotFoundError("There is no such delivery.")


def add(db: Connection, channel_id: int, now: datetime, **values: Any) -> Delivery:
    statement = insert(deliveries).values(channel_id=channel_id, saved=now, last_run=now, **values)
    return Delivery(*db.execute(statement.returning(*deliveries.c)).one())


def change(db: Connection, delivery: Delivery, **values: Any) -> bool:
    """False if it has run, changed or gone since it was read: of two processes, one wins."""
    unchanged = (deliveries.c.id == delivery.id) & (deliveries.c.runs == delivery.runs)
    statement = update(deliveries).where(unchanged).values(runs=delivery.runs + 1, **values)
    return bool(db.execute(statement).rowcount)


def outgoing(db: Connection, reader_id: int) -> list[Delivery]:
    """Those that leave the instance: all but the paper."""
    theirs = select(channels.c.id).filter_by(reader_id=reader_id).where(channels.c.kind != PAPER)
    return to_channels(db, db.scalars(theirs))


def pause(db: Connection, delivery: Delivery) -> None:
    change(db, delivery, paused=True, asked=False)
    outbox.withdraw(db, delivery.channel_id, delivery.id)


def pause_outgoing(db: Connection, reader_id: int) -> None:
    for delivery in outgoing(db, reader_id):
        pause(db, delivery)


def remove(db: Connection, delivery: Delivery) -> None:
    db.execute(delete(deliveries).where(deliveries.c.id == delivery.id))
