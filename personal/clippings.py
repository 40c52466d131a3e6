"""Clipping, tagging, annotating and finding clippings again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import compress

import numpy as np

from index.text import fold
from personal.interests import learning
from store import clippings
from store.articles import Headline
from store.clippings import Clipping
from store.database import Connection
from store.errors import BadInputError

MAX_NOTE = 10_000
MAX_TAGS = 20
MAX_TAG = 40
MAX_QUERY = 200

_TAG_BREAKS = re.compile(r"[,，、;；\n]|(?:^|\s)[#＃]|(?<=[一-鿿])\s+(?=[一-鿿])")
_TERMS = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')


def clip(db: Connection, reader_id: int, article: Headline, now: datetime) -> Clipping:
    """The story's clipping, made of this copy if there was none."""
    clipping = clippings.of_story(db, reader_id, article.story_id, article.id)
    if clipping is None:
        clipping = Clipping(article.id, now, [], "")
        clippings.save(db, reader_id, clipping)
        learning.clipped(db, reader_id, article, now)
    return clipping


def unclip(db: Connection, reader_id: int, article: Headline) -> Clipping | None:
    """Give back what was removed, so that it can be offered for undoing."""
    if clipping := clippings.of_story(db, reader_id, article.story_id, article.id):
        clippings.remove(db, reader_id, clipping.article_id)
    return clipping


def annotate(
    db: Connection,
    reader_id: int,
    article: Headline,
    tags: str | None,
    note: str | None,
    now: datetime,
) -> Clipping:
    """Replace the tags and the note, or keep them with None. The article is clipped if need be."""
    clipping = clip(db, reader_id, article, now)
    if tags is not None:
        clipping = clipping._replace(tags=read_tags(tags))
    if note is not None:
        clipping = clipping._replace(note=note.replace("\r\n", "\n").replace("\0", "").strip())
    if len(clipping.note) > MAX_NOTE:
        raise BadInputError("A note may have up to %(limit)s characters.", limit=MAX_NOTE)
    clippings.save(db, reader_id, clipping)
    return clipping


def read_tags(typed: str) -> list[str]:
    """Tags as people type them: "芯片，AI", "#芯片 #AI", "芯片 华为" or "deep learning, chips"."""
    tags: dict[str, str] = {}
    for part in _TAG_BREAKS.split(" ".join(typed.replace("\n", ",").replace("\0", "").split())):
        if tag := part.strip().lstrip("#＃").strip():
            tags.setdefault(fold(tag), tag)
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG for tag in tags.values()):
        raise BadInputError(
            "A clipping may have up to %(count)s tags of up to %(limit)s characters each.",
            count=MAX_TAGS,
            limit=MAX_TAG,
        )
    return list(tags.values())


def tag_counts(kept: Iterable[Clipping]) -> list[tuple[str, int]]:
    """The most used first. Spellings that fold alike are one tag."""
    spellings: dict[str, str] = {}
    tags = (spellings.setdefault(fold(tag), tag) for clipping in kept for tag in clipping.tags)
    return Counter(tags).most_common()


def matching(
    db: Connection, reader_id: int, kept: Sequence[Clipping], *, words: str = "", tag: str = ""
) -> list[Clipping]:
    """Those with the tag that hold every word or "quoted text" in the article, note or tags."""
    if len(words) > MAX_QUERY:
        raise BadInputError("A search may have up to %(limit)s characters.", limit=MAX_QUERY)
    wanted = fold(tag)
    found = [each for each in kept if not wanted or wanted in map(fold, each.tags)]
    if terms := {fold(quoted or word) for quoted, word in _TERMS.findall(words)}:
        texts = dict(clippings.clipped_texts(db, reader_id))
        wholes = ["\n".join([texts[each.article_id], each.note, *each.tags]) for each in found]
        found = list(compress(found, _hold(wholes, terms)))
    return found


def _hold(texts: list[str], terms: set[str]) -> Iterator[bool]:
    """Whether each text, folded, has all the terms.

    Only the characters that could make a match are folded, which is several times as quick.
    """
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    letters = set("".join(terms))
    swaps = [
        (character, folded)
        for character in map(chr, np.flatnonzero(np.bincount(codes)).tolist())
        if (folded := fold(character)) != character and (not folded or letters & set(folded))
    ]
    for text in texts:
        for character, folded in swaps:
            text = text.replace(character, folded)
        yield all(term in text for term in terms)
