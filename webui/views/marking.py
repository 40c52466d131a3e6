"""Marking a whole list read, and taking that back."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, session, url_for
from werkzeug import Response

from personal.reading import mark_all_read
from store import reads
from store.shelf import Selection
from webui import fields
from webui.context import moment_argument, now, signed_in, store, viewer
from webui.security import local_path, login_required

blueprint = Blueprint("marking", __name__)


def mark_list(selection: Selection, page: str) -> Response:
    """Return to its page. Stories that arrived after the list was shown stay unread."""
    who, shown = viewer(), replace(selection, last_article=fields.optional_id("last"))
    with store().write() as db:
        count = mark_all_read(db, who, shown, now())
    session["marked"] = {"count": count, "at": now().isoformat()}
    return redirect(page, 303)


@blueprint.app_template_global()
def last_marking() -> Any:
    return session.pop("marked", None)


@blueprint.post("/read/undo")
@login_required
def undo() -> Response:
    if marked_at := moment_argument("at"):
        with store().write() as db:
            reads.undo_marking(db, signed_in().id, marked_at)
    return redirect(local_path(fields.text("next"), url_for("read.page")), 303)
