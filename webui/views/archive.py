"""Past news by date, in the reader's zone."""

from calendar import Calendar
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from babel.dates import format_date
from flask import Blueprint, render_template, request
from flask_babel import get_locale

from personal.typed import calendar_day
from store.articles import headlines
from store.shelf import Selection
from store.stories import load_stories
from webui.context import now, shelf, store, taxonomy, viewer, zone
from webui.languages import language
from webui.ordering import asked_page

blueprint = Blueprint("archive", __name__)

DAY = timedelta(days=1)


@blueprint.get("/archive")
def page() -> str:
    topic = Selection(category=request.args.get("category", ""), dated=True)
    asked = calendar_day(request.args.get("date", ""))
    day = asked or _first_day(topic) or now().astimezone(zone()).date()
    start, end = _midnight(day), _midnight(day + DAY)
    selection = replace(topic, since=start, before=end)
    listed = asked_page(selection)
    with store().read() as db:
        stories = load_stories(db, viewer(), listed.article_ids)

    weeks = Calendar().monthdatescalendar(day.year, day.month)
    shown = [each for week in weeks for each in week]
    filled = shelf().any_between(topic, [_midnight(each) for each in [*shown, shown[-1] + DAY]])
    month = day.replace(day=1)
    return render_template(
        "reading/archive.html",
        day=day,
        stories=stories,
        next=listed.next,
        total=shelf().count(selection).total,
        category=topic.category,
        categories=shelf().sections(replace(selection, category=""), taxonomy().tops, 1),
        earlier=_first_day(replace(topic, before=start)),
        later=_first_day(replace(topic, since=end, oldest_first=True)),
        month=format_date(day, "y年M月" if language() == "zh" else "MMMM y", get_locale()),
        months=(month - DAY, (month + 31 * DAY).replace(day=1)),
        weeks=weeks,
        filled={each for each, has_news in zip(shown, filled, strict=True) if has_news},
    )


def _first_day(selection: Selection) -> date | None:
    """The day of the story that would head this list."""
    with store().read() as db:
        found = headlines(db, viewer(), shelf().page(selection, limit=1).article_ids)
    return found[0].listed_at.astimezone(zone()).date() if found else None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), zone())
