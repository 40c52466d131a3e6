"""What one message says, in no channel's format, and its cutting to a channel's size."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime, tzinfo
from typing import TypeVar
from uuid import uuid4

from msgspec import Struct, field
from msgspec.structs import replace

from personal.delivery.wording import say
from personal.typed import one_line
from store.stories import Story

NAMED_SECTIONS = 3

Line = TypeVar("Line")


class Item(Struct, frozen=True, kw_only=True):
    article_id: int
    title: str
    url: str
    source: str
    published: datetime | None  # in the reader's zone
    summary: str
    reason: str = ""
    reasons: dict[str, str] = {}  # by language: a paper is read in that of the day it is opened


class Section(Struct, frozen=True, kw_only=True):
    topic_id: int | None  # None is For you
    name: str
    items: list[Item]
    more: int = 0  # stories that did not get in


class Digest(Struct, frozen=True, kw_only=True):
    title: str
    language: str
    sections: list[Section] = []
    note: str = ""  # said in place of stories
    # The same in each try, so that a receiver can tell a repeat.
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]

    def byline(self, item: Item) -> str:
        published = item.published
        when = f"{published:%Y-%m-%d %H:%M}" if published else say(self.language, "undated")
        return " · ".join(filter(None, [item.source, when, item.reason]))

    def rest(self, section: Section) -> str:
        return say(self.language, "more", section.more) if section.more else ""

    def heading(self, section: Section) -> str:
        """Empty where the title says it."""
        return "" if self.title == say(self.language, "title", section.name) else section.name

    def lines(self, story: Callable[[Item], list[Line]], text: Callable[[str], Line]) -> list[Line]:
        """All below the title: `story` writes an item, and `text` any other line."""
        lines = [text(self.note)] if self.note else []
        for section in self.sections:
            lines += [text(f"【{section.name}】")] if self.heading(section) else []
            lines += [line for item in section.items for line in story(item)]
            lines += [text(self.rest(section))] if section.more else []
        return lines


def item_of(story: Story, zone: tzinfo) -> Item:
    headline = story.headline
    return Item(
        article_id=headline.id,
        title=shortened(headline.title or headline.url, 200),
        url=headline.url,
        source=shortened(story.source, 40),
        published=headline.published and headline.published.astimezone(zone),
        summary=shortened(headline.summary, 200),
    )


def shortened(text: str, limit: int) -> str:
    line = one_line(text)
    if len(line) <= limit:
        return line
    kept = line[: limit - 1]
    start, space, last_word = kept.rpartition(" ")
    is_cut_word = space and last_word.isascii() and len(last_word) < 20 and line[limit - 1] != " "
    return (start if is_cut_word else kept) + "…"


def digests_of(
    sections: Sequence[Section], language: str, *, separately: bool, when_empty: bool
) -> list[Digest]:
    filled = [section for section in sections if section.items]
    if filled:
        groups = [[section] for section in filled] if separately else [filled]
        return [
            Digest(title=say(language, "title", _names(g, language)), language=language, sections=g)
            for g in groups
        ]
    if sections and when_empty:
        return [notice(language, "nothing", _names(sections, language))]
    return []


def notice(language: str, phrase: str, *values: object) -> Digest:
    title = say(language, "title", say(language, phrase))
    return Digest(title=title, language=language, note=say(language, f"{phrase}_text", *values))


def split(digest: Digest, fits: Callable[[Digest], bool]) -> Iterator[Digest]:
    """Parts that each fit, cut between stories."""
    part = replace(digest, sections=[])
    for section in digest.sections:
        for item in section.items:
            piece = replace(section, items=[item], more=section.more * (item is section.items[-1]))
            if part.sections and not fits(_with(part, piece)):
                yield part
                part = replace(digest, sections=[], key=uuid4().hex)
            # A story that is too large alone loses its summary, and then its link.
            for smaller in (replace(item, summary=""), replace(item, url="")):
                if not part.sections and not fits(_with(part, piece)):
                    piece = replace(piece, items=[smaller])
            part = _with(part, piece)
    yield part


def only(sections: Sequence[Section], article_ids: Collection[int]) -> list[Section]:
    kept = (
        replace(section, items=[item for item in section.items if item.article_id in article_ids])
        for section in sections
    )
    return [section for section in kept if section.items]


def joined(sections: Sequence[Section], added: Section) -> list[Section]:
    """With the added stories at the end of their topic's section."""
    if all(section.topic_id != added.topic_id for section in sections):
        return [*sections, added]
    return [
        replace(added, items=each.items + added.items) if each.topic_id == added.topic_id else each
        for each in sections
    ]


def _with(digest: Digest, added: Section) -> Digest:
    return replace(digest, sections=joined(digest.sections, added))


def _names(sections: Sequence[Section], language: str) -> str:
    names = say(language, "and").join(shortened(s.name, 60) for s in sections[:NAMED_SECTIONS])
    others = len(sections) - NAMED_SECTIONS
    return say(language, "others", names, others) if others > 0 else names
