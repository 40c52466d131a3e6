"""A reader's changes to their deliveries."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from personal.delivery.letters import unsent_stories
from personal.delivery.schedule import PERIODS
from personal.typed import whole_number
from store import channels, deliveries, outbox, topics
from store.channels import PAPER, Channel
from store.database import Connection
from store.deliveries import Delivery
from store.errors import BadInputError
from store.outbox import Message
from store.visibility import unmuted_viewer

MAX_DELIVERIES = 100  # to one channel
MOST_STORIES = 100
NUMBERS = {"hour": (0, 23), "weekday": (0, 6), "monthday": (1, 31), "most": (1, MOST_STORIES)}
SWITCHES = ("for_you", "all_topics", "separately", "when_empty")


def save_delivery(
    db: Connection,
    channel: Channel,
    form: Mapping[str, str],
    topic_ids: Collection[int],
    now: datetime,
    old: Delivery | None = None,
) -> None:
    before = channels.get(db, channel.reader_id, old.channel_id).kind if old else ""
    if (before == PAPER) != (channel.kind == PAPER):  # the paper has one delivery, and keeps it
        raise BadInputError("There is no such channel.")
    values: dict[str, Any] = {name: bool(form.get(name)) for name in SWITCHES}
    values["topic_ids"] = [topics.get(db, channel.reader_id, each).id for each in set(topic_ids)]
    if not (values["for_you"] or values["all_topics"] or topic_ids):
        raise BadInputError("Choose a topic, or For you.")
    values["schedule"] = "daily" if channel.kind == PAPER else form.get("schedule", "daily")
    if values["schedule"] not in PERIODS:
        raise BadInputError("Choose how often to send.")
    for name, bounds in NUMBERS.items():
        if (number := whole_number(form.get(name, ""), *bounds)) is not None:
            values[name] = number
    if old:
        if old.channel_id != channel.id:
            outbox.withdraw(db, old.channel_id, old.id)
        deliveries.change(db, old, channel_id=channel.id, saved=now, seen_change=0, **values)
    elif len(deliveries.to_channels(db, [channel.id])) >= MAX_DELIVERIES:
        raise BadInputError("A channel takes at most %(limit)s deliveries.", limit=MAX_DELIVERIES)
    else:
        deliveries.add(db, channel.id, now, **values)


def set_paused(db: Connection, delivery: Delivery, paused: bool, now: datetime) -> None:
    if paused:
        deliveries.pause(db, delivery)
    else:
        deliveries.change(db, delivery, paused=False, asked=False, saved=now)


def send_now(db: Connection, delivery: Delivery) -> None:
    deliveries.change(db, delivery, asked=True)
    outbox.retry_now(db, delivery.channel_id)


def skip(db: Connection, reader_id: int, message: Message) -> None:
    """Give up a message that fails. Its stories count as sent, or the next would fail for them."""
    if message.state == "waiting":
        stories = unsent_stories(db, unmuted_viewer(db, reader_id), message)
        outbox.mark_stories(db, message.channel_id, stories)
        outbox.discard(db, message)


def cancel(db: Connection, delivery: Delivery) -> None:
    outbox.withdraw(db, delivery.channel_id, delivery.id)
    deliveries.remove(db, delivery)
