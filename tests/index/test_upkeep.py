"""The index is derived: whatever happens to it, the next indexer makes it right."""

import json
import shutil
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock

from index import catalogue, common_words, writer
from index.common_words import common_words_due, save_common_words
from index.disk import CHECKPOINT, live_folder, read_checkpoint
from index.engines import load_engine
from index.findings import COMMON_FILE
from index.follow import LOCK_FILE, SMALL_JOB, Follower, catch_up, needs_indexer
from index.search import Searcher
from index.state import index_state
from store.articles import delete_articles, set_category
from store.database import Store
from store.settings import Settings
from store.visibility import VISITOR
from tests.support.articles import add_articles
from tests.support.services import wait_until
from tests.support.texts import prose

NOW = datetime.now(UTC)
COUNT = 12


@pytest.fixture(scope="module", params=["whoosh", "tantivy"])
def original(request, tmp_path_factory):
    store = Store(Settings(home=tmp_path_factory.mktemp("original"), engine=request.param))
    add_articles(store, *({"title": f"港口 {n}", "body": prose(n)} for n in range(COUNT)))
    catch_up(store)
    store.close()
    return store.settings


@pytest.fixture
def store(original, home):
    shutil.copytree(original.home, home)
    opened = Store(Settings(home=home, engine=original.engine))
    yield opened
    opened.close()


def search(searcher):
    return searcher.search('港口 "港口" url:news', VISITOR, now=NOW)


def largest(folder):
    files = (each for each in folder.iterdir() if each.suffix in {".seg", ".term"})
    return max(files, key=lambda each: each.stat().st_size)


