"""The search page, with its previews and downloads, and the same search as JSON."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
from flask import Blueprint, jsonify, make_response, redirect, render_template, request, url_for
from flask_babel import gettext as _
from markupsafe import Markup, escape
from werkzeug import Response

from index.highlights import Highlighter, Marked
from index.query import field_term, parse_query, wanted_texts
from index.refining import narrowed, period_term, without_period, words_term
from personal.interests import learning
from personal.typed import calendar_day
from store.articles import article
from store.errors import BadInputError, UnavailableError
from store.stories import as_stories
from webui.context import now, reader, searcher, store, viewer, wants_fragment, zone
from webui.errors import explain
from webui.ordering import interest
from webui.timeline import bars

if TYPE_CHECKING:
    from index.results import Favour, Results, Sort

blueprint = Blueprint("search", __name__)

PAGE = 20
MAX_LIMIT = 10_000  # results in one download or answer of the API
PREVIEW_CHARACTERS = 20_000
FORM_FIELDS = ("title", "body", "url", "source", "category", "days", "from", "to")


@dataclass(frozen=True)
class Order:
    label: str
    sort: "Sort" = "relevance"
    favour: "Favour | None" = None


@blueprint.get("/search")
def page() -> Response:
    text = _typed()
    shown: dict[str, Any] = {"q": text, "orders": _orders(), "sort": request.args.get("sort")}
    is_live = request.headers.get("HX-Target") == "results"
    try:
        if any(name in request.args for name in FORM_FIELDS):
            return redirect(url_for(".page", q=_written(text), sort=shown["sort"]), 303)
        if text:
            results = _search(PAGE)
            shown |= _listed(results) | {"timeline": bars(results.counts.days)}
            if (who := reader()) and not is_live and results.total and "offset" not in request.args:
                with suppress(UnavailableError), store().write() as db:
                    learning.searched(db, store().home, who.id, text, now())
    except BadInputError as error:
        shown["problem"] = explain(error)
    if is_live:
        shown["suggestions"] = searcher().suggestions(text, viewer())
        address = url_for(".page", q=text or None, sort=shown["sort"])
        fragment = render_template("search/results.html", **shown)
        return make_response(fragment, {"HX-Replace-Url": address, "Cache-Control": "no-store"})
    status = 400 if "problem" in shown and not wants_fragment() else 200
    return make_response(render_template("search/page.html", **shown), status)


@blueprint.get("/search.<any(csv, json):form>")
def download(form: str) -> Response:
    from ingest.search_records import results_csv

    results = _search(MAX_LIMIT)
    if form == "csv":
        response = Response(results_csv(results), mimetype="text/csv")
    else:
        response = _as_json(results)
    response.headers["Content-Disposition"] = f"attachment; filename=jianbao-search.{form}"
    return response


@blueprint.get("/search/preview/<int:article_id>")
def preview(article_id: int) -> str:
    with store().read() as db:
        found = article(db, viewer(), article_id)
    terms = wanted_texts(parse_query(_typed(), now(), zone())) if _typed() else ()
    text = marked(Highlighter(terms, "body").mark(found.body[:PREVIEW_CHARACTERS]))
    return render_template("search/preview.html", item=found, paragraphs=text.split("\n"))


@blueprint.get("/search/like/<int:article_id>")
def like(article_id: int) -> str:
    with store().read() as db:
        example = article(db, viewer(), article_id)
    results = searcher().like(article_id, viewer(), now=now(), limit=PAGE)
    return render_template("search/like.html", example=example, **_listed(results))


@blueprint.get("/api/v1/search")
def api() -> Response:
    return _as_json(_search(_number("limit", PAGE, MAX_LIMIT)))


@blueprint.get("/api/v1/suggestions")
def suggestions() -> Response:
    return jsonify(suggestions=searcher().suggestions(_typed(), viewer()))


@blueprint.app_template_filter()
def marked(text: Marked) -> Markup:
    return Markup().join(
        Markup(f"<mark>{escape(stretch)}</mark>") if is_hit else stretch
        for stretch, is_hit in text.stretches()
    )


@blueprint.context_processor
def _writers() -> dict[str, Any]:
    def address(text: str, *terms: str) -> str:
        return url_for(".page", q=narrowed(text, *terms), sort=request.args.get("sort"))

    return {
        "address": address,
        "field_term": field_term,
        "period_term": period_term,
        "without_period": without_period,
        "max_limit": MAX_LIMIT,
    }


def _as_json(results: "Results") -> Response:
    from ingest.search_records import results_record

    return Response(msgspec.json.encode(results_record(results)), mimetype="application/json")


def _typed() -> str:
    return request.args.get("q", "").strip()


def _orders() -> dict[str, Order]:
    orders = {"relevance": Order(_("Best match")), "newest": Order(_("Newest first"), "newest")}
    return orders | ({"interest": Order(_("By interest"), favour=interest)} if reader() else {})


def _search(limit: int) -> "Results":
    order = _orders().get(request.args.get("sort") or "relevance")
    if order is None:
        raise BadInputError("sort must be one of %(choices)s.", choices=", ".join(_orders()))
    return searcher().search(
        _typed(),
        viewer(),
        now=now(),
        zone=zone(),
        sort=order.sort,
        offset=_number("offset", 0),
        limit=limit,
        strict=request.args.get("strict", "").lower() in {"1", "true"},
        upto=_number("upto", 0),
        favour=order.favour,
    )


def _listed(results: "Results") -> dict[str, Any]:
    with store().read() as db:
        stories = as_stories(db, viewer(), [hit.article for hit in results.hits])
    offset = _number("offset", 0)
    return {
        "results": results,
        "rows": list(zip(results.hits, stories, strict=True)),
        "offset": offset,
        "next": offset + PAGE if offset + PAGE < results.total else None,
    }


def _number(name: str, default: int, most: int = 2**53) -> int:
    given = request.args.get(name, "").strip() or str(default)
    if not (given.isdecimal() and len(given) < 20 and int(given) <= most):
        raise BadInputError(
            "%(name)s must be a whole number from 0 to %(most)s.", name=name, most=most
        )
    return int(given)


def _written(text: str) -> str:
    """The query that the advanced form stands for."""
    given = {name: value for name in FORM_FIELDS if (value := request.args.get(name, "").strip())}
    first, last = calendar_day(given.pop("from", "")), calendar_day(given.pop("to", ""))
    if first and last and first > last:
        raise BadInputError("The first day is after the last one.")
    terms = [
        (words_term if name in {"title", "body"} else field_term)(name, value)
        for name, value in given.items()
    ]
    if first or last or "days" in given:
        text = without_period(text)
    return narrowed(text, *terms, period_term(first, last))
