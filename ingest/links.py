"""What a parsed page links to: its feeds, its stories, its other lists and its next page."""

import re
from calendar import monthrange
from datetime import date, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from ingest.dates import find_date, zone_for
from ingest.pages.document import Element, Page
from ingest.urls import clean_url, is_file, looks_like_article, url_date, web_url
from store.errors import BadInputError

MAX_LINKS = 5_000  # read from one page
MAX_TEXT = 200

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf|feed)\+(?:xml|json)|text/xml", re.I)
_FEED_PATH = re.compile(r"/(?:feed|rss|atom)/?$|(?:rss|atom|feed|index)[^/]*\.xml$|\.(?:rss|atom)$")
_COMMENTS = re.compile(r"comments?\W+feed|评论", re.I)
_TOOL_PATH = re.compile(
    r"(?:^|[/.])(?:about|contact|privacy|terms|legal-notice|copyright|disclaimer|help|faq|jobs"
    r"|careers|log-?(?:in|out)|sign-?(?:in|up|out)|register|passport|account|cart|subscribe|search"
    r"|share|feedback|sitemap|advertise|tags?|authors?|users?|comments?|download|wp-admin|cdn-cgi)"
    r"(?:[-_]?(?:us|policy|of-use|of-service))?(?:[/.]|$)",
    re.I,
)
_TOOL_TEXT = re.compile(
    r"^(?:关于|联系|登录|注册|退出|帮助|搜索|下载|订阅|招聘|诚聘|广告|客户端|设为|加入|意见|举报)"
    r"|(?:声明|条款|协议|隐私政策|地图|许可证|反馈|[备证]\d+号(?:-\d+)?)$"
    r"|^(?:about|contact|privacy|terms|cookie|log ?in|sign ?(?:in|up)|subscribe|advertise)\b",
    re.I,
)
_NEXT_TEXT = re.compile(
    r"(?:下一?[页頁]|后一?页|更早的?(?:文章|内容)?|加载更多|next(?: page)?"
    r"|older(?: posts| entries| articles| stories| news)?|load more|more stories)[\s>»›→]*|[>»›]",
    re.I,
)
_PAGE_NUMBER = re.compile(r"(?:page[/=_-]?|[?&]p=|index[_-]?|[_-])(\d{1,3})(?:\.\w+|/)?$", re.I)
_PAGER_TEXT = re.compile(
    r"[\W\d]*|第?\d+页|[上下首末尾前后]一?[页頁]\W*|\W*(?:prev(?:ious)?|newer|first|last)\b.{0,9}",
    re.I,
)
_MONTH = re.compile(r"/(199\d|20\d\d)[-_/]?(0[1-9]|1[0-2])(?:/|\.\w+$|$)")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}|[^\W\u3040-\u9fff\uac00-\ud7af]+")
_TITLE_BREAK = re.compile(r"\s*(?:[_|｜]|—+|--+|\s[-–·]\s|(?<![ -~])-|-(?![ -~]))\s*")
_HOME = re.compile(r"(?:网站|官网)?[首主][页頁]|home(?: ?page)?|index|welcome", re.I)
_LONGEST_NAME = 30  # bytes
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?!\d+(?:/|$))", re.I)


class Link(NamedTuple):
    url: str
    text: str
    published: datetime | None = None  # printed beside it on a list


def source_address(typed: str) -> str:
    """The http(s) address that a person meant by what they typed or pasted."""
    text = typed.strip().strip("<>\ufeff\u200b").replace("：//", "://")
    text = re.sub(r"^feed:(?://)?(?=https?:)", "", text, flags=re.I)
    text = re.sub(r"^feed://", "http://", text, flags=re.I)
    if not _SCHEME.match(text):
        # Machines on a home network seldom have a certificate.
        local = re.match(r"[\d.]+(?:/|$)|localhost\b|[^/]*:(?!443\b)\d+", text)
        named = local or re.match(r"/*[\w-]+(?:\.[\w-]+)+", text)
        text = f"{'http' if local else 'https'}://{text.lstrip('/')}" if named else ""
    parts = urlsplit(web_url(text.replace(" ", "%20"), ""))
    if not re.fullmatch(r"[\w.:-]+", parts.hostname or "") or not text.isprintable():
        raise BadInputError("%(text)s is not an http or https address.", text=repr(typed[:100]))
    user, at, host = parts.netloc.rpartition("@")
    return parts._replace(
        netloc=user + at + host.lower(), path=parts.path or "/", fragment=""
    ).geturl()


def links(page: Page, within: Element | None = None) -> list[Link]:
    """Every web page linked to, once each and in order, under the longest text it is given."""
    base = _base(page)
    by_href: dict[str, tuple[str, Element]] = {}
    for anchor in (page.tree if within is None else within).iter("a"):
        href = anchor.get("href") or "#"
        if href.startswith(("#", "javascript:")):
            continue
        text = _label(anchor)
        if href not in by_href or len(text) > len(by_href[href][0]):
            by_href[href] = (text, anchor)
        if len(by_href) == MAX_LINKS:
            break
    found: dict[str, Link] = {}
    for href, (text, anchor) in by_href.items():
        url = clean_url(web_url(href, base))
        if url and not is_file(url) and (url not in found or len(text) > len(found[url].text)):
            found[url] = Link(url, text, _date_beside(anchor, text))
    return list(found.values())


