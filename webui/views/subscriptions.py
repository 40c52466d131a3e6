"""Managing what a reader follows: the list, one subscription, and folders."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response

from personal import filing, subscribing
from store import runs, sources, subscriptions
from store.errors import BadInputError
from store.health import describe, health
from webui import fields
from webui.context import folder_tree, go_back, now, shelf, signed_in, store
from webui.security import login_required

blueprint = Blueprint("subscriptions", __name__, url_prefix="/subscriptions")
blueprint.add_app_template_global(health)
blueprint.add_app_template_global(describe, "describe_problem")


@blueprint.get("")
@login_required
def manage() -> str:
    root = folder_tree()
    with store().read() as db:
        followed = sources.list_sources(db, {each.source_id for each in root.all_subscriptions()})
    return render_template(
        "subscriptions/manage.html",
        root=root,
        sources={source.id: source for source in followed},
        unread=lambda *chosen: shelf().unread(chosen),
    )


@blueprint.get("/<int:subscription_id>")
@login_required
def detail(subscription_id: int) -> str:
    with store().read() as db:
        subscription = subscriptions.get(db, signed_in().id, subscription_id)
        polls = runs.read_log(db, source_id=subscription.source_id, limit=10)
        return render_template(
            "subscriptions/detail.html",
            subscription=subscription,
            source=sources.get(db, subscription.source_id),
            # Earlier polls would show that somebody else follows a private source.
            polls=[poll for poll in polls if poll.at >= subscription.added],
            root=folder_tree(),
        )


@blueprint.post("/<int:subscription_id>")
@login_required
def change(subscription_id: int) -> Response:
    url = _new_address()
    with store().write() as db:
        subscribing.rename(db, signed_in(), subscription_id, fields.text("title"))
        subscribing.move(db, signed_in(), subscription_id, fields.optional_id("folder"))
        subscribing.ask_full_text(db, signed_in(), subscription_id, fields.yes_or_no("full_text"))
        if url:
            subscribing.change_address(db, signed_in(), subscription_id, url, now())
    return fields.done(_("Saved."), "subscriptions.manage")


def _new_address() -> str | None:
    """The address as it was shown is no change, even if a redirect has moved the source since."""
    if fields.text("url") == fields.text("shown_url"):
        return None
    from ingest.links import source_address  # heavy

    return source_address(fields.text("url"))


@blueprint.post("/chosen")
@login_required
def act_on_chosen() -> Response:
    """Move, refresh or leave the subscriptions that are ticked."""
    ids, action = fields.chosen_ids(), fields.text("do")
    if action == "refresh":
        return _refresh()
    if action not in ("move", "unsubscribe"):
        raise BadInputError("“%(text)s” is not one of the choices.", text=action[:20])
    with store().write() as db:
        for subscription_id in ids:
            if action == "unsubscribe":
                subscribing.unsubscribe(db, signed_in(), subscription_id)
            else:
                subscribing.move(db, signed_in(), subscription_id, fields.optional_id("folder"))
    flash(_("Unsubscribed.") if action == "unsubscribe" else _("Moved."), "ok")
    if fields.ticked("stay"):
        return go_back()
    return redirect(url_for("subscriptions.manage"), 303)


@blueprint.post("/refresh")
@login_required
def refresh() -> Response:
    return _refresh()


def _refresh() -> Response:
    """The subscriptions named by `id`, else those in `folder`, else all."""
    with store().write() as db:
        if "id" in request.form:
            chosen = [subscriptions.get(db, signed_in().id, each) for each in fields.chosen_ids()]
        else:
            chosen = folder_tree().find(fields.optional_id("folder")).all_subscriptions()
        subscribing.refresh(db, signed_in(), chosen, now())
    flash(_("Refreshing: new stories arrive in a moment."), "ok")
    return go_back()


@blueprint.post("/folders")
@login_required
def add_folder() -> Response:
    with store().write() as db:
        filing.add_folder(db, signed_in(), fields.text("name"), fields.optional_id("parent"))
    return fields.done(_("The folder is added."), "subscriptions.manage")


@blueprint.get("/folders/<int:folder_id>")
@login_required
def folder(folder_id: int) -> str:
    root = folder_tree()
    return render_template("subscriptions/folder.html", root=root, folder=root.find(folder_id))


@blueprint.post("/folders/<int:folder_id>")
@login_required
def place_folder(folder_id: int) -> Response:
    name, parent_id = fields.text("name"), fields.optional_id("parent")
    with store().write() as db:
        filing.place_folder(db, signed_in(), folder_id, name, parent_id)
    return fields.done(_("Saved."), "subscriptions.manage")


@blueprint.post("/folders/<int:folder_id>/delete")
@login_required
def delete_folder(folder_id: int) -> Response:
    with store().write() as db:
        filing.delete_folder(db, signed_in(), folder_id)
    return fields.done(_("The folder is deleted."), "subscriptions.manage")
