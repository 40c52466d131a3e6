import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event, select

from ingest.draft import Draft
from ingest.limits import LONGEST_BODY, LONGEST_TITLE, within_limits
from ingest.pipeline import Pipeline
from ingest.urls import url_key
from store import articles, originals
from store.schema.articles import article_originals, article_sources, deleted_articles
from store.schema.reading import reads
from store.sources import add_source
from store.visibility import VISITOR, Viewer
from tests.support.texts import BRIDGE, LIBRARY, prose
from tests.support.web import make_reader

pytestmark = pytest.mark.both_databases

NOW = datetime(2026, 3, 2, 4, tzinfo=UTC)
LATER = NOW + timedelta(hours=3)
WEEK_ON = NOW + timedelta(days=7)
MORNING = datetime(2026, 3, 2, 9, 30, tzinfo=timezone(timedelta(hours=8)))
URL = "https://qingxi.example/a/1.html"
FULL = Draft(url=URL, title="青溪大桥通车", body=BRIDGE, published=MORNING)
SUMMARY = replace(FULL, body=BRIDGE[:40] + "…", complete=False)


@pytest.fixture
def pipeline(store):
    return Pipeline(store)


def source(store, name, public=True):
    with store.write() as db:
        return add_source(db, f"https://{name}.example/", public=public, now=NOW, title=name).id


@pytest.fixture
def poll(store, pipeline):
    """Give one feed's entries to the pipeline, and get their outcomes."""
    feed = source(store, "feed")
    return lambda *drafts, now=NOW: [each.outcome for each in pipeline.add(feed, drafts, now)]


def stored(store, viewer=VISITOR):
    with store.read() as db:
        return list(articles.every_article(db, viewer))


def test_an_article_is_stored_once_with_its_zone_and_channel(store, poll):
    draft = replace(FULL, category="sports", author="林小满")
    assert poll(draft, draft) == ["new", "known"]
    assert poll(draft) == ["known"]
    [article] = stored(store)
    assert article.published.isoformat() == "2026-03-02T09:30:00+08:00"
    assert (article.category, article.category_by, article.label) == ("体育", "publisher", "sports")
    assert (article.site, article.source_title, article.author) == (
        "qingxi.example",
        "feed",
        "林小满",
    )
    assert article.keywords


@pytest.mark.parametrize(
    "change",
    [
        {"guid": "another"},
        {"url": URL + "?utm_source=rss#top", "guid": "another"},
        {"url": URL.replace("https://", "http://www.")},
        {"url": "https://qingxi.example/moved/1"},
        {"url": "https://qingxi.example/new-slug", "title": "青溪大桥通车了"},
        {"discriminator": "now shares its link"},
    ],
)
def test_an_entry_keeps_its_identity(store, poll, change):
    first = replace(FULL, guid="1")
    poll(first)
    assert poll(replace(first, **change)) != ["new"]
    assert poll(first) != ["new"]
    assert len(stored(store)) == 1


@pytest.mark.parametrize(
    "change", [{"url": "https://qingxi.example/a/2.html"}, {"guid": "2"}, {"discriminator": "b"}]
)
def test_a_guid_or_link_used_again_loses_nothing(store, poll, change):
    first = replace(FULL, guid="1")
    second = replace(first, title="图书馆延长开放", body=LIBRARY, **change)
    assert poll(first) + poll(second) == ["new", "new"]
    assert poll(second) + poll(first) == ["known", "known"]
    assert [each.body for each in stored(store)] == [BRIDGE, LIBRARY]


def test_entries_that_share_one_link_stay_apart(store, poll):
    titles = ["一号线停水通知", "二号线停水通知", "三号线燃气检修"]
    drafts = [Draft(url=URL, title=it, discriminator=it, published=MORNING) for it in titles]
    assert poll(*drafts) == ["new"] * 3
    assert poll(replace(drafts[1], discriminator="")) == ["known"]
    assert len({each.story_id for each in stored(store)}) == 3


