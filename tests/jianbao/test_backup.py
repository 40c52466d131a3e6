"""`backup`, `restore` and `copy-store`."""

import json
import random
import shutil
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest
from sqlalchemy import select, update

from index.follow import catch_up
from index.search import Searcher
from personal.accounts import check_setup, delete_account, invite, set_up, setup_token
from personal.delivery.addresses import remove_channel
from personal.passwords import set_password
from store import (
    channels,
    clippings,
    deliveries,
    folders,
    keys,
    leadership,
    outbox,
    own_files,
    passes,
    readers,
    schema,
    state,
)
from store.articles import changes_since, delete_articles, last_change, set_category
from store.backup import MANIFEST
from store.database import open_store
from store.errors import NotFoundError, UnavailableError
from store.schema.articles import article_prints, articles
from store.visibility import VISITOR
from tests.support.articles import add_articles
from tests.support.commands import invoke, served, titles_found
from tests.support.delivery import order
from tests.support.services import wait_until
from tests.support.texts import BRIDGE, LIBRARY, prose
from tests.support.web import make_reader

NOW = datetime.now(UTC)
FILES = {
    "words.txt": "青溪大桥\n".encode(),
    "categories.toml": '["民俗"]\nenglish = "Folkways"\n'.encode(),
    "spiders/notes/gazette.txt": b"\xff\x00 any bytes",
}
# A restore renumbers the first, and writes its own marks in the others.
RENEWED = {"article_changes", "state", "shared_files"}


def fill(store):
    """Two articles, a reader with a little of everything, and the operator's files."""
    bridge, _ = add_articles(
        store, {"title": "大桥通车", "body": BRIDGE}, {"title": "图书馆夜读", "body": LIBRARY}
    )
    reader = make_reader(store, admin=True)
    with store.write() as db:
        root = folders.tree(db, reader.id)
        child, parent = (folders.add(db, reader.id, root, name) for name in ("内", "外"))
        folders.place(db, child, parent, child.name)
        clipping = clippings.Clipping(bridge.article_id, NOW, ["桥"], "tab\t\\N\nnext line")
        clippings.save(db, reader.id, clipping)
        channels.add(db, reader.id, address="mei@example.org")
    own_files.write_folder(store.home, FILES)
    (store.home / "config.toml").write_text("days = 7\n")
    return bridge


def contents():
    with closing(open_store()) as store, store.read() as db:
        return {
            table.name: sorted(map(repr, db.execute(select(table))))
            for table in schema.all_tables()
            if table.name not in RENEWED
        }, own_files.read_folder(store.home)


def searchable():
    with closing(open_store()) as store:
        results = Searcher(store).search("source:青溪日报", VISITOR, now=NOW)
    return sorted(hit.article.title for hit in results.hits)


def kept_by(output):
    return Path(output.partition("What it replaced is in ")[2].strip())


@pytest.fixture
def backup(store, tmp_path):
    fill(store)
    assert "Articles: 2." in invoke("backup", tmp_path / "news.zip")
    return tmp_path / "news.zip"


@pytest.mark.both_databases
def test_a_restore_brings_all_back_and_can_itself_be_undone(store, backup):
    before = contents()
    assert backup.stat().st_mode & 0o077 == 0
    [later] = add_articles(store, {"title": "茶价回升", "body": prose(1)})
    later_reader = make_reader(store, "lin")
    with store.write() as db:
        delete_articles(db, [1])
    own_files.write_folder(store.home, {"spiders/later.py": b""})
    (store.home / "config.toml").write_text("days = 1\n")
    catch_up(store)
    after = contents()

    kept = kept_by(invoke("restore", backup))
    assert contents() == before
    assert searchable() == ["图书馆夜读", "大桥通车"]
    with pytest.raises(UnavailableError, match="just been restored"):
        make_reader(store, "from before")
    with closing(open_store()) as restored:
        assert restored.settings.days == 7
        # Apps and links remember ids, so none may come to mean something else.
        assert make_reader(restored, "new").id > later_reader.id
        assert add_articles(restored, {"title": "新稿"})[0].article_id > later.article_id

    invoke("restore", kept)
    assert contents() == after
    assert searchable() == ["图书馆夜读", "茶价回升"]


