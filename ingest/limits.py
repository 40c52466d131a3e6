"""Makes a draft fit to store: clean characters, bounded sizes and a believable date."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from ingest.draft import Draft
from ingest.urls import clean_url, web_url
from store.logins import without_logins

LONGEST_BODY = 200_000
LONGEST_HTML = 1_000_000
LONGEST_TITLE = 500
LONGEST_NAME = 200  # an author, a credit, a label
LONGEST_GUID = 500
MOST_ENCLOSURES = 50
CLOCK_SKEW = timedelta(minutes=10)
EARLIEST_YEAR = 1800

# NUL and lone surrogates break databases; the other controls would be obeyed by terminals.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def within_limits(draft: Draft, now: datetime) -> Draft | None:
    """The draft as it will be stored; None when it has no web address, or no text at all."""
    draft = cut_to_size(draft)
    url = _link(draft.url)
    title = one_line(draft.title, LONGEST_TITLE)
    lines = _UNSTORABLE.sub("", draft.body).splitlines()
    body = "\n".join(filter(None, map(str.strip, lines)))
    if not url or not (title or body or draft.html or draft.enclosures):
        return None
    return replace(
        draft,
        url=clean_url(url),
        title=title,
        body=body,
        html=without_logins(_UNSTORABLE.sub("", draft.html)),
        published=_believable(draft.published, now),
        first_seen=_believable(draft.first_seen, now),
        category=one_line(draft.category, LONGEST_NAME),
        author=one_line(draft.author, LONGEST_NAME),
        credit=one_line(draft.credit, LONGEST_NAME),
        image=_link(draft.image),
        comments_url=_link(draft.comments_url),
        enclosures=[
            {name: one_line(value, LONGEST_NAME) for name, value in each.items()} | {"url": link}
            for each in draft.enclosures[:MOST_ENCLOSURES]
            if (link := _link(each.get("url", "")))
        ],
        guid=one_line(draft.guid, LONGEST_GUID),
        discriminator=one_line(draft.discriminator, LONGEST_NAME),
        complete=draft.complete and bool(body or draft.html),
    )


def cut_to_size(draft: Draft) -> Draft:
    """Markup cannot be cut short and stay sound, so the plain text stands in for it."""
    html = draft.html if len(draft.html) <= LONGEST_HTML else ""
    return replace(draft, body=draft.body[:LONGEST_BODY], html=html)


def one_line(text: str, longest: int) -> str:
    printable = _UNSTORABLE.sub("", text).strip()[:longest]
    return " ".join(filter(None, map(str.strip, printable.splitlines()))).replace("\t", " ")


def _link(text: str) -> str:
    return without_logins(web_url(_UNSTORABLE.sub("", text), "")) if text else ""


def _believable(moment: datetime | None, now: datetime) -> datetime | None:
    """A date in the future would sit on top of every list."""
    if moment is None or moment.year < EARLIEST_YEAR:
        return None
    return now if moment > now + CLOCK_SKEW else moment
