"""Bytes to a parsed page."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import chardet
from lxml import etree
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

Element = etree._Element

MAX_PAGE_BYTES = 10 * 2**20  # what lies beyond is not read
MAX_TAGS = 100_000
MAX_FRESH_STARTS = 9  # after nesting too deep for the parser: about 20,000 levels in all
_START_TAG = re.compile(r"<(?!(?:html|head|body)[\s>])[a-z]", re.IGNORECASE)
_SMALL_PAGE = 300_000  # characters: too few to be slow, whatever they are
# The parser's time grows with the square of one tag's attributes.
_OVERLOADED_TAG = re.compile(
    r"<[a-zA-Z](?=[^>]{2000})[^\s<>]*+"
    r"""(?:[\s/]*+[^\s/<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){1000}"""
)

# Over half of a page's bytes, and cheaper to cut than to decode and parse. In Chinese encodings
# too, the byte "<" is never part of another character.
_UNREAD = re.compile(
    rb"<(?<![\"']<)(?:script(?=[\s>])(?![^<>]*ld\+json)[^<]*+(?:<(?!/(?i:script))[^<]*+)*+(?:</[^>]*>?|\Z)"
    rb"|link (?![^<>]*(?i:canonical|alternate|next|feed))[^<>]*+>"
    rb"|(?:textarea|select)(?=[\s>])[^<]*+(?:<(?:/?opt|!--)[^<]*+)*+</(?:textarea|select)>"
    rb"|(?:input |source (?![^<>]*src=))[^<>]*+>"
    rb"|noscript[^<]*+(?:</?(?:img|iframe|style|link)[^<]*+)*+</noscript>"
    rb"|button(?=[\s>])[^<]*+(?:</?(?:span|i|svg|path|use|g|title)[\s>][^<]*+)*+</button>"
    rb"|style(?=[\s>])[^<]*+</style>"
    rb"|svg(?=[\s>])[^<]*+(?:<(?!/?svg|div|p[\s>])[^<]*+)*+</svg>"
    rb"|!--(?!-?>)[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>|\Z))"
)

# Labels are often wrong about these, and their bytes tell them apart.
_RECOGNISABLE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp932", "cp949")
_NOT_CODECS = ("replacement", "x-user-defined")  # labels of the HTML standard's own


@dataclass(frozen=True)
class Page:
    """A parsed page. Several readers share the tree, so none of them changes it."""

    url: str
    tree: Element  # without styles, drawings, form fields, and scripts other than JSON-LD
    source: bytes | str = b""
    content_type: str = ""

    @cached_property
    def text(self) -> str:
        """The whole source, scripts included."""
        source = self.source
        return source if isinstance(source, str) else decode(source, self.content_type)


def parse_page(content: bytes | str, url: str, content_type: str = "") -> Page:
    """Parse anything: what is not text gives an empty page."""
    content = content[:MAX_PAGE_BYTES]
    if isinstance(content, str):
        markup = _UNREAD.sub(b"", content.encode(errors="replace")).decode()
    else:
        markup = decode(_UNREAD.sub(b"", content), content_type)
    return Page(url, parse_html(markup), content, content_type)


def parse_html(text: str) -> Element:
    """The root element of a document or a fragment.

    The parser stops at a depth of 2,048; what follows is then read as if all had been closed.
    """
    text = _within_limits(text)
    root, rest = _parse_to_depth(text)
    for _ in range(MAX_FRESH_STARTS):
        if not rest:
            break
        more, rest = _parse_to_depth(f"<body>{rest}")
        body = root.find("body")
        (root if body is None else body).extend(more[0])
    return root


def _parse_to_depth(text: str) -> tuple[Element, str]:
    """The tree, and the text from the first tag that was too deep for it."""
    # Without huge_tree it stops at 256, which old pages reach by never closing <font>.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root: Element | None = etree.fromstring(text.encode(errors="replace"), parser)
    if root is None:
        return etree.Element("html"), ""
    root.extend(list(root.itersiblings()))  # browsers show what follows a stray </html>
    if not any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        return root, ""
    taken = sum(element.tag not in ("html", "head", "body") for element in root.iter())
    first_left = next(islice(_START_TAG.finditer(text), taken, None), None)
    return root, text[first_left.start() :] if first_left else ""


def _within_limits(text: str) -> str:
    """The text up to the first tag that is one too many, or has a thousand attributes."""
    if len(text) < _SMALL_PAGE:
        return text
    if text.count("<") > MAX_TAGS:
        text = text[: next(islice(re.finditer("<", text), MAX_TAGS, None)).start()]
    overloaded = _OVERLOADED_TAG.search(text)
    return text[: overloaded.start()] if overloaded else text


def decode(content: bytes, content_type: str = "") -> str:
    """The text, or nothing for binary data. The label decides only when the bytes do not."""
    label = http_content_type_encoding(content_type) or html_body_declared_encoding(content)
    if label is None or label in _NOT_CODECS:
        label = "cp1252"
    encoding = chardet.detect(
        content,
        max_bytes=MAX_PAGE_BYTES,
        prefer_superset=True,
        include_encodings=(*_RECOGNISABLE, label),
        no_match_encoding=label,
    )["encoding"]
    return content.decode(encoding, "replace") if encoding else ""