@pytest.mark.both_databases
def test_a_restore_has_the_index_read_only_what_differs(store, tmp_path):
    fill(store)
    add_articles(store, *({"title": f"旧闻{n}", "body": prose(n)} for n in range(2)))
    invoke("backup", backup := tmp_path / "news.zip")
    with store.write() as db:
        set_category(db, [2], "军事")
        # As in a copy of the store that gave another edit the same number.
        db.execute(update(articles).filter_by(id=1).values(scope=7))
        db.execute(update(article_prints).filter_by(article_id=3).values(simhash=7))
        mark = last_change(db)
    invoke("restore", backup)
    with store.read() as db:
        assert [each.article_id for each in changes_since(db, mark, 10)] == [1, 2, 3]
    with closing(open_store()) as restored:
        assert Searcher(restored).search("category:军事", VISITOR, now=NOW).total == 0


def test_a_restore_neither_repeats_news_nor_undoes_an_unsubscription(store, backup):
    with store.write() as db:
        [channel] = channels.open_channels(db)
        outbox.mark_stories(db, channel.id, [1])
        channels.change(db, channel, state="unsubscribed")
    invoke("restore", backup)
    with store.read() as db:
        assert (channels.open_channels(db), outbox.stories_sent(db, channel.id)) == ([], {1})


@pytest.mark.both_databases
def test_a_restore_lets_nobody_in_who_was_shut_out_since(store, monkeypatch, tmp_path):
    mei, lin = make_reader(store, admin=True), make_reader(store, "lin", admin=True, email="l@a.cn")
    _, moved, dropped = (
        order(store, mei, "wecom", {"address": f"https://a.example/{n}"}, NOW, for_you="1")
        for n in range(3)
    )
    order(store, lin, "wecom", {"address": "https://a.example/lin"}, NOW, for_you="1")
    with store.write() as db:
        for reader in (mei, lin):
            keys.add(db, reader.id, keys.Grant("token"), "old", f"key of {reader.name}", NOW)
        session, invitation = passes.issue(db, "session", NOW, mei.id), invite(db, "", NOW)
    invoke("backup", tmp_path / "news.zip")

    set_password(store, mei, "a new password")
    with store.write() as db:
        delete_account(db, lin)
        state.drop(db, readers.REMOVED)  # 0.1.0 kept no such list
        passes.revoke(db, "invitation", passes.find(db, "invitation", invitation, NOW).id)
        channels.change(db, channels.get(db, mei.id, moved.channel_id), address="https://b.example")
        deliveries.change(db, deliveries.get(db, mei.id, moved.id), paused=False)
        remove_channel(db, channels.get(db, mei.id, dropped.channel_id))
        later_session = passes.issue(db, "session", NOW, mei.id)
        folder = folders.add(db, mei.id, folders.tree(db, mei.id), "新")
        keys.add(db, mei.id, keys.Grant("folder", folder_id=folder.id), "feed", "its feed", NOW)
        keys.add(db, mei.id, keys.Grant("app"), "later", "later key", NOW)
        password = readers.password_hash(db, mei.id)

    said = invoke("restore", tmp_path / "news.zip")
    assert "not turned back: mei" in said and "no way to sign in: lin" in said
    assert "not in the backup: feed (mei)" in said and "paused or unsubscribed: mei" in said
    invoke("restore", tmp_path / "news.zip")  # a second one must not undo the first one's care
    with store.read() as db:
        assert [readers.password_hash(db, each.id) for each in (mei, lin)] == [password, ""]
        assert readers.get(db, lin.id) == replace(lin, admin=False, email="")
        assert [key.name for it in (mei, lin) for key in keys.list_keys(db, it.id)] == ["later"]
        assert passes.find(db, "session", later_session, NOW)
        assert not passes.find(db, "session", session, NOW)
        assert not passes.find(db, "invitation", invitation, NOW)
        orders = deliveries.outgoing(db, mei.id) + deliveries.outgoing(db, lin.id)
        assert [each.paused for each in orders] == [True, False, True, True]
        assert channels.get(db, mei.id, moved.channel_id).address == "https://b.example"

    monkeypatch.setenv("JIANBAO_HOME", str(tmp_path / "new machine"))
    monkeypatch.delenv("JIANBAO_DATABASE_URL", raising=False)
    assert "revoked since: mei, lin" in invoke("restore", tmp_path / "news.zip")
    with closing(open_store()) as other, other.read() as db:
        assert keys.find(db, "key of mei") and not passes.find(db, "session", session, NOW)


