"""Turns every error into a page, a passing notice or JSON, in the reader's language."""

from flask import Flask, jsonify, make_response, render_template, request
from flask_babel import gettext as _
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from store.errors import BadInputError, JianbaoError, NotFoundError
from webui.context import wants_fragment

STATUSES = {BadInputError: 400, NotFoundError: 404, JianbaoError: 503}


def install(app: Flask) -> None:
    app.register_error_handler(JianbaoError, _own_error)
    app.register_error_handler(HTTPException, _http_error)


def explain(error: JianbaoError) -> str:
    """The error's message in the reader's language."""
    return str(_(error.template) % error.values)


def status_of(error: JianbaoError) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind))


def _own_error(error: JianbaoError) -> Response:
    return _answer(str(error) if _is_api() else explain(error), status_of(error))


def _http_error(error: HTTPException) -> Response:
    messages = {
        400: _("The form has expired or is incomplete. Reload the page and try again."),
        401: _("Sign in to see this."),
        403: _("This page is not open to you."),
        404: _("There is no such page."),
        405: _("This address cannot be used that way."),
        413: _("That is too large to accept."),
        429: _("Too many tries. Wait a little, then try again."),
    }
    status = error.code or 500
    message = messages.get(status, _("Something went wrong on the server."))
    response = _answer(str(error.description) if _is_api() else message, status)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _is_api() -> bool:
    return request.path.startswith("/api/")


def _answer(message: str, status: int) -> Response:
    if _is_api():
        return make_response(jsonify(error=message), status)
    if wants_fragment() or ("HX-Request" in request.headers and request.method != "GET"):
        # The page stays as it is, so that nothing typed into it is lost.
        toast = render_template("shell/toast.html", message=message, kind="error")
        headers = {
            "HX-Retarget": "#toasts",
            "HX-Reswap": "innerHTML show:none",
            "HX-Reselect": ".notice",
            "HX-Push-Url": "false",
        }
        return make_response(toast, status, headers)
    page = render_template("shell/error.html", message=message, status=status)
    return make_response(page, status)
