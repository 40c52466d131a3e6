"""What an address says by itself: its clean form, its identity, its day, and whether it is a story.

Addresses come from strangers, so nothing here raises on a malformed one.
"""

import re
from datetime import date
from functools import lru_cache
from urllib.parse import SplitResult, quote, unquote, unquote_to_bytes, urljoin, urlsplit

from store.long_keys import fitted

LONGEST_URL = 4096

_REDIRECTOR = re.compile(
    r"/(?:redirect|redir|apiclick|url|link|l|out|go|goto|jump|away)(?:\.[a-z]{3,4})?/?$", re.I
)
_TARGET = re.compile(r"(?:^|&)(?:url|u|q|to|target|link)=(https?(?:(://).*|%3a[^&]*))", re.I)
_TRACKING = re.compile(
    r"(?:utm|ktm|mtm|pk|hmsr|_hs|mc|oly|wt|ns)[_.].*|at_(?:medium|campaign|custom|link|ptr|format).*"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|_ga|_gl|_hs(?:enc|mi)|igshid|mkt_tok|spm|spm_id_from|scm"
    r"|xtor|ncid|ocid|cmpid|smid|smtyp|icid|ref_src|wfr|chksm|isappinstalled|vd_source"
    r"|share_(?:source|medium|token|from|plat)|sharer_.*|hm(?:sr|pl|cu|kw|ci)|jsessionid|phpsessid"
)
# Names that some sites use for tracking and others to choose the page.
_OFTEN_TRACKING = {"from", "f", "ref", "source", "src", "cmp", "emc", "partner", "mod", "rss"}
_FROM_FEED = re.compile(r"rss|feed|atom|timeline|singlemessage|groupmessage|pcsearch", re.I)
_SITE_TRACKING = {
    "sina.com.cn": {"cre", "mod", "loc", "r", "rfunc", "doct", "tj", "tr", "vt", "pos"},
    "mp.weixin.qq.com": {"scene", "srcid", "mpshare", "exportkey", "pass_ticket"},
    "theguardian.com": {"cmp"},
    "36kr.com": {"f"},
}
_SAME_SITE = re.compile(r"^(?:www|m)\.(?=.+\.)")
_STATIC_PAGE = re.compile(r"\.s?html?$", re.I)
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp)$", re.I)

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR = r"(199\d|20\d\d)"
_DAY_SHAPES = [
    re.compile(shape, re.I)
    for shape in (
        # A day that has a path step to itself must fill it: /2023/05/10-ways is no date.
        rf"(?<!\d){_YEAR}[-_/](\d\d?|{'|'.join(_MONTHS)})/(\d\d?)(?=/|$)",
        rf"/{_YEAR}(\d\d)/(\d\d)(?=/|$)",
        rf"/{_YEAR}/(\d\d)-?(\d\d)(?=/|$)",
        rf"(?<!\d){_YEAR}[-_.](\d\d)[-_.](\d\d)(?!\d)",
        rf"/{_YEAR}-(\d\d?)-(\d\d?)(?=/|$)",
        rf"/[a-z]?{_YEAR}(\d\d)(\d\d)(?![\da-f]{{24}})(?!\d)",
        rf"[-_]{_YEAR}(\d\d)(\d\d)(?=[-_/]|$)",
        rf"/{_YEAR}(\d\d)(\d\d)\d{{6,12}}\.[a-z]+$",
        r"/([0-3]\d)/(\d\d)(\d\d)/[0-2]\d/",
    )
]
_DAY_IN_QUERY = re.compile(rf"(?:^|&)(?:date|day)={_YEAR}-?(\d\d)-?(\d\d)(?:&|$)")

_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|jsonp?|xml|rss|atom|pdf|docx?|xlsx?|pptx?|wps|zip|rar"
    r"|7z|gz|apk|exe|dmg|mp[34]|m4[av]|ogg|opus|wav|mov|flv|m3u8|torrent|csv|txt)$",
    re.I,
)
_NOT_NEWS = re.compile(
    r"/(?:tags?|topics?|keywords?|users?|authors?|profiles?|people|members?|categor(?:y|ies)|search"
    r"|login|signin|register|about|aboutus|contact|help|page|special|zt|zt_d|zhuanti|columns?)/"
)
_LIST_NAME = re.compile(r"(?:index|default|list|node|channel|news|more|page)(?:[-_]\w*|\d{0,3})")
_NUMBERED_FOLDER = re.compile(r"/GB/[\d/]+(?:index\d*\.html)?$|/\d+/index\d*\.s?html?$")
_PAGE_ENDING = re.compile(r"(?:\.[a-z]{1,5})+$")
_STORY_ID = re.compile(r"\d{5}|^(?=.*[a-z]\d)(?=.*\d[a-z])[a-z\d]{10,}$")
_STORY_STEP = re.compile(
    r"/(?:articles?|posts?|story|stories|archives|detail|content|news|[acps])/(?:\d+|[\w-]{11,})$"
)
_ID_IN_QUERY = re.compile(r"(?:^|&)(?:p|id|aid|mid|(?:news|article|doc|content|info)_?id)=\w*\d")


