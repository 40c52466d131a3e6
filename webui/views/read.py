"""A reader's subscriptions: folders, list and article side by side."""

import math
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, jsonify, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response

from store import sources, subscriptions
from store.folders import Folder
from store.health import describe, health, troubles
from store.shelf import Selection
from store.stories import load_stories
from store.subscriptions import Subscription
from webui import fields
from webui.context import folder_tree, shelf, signed_in, store, viewer, wants_fragment
from webui.ordering import asked_page
from webui.security import login_required
from webui.views.article import open_article
from webui.views.dateline import story_count
from webui.views.marking import mark_list

blueprint = Blueprint("read", __name__, url_prefix="/read")

LIST_ARGUMENTS = ("folder", "subscription", "show", "order")
FIRST_PAUSE, LONGEST_PAUSE = 3, 60  # seconds between looks for new stories


@dataclass(frozen=True)
class Chosen:
    """The list that the address asks for."""

    title: str
    selection: Selection
    folder: Folder | None = None
    subscription: Subscription | None = None


@blueprint.get("")
@login_required
def page() -> str:
    article_id = fields.optional_id("open")
    opened = open_article(article_id) if article_id else None
    if opened and request.headers.get("HX-Target") == "pane":
        return render_template("reading/pane.html", opened=opened)
    chosen = _chosen()
    listed = asked_page(chosen.selection)
    with store().read() as db:
        stories = load_stories(db, viewer(), listed.article_ids)
        if wants_fragment():
            return render_template("reading/list.html", stories=stories, next=listed.next)
        ailing = troubles(db, {each.source_id for each in folder_tree().all_subscriptions()})
    return render_template(
        "reading/read.html",
        chosen=chosen,
        stories=stories,
        next=listed.next,
        opened=opened,
        root=folder_tree(),
        unread=_unread_counts(),
        troubles=ailing,
        last_article=shelf().last_article,
        waiting=_awaits_first_fetch(chosen),
        pause=FIRST_PAUSE,
    )


@blueprint.get("/arrivals")
@login_required
def arrivals() -> str:
    """What has come since the list was shown. It is asked soon at first, as after Refresh."""
    chosen, last = _chosen(), fields.optional_id("last") or 0
    then = shelf().count(replace(chosen.selection, last_article=last))
    waiting = "waiting" in request.args
    return render_template(
        "reading/arrivals.html",
        count=shelf().count(chosen.selection).total - then.total,
        last_article=last,
        waiting=waiting,
        fetched=waiting and not _awaits_first_fetch(chosen),
        pause=min(math.ceil(1.5 * (fields.optional_id("pause") or FIRST_PAUSE)), LONGEST_PAUSE),
    )


@blueprint.get("/counts")
@login_required
def counts() -> Response:
    """For the script that keeps the header, and the folders if they are shown, up to date."""
    return jsonify(
        story_count()._asdict() | (_unread_counts() if "folders" in request.args else {})
    )


@blueprint.post("/all")
@login_required
def mark_all() -> Response:
    return mark_list(_chosen().selection, list_url())


@blueprint.app_template_global()
def list_url(endpoint: str = "read.page", **changes: str | int | None) -> str:
    """An address that keeps the choice of list."""
    arguments: dict[str, Any] = {name: request.args.get(name) for name in LIST_ARGUMENTS}
    arguments.update(changes)
    return url_for(endpoint, **arguments)


def _chosen() -> Chosen:
    view = Selection(
        unread=request.args.get("show") != "all", oldest_first=request.args.get("order") == "oldest"
    )
    if subscription_id := fields.optional_id("subscription"):
        with store().read() as db:
            one = subscriptions.get(db, signed_in().id, subscription_id)
        return Chosen(one.title, replace(view, subscriptions=[one]), subscription=one)
    folder = folder_tree().find(fields.optional_id("folder"))
    title = folder.name or _("All subscriptions")
    return Chosen(title, replace(view, subscriptions=folder.all_subscriptions()), folder=folder)


def _awaits_first_fetch(chosen: Chosen) -> bool:
    if chosen.subscription is None:
        return False
    with store().read() as db:
        return health(sources.get(db, chosen.subscription.source_id)) == describe("waiting")


def _unread_counts() -> dict[str, int]:
    root = folder_tree()
    groups = {f"subscription-{each.id}": [each] for each in root.all_subscriptions()}
    groups |= {f"folder-{each.id or 0}": each.all_subscriptions() for each in root.walk()}
    return dict(zip(groups, map(shelf().unread, groups.values()), strict=True))
