"""For you, and the reader's word on single articles: ratings and reading time."""

import re

from flask import Blueprint, get_template_attribute, make_response, render_template, request
from werkzeug import Response

from personal.for_you import PAGE, for_you
from personal.interests import editing, learning
from personal.typed import whole_number
from store import interests
from store.errors import BadInputError
from webui import fields
from webui.context import go_back, now, shelf, signed_in, store, viewer, wants_fragment
from webui.security import login_required
from webui.views.article import own_article

blueprint = Blueprint("for_you", __name__)

MOST_SHOWN = 10 * PAGE
RATINGS = {"more": True, "less": False, "none": None}


@blueprint.get("/for-you")
@login_required
def page() -> str:
    """`after` names the stories of the earlier pages, since the order changes as one reads."""
    shown = [int(each) for each in re.findall("[0-9]{1,18}", request.args.get("after", ""))]
    learning.notice_new_feeds(store(), signed_in().id, now())
    who, listed = viewer(), shelf()
    with store().read() as db:
        chosen = for_you(db, who, now(), without_stories=shown, shelf=listed)
        model = interests.model_of(db, signed_in().id)
        rated = interests.list_ratings(db, signed_in().id, 1)
    shown += [each.story.headline.story_id for each in chosen]
    return render_template(
        "for_you/page.html",
        chosen=chosen,
        next="-".join(map(str, shown)) if len(chosen) == PAGE and len(shown) < MOST_SHOWN else "",
        paused=model.paused,
        is_blank=not (rated or any(model.long.values()) or any(model.by_hand.values())),
    )


@blueprint.post("/article/<int:article_id>/rating")
@login_required
def rate(article_id: int) -> Response:
    if fields.text("rating") not in RATINGS:
        raise BadInputError("A rating is more, less or none.")
    liked = RATINGS[fields.text("rating")]
    with store().write() as db:
        found = own_article(db, article_id)
        if liked is None:
            editing.undo_rating(db, signed_in().id, found.story_id, now())
        else:
            editing.rate(db, signed_in().id, found, liked, now())
    if not wants_fragment():
        return go_back()
    return make_response(get_template_attribute("macros/interests.html", "rating")(found.id, liked))


@blueprint.post("/article/<int:article_id>/time")
@login_required
def reading_time(article_id: int) -> Response:
    seconds = whole_number(fields.text("seconds"), 0, fields.LARGEST_ID) or 0
    with store().write() as db:
        learning.read_for(db, signed_in().id, own_article(db, article_id), seconds, now())
    return Response(status=204)


@blueprint.app_template_global()
def verdict_on(story_id: int) -> bool | None:
    with store().read() as db:
        return interests.verdicts(db, signed_in().id).get(story_id)
