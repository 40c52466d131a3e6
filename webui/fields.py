"""Reading the fields of a posted form, and answering it."""

from typing import Any

from flask import flash, redirect, request, url_for
from werkzeug import Response

from personal.typed import whole_number
from store.errors import BadInputError

LARGEST_ID = 10**18 - 1


def text(name: str) -> str:
    return request.form.get(name, "")


def ticked(name: str) -> bool:
    return bool(request.form.get(name))


def as_id(typed: str) -> int | None:
    return whole_number(typed, 1, LARGEST_ID)


def optional_id(name: str) -> int | None:
    return as_id(request.values.get(name, ""))


def chosen_ids() -> list[int]:
    """Those of the ticked boxes, of which there must be one."""
    ids = list(dict.fromkeys(filter(None, map(as_id, request.form.getlist("id")))))
    if not ids:
        raise BadInputError("Tick at least one first.")
    return ids


def yes_or_no(name: str) -> bool | None:
    return {"yes": True, "no": False}.get(text(name))


def upload() -> bytes:
    if not (file := request.files.get("file")):
        raise BadInputError("Choose a file first.")
    return file.stream.read()


def client_address() -> str:
    """Behind TRUSTED_PROXY, the server has already put the browser's address here."""
    return request.remote_addr or ""


def done(message: str, endpoint: str, **arguments: Any) -> Response:
    flash(message, "ok")
    return redirect(url_for(endpoint, **arguments), 303)


def download(content: bytes, name: str, mimetype: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(content, mimetype=mimetype, headers=headers)


def offset() -> int:
    """Where the page of a long list starts."""
    return whole_number(request.args.get("start", ""), 0, LARGEST_ID) or 0