def test_an_edit_is_made_in_place_and_logged(store, poll):
    poll(FULL)
    with store.read() as db:
        seen = articles.last_change(db)
    assert poll(replace(FULL, title="更正：青溪大桥明日通车", body=BRIDGE + "\n更正。")) == [
        "updated"
    ]
    [article] = stored(store)
    assert article.title.startswith("更正") and article.body.endswith("更正。")
    with store.read() as db:
        assert [each.article_id for each in articles.changes_since(db, seen, 9)] == [article.id]


def test_full_text_replaces_a_summary_but_never_the_reverse(store, pipeline, poll):
    assert poll(replace(SUMMARY, author="林小满")) == ["new"]
    assert pipeline.known(1, [URL]) == set()
    assert poll(replace(FULL, published=None)) == ["updated"]
    assert poll(SUMMARY) + poll(replace(SUMMARY, title="青溪大桥…")) == ["known", "known"]
    [article] = stored(store)
    assert (article.title, article.body, article.complete) == (FULL.title, BRIDGE, True)
    assert (article.published, article.author) == (MORNING, "林小满")
    assert pipeline.known(1, [URL + "?utm_medium=x", URL + "2"]) == {URL + "?utm_medium=x"}


def test_a_summary_that_proves_a_copy_joins_the_story_and_stays_read(store, poll):
    copy = replace(SUMMARY, url="https://other.example/9", title="大桥今日开通")
    poll(FULL, copy)
    original, alone = stored(store)
    reader = make_reader(store, "an")
    with store.write() as db:
        db.execute(reads.insert().values(reader_id=reader.id, story_id=alone.story_id, read_at=NOW))
    poll(replace(copy, body=BRIDGE, complete=True))
    with store.read() as db:
        assert set(db.scalars(select(article_sources.c.story_id))) == {original.story_id}
        assert original.story_id in db.scalars(select(reads.c.story_id)).all()


def test_two_sources_share_an_article_without_rewriting_it_in_turn(store, pipeline, poll):
    other = source(store, "other")
    theirs = replace(FULL, body=BRIDGE + "\n（完）")
    poll(FULL)
    pipeline.add(other, [theirs], NOW)
    assert poll(FULL) == [pipeline.add(other, [theirs], NOW)[0].outcome] == ["known"]
    pipeline.add(source(store, "third"), [replace(FULL, body="请订阅后阅读。")], NOW)
    assert [each.body for each in stored(store)] == [theirs.body]


def test_a_future_date_becomes_the_first_sight_and_stays_there(store, poll):
    future = replace(FULL, published=NOW + timedelta(days=3650))
    assert poll(future) + poll(future, now=LATER) == ["new", "known"]
    assert stored(store)[0].published == NOW


def test_an_admins_category_outlives_edits(store, poll):
    poll(replace(FULL, category="社会"))
    with store.write() as db:
        articles.set_category(db, [1], "时政")
    poll(replace(FULL, category="财经", body=BRIDGE + "\n补充。"))
    assert stored(store)[0].category == "时政"


def test_private_text_neither_overwrites_nor_shows(store, pipeline, poll):
    private = source(store, "private", public=False)
    [secret] = pipeline.add(private, [replace(FULL, body=BRIDGE + "\n内部")], NOW)
    assert stored(store) == []
    assert poll(FULL) == ["new"]
    pipeline.add(private, [replace(FULL, title="内部标题", body=BRIDGE + "\n内部。")], NOW)
    [public] = stored(store)
    assert (public.title, public.body, public.source_title) == (FULL.title, BRIDGE, "feed")
    with store.read() as db:
        assert [each.id for each in articles.copies(db, VISITOR, secret.story_id)] == [public.id]
        assert len(articles.copies(db, Viewer(1, frozenset({0, private})), secret.story_id)) == 2


def test_what_was_deleted_does_not_come_back(store, pipeline, poll):
    poll(FULL)
    with store.write() as db:
        assert articles.delete_articles(db, [1, 99]) == 1
    assert poll(FULL) == ["known"]
    assert pipeline.known(1, [URL]) == {URL}
    poll(replace(FULL, url=URL + "2"))
    assert [each.id for each in stored(store)] == [2]


