"""What a watched page says now, and an article that tells how that differs from before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from html import escape

from ingest.draft import Draft
from ingest.limits import one_line
from ingest.links import Link, is_list, is_story, links, site_name
from ingest.markup import sanitise
from ingest.pages.article import select
from ingest.pages.document import Element, Page
from ingest.pages.layout import lay_out
from ingest.urls import is_file, web_url

MAX_TEXT = 300_000  # characters that are watched
_HEADLINE = 60

# Clocks and visitor counters change at every look, and are no news.
_RESTLESS = re.compile(
    r"(?:访问|访客|浏览|阅读|点击|在线|今天是|今日是|当前时间|现在时间|您是第|你是第"
    r"|\b(?:views?|visits?|visitors?|hits|today is|current time|generated (?:at|in|on))\b)"
    r"(?:量|数|次数|人数|人次)?[\s:：(（]{0,4}\d[\d\s,.:/年月日时分秒-]{0,30}(?:(?:星期|周).)?"
    r"|\d[\d,]{0,12} ?(?:views|visits|次浏览|次阅读|人在线|(?:秒|分钟|小时|天)前"
    r"|(?:second|minute|hour|day)s? ago)"
    r"|^(?:[\d/年月日-]{8,11} ?)?(?:(?:星期|周). ?)?\d\d?:\d\d:\d\d$",
    re.I,
)


@dataclass(frozen=True)
class Snapshot:
    name: str
    links: list[Link]  # to pages
    lines: dict[str, str]  # the text that is no link to a page, each with the file that it links to


def snapshot(page: Page, selector: str = "") -> Snapshot | None:
    """None if the selector finds nothing, or the whole page has neither text nor links."""
    parts = select(page, selector) if selector else [page.tree]
    chosen = set(parts)
    parts = [part for part in parts if chosen.isdisjoint(part.iterancestors())]
    found = {link.url: link for part in parts for link in links(page, part)}
    lines, room = {}, MAX_TEXT
    for text, file in (line for part in parts for line in _lines(page, part)):
        if (room := room - len(text)) < 0:
            break
        lines[text] = file
    if not (found or lines or (selector and parts)):
        return None
    news = (it for it in found.values() if is_story(it.url, it.text) or is_list(it.url, it.text))
    return Snapshot(site_name(page), [link for link in news if link.text], lines)


def change_report(
    url: str, name: str, before: Sequence[str], seen: Snapshot, now: datetime
) -> Draft | None:
    """The new lines, then those that are gone. None if the text is the same in another order."""
    old, new = set(map(_steady, before)), set(map(_steady, seen.lines))
    added = [text for text in seen.lines if _steady(text) not in old]
    removed = [text for text in before if _steady(text) not in new]
    if not (added or removed):
        return None
    paragraphs = [
        *(
            f'<a href="{escape(seen.lines[text])}">{escape(text)}</a>'
            if seen.lines[text]
            else escape(text)
            for text in added
        ),
        *(f"<del>{escape(text)}</del>" for text in removed),
    ]
    told = [*added, *(f"\N{MINUS SIGN} {text}" for text in removed)]
    return Draft(
        url=url,
        title=f"{name}: {one_line(told[0], _HEADLINE)}",
        body="\n".join(told),
        html=sanitise("".join(f"<p>{each}</p>" for each in paragraphs), url),
        published=now,
        discriminator=now.isoformat(),
    )


def _lines(page: Page, part: Element) -> Iterator[tuple[str, str]]:
    for line in lay_out(part).lines:
        targets = (web_url(it.get("href", ""), page.url) for it in line.elements("a"))
        file = next(filter(is_file, targets), "")
        # A list's row comes and goes with its link, which is reported as an article.
        is_row = 3 * line.linked > line.size
        if _steady(line.text).strip() and (file or not is_row):
            yield line.text, file


def _steady(text: str) -> str:
    return _RESTLESS.sub("", text)
