"""One article: its page, its marks, its note, and its pictures."""

from contextlib import suppress
from dataclasses import dataclass

from flask import Blueprint, flash, make_response, render_template, request, session
from flask_babel import gettext as _
from werkzeug import Response

from personal import clippings, reading
from personal.interests import learning
from personal.pictures import fetch_picture
from store.articles import Article, Headline, article, articles_by_id, copies
from store.clippings import Clipping, of_story
from store.database import Connection
from store.errors import UnavailableError
from store.events import related
from store.stories import Story, as_stories
from store.visibility import unmuted_viewer
from webui import fields
from webui.context import go_back, now, reader, signed_in, store, viewer, wants_fragment
from webui.security import login_required

blueprint = Blueprint("article", __name__, url_prefix="/article/<int:article_id>")

UNDOABLE = 30  # unclippings


@dataclass(frozen=True)
class Opened:
    """All that reading/article.html shows."""

    article: Article
    story: Story
    copies: list[Headline]
    related: list[Headline]
    clipping: Clipping | None


def open_article(article_id: int) -> Opened:
    with store().read() as db:
        found = article(db, viewer(), article_id)
    who = reader()
    if who and _is_looking():
        with suppress(UnavailableError), store().write() as db:  # a full disk can still be read
            reading.open_article(db, who.id, found, now())
            if query := request.args.get("found"):
                learning.chose(db, store().home, who.id, found, query, now())
            elif "offered" in request.args or request.args.get("order") == "interest":
                learning.took_offer(db, who.id, found, now())
    with store().read() as db:
        return Opened(
            found,
            as_stories(db, viewer(), [found])[0],
            [copy for copy in copies(db, viewer(), found.story_id) if copy.id != found.id],
            related(db, viewer(), found),
            of_story(db, who.id, found.story_id, found.id) if who else None,
        )


def own_article(db: Connection, article_id: int) -> Article:
    """For the reader to act on. Mutes play no part, and searching for them would hold the lock."""
    return article(db, unmuted_viewer(db, signed_in().id), article_id)


@blueprint.get("")
def page(article_id: int) -> str:
    return render_template("reading/article_page.html", opened=open_article(article_id))


@blueprint.post("/mark")
@login_required
def mark(article_id: int) -> Response:
    """Sets `read` or `clipped` to 1 or 0, so that sending it twice does no harm."""
    who, removed = signed_in(), None
    with store().write() as db:
        found = _markable(db, article_id)
        if "read" in request.form:
            reading.set_read(db, who.id, found, fields.text("read") == "1", now())
        if fields.text("clipped") == "1":
            tags, note = request.form.get("tags"), request.form.get("note")
            clippings.annotate(db, who.id, found, tags, note, now())
        elif "clipped" in request.form:
            removed = clippings.unclip(db, who.id, found)
    if removed:
        earlier = session.get("unclipped", [])[1 - UNDOABLE :]
        session["unclipped"] = [*earlier, [who.id, removed.article_id]]
    if not wants_fragment():
        return go_back()
    if removed and (removed.note or removed.tags):
        return make_response(render_template("clippings/removed.html", clipping=removed))
    return Response(status=204)


@blueprint.post("/note")
@login_required
def annotate(article_id: int) -> Response:
    tags, note = fields.text("tags"), fields.text("note")
    with store().write() as db:
        found = _markable(db, article_id)
        clipping = clippings.annotate(db, signed_in().id, found, tags, note, now())
    if wants_fragment():
        return make_response(render_template("clippings/saved.html", clipping=clipping))
    flash(_("The clipping is saved."), "ok")
    return go_back()


@blueprint.get("/image")
def image(article_id: int) -> Response:
    with store().read() as db:
        found = article(db, viewer(), article_id)
    content, kind = fetch_picture(store().settings, found, request.args.get("url", ""))
    return Response(content, mimetype=kind, headers={"Cache-Control": "private, max-age=604800"})


def _markable(db: Connection, article_id: int) -> Article:
    """Only its clipping opens an article whose source has gone, yet unclipping can be undone."""
    if [signed_in().id, article_id] in session.get("unclipped", []):
        for found in articles_by_id(db, [article_id]):
            return found
    return own_article(db, article_id)


def _is_looking() -> bool:
    """False when the browser fetches ahead, goes Back, or was told that this is a picture."""
    headers = request.headers
    return (
        request.method == "GET"
        and "prefetch" not in headers.get("Sec-Purpose", "")
        and "HX-History-Restore-Request" not in headers
        and headers.get("Sec-Fetch-Dest", "document") in {"document", "empty"}
    )