def test_an_undo_brings_back_feeds_and_deliveries_unless_revoked_meanwhile(store, tmp_path):
    mei, lin = make_reader(store), make_reader(store, "lin")
    daily = order(store, mei, "wecom", {"address": "https://a.example/"}, NOW, for_you="1")
    with store.write() as db:
        deliveries.pause(db, deliveries.get(db, mei.id, daily.id))
        channels.change(db, channels.get(db, mei.id, daily.channel_id), state="unsubscribed")
    invoke("backup", tmp_path / "old.zip")
    with store.write() as db:
        deliveries.change(db, deliveries.get(db, mei.id, daily.id), paused=False)
        channels.change(db, channels.get(db, mei.id, daily.channel_id), state="open")
        for it in (mei, lin):
            folder = folders.add(db, it.id, folders.tree(db, it.id), "新")
            keys.add(db, it.id, keys.Grant("folder", folder_id=folder.id), "feed", it.name, NOW)

    kept = kept_by(invoke("restore", tmp_path / "old.zip"))
    with closing(open_store()) as restored, restored.write() as db:
        keys.revoke_all(db, lin.id)
    invoke("restore", kept)
    with store.read() as db:
        assert keys.find(db, "mei") and not keys.find(db, "lin")
        assert not deliveries.get(db, mei.id, daily.id).paused
        assert channels.get(db, mei.id, daily.channel_id).state == "open"


def test_a_used_link_for_the_first_admin_stays_used(store, tmp_path):
    token = setup_token(store)
    invoke("backup", tmp_path / "early.zip")
    set_up(store, token, "mei", "a long password", NOW)
    invoke("restore", tmp_path / "early.zip")
    with store.read() as db, pytest.raises(NotFoundError):
        check_setup(db, token)


def rewritten(backup, **changes):
    """A copy with other manifest fields, or with more files."""
    other = backup.with_name("other.zip")
    with ZipFile(backup) as old, ZipFile(other, "w") as new:
        members = {name: old.read(name) for name in old.namelist()} | changes.pop("members", {})
        members[MANIFEST] = json.dumps(json.loads(members[MANIFEST]) | changes)
        for name, content in members.items():
            new.writestr(name, content)
    return other


