"""The admin's pages for readers, invitations and the rules of the instance."""

from flask import Blueprint, redirect, render_template, session, url_for
from flask_babel import gettext as _
from werkzeug import Response

from personal import accounts, housekeeping, passwords
from personal.mail import mail_is_set_up
from personal.typed import whole_number
from store import passes, readers, site_rules, subscriptions
from store.database import Connection
from store.errors import NotFoundError
from store.housekeeping import count_aged
from store.readers import Reader
from webui import fields
from webui.context import now, store
from webui.security import admin_required
from webui.syndication import full_address

blueprint = Blueprint("admin", __name__, url_prefix="/admin")


@blueprint.get("")
@admin_required
def users() -> str:
    with store().read() as db:
        return render_template(
            "admin/users.html",
            readers=readers.list_readers(db),
            following=subscriptions.subscription_counts(db),
            invitations=passes.valid(db, "invitation", now()),
            link=session.pop("link", None),
        )


@blueprint.post("/invitations")
@admin_required
def invite() -> Response:
    with store().write() as db:
        token = accounts.invite(db, fields.text("note"), now())
    return _show_link(_("Invitation link: it works once, for 7 days"), "signin.register", token)


@blueprint.post("/invitations/revoke")
@admin_required
def revoke_invitation() -> Response:
    with store().write() as db:
        for invitation_id in fields.chosen_ids():
            passes.revoke(db, "invitation", invitation_id)
    return fields.done(_("The invitation is withdrawn."), "admin.users")


@blueprint.post("/readers/reset")
@admin_required
def reset_link() -> Response:
    with store().write() as db:
        reader = _chosen_reader(db)
        token = passwords.issue_reset(db, reader, now())
    label = _("Password link for %(name)s: it works once, for a day", name=reader.name)
    return _show_link(label, "signin.reset", token)


@blueprint.post("/readers/role")
@admin_required
def set_role() -> Response:
    with store().write() as db:
        accounts.set_admin(db, _chosen_reader(db), fields.ticked("admin"))
    return fields.done(_("Saved."), "admin.users")


@blueprint.post("/readers/delete")
@admin_required
def delete_reader() -> Response:
    with store().write() as db:
        reader = _chosen_reader(db)
        accounts.delete_account(db, reader)
    return fields.done(_("%(name)s is deleted.", name=reader.name), "admin.users")


@blueprint.get("/rules")
@admin_required
def rules() -> str:
    settings = store().settings
    with store().read() as db:
        at = housekeeping.next_tidy(db, now(), settings.timezone)
        oldest = housekeeping.oldest_kept(db, at)
        return render_template(
            "admin/rules.html",
            at=at,
            aged=count_aged(db, oldest) if oldest else 0,
            rules=site_rules.get(db),
            mail_lacks_address=mail_is_set_up(settings) and not settings.base_url,
        )


@blueprint.post("/rules")
@admin_required
def save_rules() -> Response:
    with store().write() as db:
        quota = whole_number(fields.text("source_quota"), 0, site_rules.LARGEST_QUOTA)
        site_rules.change(
            db,
            visitors_may_browse=fields.ticked("visitors_may_browse"),
            open_registration=fields.ticked("open_registration"),
            source_quota=site_rules.DEFAULT_QUOTA if quota is None else quota,
        )
    return fields.done(_("Saved."), "admin.rules")


@blueprint.post("/age-limit")
@admin_required
def save_age_limit() -> Response:
    with store().write() as db:
        housekeeping.set_age_limit(db, fields.text("age_limit_days"))
    return fields.done(_("Saved."), "admin.rules")


def _chosen_reader(db: Connection) -> Reader:
    if reader := readers.get(db, fields.optional_id("id") or 0):
        return reader
    raise NotFoundError("There is no such reader.")


def _show_link(label: str, endpoint: str, token: str) -> Response:
    """Show it once, on the next page. Without BASE_URL it has the address that the admin uses."""
    session["link"] = [label, full_address(endpoint, token=token)]
    return redirect(url_for("admin.users"), 303)