@pytest.mark.parametrize(
    ("old", "same", "news"),
    [
        (
            {},
            {"title": "改过的标题"},
            {"title": "图书馆延时", "body": LIBRARY, "published": WEEK_ON},
        ),
        ({}, {"published": WEEK_ON}, {"body": LIBRARY, "published": WEEK_ON}),
        ({"published": None}, {"author": "林小满"}, {"body": LIBRARY}),
    ],
)
def test_a_deleted_articles_link_may_bring_other_news(store, poll, old, same, news):
    first = replace(FULL, **old)
    for number, draft in enumerate((first, replace(first, **news)), 1):
        assert poll(draft, now=WEEK_ON) == ["new"]
        with store.write() as db:
            articles.delete_articles(db, [number])
        assert poll(first, replace(first, **same), draft, now=WEEK_ON) == ["known"] * 3


def test_of_what_an_earlier_release_deleted_only_the_address_is_known(store, poll):
    with store.write() as db:
        db.execute(deleted_articles.insert().values(key=url_key(URL), scope=0, variant=""))
    assert poll(FULL, replace(FULL, published=None), now=WEEK_ON) == ["known"] * 2
    assert poll(replace(FULL, body=LIBRARY, published=WEEK_ON), now=WEEK_ON) == ["new"]


def test_unusable_drafts_are_refused_and_the_rest_kept(pipeline, poll):
    drafts = Draft(url="javascript:alert(1)", title="x"), Draft(url=URL, title=" \0"), FULL
    assert poll(*drafts) == ["refused", "refused", "new"]
    assert pipeline.add(404, [FULL], NOW)[0].outcome == "refused"


def test_odd_characters_and_sizes_are_made_storable(store, poll):
    poll(Draft(url=URL, title="甲\0乙\ud800\n丙" + "长" * 900, body="\x1b[0m文\r\n\r\n" * 60_000))
    [article] = stored(store)
    assert article.title.startswith("甲乙 丙") and len(article.title) <= LONGEST_TITLE
    assert article.body.startswith("[0m文\n[0m文") and len(article.body) <= LONGEST_BODY


@given(st.text(st.characters(), min_size=1), st.text(st.characters()))
def test_any_text_can_be_encoded_after_the_limits(title, body):
    fit = within_limits(Draft(url=URL + body, title="题" + title, body=body, guid=title), NOW)
    assert fit is None or b"\0" not in (fit.url + fit.title + fit.body + fit.guid).encode()


def test_originals_are_kept_compressed_for_a_while(store, poll):
    page = b"<p>page</p>" * 500
    poll(replace(FULL, original=originals.pack(page)))
    with store.read() as db:
        assert originals.pages(db, [1]) == {1: page}
        assert len(db.scalar(select(article_originals.c.content))) < len(page) / 10
    poll(Draft(url=URL + "2", title="后来"), now=LATER + originals.KEPT)
    with store.read() as db:
        assert db.scalar(select(article_originals.c.content)) is None


def test_two_writers_agree_on_articles_and_stories(store, pipeline):
    def write(name):
        feed = source(store, name)
        for number in range(12):
            for site in (name, "shared"):
                draft = Draft(url=f"https://{site}.example/{number}", body=prose(number))
                entry = pickle.loads(pickle.dumps(pipeline.prepare(draft, NOW)))
                Pipeline(store).commit([(feed, entry)], NOW)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, ["one", "two"]))
    found = stored(store)
    assert len(found) == 36
    assert len({each.story_id for each in found}) == 12
    assert len({(each.story_id, each.body) for each in found}) == 12


def test_a_batch_takes_few_statements(store, poll):
    def drafts(site):
        return [Draft(url=f"https://{site}.example/{it}", body=prose(it)) for it in range(60)]

    poll(*drafts("first"))
    statements = []
    event.listen(store.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    poll(*drafts("second"))
    assert len(statements) < 30
