"""A full, read-only or damaged disk, and a server in trouble. benchmarks/faults.py has the soak."""

import json
import shutil
import signal
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

import psutil
import pytest
from filelock import FileLock

from index.disk import live_folder
from index.follow import LOCK_FILE, catch_up
from index.search import Searcher
from index.state import index_state
from jianbao.scheduler import command_line
from store.database import DATABASE_FILE, open_store
from store.visibility import VISITOR
from tests.support.apps import api_client
from tests.support.articles import add_articles
from tests.support.commands import invoke, titles_found
from tests.support.faults import is_alive, small_disk
from tests.support.services import free_port, listening, wait_until
from tests.support.texts import BRIDGE, LIBRARY
from tests.support.web import make_reader, signed_in
from webui.app import create_app

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def disk(tmp_path, monkeypatch, home):
    with small_disk(tmp_path / "disk", 16) as mounted:
        if mounted is None:
            pytest.skip("this user may not mount a tmpfs")
        monkeypatch.setenv("JIANBAO_HOME", str(mounted.folder / "home"))
        yield mounted


def stocked():
    store = open_store()
    add_articles(store, {"title": "大桥通车", "body": BRIDGE})
    catch_up(store)
    return store


def test_on_a_full_disk_pages_are_read_and_changes_are_refused(disk):
    store = stocked()
    app, mei = create_app(store), make_reader(store)
    client, api = signed_in(app, store, mei), api_client(app, store, mei)
    disk.fill()
    for page in ("/", "/article/1", "/search?q=大桥"):
        assert "通车" in client.get(page).text
    assert api.get("/api/v1/search?q=大桥").json["total"] == 1
    refused = client.post("/article/1/note", data={"note": "改天去看看"})
    assert (refused.status_code, "The disk is full" in refused.text) == (503, True)
    disk.make_room()
    client.post("/article/1/note", data={"note": "改天去看看"})
    assert "改天去看看" in client.get("/article/1").text


@pytest.mark.parametrize("engine", ["whoosh", "tantivy"])
def test_on_a_full_disk_the_index_stays_as_it_was(disk, engine, monkeypatch):
    monkeypatch.setenv("JIANBAO_ENGINE", engine)
    store = stocked()
    add_articles(store, {"title": "图书馆延时", "body": LIBRARY})
    disk.fill()
    for command in ("index", "backup"):
        said = invoke(command, status=1)
        assert said.endswith(("disk is full\n", "No space left on device\n")), said
    assert Searcher(store).search("大桥", VISITOR, now=datetime.now(UTC)).total == 1
    disk.make_room()
    assert (index_state(store).articles, index_state(store).rebuilding) == (1, False)
    assert "1 story matches" in invoke("search", "图书馆")


def test_a_read_only_folder_is_named(disk):
    stocked().close()
    disk.remount("ro")
    for command in ("index", "tidy", "export"):
        assert "read-only" in invoke(command, status=1)


@pytest.mark.parametrize("damage", ["emptied", "halved", "overwritten"])
def test_a_damaged_store_is_named_and_left_as_it_is(home, damage):
    stocked().close()
    whole = (home / DATABASE_FILE).read_bytes()
    damaged = {"emptied": b"", "halved": whole[: len(whole) // 2]}.get(damage, b"x" * len(whole))
    (home / DATABASE_FILE).write_bytes(damaged)
    for command in (["search", "大桥"], ["index"], ["tidy"], ["export"], ["serve"]):
        assert "`jianbao restore`" in invoke(*command, status=1)
    assert (home / DATABASE_FILE).read_bytes() == damaged


def ask(port, method, path, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as reply:
        return reply.status, reply.read()


def indexers(server):
    with suppress(psutil.Error):  # a child has just ended
        return [each for each in psutil.Process(server.pid).children() if "index" in each.cmdline()]
    return []


def test_a_server_outlives_its_index_and_its_jobs_do_not_outlive_it(home):
    store, port = stocked(), free_port()
    address = f"http://127.0.0.1:{port}"
    command = command_line("serve", "--port", str(port))
    with listening(command, port, stdin=subprocess.DEVNULL) as server:
        assert titles_found(address, "大桥") == ["大桥通车"]
        status, body = ask(port, "GET", f"/api/v1/search?q={quote('桥' * 20_000)}")
        assert (status, "1000 characters" in json.loads(body)["error"]) == (400, True)
        assert ask(port, "POST", "/login", **{"Content-Length": str(10**10)})[0] == 413

        shutil.rmtree(home / "index")
        wait_until(lambda: titles_found(address, "大桥"))

        with FileLock(home / LOCK_FILE):  # so that the next indexer stays
            wait_until(lambda: not indexers(server))
            for file in filter(Path.is_file, live_folder(store.home).iterdir()):
                file.write_bytes(b"")
            assert titles_found(address, "大桥") == []
            jobs = wait_until(lambda: indexers(server))
            server.send_signal(signal.SIGKILL)
            wait_until(lambda: not any(map(is_alive, jobs)), seconds=20)
    assert "1 story matches" in invoke("search", "大桥")
