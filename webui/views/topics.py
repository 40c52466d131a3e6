"""A reader's topics: the list, the form with its preview, and each topic's stories."""

from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response

from index.query import MAX_DAYS
from personal.topic_form import TopicForm
from personal.topics import matching, related_words, save_topic
from personal.typed import whole_number
from personal.web_search import web_search
from store import topics
from store.errors import BadInputError
from store.shelf import Count, Selection
from store.stories import Story, load_stories
from store.topics import Topic
from webui import fields
from webui.context import now, searcher, shelf, signed_in, store, viewer, zone
from webui.errors import explain
from webui.formats import category_name
from webui.ordering import asked_page
from webui.security import login_required
from webui.views.marking import mark_list

blueprint = Blueprint("topics", __name__, url_prefix="/topics")

BLOCK = 5
PREVIEWED = 8
READ_FOR_WORDS = 100


@dataclass(frozen=True)
class Block:
    topic: Topic
    count: Count
    stories: list[Story]


@blueprint.get("")
@login_required
def index() -> str:
    return render_template("topics/index.html", blocks=topic_blocks())


@blueprint.get("/<int:topic_id>")
@login_required
def page(topic_id: int) -> str:
    topic, show = _topic(topic_id), request.args.get("show", "")
    selection = _matching(topic.query, history=show == "history")
    listed = asked_page(replace(selection, unread=show == "unread"))
    return render_template(
        "topics/topic.html",
        topic=topic,
        web_search=web_search(topic.query, now()),
        show=show,
        stories=_stories(listed.article_ids),
        next=listed.next,
        count=shelf().count(selection),
        last_article=shelf().last_article,
    )


@blueprint.get("/new", defaults={"topic_id": None})
@blueprint.get("/<int:topic_id>/edit")
@login_required
def form(topic_id: int | None) -> str:
    topic = None if topic_id is None else _topic(topic_id)
    filled = TopicForm(**topic.form) if topic else TopicForm(days=3)
    query = topic.query if topic else ""
    return render_template("topics/form.html", topic=topic, filled=filled, **_preview(query))


@blueprint.get("/preview")
@login_required
def preview() -> str:
    """Answers each change of the form with the matches, and with the query if a field changed."""
    try:
        filled = _filled()
    except BadInputError as error:
        return render_template("topics/preview.html", problem=explain(error))
    rewrite = "rewrite" in request.args
    query = filled.query if rewrite else _query(filled)
    return render_template("topics/preview.html", rewrite=rewrite, **_preview(query))


@blueprint.post("", defaults={"topic_id": None})
@blueprint.post("/<int:topic_id>")
@login_required
def save(topic_id: int | None) -> Response:
    filled = _filled()
    if not (query := _query(filled)):
        raise BadInputError("Choose a category, or type a keyword.")
    if query != filled.query:
        filled = TopicForm.of_search(query)
    category = filled.category and category_name(filled.category)
    name = fields.text("name").strip() or f"{category} {filled.words}".strip()[:40]
    with store().write() as db:
        topic = save_topic(
            db,
            signed_in().id,
            name,
            query,
            now(),
            topic_id=topic_id,
            form=filled,
            on_front=fields.ticked("on_front"),
        )
    return fields.done(_("The topic is saved."), ".page", topic_id=topic.id)


@blueprint.post("/<int:topic_id>/delete")
@login_required
def delete(topic_id: int) -> Response:
    with store().write() as db:
        topics.remove(db, signed_in().id, topic_id)
    return fields.done(_("The topic is deleted."), ".index")


@blueprint.post("/<int:topic_id>/read")
@login_required
def mark_all(topic_id: int) -> Response:
    history = fields.text("show") == "history"
    selection = _matching(_topic(topic_id).query, history=history)
    show = "history" if history else None
    return mark_list(selection, url_for(".page", topic_id=topic_id, show=show))


@blueprint.app_template_global()
def topic_blocks(*, front: bool = False) -> list[Block]:
    """Each topic with its newest stories; on the front page, none that an earlier block has."""
    with store().read() as db:
        mine = [t for t in topics.list_topics(db, signed_in().id) if t.on_front or not front]
    lists: list[tuple[Topic, Count, list[int]]] = []
    shown: list[int] = []
    for topic in mine:
        selection = _matching(topic.query)
        newest = shelf().page(replace(selection, without_stories=shown), limit=BLOCK).article_ids
        lists.append((topic, shelf().count(selection), newest))
        if front:
            shown += shelf().story_ids(Selection(article_ids=newest))
    stories = {s.headline.id: s for s in _stories([each for *_, ids in lists for each in ids])}
    return [
        Block(topic, count, [stories[each] for each in ids if each in stories])
        for topic, count, ids in lists
    ]


def _topic(topic_id: int) -> Topic:
    with store().read() as db:
        return topics.get(db, signed_in().id, topic_id)


def _matching(query: str, *, history: bool = False) -> Selection:
    return matching(searcher(), viewer(), query, now(), zone(), history=history)


def _stories(article_ids: list[int]) -> list[Story]:
    with store().read() as db:
        return load_stories(db, viewer(), article_ids)


def _filled() -> TopicForm:
    given = request.values
    return TopicForm(
        category=given.get("category", ""),
        words=given.get("words", ""),
        every_word=given.get("match") == "every",
        places=given.getlist("place") or ["text"],
        without=given.get("without", ""),
        days=whole_number(given.get("days", ""), 1, MAX_DAYS),
    )


def _query(filled: TopicForm) -> str:
    """The fields decide, unless the reader has changed the query that was last shown to them."""
    typed = request.values.get("query", "").strip()
    return typed if typed and typed != request.values.get("shown") else filled.query


def _preview(query: str) -> dict[str, Any]:
    try:
        selection = _matching(query) if query else None
    except BadInputError as error:
        return {"query": query, "problem": explain(error)}
    if selection is None:
        return {"query": query}
    newest = shelf().page(selection, limit=READ_FOR_WORDS).article_ids
    with store().read() as db:
        related = related_words(db, newest, query)
    total = shelf().count(selection).total
    stories = _stories(newest[:PREVIEWED])
    return {"query": query, "total": total, "stories": stories, "related": related}
