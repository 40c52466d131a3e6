"""Who is asking, what they may reach, and the headers that guard every answer."""

import re
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import wraps
from typing import ParamSpec, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user, login_user, logout_user
from flask_wtf import CSRFProtect
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.routing import IntegerConverter

from personal import keys
from store import passes, readers, site_rules, state
from store.database import Connection, Store
from store.keys import Key, Kind
from store.readers import Reader

MAX_REQUEST_BYTES = 5 * 1024 * 1024

# Articles bring pictures and sound from anywhere; code and styles come from here alone.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' http: https: data:; media-src http: https:; "
    "object-src 'none'; frame-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "Cache-Control": "private, no-cache",  # or a proxy might hand one reader's page to another
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Arguments = ParamSpec("Arguments")
View = TypeVar("View", bound=Callable[..., object])

csrf = CSRFProtect()


@dataclass(frozen=True)
class SignedIn:
    """A reader in the shape that Flask-Login asks for; its id is the session's token."""

    reader: Reader
    token: str = ""
    is_active = True
    is_authenticated = True
    is_anonymous = False

    def get_id(self) -> str:
        return self.token


def protect(app: Flask, store: Store) -> None:
    app.config.update(
        SECRET_KEY=_secret_key(store),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SESSION_COOKIE_NAME="jianbao",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=passes.LIFETIMES["session"],
        # Else a slow answer would put back the cookie as it was when its request began.
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_TIME_LIMIT=None,
        # Comparing Referer with Host fails behind proxies that rewrite Host; the token suffices.
        WTF_CSRF_SSL_STRICT=False,
    )
    app.url_map.converters["int"] = _Id
    app.session_interface = _Cookies(store.settings.base_url)
    login_manager = LoginManager(app)
    login_manager.session_protection = None
    login_manager.user_loader(lambda token: _holder(store, token))
    app.before_request(lambda: _gate(store))
    csrf.init_app(app)
    app.after_request(_add_headers)


def signed_in_reader() -> Reader | None:
    who: Reader | None = g.get("key_holder")
    if "key_holder" in g:
        return who
    return current_user.reader if current_user.is_authenticated else None


def sign_in_by_key(store: Store, secret: str, kinds: Collection[Kind]) -> Key | None:
    """For this request the key alone says who is asking: the session cookie no longer counts."""
    g.key_holder, key = keys.holder(store, secret, kinds, datetime.now(UTC)) or (None, None)
    return key


def check_session(db: Connection, now: datetime) -> None:
    """Inside a write: the session may have been ended while the request waited for its turn."""
    if not passes.find(db, "session", current_user.token, now):
        abort(401)


def start_session(store: Store, reader: Reader, now: datetime) -> None:
    with store.write() as db:
        token = passes.issue(db, "session", now, reader.id)
    session.pop("csrf_token", None)  # one that was known before signing in must not work after
    session.permanent = True
    login_user(SignedIn(reader, token))


def end_session() -> None:
    logout_user()
    session.clear()


def open_to_all(view: View) -> View:
    """Mark a view that stays reachable when visitors may not browse."""
    view.open_to_all = True  # type: ignore[attr-defined]
    return view


def login_required(
    view: Callable[Arguments, ResponseReturnValue],
) -> Callable[Arguments, ResponseReturnValue]:
    @wraps(view)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> ResponseReturnValue:
        return view(*args, **kwargs) if signed_in_reader() else _ask_to_sign_in()

    return guarded


def admin_required(
    view: Callable[Arguments, ResponseReturnValue],
) -> Callable[Arguments, ResponseReturnValue]:
    @login_required
    @wraps(view)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> ResponseReturnValue:
        return view(*args, **kwargs) if current_user.reader.admin else abort(403)

    return guarded


def local_path(target: str | None, fallback: str) -> str:
    """`target` if it is a path on this site, so that a link cannot send readers elsewhere."""
    if target and target[0] == "/" and target[1:2] not in ("/", "\\") and target.isprintable():
        return target
    return fallback


def sending_page() -> str:
    """The path of the page that asked. Its host is not compared with ours: proxies rewrite Host."""
    sender = request.headers.get("HX-Current-URL") or request.referrer or ""
    return local_path(re.sub("^https?://[^/]*", "", sender), request.script_root + "/")


class _Id(IntegerConverter):
    regex = "[0-9]{1,18}"  # A longer number would overflow the database's.


class _Cookies(SecureCookieSessionInterface):
    def __init__(self, base_url: str) -> None:
        self.base = urlsplit(base_url)

    def get_cookie_secure(self, app: Flask) -> bool:
        """Secure wherever the browser speaks HTTPS; plain HTTP on a LAN still works."""
        return request.is_secure or (self.base.scheme, self.base.netloc) == ("https", request.host)


def _secret_key(store: Store) -> str:
    with store.read() as db:
        key: str = state.get(db, "secret_key", "")
    if not key:
        with store.write() as db:
            key = state.get(db, "secret_key", secrets.token_hex(32))
            state.put(db, "secret_key", key)
    return key


def _holder(store: Store, token: str) -> SignedIn | None:
    with store.read() as db:
        found = passes.find(db, "session", token, datetime.now(UTC))
        reader = readers.get(db, found.reader_id) if found and found.reader_id else None
    return SignedIn(reader, token) if reader else None


def _gate(store: Store) -> ResponseReturnValue | None:
    if request.endpoint in (None, "static"):
        return None
    if request.path.startswith("/api/"):
        _check_token(store)
    view = current_app.view_functions[request.endpoint]
    if getattr(view, "open_to_all", False) or signed_in_reader():
        return None
    with store.read() as db:
        return None if site_rules.get(db).visitors_may_browse else _ask_to_sign_in()


def _check_token(store: Store) -> None:
    """A wrong token is refused, not taken for a visitor. Only a token may change anything."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        if not sign_in_by_key(store, token.strip(), ["token"]):
            raise _no_token("The token is wrong, or has been revoked.")
    elif request.method not in ("GET", "HEAD", "OPTIONS"):
        raise _no_token()


def _no_token(message: str = "Send an API token: Authorization: Bearer TOKEN.") -> Unauthorized:
    return Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))


def _ask_to_sign_in() -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        raise _no_token()
    here = request.script_root + request.full_path.removesuffix("?")
    if "HX-Request" in request.headers:
        follows_link = "HX-Boosted" in request.headers and request.method == "GET"
        onward = here if follows_link else sending_page()
        return "", 401, {"HX-Redirect": url_for("signin.login", next=onward)}
    return redirect(url_for("signin.login", next=here if request.method == "GET" else None))


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    response.vary.add("HX-Request")  # or Back might show a cached fragment as the whole page
    if request.is_secure:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
