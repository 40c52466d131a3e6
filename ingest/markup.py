"""HTML from the web, made safe to show or reduced to plain text."""

import re
from html import unescape

import nh3
from lxml import etree

from ingest.pages.document import Element, parse_html
from ingest.pages.layout import PLAYERS, lay_out
from ingest.urls import web_url

_TAGS = (
    "a abbr b blockquote br caption cite code dd del div dl dt em figcaption figure h2 h3 h4 h5 h6 "
    "hr i img ins kbd li mark ol p pre q rp rt ruby s section small strong sub sup table tbody td "
    "tfoot th thead tr u ul"
)
_DROPPED_WHOLE = "button noscript script select style svg template textarea title"
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    clean_content_tags={*_DROPPED_WHOLE.split(), *PLAYERS},
    attributes={
        "*": set(),
        "a": {"href"},
        "img": {"src", "alt"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    # Many image hosts refuse a foreign Referer, and none needs to know who is reading.
    set_tag_attribute_values={"img": {"referrerpolicy": "no-referrer", "loading": "lazy"}},
    link_rel="noopener noreferrer nofollow",
    url_schemes={"http", "https"},
    url_relative="deny",
)

# Where lazy loaders keep the real picture, best first; src may then be a placeholder.
_IMAGE_SOURCES = (
    "data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-original-src",
    "data-lazyload", "data-lazy", "data-echo", "data-url", "lazy-src", "real_src", "zoomfile",
    "src", "data-srcset", "srcset",
)  # fmt: skip
_PLAYER_SOURCES = ("data-src", "data-lazy-src", "src", "data")
_PLACEHOLDER = re.compile(
    r"/(?:blank|spacer|pixel|transparent|loading|placeholder|gr[ae]y|1x1)\.(?:gif|png|svg)", re.I
)
_IMAGE = re.compile(r'<img[^<>]*? src="([^"]+)"')
_TINY = frozenset({"0", "1", "2", "0px", "1px"})


def sanitise(html: str, base_url: str) -> str:
    """Keep structure, links and images, with absolute addresses; drop all that could run."""
    root = parse_html(html)
    for element in list(root.iter("a", "img", "h1", "embed", *PLAYERS)):
        if element.tag == "a":
            _keep_only(element, href=web_url(element.get("href", ""), base_url))
        elif element.tag == "img":
            _keep_only(element, src=image_url(element, base_url), alt=element.get("alt", ""))
            if element.get("src") is None:
                element.tag = "span"
        elif element.tag == "h1":
            element.tag = "h2"  # the page that shows it has the headline
        else:
            _link_to_player(element, base_url)
    return make_safe(etree.tostring(root, encoding="unicode", method="html"))


def make_safe(html: str) -> str:
    """The last step of `sanitise`, for HTML whose addresses are absolute already."""
    # Each process adds the two in an order of its own, which would pass for an edit.
    first, second = ' referrerpolicy="no-referrer"', ' loading="lazy"'
    return _CLEANER.clean(html).strip().replace(second + first, first + second)


def text_of(html: str) -> str:
    """The visible text, a paragraph a line."""
    return "\n".join(line.text for line in lay_out(parse_html(html)).lines if line.text)


def first_image(html: str) -> str:
    """The address of the first picture in sanitised HTML."""
    return unescape(image[1]) if (image := _IMAGE.search(html)) else ""


def image_url(image: Element, base_url: str) -> str:
    """The address of the picture that an <img> ends up showing; empty for a tracking pixel."""
    attributes = dict(image.items())
    if attributes.get("width") in _TINY and attributes.get("height") in _TINY:
        return ""
    for name in _IMAGE_SOURCES:
        if link := attributes.get(name, "").strip():
            link = link.split()[0].rstrip(",") if name.endswith("srcset") else link
            if not _PLACEHOLDER.search(link) and (url := web_url(link, base_url)):
                return url
    return ""


def player_url(player: Element, base_url: str) -> str:
    """The address of the video, the sound or the framed page."""
    parts = player.iter(*PLAYERS, "embed", "source")
    links = (part.get(name, "") for part in parts for name in _PLAYER_SOURCES)
    return next(filter(None, (web_url(link, base_url) for link in links)), "")


def _keep_only(element: Element, **attributes: str) -> None:
    element.attrib.clear()
    for name, value in attributes.items():
        if value := "".join(filter(str.isprintable, value)):  # lxml refuses control characters
            element.set(name, value)


def _link_to_player(player: Element, base_url: str) -> None:
    """Nothing is embedded, so leave the reader a way to the video or sound."""
    if url := player_url(player, base_url):
        link = etree.Element("a")
        _keep_only(link, href=url)
        link.text = link.get("href")
        player.addprevious(link)
