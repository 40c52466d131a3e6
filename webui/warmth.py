"""Loading what pages keep in memory before anyone asks, so that no reader waits for it."""

from datetime import UTC, datetime

from flask import Flask

from index.keywords.hot import hot_words
from personal.for_you import load_fresh
from webui.context import searcher, store
from webui.languages import LOCALES
from webui.views import front


def warm_up(app: Flask) -> None:
    """Making the front page loads what every page needs, so that comes first."""
    for language in LOCALES:
        with app.test_request_context(headers={"Accept-Language": language}):
            front.page()
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    keep_warm(app)


def keep_warm(app: Flask) -> None:
    """Follow the archive, so that the first reader after a night of crawls does not."""
    now = datetime.now(UTC)
    with app.app_context():
        searcher().warm_up()
        with store().read() as db:
            hot_words(db, now, 1)
            load_fresh(db, now)
