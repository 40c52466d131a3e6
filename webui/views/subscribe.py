"""Subscribing: by address, from the catalogue, by keywords, or from an OPML file.

What reads feeds and pages is imported on first use, to keep the idle server small.
"""

import re

from flask import Blueprint, flash, render_template, request
from flask_babel import gettext as _
from werkzeug import Response

from network.errors import NetworkError, RefusedError
from personal import subscribing
from personal.subscribing import Wish
from personal.typed import whole_number
from store import sources
from store.errors import BadInputError
from store.searches import SERVICES, offered_services, search_options
from store.source_options import MAX_DEPTH, MAX_PAGES, NO_OPTIONS, checked_options
from webui import fields
from webui.context import folder_tree, go_back, now, signed_in, store
from webui.errors import explain
from webui.security import login_required

blueprint = Blueprint("subscribe", __name__, url_prefix="/subscriptions")


@blueprint.get("/add")
@login_required
def address() -> str:
    return _address_page()


@blueprint.post("/add")
@login_required
def preview_or_subscribe() -> str | Response:
    wish = _wish()
    if not fields.ticked("preview"):
        return _subscribe(wish)
    from personal.preview import preview

    try:
        return _address_page(preview=preview(store(), signed_in(), wish.url, now()))
    except NetworkError as error:
        return _address_page(problem=explain(error), refused=isinstance(error, RefusedError))


@blueprint.post("/follow")
@login_required
def follow() -> Response:
    """One click in the catalogue: the button's value is a source's id and a channel."""
    source_id, _colon, channel = fields.text("source").partition(":")
    with store().write() as db:
        added = subscribing.follow(db, signed_in(), fields.as_id(source_id) or 0, now(), channel)
    flash(_("Subscribed to %(title)s.", title=added.title), "ok")
    return go_back()


@blueprint.get("/keywords")
@login_required
def keywords() -> str:
    settings = store().settings
    return render_template(
        "subscriptions/keywords.html",
        root=folder_tree(),
        services=[(name, SERVICES[name]) for name in offered_services(settings)],
        builtin_allowed=settings.builtin_sources,
    )


@blueprint.post("/keywords")
@login_required
def follow_keywords() -> Response:
    # To the store, no service means all of them; here it must not send the words to any.
    if not (services := request.form.getlist("service")):
        raise BadInputError("Tick at least one first.")
    options = search_options(
        store().settings, fields.text("words"), services, titles_only=fields.ticked("titles_only")
    )
    return _subscribe(Wish("", "search", options))


@blueprint.get("/opml")
@login_required
def opml() -> str:
    return render_template("subscriptions/opml.html")


@blueprint.post("/opml")
@login_required
def import_opml() -> str | Response:
    from personal.opml_transfer import import_opml

    report = import_opml(store(), signed_in(), fields.upload(), now())
    summary = _(
        "Subscriptions added: %(added)s. Already followed: %(known)s.",
        added=report.added,
        known=report.known,
    )
    if not report.refused:
        return fields.done(summary, "subscriptions.manage")
    refused = [(outline, explain(error)) for outline, error in report.refused]
    return render_template("subscriptions/opml.html", summary=summary, refused=refused)


@blueprint.get("/export.opml")
@login_required
def export_opml() -> Response:
    from personal.opml_transfer import export_opml

    with store().read() as db:
        return fields.download(export_opml(db, signed_in()), "jianbao.opml", "text/x-opml")


def _address_page(**values: object) -> str:
    root = folder_tree()
    with store().read() as db:
        offered = sources.list_sources(db, public_only=True)
    return render_template(
        "subscriptions/address.html",
        root=root,
        offered=offered,
        followed={(each.source_id, each.channel): each.id for each in root.all_subscriptions()},
        builtin_allowed=store().settings.builtin_sources,
        **values,
    )


def _wish() -> Wish:
    from personal.wishes import checked_wish

    url = fields.text("url")
    options = checked_options(
        start_urls=fields.text("start_urls").split(),
        examples=fields.text("examples").split(),
        hosts=_listed("hosts"),
        keywords=_listed("keywords"),
        prefix=fields.text("prefix").strip(),
        depth=whole_number(fields.text("depth"), 1, MAX_DEPTH),
        pages=whole_number(fields.text("pages"), 1, MAX_PAGES),
        steered_by=signed_in().id if fields.ticked("steer") else None,
    )
    selector = fields.text("selector").strip()
    if fields.ticked("watch") or selector:
        if options != NO_OPTIONS:
            raise BadInputError("Choose either a focused crawl or a watched page, not both.")
        return checked_wish(signed_in(), Wish(url, "watch", checked_options(selector=selector)))
    if options != NO_OPTIONS:
        return checked_wish(signed_in(), Wish(url, "site", options))
    # A feed that the preview found counts only while the address is the one that was previewed.
    if fields.text("previewed") == url and not fields.ticked("preview"):
        url = fields.text("feed") or url
    return checked_wish(signed_in(), Wish(url))


def _listed(name: str) -> list[str]:
    return list(filter(None, re.split(r"[\s,，、;；]+", fields.text(name))))


def _subscribe(wish: Wish) -> Response:
    title, folder_id = fields.text("title"), fields.optional_id("folder")
    with store().write() as db:
        added = subscribing.subscribe(
            db, signed_in(), wish, now(), title=title, folder_id=folder_id
        )
        if (full_text := fields.yes_or_no("full_text")) is not None:
            subscribing.ask_full_text(db, signed_in(), added.id, full_text)
    message = _("Subscribed to %(title)s.", title=added.title)
    return fields.done(message, "read.page", subscription=added.id)
