"""What real sites and proxies do, and a plain loopback server does not."""

import gzip
import json
import ssl
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import quote

import brotli
import pytest
import trustme

from jianbao.scheduler import command_line
from tests.support.old_tls import serving_old_tls
from tests.support.replay import replaying
from tests.support.servers import Reply, feed, item, serving, story

NOW = datetime.now(UTC)
TEXT = "石门大桥今天上午通车，两岸往来从四十分钟缩短到五分钟，渡口的老船工改行当了护桥员。"
NAMES = ("www.qingxi.example", "news.qingxi.example", "xn--fiq228c.example")


def news(title):
    return feed(title, item(title, f"/{quote(title)}", NOW, "摘要。"))


def redirect(target, status=302, **headers):
    return Reply(status=status, headers={"Location": target.encode().decode("latin-1"), **headers})


@contextmanager
def secure(authority, routes):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*NAMES).configure_cert(context)
    with serving(routes, tls=context) as server:
        yield server


def run(environment, *command):
    done = subprocess.run(
        command_line(*command),
        env=environment,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """Every name leads to loopback. One site is behind the proxy, and NO_PROXY names the rest."""
    replies = {"https://abroad.example/rss": news("代理").encode()}
    routes = {}
    with (
        replaying(replies, tmp_path_factory.mktemp("internet")) as proxy,
        secure(proxy.authority, routes) as site,
        secure(trustme.CA(), routes) as stranger,
        serving_old_tls(proxy.authority, NAMES[0]) as old,
        serving(routes) as plain,
    ):
        www, other, _ = (f"https://{name}:{site.server_port}" for name in NAMES)
        page = story("大桥通车", NOW, TEXT).encode("gbk")
        sitemap = f"<urlset><url><loc>{www}/新闻/50001.html</loc></url></urlset>"
        routes |= {
            "/old": redirect(f"{www}/gate", 301),
            "/gate": redirect(f"{other}/订阅", **{"Set-Cookie": "seen=1; Domain=qingxi.example"}),
            quote("/订阅"): lambda it: news("跳转") if it.headers["Cookie"] else Reply(status=403),
            "/br": Reply(
                brotli.compress(news("压缩").encode()), headers={"Content-Encoding": "br"}
            ),
            "/upgrade": redirect(f"{www}/locked", 301),
            "/locked": lambda it: (
                news("密码") if it.headers["Authorization"] else Reply(status=401)
            ),
            "/away": redirect(f"{other}/open", 301),
            "/open": news("别处"),
            "/idn": news("域名"),
            "/direct": news("直连"),
            "/sitemap.xml.gz": Reply(gzip.compress(sitemap.encode())),
            quote("/新闻/50001.html"): Reply(page, headers={"Content-Type": "text/html"}),
            "/today": f'<meta http-equiv="refresh" content="0;url={other}/issue">',
            "/issue": Reply(
                news("日报"), headers={"Last-Modified": "Tue, 02 Jan 2024 01:30:00 GMT"}
            ),
        }
        environment = proxy.environment | {
            "https_proxy": f"127.0.0.1:{proxy.server_port}",  # with no scheme, as people write it
            "no_proxy": f".qingxi.example,wrong.example,{NAMES[2]},127.0.0.0/8",
        }
        addresses = [
            f"http://{NAMES[0]}:{plain.server_port}/old",
            *(f"http://mei:pw@{NAMES[0]}:{plain.server_port}/{to}" for to in ("upgrade", "away")),
            *(f"{www}{path}" for path in ("/br", "/sitemap.xml.gz", "/today")),
            f"https://中文.example:{site.server_port}/idn",
            f"https://wrong.example:{site.server_port}/idn",
            f"https://{NAMES[0]}:{stranger.server_port}/idn",
            f"{plain.origin}/direct",
            old.url,
            *replies,
        ]
        run(environment, "add", *addresses)
        run(environment, "crawl")
        run(environment, "crawl")
        records = map(json.loads, run(environment, "export").splitlines())
        yield SimpleNamespace(
            bodies={record["title"]: record["body"] for record in records},
            health=run(environment, "sources"),
            hits=site.hits + stranger.hits,
            old=old,
        )


@pytest.mark.parametrize("title", ["跳转", "压缩", "域名", "直连", "代理", "日报"])
def test_the_feed_is_read(crawled, title):
    assert title in crawled.bodies, crawled.health


def test_a_password_follows_to_https_on_its_own_host_alone(crawled):
    assert {"密码", "别处"} <= crawled.bodies.keys(), crawled.health
    assert {hit.path for hit in crawled.hits if hit.headers["Authorization"]} == {"/locked"}


def test_a_packed_sitemap_leads_to_a_gbk_page_at_a_chinese_address(crawled):
    assert crawled.bodies["大桥通车"] == TEXT


def test_a_certificate_for_another_name_or_from_a_stranger_is_refused(crawled):
    assert crawled.health.count("certificate") == 2, crawled.health
    assert not any("wrong" in hit.headers["Host"] for hit in crawled.hits)


def test_a_server_without_secure_renegotiation_is_accepted(crawled):
    """Scrapy's own verification refuses it, so this also fails if our handler is passed over."""
    assert set(crawled.old.accepted) == {True}


def test_a_page_that_forwards_is_not_asked_with_the_date_of_its_target(crawled):
    asked = [hit.headers["If-Modified-Since"] for hit in crawled.hits if hit.path == "/today"]
    assert asked == [None, None]
