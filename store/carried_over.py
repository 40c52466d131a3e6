"""What a restore cannot take back: news that has been sent, and a wish to get it or not."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from store import channels, deliveries, outbox, readers
from store.channels import REMOVED, Channel
from store.deliveries import Delivery
from store.schema import delivery as schema


class Past(NamedTuple):
    channel: Channel
    deliveries: dict[int, Delivery]
    sent: set[int]


def note(db: Connection) -> dict[str, Past]:
    """By each channel's token, which no other instance's channel has."""
    return {
        channel.leave_token: Past(
            channel,
            {each.id: each for each in deliveries.to_channels(db, [channel.id])},
            outbox.stories_sent(db, channel.id),
        )
        for channel in _all_channels(db)
    }


def apply(db: Connection, noted: dict[str, Past]) -> list[str]:
    """Names the readers who get less than the backup would send them."""
    running = _running(db)
    for channel in _all_channels(db):
        if channel.state == REMOVED or not (past := noted.get(channel.leave_token)):
            continue
        outbox.mark_stories(db, channel.id, past.sent)
        latest = past.channel
        if latest.state == "unsubscribed":
            channels.change(db, channel, state=latest.state, confirm_digest=None)
        elif latest.state != REMOVED:
            place = {"address": latest.address, "secret": latest.secret, "detail": latest.detail}
            if latest.state == "open":
                place["state"] = latest.state
            channels.change(db, channel, **place)
        for delivery in deliveries.to_channels(db, [channel.id]):
            since = past.deliveries.get(delivery.id)
            if latest.state == REMOVED or (since and since.paused):
                deliveries.pause(db, delivery)
            elif since and delivery.paused:
                deliveries.change(db, delivery, paused=False, saved=since.saved)
    stopped = {reader_id for reader_id, _ in running - _running(db)}
    return [reader.name for reader in readers.list_readers(db) if reader.id in stopped]


def _running(db: Connection) -> set[tuple[int, int]]:
    return {
        (channel.reader_id, delivery.id)
        for channel in channels.open_channels(db)
        for delivery in deliveries.to_channels(db, [channel.id])
        if not delivery.paused
    }


def _all_channels(db: Connection) -> list[Channel]:
    return [Channel(*row) for row in db.execute(select(schema.channels))]
