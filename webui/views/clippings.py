"""A reader's clippings: the list, its search, and the two exports."""

import re
from urllib.parse import quote

from flask import Blueprint, render_template, request
from werkzeug import Response

from personal.clippings import matching, tag_counts
from store.articles import articles_by_id
from store.clippings import Clipping, list_clippings
from store.database import Connection
from store.shelf import PAGE_SIZE
from store.stories import load_stories
from webui import fields
from webui.context import moment_argument, now, signed_in, store, viewer, zone
from webui.ordering import by_interest, interest
from webui.security import login_required

blueprint = Blueprint("clippings", __name__, url_prefix="/clippings")

TYPES = {"md": "text/markdown", "html": "text/html"}

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&~|$]|^[#+=-]|(?<=\d)[.)](?=\s)|#$", re.MULTILINE)
_ADDRESS_SIGNS = re.compile(r"[\s<>()\\]")


@blueprint.get("")
@login_required
def page() -> str:
    # A place in the order, since the clipping that stood there may have been removed since.
    at, first = moment_argument("at"), fields.optional_id("from") or fields.LARGEST_ID
    with store().read() as db:
        kept = list_clippings(db, signed_in().id)
        found = _asked_for(db, kept)
        rest = [it for it in found if not at or (it.clipped_at, it.article_id) <= (at, first)]
        if by_interest():
            points = dict(zip(ids := [e.article_id for e in found], interest(ids), strict=True))
            rest = sorted(found, key=lambda each: -points[each.article_id])[fields.offset() :]
        shown = {each.article_id: each for each in rest[:PAGE_SIZE]}
        stories = load_stories(db, viewer(), shown)
    return render_template(
        "clippings/page.html",
        stories=stories,
        clippings=shown,
        any_kept=bool(kept),
        total=len(found),
        tags=tag_counts(kept),
        next=rest[PAGE_SIZE] if len(rest) > PAGE_SIZE else None,
    )


@blueprint.get("/export.<any(md, html):kind>")
@login_required
def export(kind: str) -> Response:
    """All the clippings, or those of the search or tag that the address names."""
    with store().read() as db:
        found = _asked_for(db, list_clippings(db, signed_in().id))
        articles = articles_by_id(db, [each.article_id for each in found])
    text = render_template(f"clippings/export.{kind}", entries=zip(found, articles, strict=True))
    name = f"clippings-{now().astimezone(zone()):%Y-%m-%d}.{kind}"
    return fields.download(text.encode(), name, TYPES[kind])


@blueprint.app_template_filter()
def markdown_text(text: str) -> str:
    """One line that Markdown shows as it is written."""
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


@blueprint.app_template_filter()
def markdown_address(url: str) -> str:
    return _ADDRESS_SIGNS.sub(lambda sign: quote(sign[0]), url)


def _asked_for(db: Connection, kept: list[Clipping]) -> list[Clipping]:
    words, tag = request.args.get("q", ""), request.args.get("tag", "")
    return matching(db, signed_in().id, kept, words=words, tag=tag)
