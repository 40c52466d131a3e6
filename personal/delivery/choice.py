"""Which stories one run of a delivery takes."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec import structs

from index.categories.taxonomy import Taxonomy
from index.search import Searcher
from personal.accounts import LANGUAGES
from personal.delivery.digest import Item, Section, item_of, shortened
from personal.delivery.schedule import AT_ONCE, counted_from, oldest_news
from personal.delivery.wording import say
from personal.for_you import for_you
from personal.interests.learning import notice_new_feeds
from personal.interests.reasons import Reason
from personal.mutes import viewer_for
from personal.topics import matching
from store import deliveries, outbox, topics
from store.channels import Channel
from store.database import Connection, Store
from store.deliveries import Delivery
from store.id_sets import IdSet, as_numbers, is_among
from store.ledger import current_ledger
from store.readers import Reader
from store.shelf import Selection, Shelf
from store.stories import Story, load_stories
from store.topics import Topic
from store.visibility import Viewer


def zone_of(reader: Reader, channel: Channel) -> ZoneInfo:
    return ZoneInfo(reader.timezone or channel.timezone)


def language_of(reader: Reader, channel: Channel) -> str:
    return reader.language or channel.language


def topics_of(delivery: Delivery, own: list[Topic]) -> list[Topic]:
    return [topic for topic in own if delivery.all_topics or topic.id in delivery.topic_ids]


@dataclass(frozen=True)
class Choice:
    delivery: Delivery
    sections: list[Section]  # the empty ones too
    story_ids: set[int]
    seen_change: int
    after_article: int

    def claim(self, db: Connection, now: datetime) -> bool:
        """Record the run. False if another process got there first, and this choice is void."""
        return deliveries.change(
            db,
            self.delivery,
            asked=False,
            saved=min(self.delivery.saved, now),
            last_run=now,
            seen_change=self.seen_change,
            after_article=self.after_article,
        )


@dataclass(frozen=True)
class Chooser:
    """For one channel at one moment."""

    store: Store
    searcher: Searcher
    taxonomy: Taxonomy
    reader: Reader
    channel: Channel
    now: datetime

    @property
    def zone(self) -> ZoneInfo:
        return zone_of(self.reader, self.channel)

    @property
    def language(self) -> str:
        return language_of(self.reader, self.channel)

    def viewer(self) -> Viewer:
        return viewer_for(self.store, self.searcher, self.reader.id, self.now, self.zone)

    def choose(self, delivery: Delivery, on_their_way: Collection[int] = ()) -> Choice:
        """A story goes under the first topic that takes it; For you picks from what is left."""
        indexed, viewer = self.searcher.progress(), self.viewer()
        if delivery.for_you:
            notice_new_feeds(self.store, self.reader.id, self.now)
        with self.store.read() as db:
            shelf, ledger = Shelf(db, viewer), current_ledger(db)
            wanted = topics_of(delivery, topics.list_topics(db, self.reader.id))
            spent = outbox.stories_sent(db, self.channel.id) | set(on_their_way)
        recent = ledger.time >= oldest_news(delivery, self.now).timestamp()
        at_once = delivery.schedule == AT_ONCE
        if at_once:
            spent.update(ledger.story[recent & (ledger.article <= delivery.after_article)].tolist())

        taken, lists = set(spent), []
        for topic in wanted:
            then = counted_from(delivery, self.now)
            found = matching(self.searcher, viewer, topic.query, then, self.zone)
            ids = as_numbers(found.article_ids or ())
            ids = ids[is_among(ids, ledger.article[recent])]
            new = replace(found, article_ids=IdSet(ids), without_stories=list(taken))
            newest = shelf.page(new, limit=delivery.most).article_ids
            lists.append((topic, newest, shelf.count(new).total))
            taken.update(shelf.story_ids(Selection(article_ids=newest)))
        sections = self._sections(viewer, lists)
        full = any(section.more for section in sections)
        if delivery.for_you:
            sections.insert(0, self._recommended(delivery, viewer, shelf, taken))
            full |= len(sections[0].items) == delivery.most
        # Else what did not get in would follow minute by minute, as a flood.
        passed = indexed.newest_id if at_once and full else delivery.after_article
        return Choice(delivery, sections, taken - spent, indexed.change, passed)

    def _sections(self, viewer: Viewer, lists: list[tuple[Topic, list[int], int]]) -> list[Section]:
        """From each topic with the articles that it takes, and how many it had to choose from."""
        with self.store.read() as db:
            stories = load_stories(db, viewer, (each for _, ids, _ in lists for each in ids))
        items = {story.headline.id: item_of(story, self.zone) for story in stories}
        return [
            Section(
                topic_id=topic.id,
                name=topic.name,
                items=[items[each] for each in ids if each in items],
                more=total - len(ids),
            )
            for topic, ids, total in lists
        ]

    def _recommended(
        self, delivery: Delivery, viewer: Viewer, shelf: Shelf, taken: set[int]
    ) -> Section:
        with self.store.read() as db:
            best = for_you(
                db,
                viewer,
                self.now,
                limit=delivery.most,
                without_stories=taken,
                since=oldest_news(delivery, self.now),
                shelf=shelf,
            )
        if delivery.schedule == AT_ONCE:  # the best of each minute would be every story there is
            best = [each for each in best if each.reason.words]
        taken.update(each.story.headline.story_id for each in best)
        items = [self._explained(each.story, each.reason) for each in best]
        return Section(topic_id=None, name=say(self.language, "for_you"), items=items)

    def _explained(self, story: Story, reason: Reason) -> Item:
        reasons = {each: shortened(reason.text(each, self.taxonomy), 100) for each in LANGUAGES}
        item = item_of(story, self.zone)
        return structs.replace(item, reason=reasons[self.language], reasons=reasons)
