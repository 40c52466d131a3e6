"""Readers, and test clients that behave like their browsers."""

from datetime import UTC, datetime

from flask.testing import FlaskClient
from itsdangerous import URLSafeTimedSerializer
from werkzeug.security import generate_password_hash

from store import passes, readers, subscriptions

PASSWORD = "a long enough password"
# The hash names its own method, so a cheap one spares every test a real scrypt run.
_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


def make_reader(store, name="mei", *, admin=False, **profile):
    """A reader whose password is PASSWORD."""
    with store.write() as db:
        reader = readers.add(db, name, _HASH, datetime.now(UTC), admin=admin)
        if profile:
            readers.change(db, reader.id, **profile)
        return readers.get(db, reader.id)


def follow(store, reader, source_id, now=None, **options):
    """Subscribe without any check; options are channel, folder_id and title."""
    with store.write() as db:
        return subscriptions.add(db, reader.id, source_id, now or datetime.now(UTC), **options)


class Browser(FlaskClient):
    """Sends a valid CSRF token with every change, unless called with `csrf=False`."""

    def open(self, *args, csrf=True, **options):
        if csrf and options.get("method", "GET") != "GET":
            options["headers"] = csrf_header(self) | dict(options.get("headers", {}))
        return super().open(*args, **options)


def csrf_header(client):
    with client.session_transaction() as session:
        raw = session.setdefault("csrf_token", "token of this session")
    signer = URLSafeTimedSerializer(client.application.secret_key, salt="wtf-csrf-token")
    return {"X-CSRFToken": signer.dumps(raw)}


def visitor(app, language="en"):
    client = Browser(app, app.response_class, use_cookies=True)
    client.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
    return client


def signed_in(app, store, reader, language="en"):
    client = visitor(app, language)
    with store.write() as db:
        token = passes.issue(db, "session", datetime.now(UTC), reader.id)
    with client.session_transaction() as session:
        session["_user_id"] = token
    return client