def test_a_damaged_newer_or_foreign_file_is_refused(store, backup, tmp_path):
    before, whole, chance = contents(), backup.read_bytes(), random.Random(1)
    broken = [b"", b"{}", whole[: len(whole) // 2], whole[:-30]]
    with ZipFile(backup) as archive:
        database = archive.getinfo("jianbao.db")
    # In the data, that is: a changed date in a zip header harms nothing.
    for offset in chance.sample(range(100, database.compress_size), 8):
        place = database.header_offset + offset
        broken.append(whole[:place] + b"damage" + whole[place + 6 :])
    for content in broken:
        (tmp_path / "broken.zip").write_bytes(content)
        assert "is damaged, or is not a backup" in invoke(
            "restore", tmp_path / "broken.zip", status=2
        )
    for cause, changes in {
        "newer Jianbao": {"format": 999, "counts": "in a new shape"},
        "it is damaged": {"members": {"jianbao.db": b"not a database" * 100}},
        "not the one": {"members": {"jianbao.db": b""}},
        "does not belong": {"files": ["spiders/../../x"], "members": {"spiders/../../x": b""}},
    }.items():
        assert cause in invoke("restore", rewritten(backup, **changes), status=2)
    assert "is sound" in invoke("restore", "--check", backup)
    assert contents() == before
    assert not (store.home / "backups").exists()


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("rubble", "cause"), [(b"x" * 6000, "not a database"), (b"", "is empty")], ids=len
)
def test_a_store_that_cannot_be_read_is_set_aside(store, backup, rubble, cause):
    before = contents()
    store.close()
    (store.home / "jianbao.db").write_bytes(rubble)
    assert cause in invoke("backup", status=1)
    assert cause in invoke("doctor", status=1)
    kept = kept_by(invoke("restore", backup))
    assert (kept / "jianbao.db").read_bytes() == rubble
    assert contents() == before


@pytest.mark.sqlite_only
def test_a_backup_overwrites_only_a_backup_and_needs_a_store(store, backup, tmp_path):
    invoke("backup", backup)
    assert "not a backup" in invoke("backup", store.home / "jianbao.db", status=2)
    for _ in range(2):
        invoke("backup", f"{tmp_path}/nightly/")
    assert len(list((tmp_path / "nightly").iterdir())) == 2
    shutil.rmtree(store.home)
    assert "Is JIANBAO_HOME right?" in invoke("backup", backup, status=2)


@pytest.mark.sqlite_only
def test_a_store_moves_to_postgresql_and_back(store, postgresql, monkeypatch, tmp_path):
    fill(store)
    before, url = contents(), postgresql.new_database()
    assert "Stop `jianbao serve`" in invoke("copy-store", url, status=1)
    store.close()
    assert "Articles: 2." in invoke("copy-store", url)
    assert "holds a store already" in invoke("copy-store", url, status=2)

    monkeypatch.setenv("JIANBAO_HOME", str(tmp_path / "node"))
    config = f'\ufeffdays = 9\r\nDATABASE_URL = "{url}"\r\n'
    own_files.write_file(tmp_path / "node/config.toml", config.encode())
    assert contents() == before
    invoke("backup", tmp_path / "cluster.zip")
    with closing(open_store()) as moved:
        assert make_reader(moved, "lin").id == 2

    monkeypatch.setenv("JIANBAO_HOME", str(tmp_path / "laptop"))
    assert "replaced" not in invoke("restore", tmp_path / "cluster.zip")
    assert contents() == before
    with closing(open_store()) as copy, copy.read() as db:
        assert (copy.settings.days, copy.settings.database_url) == (9, "")
        assert len(readers.list_readers(db)) == 1


def test_a_running_server_follows_a_restore_from_another_instance(backup, monkeypatch, tmp_path):
    monkeypatch.setenv("JIANBAO_HOME", str(tmp_path / "second"))
    monkeypatch.delenv("JIANBAO_DATABASE_URL", raising=False)
    with closing(open_store()) as second:
        add_articles(second, *({"title": f"旧闻{n}", "body": prose(n)} for n in range(3)))
        catch_up(second)

    def front_page():
        with urlopen(address, timeout=60) as reply:
            return reply.read().decode()

    with served() as address:
        assert "旧闻" in front_page()
        assert len(titles_found(address, "source:青溪日报")) == 3
        invoke("restore", backup)
        assert titles_found(address, "source:青溪日报") == ["图书馆夜读", "大桥通车"]
        assert "大桥通车" in front_page()
        assert "旧闻" not in front_page()
        # Only a server that has started afresh may write, as its scheduler does to lead.
        with closing(open_store()) as restored:
            wait_until(lambda: leads(restored))


def leads(store):
    with store.read() as db:
        return leadership.leader(db, datetime.now(UTC))
