"""The base class of every site: declarations, and three hooks that a site may override."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from functools import cache
from urllib.parse import urlsplit

from crawler.entries import Entry, Fetched, Listing
from crawler.memory import Lead
from crawler.poll import Poll
from crawler.process import the_store
from crawler.spider import SourceSpider
from index.categories.taxonomy import Taxonomy, load_taxonomy
from ingest.dates import BEIJING
from ingest.draft import Draft
from ingest.links import is_story
from ingest.pages.article import PageRules, Reading, read_article
from ingest.pages.document import Page
from ingest.urls import url_date
from spiders.harvest import Harvest
from spiders.scope import same_site
from spiders.scripts import ScriptArticle

__all__ = ["Entry", "NewsSpider", "PageRules"]

MAX_DAY_LISTS = 31


class NewsSpider(SourceSpider):
    """Declare `name`, `title`, `home` and `entries`; the rest is optional."""

    entries: Sequence[Entry] = ()
    article_pattern = ""  # searched for in the URL; without one, links are judged by their looks
    rules: PageRules | None = None
    script: ScriptArticle | None = None  # for pages that keep their article in a script
    full_text = True  # False: keep what the lists give, unless the operator asks for pages
    channels: Mapping[str, str] = {}  # a pattern searched for in the URL, to its category
    zone: tzinfo | None = None  # of a page's time that names none; by default its language decides

    def recognise(self, url: str, text: str = "") -> date | bool:
        """Hook: False if the link is not to an article; else its day, or True if it states none.

        `text` is the link's text. The entries of feeds and JSON lists are asked about too, when
        there is an `article_pattern`.
        """
        if self.article_pattern:
            wanted = re.search(self.article_pattern, url) is not None
        else:
            wanted = self.owns(url) and is_story(url, text)
        return wanted and (url_date(url) or True)

    def read(self, page: Page, now: datetime) -> Reading:
        """Hook: read an article's page. The extractor stands in for a selector that fails."""
        reading = read_article(page, now=now, rules=self.rules, zone=self.zone)
        return self.script.improve(reading, page, now) if self.script else reading

    def categorise(self, draft: Draft, listed: str = "") -> str:
        """Hook: the publisher's channel. `listed` is the category of the list that led here."""
        declared = (name for shape, name in self.channels.items() if re.search(shape, draft.url))
        parts = urlsplit(draft.url)
        in_address = [*parts.path.split("/")[1:-1][:2], *(parts.hostname or "").split(".")[:-2]]
        labels = [*declared, listed, draft.category, *in_address]
        return next((label for label in labels if _taxonomy().resolve(label)), draft.category)

    def entry_points(self, now: datetime) -> list[Entry]:
        """`entries`, with each day slot filled for every day of the harvest."""
        today = now.astimezone(self.day_zone)
        days = [today - timedelta(days=back) for back in range(min(self.days, MAX_DAY_LISTS) + 1)]
        return [
            replace(entry, url=entry.url.format(day=day)) if "{day" in entry.url else entry
            for entry in self.entries or [Entry(self.home)]
            for day in (days if "{day" in entry.url else days[:1])
        ]

    def owns(self, url: str) -> bool:
        """Whether the address is on this site."""
        return any(same_site(url, own) for own in (self.home, *(e.url for e in self.entries)))

    def owns_list(self, url: str, first: Entry) -> bool:
        """Whether to follow a list's link to its next page."""
        return same_site(url, first.url) or self.owns(url)

    def wants_entry(self, url: str) -> bool:
        """Whether a feed's entry is within what the source covers."""
        return True

    @property
    def day_zone(self) -> tzinfo:
        """The zone of the days in its addresses."""
        return self.zone or BEIJING

    def wants_pages(self) -> bool:
        """Whether to fetch the page of an entry that is only a summary."""
        chosen = self.source.full_text
        return self.full_text and the_store().settings.full_text if chosen is None else chosen

    def needs_page(self, lead: Lead) -> bool:
        return lead.kind == "link" or (not lead.draft.complete and self.wants_pages())

    def horizon(self, now: datetime) -> datetime | None:
        """What is older than this is not kept. A feed added by its own address has no horizon."""
        return None if self.source.kind == "feed" else now - timedelta(days=self.days)

    def identify(self, poll: Poll, entry: Entry, fetched: Fetched, listing: Listing) -> None:
        """Learn what an entry point's reply says of the source itself."""

    def explore(self, listing: Listing, others: list[Entry], depth: int) -> list[Entry]:
        """The further lists to read. `others` are this list's links that lead to no story."""
        is_sitemap_index = listing.kind == "entry" and depth == 1
        return [Entry(url) for url in listing.feeds] if is_sitemap_index else []

    @classmethod
    def categories(cls) -> list[str]:
        named = [*(entry.category for entry in cls.entries), *cls.channels.values()]
        return list(dict.fromkeys(filter(None, named)))

    async def harvest(self, poll: Poll) -> None:
        await Harvest(self, poll).run(self.entry_points(poll.now))


@cache
def _taxonomy() -> Taxonomy:
    return load_taxonomy(the_store().home)
