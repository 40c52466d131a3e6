"""A parsed page to an article."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import lru_cache
from html import escape

from lxml.cssselect import CSSSelector

from ingest.dates import BEIJING, parse_date, zone_for
from ingest.draft import Draft
from ingest.markup import first_image, sanitise, text_of
from ingest.pages import byline
from ingest.pages.body import caption_lines, picture_lines, story_lines
from ingest.pages.container import Container, find_container, prose_in
from ingest.pages.document import Element, Page
from ingest.pages.embedded import embedded_story
from ingest.pages.headline import check_headline, find_headline, preferred_wording
from ingest.pages.kind import is_story
from ingest.pages.layout import Layout, lay_out, text_in
from ingest.pages.metadata import read_metadata
from ingest.pages.paging import find_next_page
from ingest.pages.players import with_players
from ingest.pages.render import render
from ingest.urls import web_url

_SHELL_LINES = 40  # a page that its scripts have yet to fill has no more
_LABEL = re.compile(r"^(?:来源|來源|作者|by|source)[:：\s]+", re.I)


@dataclass(frozen=True, kw_only=True)
class PageRules:
    """A site's CSS selectors. Where one finds nothing, the general reading takes over."""

    title: str = ""
    published: str = ""
    credit: str = ""
    author: str = ""
    body: str = ""
    drop: str = ""


@dataclass(frozen=True)
class Reading:
    draft: Draft  # the best reading, even of a page that is not an article
    is_article: bool
    next_page: str  # of the same story
    site: str = ""  # as the page names it


def read_article(
    page: Page, *, now: datetime, rules: PageRules | None = None, zone: tzinfo | None = None
) -> Reading:
    """`zone` is that of times that name none; by default the language decides."""
    rules = rules or PageRules()
    metadata = read_metadata(page.tree)
    if not page.url:  # a saved page may still say where it came from
        page = replace(page, url=web_url(metadata.first("url"), ""))
    dropped = select(page, rules.drop)
    layout = lay_out(page.tree, without=set(dropped), fold_menus=True)
    headline = find_headline(layout, metadata)
    ruled = _ruled_container(layout, select(page, rules.body))
    container = ruled or find_container(layout, headline.line)
    story = story_lines(layout, container, headline.line)
    if story and (checked := check_headline(layout, headline, story)) != headline:
        headline = checked
        story = story_lines(layout, container, headline.line)
    if headline.line >= 0 and not any(layout.lines[index].text for index in story):
        story = picture_lines(layout, headline.line) or story

    base = web_url(metadata.first("base"), page.url) or page.url
    around = _surroundings(layout, story, headline.line)
    captions = {layout.lines[index] for index in caption_lines(layout, container, story)}
    body, html = render(
        with_players(layout, story, headline.line, base), captions, container.box, base
    )
    title = ruled_text(page, rules.title) or preferred_wording(headline.text, metadata)
    usual_zone = zone_for(title + body[:200])
    zone = zone or usual_zone
    published = parse_date(ruled_text(page, rules.published), zone=zone, now=now)
    draft = Draft(
        url=page.url,
        title=title,
        body=body,
        html=html,
        published=published or byline.find_published(page, metadata, around, zone=zone, now=now),
        category=byline.find_section(metadata, around, title),
        author=_LABEL.sub("", ruled_text(page, rules.author))
        or byline.find_author(metadata, around, chinese=usual_zone == BEIJING),
        credit=_LABEL.sub("", ruled_text(page, rules.credit))
        or byline.find_credit(metadata, around),
        image=first_image(html) or web_url(metadata.first("image"), base),
    )
    is_article = bool(ruled and story) or is_story(
        layout, container, story, title=title, headline=headline.line, dated=bool(draft.published)
    )
    could_be_shell = metadata.first("published") or len(layout.lines) < _SHELL_LINES
    if not is_article and could_be_shell and (html := sanitise(embedded_story(page), base)):
        draft = replace(
            draft, body=text_of(html), html=html, image=first_image(html) or draft.image
        )
        return Reading(draft, bool(draft.body), "", metadata.first("site"))
    pager = layout.lines[story[-1] : story[-1] + 30] if is_article else []
    # A site's rules may drop its pager from the text.
    pager += (line for it in dropped if it.find(".//a") is not None for line in lay_out(it).lines)
    return Reading(draft, is_article, find_next_page(pager, page.url), metadata.first("site"))


def join_pages(first: Draft, later: Draft) -> Draft:
    """The story so far, with a later page after it. A page that adds nothing is left out."""
    seen = set(first.body.split("\n"))
    lines = later.body.split("\n")
    html = later.html
    while lines and lines[0] in seen:  # a standfirst that is repeated on every page
        html = html.removeprefix(f"<p>{escape(lines.pop(0), quote=False)}</p>")
    if not lines and html in first.html:
        return first
    return replace(
        first,
        body="\n".join([first.body, *lines]).strip(),
        html=first.html + html,
        image=first.image or later.image,
    )


def _surroundings(layout: Layout, story: list[int], headline: int) -> byline.Surroundings:
    lines = layout.lines
    first, last = (story[0], story[-1]) if story else (headline + 1, headline)
    top = headline if headline >= 0 else max(first - 8, -1)
    opening = next((index for index in story if lines[index].size > 150), first)
    return byline.Surroundings(
        below_headline=lines[top + 1 : min(max(opening, first + 1), top + 25)],
        above_headline=lines[max(top - 30, 0) : top if headline >= 0 else first][::-1],
        story=[lines[index] for index in story],
        after_story=lines[last + 1 : last + 6],
    )


def _ruled_container(layout: Layout, elements: list[Element]) -> Container | None:
    """The smallest box around all that the body selector found."""
    chosen = set(elements)
    boxes = [box for box in layout.boxes if box.element in chosen] if chosen else []
    if not boxes:
        return None
    start, end = min(box.start for box in boxes), max(box.end for box in boxes)
    outer = next(box for box in boxes[0].lineage() if box.start <= start and end <= box.end)
    prose = [prose_in(line) for line in layout.lines]
    return Container(replace(outer, start=start, end=end), {}, prose, prose)


def ruled_text(page: Page, selector: str) -> str:
    texts = (element.get("content") or text_in(element) for element in select(page, selector))
    return next(filter(None, texts), "").strip()


def select(page: Page, selector: str) -> list[Element]:
    return list(_compiled(selector)(page.tree)) if selector else []


@lru_cache(maxsize=512)
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")