def web_url(link: str, base: str) -> str:
    """The link as an absolute http(s) address, or "" when it is anything else."""
    if not (link := link.strip()):
        return ""
    try:
        url = link if link.startswith(("http://", "https://")) else urljoin(base, link)
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return parts.geturl() if usable and len(url) <= LONGEST_URL else ""


def host_of(url: str) -> str:
    return (_split(url).hostname or "").rstrip(".")


def clean_url(url: str) -> str:
    """The address of the page itself: no redirector, no tracking, no place within the page."""
    parts = _split(url)
    if not parts.netloc:
        return url.strip()
    for _ in range(5):
        target = _REDIRECTOR.search(parts.path) and _TARGET.search(parts.query)
        if not target or not (inner := web_url(target[1] if target[2] else unquote(target[1]), "")):
            break
        parts = _split(inner)
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _tracks(pair, parts))
    # Single-page sites keep the story's address after the hash.
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    path = re.sub(r";jsessionid=[^/]*", "", parts.path, flags=re.I)
    return parts._replace(path=path, query=query, fragment=route).geturl()


@lru_cache(maxsize=4096)  # a crawl asks a dozen times about each address
def url_key(url: str) -> str:
    """Equal for two spellings of one page's address. It is not itself an address."""
    parts = _split(clean_url(url))
    if not parts.netloc:
        return url.strip()
    host = _SAME_SITE.sub("", parts.netloc.rpartition("@")[2].lower())
    key = host.removesuffix(":443" if parts.scheme == "https" else ":80").rstrip(".")
    key += _same_escapes(_INDEX_FILE.sub("", parts.path).rstrip("/"))
    if parts.query:
        key += "?" + "&".join(sorted(map(_same_escapes, parts.query.split("&"))))
    return fitted(f"{key}#{parts.fragment}" if parts.fragment else key)


def url_date(url: str) -> date | None:
    """The calendar day that the address states, if it states a whole one."""
    parts = _split(clean_url(url))
    if found := _find_day(parts.path):
        return found[0]
    stated = _DAY_IN_QUERY.search(parts.query)
    return _day(stated) if stated else None


def is_file(url: str) -> bool:
    return _FILE.search(url.partition("?")[0][-10:]) is not None


def looks_like_article(url: str) -> bool:
    """Whether the address is shaped like one story's, rather than a list's or a tool's."""
    parts = _split(clean_url(url))
    path = unquote(parts.path).lower()
    if is_file(path):
        return False
    path = _PAGE_ENDING.sub("", _INDEX_FILE.sub("", path).rstrip("/"))
    name = path.rpartition("/")[2]
    if _LIST_NAME.fullmatch(name) and not name.startswith("news"):
        return False
    if found := _find_day(parts.path):
        rest = _PAGE_ENDING.sub("", parts.path[found[1] :].lower()).strip("/")
        if not rest:  # the day ends a headline, or names a day's list
            return name.count("-") >= 5
        return not re.fullmatch(r"(?:news|index|page/)_?\d*", rest)
    if _NOT_NEWS.search(path) or _NUMBERED_FOLDER.search(parts.path):
        return False
    return bool(
        _ID_IN_QUERY.search(parts.query.lower())
        or _STORY_ID.search(name)
        or name.count("-") >= 3
        or (_STORY_STEP.search(path) and re.search(r"\d", name))
        or re.search(r"/(?:199\d|20\d\d)/\d\d/[^/]{3,}$|/\d+/\d{3}/\d{3}$", path)
    )


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url.strip())
    except ValueError:
        return urlsplit("")


def _tracks(pair: str, parts: SplitResult) -> bool:
    name, _, value = pair.lower().partition("=")
    if _TRACKING.fullmatch(name):
        return True
    if name in _OFTEN_TRACKING and not value.isdigit():
        names_a_story = _STATIC_PAGE.search(parts.path) and re.search(r"\d{3}", parts.path)
        if names_a_story or (_FROM_FEED.search(pair) and name != "f" and len(parts.path) > 1):
            return True
    host = "." + parts.netloc.lower()
    return any(name in _SITE_TRACKING[site] for site in _SITE_TRACKING if host.endswith("." + site))


def _same_escapes(text: str) -> str:
    """One spelling for 新, %E6%96%B0 and %e6%96%b0, leaving escaped separators escaped."""
    pieces = re.split(r"([/=+])", text)
    pieces[::2] = (
        quote(unquote_to_bytes(piece.encode(errors="replace")), safe=":,;@!")
        for piece in pieces[::2]
    )
    return "".join(pieces)


def _find_day(path: str) -> tuple[date, int] | None:
    """The day in a path, and where it ends."""
    for shape in _DAY_SHAPES:
        for stated in shape.finditer(path):
            if day := _day(stated):
                return day, stated.end(3)
    return None


def _day(stated: re.Match[str]) -> date | None:
    year, month, day = stated.groups()
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
        return date(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
    except ValueError:
        return None
