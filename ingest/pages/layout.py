"""One walk over a tree, which lays it out as a browser would: lines of text inside boxes."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from ingest.pages.document import Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

PLAYERS = ("audio", "iframe", "object", "video")

_BOX, _MENU, _BREAK, _UNSEEN, _LINK, _IMAGE, _STYLE, _SPAN, _LIST = range(9)
_KINDS = {
    tag: kind
    for kind, tags in (
        (_BOX, "address article aside blockquote body caption center dd details div dl dt"),
        (_BOX, "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup li main"),
        (_BOX, "marquee menu ol p pre section summary table tbody td th thead tr"),
        (_LIST, "nav ul"),
        (_UNSEEN, "button canvas datalist dialog map noembed noframes noscript"),
        (_UNSEEN, "rp rt script select style svg template textarea title"),
        (_UNSEEN, " ".join(PLAYERS)),
        (_BREAK, "br hr"),
        (_LINK, "a"),
        (_SPAN, "span"),
        (_IMAGE, "img"),
        (_STYLE, "b code del em i s strong sub sup"),
    )
    for tag in tags.split()
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.I)
_HIDING_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader|tooltip|rollover", re.I)
_IS_MENU = etree.XPath(
    "descendant::a[5] and not(descendant::text()[normalize-space()][not(ancestor::a[1])][1])"
    " and descendant::a[normalize-space()][1]",
    regexp=False,
)
_SPACES = re.compile(r"[^\S\u3000]+")


@dataclass(slots=True, eq=False)
class Box:
    """A block element, which holds ``lines[start:end]``."""

    element: Element
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0

    def holds(self, index: int) -> bool:
        return self.start <= index < self.end

    def lineage(self, most: int = -1) -> Iterator["Box"]:
        """This box, then those around it."""
        box: Box | None = self
        while box and most:
            yield box
            box, most = box.parent, most - 1

    @property
    def names(self) -> str:
        return f"{self.element.get('class', '')} {self.element.get('id', '')}"[:300]


# Text, or an inline element with whether it opens (True) or closes there.
Part = str | tuple[Element, bool]


@dataclass(slots=True, eq=False)
class Line:
    """A paragraph. Sizes count UTF-8 bytes, so that a Chinese character weighs three letters."""

    text: str  # empty when there are only images
    size: int
    linked: int  # how much of the size lies inside links
    box: Box
    parts: list[Part]

    @property
    def is_link(self) -> bool:
        return self.linked > 0.6 * self.size

    @property
    def look(self) -> tuple[str, str | None]:
        """Equal for paragraphs that a template sets alike."""
        return self.box.tag, self.box.element.get("class")

    @property
    def spaced(self) -> str:
        """The text with a space between inline elements, which a style sheet may set apart."""
        texts = [part for part in self.parts if isinstance(part, str)]
        return tidy(" ".join(texts)) if len(texts) > 1 else self.text

    def links(self) -> list[Element]:
        may_be_folded = _KINDS.get(self.box.tag) == _LIST
        return list(self.box.element.iter("a")) if may_be_folded else self.elements("a")

    def players(self) -> list[Element]:
        """The one that a line of `Layout.players` stands for."""
        return [] if self.text else [each for tag in PLAYERS for each in self.elements(tag)]

    def elements(self, tag: str) -> list[Element]:
        marks = (part for part in self.parts if not isinstance(part, str))
        return [element for element, opens in marks if opens and element.tag == tag]


@dataclass(frozen=True)
class Layout:
    lines: list[Line]
    boxes: list[Box]  # those that hold a line, inner before outer; the last is the root
    players: list[tuple[int, Line]]  # each with the number of lines above it


def tidy(text: str) -> str:
    """Collapse white space, but keep the ideographic space that parts a Chinese headline."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    if not text.strip("\u200b\ufeff"):
        return ""
    return _SPACES.sub(" ", text) if "\u3000" in text else " ".join(text.split())


@lru_cache(maxsize=4096)
def is_hiding_class(names: str) -> bool:
    return bool(_HIDING_CLASS.search(names))


def is_hidden(element: Element) -> bool:
    style = element.get("style")
    return bool(style and _HIDING_STYLE.search(style)) or element.get("hidden") is not None


def lay_out(  # noqa: C901
    root: Element, without: Collection[Element] = (), *, fold_menus: bool = False
) -> Layout:
    """With `fold_menus`, a menu of bare links is one line: such lists are half of a portal."""
    # One flat loop: it runs twice for every element of every page, and calls would double it.
    lines: list[Line] = []
    boxes: list[Box] = []
    players: list[tuple[int, Line]] = []
    box = Box(root, "html", None, 0)
    parts: list[Part] = []
    whole = ""
    linked, in_link, visible = 0, False, False
    kinds: list[int | None] = []  # of the open elements
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if opens := event == "start":
            tag: str = element.tag  # type: ignore[assignment]
            kind = _KINDS.get(tag)
            if kind == _SPAN:
                kind = _UNSEEN if element.keys() and _is_unseen_span(element) else None
            if kind == _UNSEEN or (without and element in without):
                if tag in PLAYERS and element not in without:
                    players.append((len(lines) + visible, Line("", 0, 0, box, [(element, True)])))
                kinds.append(None)
                walker.skip_subtree()
                continue
            text = element.text
            if kind == _LIST:
                kind = _BOX
                if fold_menus and _IS_MENU(element):
                    kind, text, in_link = _MENU, _all_text(element), True
                    walker.skip_subtree()
            kinds.append(kind)
        else:
            kind = kinds.pop()
            text = element.tail if kinds else None
        if kind is None:
            pass
        elif kind <= _BREAK:
            if visible:
                whole = tidy(whole)
                lines.append(Line(whole, len(whole.encode()), linked, box, parts))
                whole, linked, visible, parts = "", 0, False, []
            elif parts:
                parts = []
            if kind == _BREAK:
                pass
            elif opens:
                box = Box(element, tag, box, len(lines))
            elif box.parent:
                box.end = len(lines)
                in_link = in_link and kind != _MENU
                if box.end > box.start:
                    boxes.append(box)
                box = box.parent
        else:
            parts.append((element, opens))
            if kind == _LINK:
                in_link = opens and element.get("href") is not None
            elif kind == _IMAGE:
                visible = True
        if text and (visible or not text.isspace()):
            visible = True
            parts.append(text)
            whole += text
            if in_link:
                linked += len(text.strip().encode())
    if visible:
        whole = tidy(whole)
        lines.append(Line(whole, len(whole.encode()), linked, box, parts))
    box.end = len(lines)
    return Layout(lines, [*boxes, box], players)


def _all_text(element: Element) -> str:
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return " ".join(text.split())


def _is_unseen_span(element: Element) -> bool:
    names = element.get("class")
    return bool(names and is_hiding_class(names[:300])) or is_hidden(element)


def text_in(element: Element) -> str:
    """An element's visible text on one line."""
    return " ".join(line.text for line in lay_out(element).lines if line.text)
