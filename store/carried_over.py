"""What a restore cannot take back: news that has been sent, and a wish to get no more."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from store import channels, deliveries, outbox
from store.channels import REMOVED, Channel
from store.schema import delivery as schema


class Past(NamedTuple):
    channel: Channel
    paused: set[int]  # its deliveries
    sent: set[int]


def note(db: Connection) -> dict[str, Past]:
    """By each channel's token, which no other instance's channel has."""
    return {
        channel.leave_token: Past(
            channel,
            {each.id for each in deliveries.to_channels(db, [channel.id]) if each.paused},
            outbox.stories_sent(db, channel.id),
        )
        for channel in _all_channels(db)
    }


def apply(db: Connection, noted: dict[str, Past]) -> None:
    for channel in _all_channels(db):
        if channel.state == REMOVED or not (past := noted.get(channel.leave_token)):
            continue
        outbox.mark_stories(db, channel.id, past.sent)
        latest = past.channel
        if latest.state == "unsubscribed":
            channels.change(db, channel, state=latest.state, confirm_digest=None)
        elif latest.state != REMOVED:
            place = {"address": latest.address, "secret": latest.secret, "detail": latest.detail}
            channels.change(db, channel, **place)
        for delivery in deliveries.to_channels(db, [channel.id]):
            if latest.state == REMOVED or delivery.id in past.paused:
                deliveries.pause(db, delivery)


def _all_channels(db: Connection) -> list[Channel]:
    return [Channel(*row) for row in db.execute(select(schema.channels))]
