"""Is this entry an article that we hold, and if so, what does it change? Pure decisions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from ingest.draft import Draft
from ingest.hashing import stable_hash
from store.articles import Article, Headline
from store.deleted import Trace, trace_of

_RESEMBLANCE = 0.5
_LEAD = 200  # characters: a summary and its full text begin alike
_ABRIDGED = 0.8
_LEAST_AGE_LIMIT = timedelta(days=1)
_AUTHORITY = {"": 0, "model": 1, "publisher": 2, "admin": 3}
_DETAILS = ("label", "author", "credit", "image", "comments_url", "enclosures")


def at_same_link(entry: Headline, held: Sequence[Headline]) -> Headline | None:
    """Which of the articles at the entry's link it is.

    A feed tells its entries apart only while several share the link, so a variant may come and go.
    """
    exact = next((each for each in held if each.variant == entry.variant), None)
    if exact and (entry.variant or len(held) == 1):
        return exact
    alike = (
        each
        for each in held
        if (each.title, each.published) == (entry.title, entry.published)
        and not (each.variant and entry.variant)
    )
    return next(alike, exact)


def is_same_item(entry: Article, held: Article) -> bool:
    """Whether two of title, text and date agree: a guid or a link alone is often used again."""
    if entry.title == held.title and entry.published == held.published:
        return True
    return (
        _resemble(entry.title, held.title)
        + _resemble(entry.body, held.body)
        + (entry.published is not None and entry.published == held.published)
    ) >= 2


def is_another_item(entry: Article | Draft, held: Article) -> bool:
    """Whether neither title nor text is left of what stood at this link."""
    return not (_resemble(entry.title, held.title) or _resemble(entry.body, held.body))


def variant_by_title(title: str) -> str:
    """What sets other news apart from an article that must stay at the same link."""
    return f"{stable_hash(title):x}"


def was_deleted(entry: Article, at_link: Sequence[Trace]) -> bool:
    """Whether it is one of the articles deleted at its link: by its day, or by how it begins."""
    if entry.variant or not at_link:
        return any(each.variant == entry.variant for each in at_link)
    if not (entry.complete or entry.published):
        return True  # it has no day, and a summary need not begin as its page did
    own = trace_of("", entry.published, entry.title, entry.body)
    too_new = entry.published and entry.first_seen - entry.published < _LEAST_AGE_LIMIT
    return any(
        own.opening == each.opening or (own.day and own.day == each.day)
        if each.opening
        else not (each.variant or too_new)
        for each in at_link
    )


def supplants(entry: Article, held: Article) -> bool:
    """Whether it is other news in the article's place. A teaser and its full text may differ so."""
    return entry.complete == held.complete and is_another_item(entry, held)


def merge(held: Article, entry: Article, *, may_edit: bool) -> Article:
    """The article after an edit in place. Full text replaces a summary, but never the reverse.

    Only a source that `may_edit` it can shorten its text, or change its title alone.
    """
    upgrade = entry.complete and not held.complete
    abridged = not may_edit and len(entry.body) < _ABRIDGED * len(held.body)
    rewrite = upgrade or (
        entry.complete == held.complete and bool(entry.body or not held.body) and not abridged
    )
    changes: dict[str, Any] = {
        name: getattr(entry, name)
        for name in _DETAILS
        if getattr(entry, name) and (rewrite or not getattr(held, name))
    }
    if rewrite:
        changes |= {"body": entry.body, "complete": entry.complete}
        if entry.html or entry.body != held.body:
            changes["html"] = entry.html
    cut_short = entry.title.rstrip(".… ") in held.title
    if entry.title and (rewrite or not held.title or (may_edit and not cut_short)):
        changes["title"] = entry.title
    if reworded := rewrite and (entry.body, entry.title) != (held.body, held.title):
        changes |= {"keywords": entry.keywords, "summary": entry.summary}
    if _recategorises(held, entry, reworded):
        changes |= {"category": entry.category, "category_by": entry.category_by}
    return replace(held, **changes, published=_published(held, entry))


def _recategorises(held: Headline, entry: Headline, reworded: bool) -> bool:
    old, new = _AUTHORITY[held.category_by], _AUTHORITY[entry.category_by]
    if max(old, new) <= _AUTHORITY["model"]:
        return reworded
    vaguer = held.category.startswith(f"{entry.category}/")
    return new > old or (new == old and not vaguer)


def _published(held: Headline, entry: Headline) -> datetime | None:
    """Nothing was published after we saw it: a feed that redates its entries cannot lift them."""
    if entry.published is None or held.published is None:
        return entry.published or held.published
    if entry.published > held.first_seen or (held.complete and not entry.complete):
        return held.published
    return entry.published


def _resemble(one: str, other: str) -> bool:
    length = min(len(one), len(other), _LEAD)
    first, second = (
        {text[start : start + 3] for start in range(min(len(text), 2 * length) - 2)}
        for text in (one, other)
    )
    if not first or not second:
        return bool(one) and one == other
    return len(first & second) >= _RESEMBLANCE * min(len(first), len(second))
