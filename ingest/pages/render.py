"""Set the story's lines as plain text and as simple HTML, whatever the page nested them in."""

from html import escape
from itertools import groupby

from ingest.markup import image_url, make_safe, player_url
from ingest.pages.layout import HEADINGS, Box, Line
from ingest.pages.wording import is_chinese
from ingest.urls import web_url

_SETTINGS = frozenset({"table", "ul", "ol", "blockquote", "pre"})
_LOOK_UP = 6  # how many boxes above a line may decide how it is set
_LONGEST_CELL = 400  # bytes, on average; a table of longer cells only lays out the page


def render(lines: list[Line], captions: set[Line], container: Box, url: str) -> tuple[str, str]:
    """The text, a paragraph or a table row a line, and the sanitised HTML."""
    html_only = _asides(lines, captions)
    text: list[str] = []
    html: list[str] = []
    for setting, group in groupby(lines, lambda line: _setting(line, container)):
        run = list(group)
        if setting and setting.tag == "table" and (rows := _rows(run)):
            text += (" ".join(line.text for cell in row for line in cell) for row in rows)
            html.append(_table(rows, url))
        else:
            text += (line.text for line in run if line not in html_only)
            html.append(_block(run, captions, setting.tag if setting else "", url))
    body = "\n".join(filter(None, map(str.strip, text)))
    return body, make_safe("".join(html))


def _asides(lines: list[Line], captions: set[Line]) -> set[Line]:
    """Captions that make no sense without their pictures.

    A Chinese caption reports, in full sentences, and a photo story has nothing else to say.
    """
    if 2 * sum(line.size for line in captions) > sum(line.size for line in lines):
        return set()
    return {line for line in captions if not is_chinese(line.text)}


def _setting(line: Line, container: Box) -> Box | None:
    for box in line.box.lineage(_LOOK_UP):
        if box is container and box.tag != "table":
            break
        if box.tag in _SETTINGS:
            return box
    return None


def _cell(line: Line) -> Box:
    return next((box for box in line.box.lineage(_LOOK_UP) if box.tag in ("td", "th")), line.box)


def _rows(run: list[Line]) -> list[list[list[Line]]]:
    """A table of data as rows of cells of lines; nothing for a table that is only layout."""
    by_row = groupby(run, lambda line: _cell(line).parent)
    rows = [[list(cell) for _, cell in groupby(row, _cell)] for _, row in by_row]
    cells = sum(map(len, rows))
    is_data = cells > len(rows) and sum(line.size for line in run) < _LONGEST_CELL * cells
    return rows if is_data else []


def _table(rows: list[list[list[Line]]], url: str) -> str:
    html = ["<table>"]
    for row in rows:
        filled = {_cell(cell[0]).element: cell for cell in row}
        first = next(iter(filled))
        holder = first.getparent()
        html.append("<tr>")
        # Empty cells have no line, yet they keep the columns in place.
        for element in holder if holder is not None and holder.tag == "tr" else filled:
            tag = "th" if element.tag == "th" else "td"
            spans = (
                f' {name}="{escape(value)}"'
                for name in ("colspan", "rowspan")
                if (value := element.get(name))
            )
            content = "<br>".join(_inline(line, url) for line in filled.get(element, ()))
            html.append(f"<{tag}{''.join(spans)}>{content}</{tag}>")
        html.append("</tr>")
    return "".join([*html, "</table>"])


def _block(run: list[Line], captions: set[Line], setting: str, url: str) -> str:
    if setting == "pre":
        return "<pre>{}</pre>".format("\n".join(_inline(line, url) for line in run))
    if setting in ("ul", "ol"):
        items = "".join(f"<li>{_inline(line, url)}</li>" for line in run)
        return f"<{setting}>{items}</{setting}>"
    html: list[str] = []
    picture = ""  # the last paragraph, if it was a picture alone
    for line in run:
        content = _inline(line, url).strip()
        if picture and line in captions:
            html[-1] = f"<figure>{picture}<figcaption>{content}</figcaption></figure>"
        elif line.text or "<img" in content or line.players():
            tag = line.box.tag.replace("h1", "h2") if line.box.tag in HEADINGS else "p"
            html.append(f"<{tag}>{content}</{tag}>")
        picture = content if not line.text and "<img" in content else ""
    return f"<blockquote>{''.join(html)}</blockquote>" if setting == "blockquote" else "".join(html)


def _inline(line: Line, url: str) -> str:
    if len(line.parts) == 1 and line.text:
        return escape(line.text, quote=False)
    if player := line.players():
        link = escape(player_url(player[0], url))
        return f'<a href="{link}">{link}</a>'
    html: list[str] = []
    unclosed: list[object] = []
    for part in line.parts:
        if isinstance(part, str):
            html.append(escape(part, quote=False))
            continue
        element, opens = part
        if element.tag == "img":
            if opens and (source := image_url(element, url)):
                html.append(f'<img src="{escape(source)}" alt="{escape(element.get("alt", ""))}">')
            continue
        if opens:
            unclosed.append(element.tag)
        elif unclosed:
            unclosed.pop()
        if opens and element.tag == "a":
            html.append(f'<a href="{escape(web_url(element.get("href", ""), url))}">')
        else:
            html.append(f"<{'' if opens else '/'}{element.tag!s}>")
    return "".join([*html, *(f"</{tag}>" for tag in reversed(unclosed))])
