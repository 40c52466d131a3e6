"""Bringing stars from another reader."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from store import star_reports
from store.errors import JianbaoError, UnavailableError
from webui import fields
from webui.context import now, signed_in, store
from webui.errors import explain
from webui.security import login_required

blueprint = Blueprint("stars", __name__, url_prefix="/clippings/import")

PATIENCE = 2  # seconds; an import that takes longer is followed from the page


@blueprint.get("")
@login_required
def page() -> str:
    """A report is kept until the reader has seen its end."""
    with store().read() as db:
        report = star_reports.load(db, signed_in().id)
    running, failure = bool(report and report.running(now())), ""
    if report and not running:
        if report.failure:
            failure = explain(JianbaoError(report.failure[0], **report.failure[1]))
        with suppress(UnavailableError), store().write() as db:
            star_reports.forget(db, signed_in().id)
    return render_template("apps/stars.html", report=report, running=running, failure=failure)


@blueprint.post("")
@login_required
def upload() -> Response:
    from personal.star_import import start_import  # it brings the whole pipeline with it

    start_import(store(), signed_in().id, fields.upload(), now()).join(PATIENCE)
    return redirect(url_for(".page"), 303)
