"""The query language, for search, topics, mutes and output feeds alike.

    query  = either...              all must match; AND between them is allowed
    either = signed (OR signed)...  so `a OR b days:3` is `(a OR b) days:3`
    signed = (- | NOT)... unit
    unit   = [field:] (word | "exact text" | "(" query ")")

A stray quote, bracket or operator is passed over: queries are half typed, or pasted headlines.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple
from urllib.parse import unquote

from index.text import fold
from store.errors import BadInputError

MAX_LENGTH = 1000
MAX_TERMS = 64
MAX_DEPTH = 10
MAX_DAYS = 36_500


@dataclass(frozen=True)
class Text:
    text: str  # folded
    field: str = ""  # "title", "body", or "" for either
    quoted: bool = False
    in_prose: bool = False  # quoted as a headline would do it: 走出情绪“围城”


@dataclass(frozen=True)
class Label:
    field: str  # "url", "category", "source" or "site"
    value: str  # folded


@dataclass(frozen=True)
class Period:
    start: datetime | None = None  # included
    end: datetime | None = None  # left out


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Not:
    part: "Query"


Query = Text | Label | Period | AllOf | AnyOf | Not

_PLAIN_FIELDS = ("title", "body", "url", "category", "source", "site", "days", "after", "before")
FIELDS = {name: name for name in _PLAIN_FIELDS} | {
    "标题": "title",
    "正文": "body",
    "网址": "url",
    "类别": "category",
    "来源": "source",
}

_BREAKS = '"“”「」『』()'
TOKEN = re.compile(
    rf"""
      "(?P<quoted>[^"]*)" | ["“](?P<curly>[^"“”]*)["”] | [「『](?P<corner>[^「『」』]*)[」』]
    | (?P<bracket>[()])
    | (?<![^\s(])(?P<minus>[-−])(?=[^\s)-])
    | (?P<word>[^\s{_BREAKS}]+)
    """,
    re.VERBOSE,
)
_SEPARATORS = re.compile(r"[。、;!?《》〈〉【】]|(?<![0-9])[,:]|[,:](?![0-9])")
_EDGES = ".'‘’-—–|/\\*~[]{}<>·&=^`_"
_HAN = "[\u4e00-\u9fff]"
_QUOTATIONS = "(“[^“”]*”)*"  # that stand between one and the sentence
_PROSE_BEFORE = re.compile(rf"(\w[,:、?!》|]?|{_HAN}{{6}} ){_QUOTATIONS}\Z")
_PROSE_AFTER = re.compile(rf"{_QUOTATIONS}([,:、?!《|]?\w| {_HAN}{{6}})")
_ADDRESS = re.compile(r"https?://.|www\.[\w-]+\.\w")
_TRACKING = re.compile(r"(utm_\w*|spm|fbclid|gclid|from|ref|share\w*)=")
_DATE = re.compile(
    r"([0-9]{4})(?:[-/.年]([0-9]{1,2})(?:[-/.月]([0-9]{1,2}))?)?[年月日号]?"
    r"|([0-9]{4})([0-9]{2})([0-9]{2})"
)


class _Token(NamedTuple):
    kind: str  # word, quoted, prose, field, (, ), OR or NOT
    text: str = ""


def parse_query(text: str, now: datetime, zone: tzinfo) -> Query:
    """The query's tree. `days:` counts back from `now`, and dates begin at midnight in `zone`."""
    if len(text) > MAX_LENGTH:
        raise BadInputError("A query may have at most %(limit)s characters.", limit=MAX_LENGTH)
    if not fold(text).strip():
        raise BadInputError("Type something to search for.")
    tree = _Parser(_tokens(unicodedata.normalize("NFKC", text)), now, zone).whole()
    return tree or Text(fold(text).strip(), quoted=True)


def field_term(field: str, value: str) -> str:
    """How a query asks for exactly this value in a field."""
    if re.fullmatch(r"\w[\w./-]*", value) and value not in {"OR", "AND", "NOT"}:
        return f"{field}:{value}"
    return f"{field}:「{value}」" if '"' in value else f'{field}:"{value}"'


def wanted_texts(query: Query) -> Iterator[Text]:
    """The query's text, but for what it excludes."""
    if isinstance(query, Text):
        yield query
    elif isinstance(query, AllOf | AnyOf):
        for part in query.parts:
            yield from wanted_texts(part)


def _tokens(text: str) -> deque[_Token]:
    tokens: deque[_Token] = deque()
    for match in TOKEN.finditer(text):
        kind = match.lastgroup or ""
        is_value = bool(tokens) and tokens[-1].kind == "field"
        if kind == "word":
            tokens += [_Token("word", match[kind])] if is_value else _word_tokens(match[kind])
        elif kind == "bracket":
            tokens.append(_Token(match[kind]))
        elif kind == "minus":
            tokens.append(_Token("NOT"))
        else:
            is_prose = not is_value and _is_prose(match)
            tokens.append(_Token("prose" if is_prose else "quoted", match[kind]))
    return tokens


def _is_prose(quotation: re.Match[str]) -> bool:
    """Quotation marks that belong to a pasted sentence, and so are no request for exact text.

    They touch the text around them, or they are Chinese marks one space from a long run of it.
    """
    before, after = quotation.string[: quotation.start()], quotation.string[quotation.end() :]
    if quotation.lastgroup == "quoted":
        return bool(re.fullmatch(f"{_HAN}{{2}}", before[-1:] + after[:1]))
    return bool(_PROSE_BEFORE.search(before) or _PROSE_AFTER.match(after))


def _word_tokens(word: str) -> list[_Token]:
    if word in {"OR", "NOT", "AND"}:
        return [] if word == "AND" else [_Token(word)]
    name, colon, value = word.partition(":")
    if colon and (field := FIELDS.get(fold(name))):
        return [_Token("field", field), *([_Token("word", value)] if value else [])]
    return [_Token("word", word)]


class _Parser:
    def __init__(self, tokens: deque[_Token], now: datetime, zone: tzinfo) -> None:
        self.tokens = tokens
        self.now = now
        self.zone = zone
        self.terms = 0

    def whole(self) -> Query | None:
        parts = [self._all("", 0)]
        while self._take(")"):
            parts.append(self._all("", 0))
        return _join(AllOf, parts)

    def _all(self, field: str, depth: int) -> Query | None:
        if depth > MAX_DEPTH:
            raise BadInputError("Brackets may be nested at most %(limit)s deep.", limit=MAX_DEPTH)
        parts = []
        while self.tokens and self.tokens[0].kind != ")":
            choices = [self._signed(field, depth)]
            while self._take("OR"):
                choices.append(self._signed(field, depth))
            parts.append(_join(AnyOf, choices))
        return _join(AllOf, parts)

    def _signed(self, field: str, depth: int) -> Query | None:
        negated = False
        while self._take("NOT"):
            negated = not negated
        unit = self._unit(field, depth)
        return Not(unit) if unit and negated else unit

    def _unit(self, field: str, depth: int) -> Query | None:
        if named := self._take("field"):
            field = named.text
            if not self.tokens or self.tokens[0].kind not in {"(", "word", "quoted", "prose"}:
                raise BadInputError("%(field)s: needs a value after the colon.", field=field)
        if self._take("("):
            group = self._all(field, depth + 1)
            self._take(")")
            return group
        token = self._take("word") or self._take("quoted") or self._take("prose")
        value = " ".join(fold(token.text).split()) if token else ""
        return self._term(field, value, token.kind) if token and value else None

    def _term(self, field: str, value: str, kind: str) -> Query | None:
        if field in {"days", "after", "before"}:
            return self._counted(self._period(field, value))
        if field == "url":
            return self._counted(_address(value))
        if field in {"category", "source", "site"}:
            return self._counted(Label(field, value))
        if kind != "word":
            return self._counted(Text(value, field, quoted=True, in_prose=kind == "prose"))
        if not field and _ADDRESS.match(value):
            return self._counted(AnyOf((_address(value), Text(value, quoted=True))))
        texts = (text.strip(_EDGES).removesuffix("'s") for text in _SEPARATORS.split(value))
        return _join(AllOf, [self._counted(Text(text, field)) for text in texts if text])

    def _period(self, field: str, value: str) -> Period:
        if field != "days":
            midnight = _midnight(field, value, self.zone)
            return Period(start=midnight) if field == "after" else Period(end=midnight)
        if not re.fullmatch("[0-9]{1,5}", value) or not 1 <= int(value) <= MAX_DAYS:
            raise BadInputError(
                "days:%(value)s needs a whole number from 1 to %(limit)s, as in days:3.",
                value=value,
                limit=MAX_DAYS,
            )
        return Period(start=self.now - timedelta(days=int(value)))

    def _counted(self, term: Query) -> Query:
        self.terms += 1
        if self.terms > MAX_TERMS:
            raise BadInputError("A query may have at most %(limit)s terms.", limit=MAX_TERMS)
        return term

    def _take(self, kind: str) -> _Token | None:
        return self.tokens.popleft() if self.tokens and self.tokens[0].kind == kind else None


def _join(kind: type[AllOf] | type[AnyOf], parts: list[Query | None]) -> Query | None:
    flat: list[Query] = []
    for part in filter(None, parts):
        flat += part.parts if isinstance(part, kind) else [part]
    return kind(tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


def _address(value: str) -> Query:
    """An address as people paste it: its scheme, fragment and tracking do not count."""
    place, _, parameters = re.sub(r"^(https?://)?(www\.)?|/?#.*", "", value).partition("?")
    wanted = [
        place.rstrip("/") if place != value else place,
        *(pair for pair in parameters.split("&") if not _TRACKING.match(pair)),
    ]
    labels: list[Query | None] = [Label("url", fold(unquote(each))) for each in wanted if each]
    return _join(AllOf, labels) or Label("url", value)


def _midnight(field: str, value: str, zone: tzinfo) -> datetime:
    match = _DATE.fullmatch(value)
    numbers = [int(number) for number in match.groups() if number] if match else [0]
    year, month, day = [*numbers, 1, 1][:3]
    try:
        return datetime(year, month, day, tzinfo=zone)
    except ValueError:
        raise BadInputError(
            "%(field)s:%(value)s needs a date, year first, as in %(field)s:2026-12-01.",
            field=field,
            value=value,
        ) from None
