from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from crawler.process import the_store
from jianbao.commands.reread import command
from store.articles import every_article
from store.originals import pack
from store.sources import add_source
from store.visibility import VISITOR
from tests.support.articles import add_articles
from tests.support.texts import BRIDGE, LIBRARY

URL = "https://news.qingxi.example/a/1.html"


def page(body, after=""):
    paragraphs = "".join(f"<p>{line}</p>" for line in body.split("\n"))
    head = "<title>青溪大桥通车</title><h1>青溪大桥通车</h1><p>2026-03-02 09:30</p>"
    return f"{head}<div>{paragraphs}</div>{after}".encode("gbk")


@pytest.fixture
def misread(store):
    """Store an article as a worse extractor read its page."""
    with store.write() as db:
        feed = add_source(db, URL + ".xml", public=True, now=datetime.now(UTC), kind="feed").id
    article = {"url": URL, "title": "订阅里的标题", "body": "热门推荐"}
    the_store.cache_clear()

    def add(original=page(BRIDGE), **fields):  # noqa: B008
        return add_articles(store, article | fields | {"original": pack(original)}, source_id=feed)

    yield add
    the_store.cache_clear()


def reread(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def text(store):
    with store.read() as db:
        [article] = every_article(db, VISITOR)
    return article.title, article.body


def test_a_kept_page_repairs_its_article(store, misread):
    misread()
    assert reread("--page", "1").stdout_bytes == page(BRIDGE)
    assert "0 pages" in reread("--site", "other.example").output
    assert "1 would change" in reread("--dry-run").output
    assert text(store) == ("订阅里的标题", "热门推荐")
    assert "1 changed" in reread("--site", "https://Qingxi.example/").output
    assert text(store) == ("订阅里的标题", BRIDGE)
    assert "1 pages; 0 changed" in reread().output
    reread("--headlines")
    assert text(store) == ("青溪大桥通车", BRIDGE)


@pytest.mark.parametrize(
    "original", [page(BRIDGE, '<a href="1_2.html">下一页</a>'), b"<p>404</p>", b""], ids=len
)
def test_a_first_page_an_error_or_an_outdated_page_replaces_nothing(store, misread, original):
    misread()
    misread(body=LIBRARY, original=original)
    assert "0 would change" in reread("--dry-run").output
