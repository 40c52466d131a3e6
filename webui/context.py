"""What a view knows of the instance, of the person asking, and of the request."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from threading import RLock
from typing import TYPE_CHECKING, TypeVar, cast
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

from flask import Flask, current_app, g, redirect, request
from werkzeug import Response

from index.categories.taxonomy import Taxonomy, load_taxonomy
from personal.mutes import viewer_for
from store import folders
from store.database import Store
from store.errors import BadInputError
from store.readers import Reader
from store.shelf import Shelf
from store.story_sets import Marks, marks_of
from store.visibility import VISITOR, Viewer
from webui.security import sending_page, signed_in_reader

if TYPE_CHECKING:
    from index.search import Searcher

T = TypeVar("T")

_making = RLock()


def install(app: Flask, opened: Store) -> None:
    app.extensions["store"] = opened
    app.jinja_env.globals.update(
        reader=reader, now=now, zone=zone, taxonomy=taxonomy, url_with=url_with
    )


def per_request(make: Callable[[], T]) -> Callable[[], T]:
    """Work a value out once a request."""

    @wraps(make)
    def kept() -> T:
        values = g.setdefault("kept", {})
        if make not in values:
            values[make] = make()
        return cast(T, values[make])

    return kept


def per_app(make: Callable[[], T]) -> Callable[[], T]:
    """Make a long-lived object when it is first needed."""

    @wraps(make)
    def kept() -> T:
        values = current_app.extensions.setdefault("kept", {})
        if make not in values:
            with _making:
                if make not in values:
                    values[make] = make()
        return cast(T, values[make])

    return kept


def store() -> Store:
    return cast(Store, current_app.extensions["store"])


@per_app
def searcher() -> "Searcher":
    from index.search import Searcher

    return Searcher(store())


@per_app
def taxonomy() -> Taxonomy:
    return load_taxonomy(store().home)


@per_request
def now() -> datetime:
    return datetime.now(UTC)


def reader() -> Reader | None:
    return signed_in_reader()


def signed_in() -> Reader:
    """The reader, in a view that requires one."""
    return cast(Reader, reader())


@per_request
def viewer() -> Viewer:
    if (who := reader()) is None:
        return VISITOR
    return viewer_for(store(), searcher(), who.id, now(), zone())


@per_request
def marks() -> Marks:
    with store().read() as db:
        return marks_of(db, viewer().reader_id)


@per_request
def shelf() -> Shelf:
    """The viewer's lists and counts. A view that changes marks asks for it afterwards."""
    with store().read() as db:
        return Shelf(db, viewer(), marks())


@per_request
def folder_tree() -> folders.Folder:
    with store().read() as db:
        return folders.tree(db, signed_in().id)


@per_request
def zone() -> ZoneInfo:
    """The reader's own choice, else the browser's zone, else the instance's."""
    who = reader()
    name = (who and who.timezone) or request.cookies.get("zone", "")
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return store().settings.timezone


def wants_fragment() -> bool:
    """Whether htmx asks for a part of the page, rather than for a whole one."""
    return "HX-Request" in request.headers and "HX-Boosted" not in request.headers


def url_with(**changes: object) -> str:
    """This page's address with some arguments changed; None drops one."""
    arguments = request.args.to_dict() | changes
    query = urlencode({name: value for name, value in arguments.items() if value is not None})
    return request.script_root + quote(request.path) + (f"?{query}" if query else "")


def go_back() -> Response:
    """Return to the page of ours that sent a form."""
    return redirect(sending_page(), 303)


def moment_argument(name: str) -> datetime | None:
    """A time that one of our own pages put into an address or a form."""
    if not (text := request.values.get(name)):
        return None
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise BadInputError("That is not a place in this list.") from None