def halve(path):
    with path.open("r+b") as file:
        file.truncate(path.stat().st_size // 2)


def scribble(path):
    with path.open("r+b") as file:
        file.write(b"\x7f" * path.stat().st_size)


def flip_a_finding(path):
    name = "word::港口".encode()
    path.write_bytes(path.read_bytes().replace(name + b"\xff", name + b"\x00"))


DAMAGE = {
    "deleted": lambda folder: shutil.rmtree(folder.parent),
    "file deleted": lambda folder: largest(folder).unlink(),
    "file cut": lambda folder: halve(largest(folder)),
    "file overwritten": lambda folder: scribble(largest(folder)),
    "characters cut": lambda folder: halve(max([*folder.glob("*.db"), *folder.glob("*.pos")])),
    "checkpoint cut": lambda folder: halve(folder / CHECKPOINT),
    "records overwritten": lambda folder: scribble(folder / "catalogue-0.records"),
    "urls cut": lambda folder: halve(folder / "catalogue-0.urls"),
    "other version": lambda folder: (folder / CHECKPOINT).write_text(
        json.dumps(json.loads((folder / CHECKPOINT).read_text()) | {"version": 0})
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_says_so_and_is_rebuilt(store, damage):
    DAMAGE[damage](live_folder(store.home))
    searcher = Searcher(store)
    assert search(searcher).rebuilding
    assert needs_indexer(store)
    catch_up(store)
    results = search(searcher)
    assert (results.total, results.rebuilding, needs_indexer(store)) == (COUNT, False, False)


def test_a_small_job_is_indexed_at_its_end_and_a_large_one_as_it_goes(store):
    small = Follower(store)
    add_articles(store, {"title": "港口 小", "body": prose(COUNT)})
    small.expect(1)
    assert needs_indexer(store)
    small.finish()
    assert search(Searcher(store)).total == COUNT + 1

    large = Follower(store)
    try:
        large.expect(SMALL_JOB)
        add_articles(store, {"title": "港口 大", "body": prose(COUNT + 1)})
        wait_until(lambda: not index_state(store).due)
        large.finish()
    finally:
        large.abandon()
    assert search(Searcher(store)).total == COUNT + 2


def test_an_indexer_notices_a_file_cut_under_an_open_searcher(store):
    searcher = Searcher(store)
    assert search(searcher).total == COUNT
    halve(largest(live_folder(store.home)))
    catch_up(store)
    assert search(searcher).total == COUNT


def test_the_old_engine_answers_until_the_new_one_is_ready(store, monkeypatch):
    monkeypatch.setattr(writer, "BATCH_ARTICLES", 5)
    [other] = {"whoosh", "tantivy"} - {store.settings.engine}
    switched = Store(Settings(home=store.home, engine=other))
    searcher, seen = Searcher(switched), []
    catch_up(switched, lambda done, total: seen.append((done, total, search(searcher))))
    assert [each[:2] for each in seen] == [(5, COUNT), (10, COUNT), (COUNT, COUNT)]
    assert [(each[2].total, each[2].rebuilding) for each in seen[:2]] == [(COUNT, True)] * 2
    assert read_checkpoint(live_folder(store.home)).engine == other
    assert search(searcher).total == COUNT


def test_the_index_of_another_store_is_not_used(store, tmp_path):
    other = Store(Settings(home=tmp_path / "other", engine=store.settings.engine))
    add_articles(other, *({"title": f"山林 {number}"} for number in range(COUNT + 1)))
    shutil.copytree(store.home / "index", other.home / "index")
    assert search(Searcher(other)).total == 0
    catch_up(other)
    assert Searcher(other).search("山林", VISITOR, now=NOW).total == COUNT + 1


def test_the_catalogue_sheds_what_was_replaced(store, monkeypatch):
    monkeypatch.setattr(catalogue, "SPARE_RECORDS", 0)
    for category in ["体育", "财经", "科技"]:
        with store.write() as db:
            set_category(db, range(1, COUNT + 1), category)
            delete_articles(db, [1])
        catch_up(store)
    assert read_checkpoint(live_folder(store.home)).generation > 0
    assert search(Searcher(store)).counts.categories == {"科技": COUNT - 1}


def test_a_search_need_not_wait_for_another_indexer(store):
    add_articles(store, {"title": "港口 新"})
    with FileLock(store.home / LOCK_FILE):
        catch_up(store, wait=False)
    assert index_state(store).lag == 1


KILLED = """
import os, signal
from index import catalogue, follow
from store.database import open_store
catalogue.sync = lambda path: os.kill(os.getpid(), signal.SIGKILL)
follow.catch_up(open_store())
"""


def test_an_indexer_killed_before_its_checkpoint_loses_nothing(store, monkeypatch):
    monkeypatch.setenv("JIANBAO_ENGINE", store.settings.engine)
    edited = {"url": "https://news.example/edited", "title": "港口 原稿"}
    add_articles(store, edited)
    catch_up(store)
    add_articles(store, edited | {"title": "山林 改稿"}, {"title": "港口 新稿"})
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == -signal.SIGKILL
    add_articles(store, edited)  # as the catalogue remembers it, but the engine does not
    catch_up(store)
    searcher = Searcher(store)
    assert search(searcher).total == COUNT + 2
    assert searcher.search("山林", VISITOR, now=NOW).total == 0


@pytest.fixture
def with_common_words(store, monkeypatch):
    monkeypatch.setattr(common_words, "LEAST_ARTICLES", COUNT)
    monkeypatch.setattr(common_words, "MAX_WORDS", 3)
    assert common_words_due(store, NOW)
    save_common_words(store)
    assert not common_words_due(store, NOW)
    return live_folder(store.home) / COMMON_FILE


def test_a_common_word_is_looked_up_only_in_what_came_since(store, with_common_words, monkeypatch):
    reader, asked = (
        type(load_engine(store.settings.engine).open_reader(with_common_words.parent)),
        [],
    )
    word = reader.word
    monkeypatch.setattr(reader, "word", lambda *given: asked.append(given[-1]) or word(*given))
    searcher = Searcher(store)
    assert len(searcher.matches("港口", VISITOR, NOW).ids) == COUNT
    assert asked == []
    for number in (COUNT + 1, COUNT + 2):
        add_articles(store, {"title": f"港口 {number}"})
        catch_up(store)
        assert len(searcher.matches("港口", VISITOR, NOW).ids) == number
        assert asked.pop() == [(number, number)]
    assert common_words_due(store, NOW)


@pytest.mark.parametrize("damage", [halve, scribble, flip_a_finding])
def test_damaged_common_words_change_no_result(store, with_common_words, damage):
    damage(with_common_words)
    assert search(Searcher(store)).total == COUNT
    assert common_words_due(store, NOW)


def test_the_common_words_of_another_index_are_not_used(store, with_common_words):
    saved = with_common_words.read_bytes()
    with store.write() as db:
        delete_articles(db, [1])
    add_articles(store, {"title": "别的事"})
    catch_up(store, rebuild=True)
    with_common_words.write_bytes(saved)
    assert search(Searcher(store)).total == COUNT - 1
    assert len(Searcher(store).matches("港口", VISITOR, NOW).ids) == COUNT - 1


def test_a_small_change_renews_the_common_words_in_time(store, with_common_words, monkeypatch):
    monkeypatch.setattr(common_words, "STALE_SHARE", 0.5)
    tomorrow = NOW + timedelta(days=1)
    assert not common_words_due(store, tomorrow)
    with store.write() as db:
        set_category(db, [1], "财经")
    catch_up(store)
    assert [common_words_due(store, each) for each in (NOW, tomorrow)] == [False, True]