def article_links(page: Page) -> list[Link]:
    return [link for link in links(page) if is_story(link.url, link.text)]


def site_name(page: Page) -> str:
    """What a home or list page calls itself, without the word "home" or a slogan."""
    title = " ".join((page.tree.findtext(".//title") or "")[:MAX_TEXT].split())
    parts = [part for part in _TITLE_BREAK.split(title) if part and not _HOME.fullmatch(part)]
    names = [part for part in parts if len(part.encode()) <= _LONGEST_NAME]
    return " - ".join(names[:2] or parts[:1])


def feed_links(page: Page) -> list[str]:
    """The feeds that the page declares, or else those that it links to."""
    declared = [
        link.get("href", "")
        for link in page.tree.iter("link")
        if "alternate" in link.get("rel", "").lower()
        and _FEED_TYPE.search(link.get("type", ""))
        and not _COMMENTS.search(f"{link.get('href')} {link.get('title')}")
    ]
    hrefs = declared or [
        href
        for anchor in page.tree.iter("a")
        if _FEED_PATH.search((href := anchor.get("href", ""))[-MAX_TEXT:].lower())
    ]
    base = _base(page)
    return list(dict.fromkeys(filter(None, (web_url(href, base) for href in hrefs))))


def next_page(page: Page) -> str:
    """The address of the list's next page, or ""."""
    numbered = _PAGE_NUMBER.search(page.url)
    following = str(int(numbered[1]) + 1) if numbered else "2"
    named: list[str] = []
    by_number: list[str] = []
    for anchor in page.tree.iter("a", "link"):
        text = _label(anchor)
        href = anchor.get("href", "")
        if "next" in anchor.get("rel", "").lower().split() or _NEXT_TEXT.fullmatch(text):
            named.append(href)
        elif text.strip("[]") == following and _PAGE_NUMBER.search(href[-MAX_TEXT:]):
            by_number.append(href)
    base = _base(page)
    urls = (web_url(href.partition("#")[0], base) for href in named + by_number)
    return next((url for url in urls if url and url != page.url), "")


def is_story(url: str, text: str) -> bool:
    """Whether a link, by its address and its text, leads to one story."""
    words = len(_WORD.findall(text))
    if _is_tool(url, text, words):
        return False
    if looks_like_article(url):
        # A menu item may have a number in its address too.
        is_label = 0 < words < 3 and not re.search(r"详|全文|more|read|continue|\d", text, re.I)
        return not is_label or url_date(url) is not None
    parts = urlsplit(url)
    has_name = parts.query or re.sub(r"/index\.\w+$", "", parts.path).strip("/")
    return words >= 4 and bool(has_name)


def is_list(url: str, text: str) -> bool:
    """Whether a link that leads to no story is worth opening as a list of them."""
    words = len(_WORD.findall(text))
    is_pager = _PAGER_TEXT.fullmatch(text) or _NEXT_TEXT.fullmatch(text)
    return words < 4 and not is_pager and not _is_tool(url, text, words)


def latest_day(url: str) -> date | None:
    """The last day that the address allows: its day, or the end of the month that it states."""
    if day := url_date(url):
        return day
    if stated := _MONTH.search(urlsplit(url).path):
        year, month = int(stated[1]), int(stated[2])
        return date(year, month, monthrange(year, month)[1])
    return None


def _is_tool(url: str, text: str, words: int) -> bool:
    if words < 4 and _TOOL_TEXT.search(text):
        return True
    return _TOOL_PATH.search(urlsplit(url).path) is not None and url_date(url) is None


def _base(page: Page) -> str:
    base = page.tree.find("head/base[@href]")
    return page.url if base is None else web_url(base.get("href", ""), page.url) or page.url


def _label(anchor: Element) -> str:
    text = "".join(anchor.itertext()) if len(anchor) else anchor.text or ""
    text = " ".join(text.split())
    title = anchor.get("title", "").strip()
    if len(title) > len(text) and title.startswith(text.rstrip(".…")):
        text = title  # the list cut the headline short
    if not text and (image := anchor.find("img")) is not None:
        text = image.get("alt", "").strip()
    return text[:MAX_TEXT]


def _date_beside(anchor: Element, text: str) -> datetime | None:
    """The date in the link's row, when the row holds little else than the headline."""
    row = anchor.getparent()
    if row is not None and len(row) == 1 and row.tag != "li" and not (anchor.tail or "").strip():
        row = row.getparent()
    if row is None or len(row) > 5 or len(row.findall(".//a")) > 2:
        return None
    rest = " ".join(" ".join(row.itertext()).split()).replace(text, "", 1)
    return find_date(rest, zone=zone_for(text)) if 8 <= len(rest) <= 40 else None
