import gzip
import json
import socket
import ssl
import time
from contextlib import contextmanager, suppress
from threading import Thread

import pytest
import trustme
from werkzeug import Request, Response
from werkzeug.serving import make_server

from network.client import Client, NetworkError
from network.passwords import with_password
from network.policy import AddressPolicy, RefusedError
from tests.support import servers
from tests.support.old_tls import serving_old_tls
from tests.support.replay import replaying

client = Client(AddressPolicy(["127.0.0.1"]))


def drip():
    with suppress(OSError):
        for _ in range(100):
            yield b"a"
            time.sleep(0.05)


@contextmanager
def serving(context=None):
    seen = []

    @Request.application
    def app(request):
        seen.append((request.environ["RAW_URI"], request.headers, request.get_data()))
        if request.path == "/go":
            return Response(status=302, headers={"Location": request.args.get("to", "/go")})
        if request.path == "/bomb":
            return Response(gzip.compress(bytes(10_000_000)), headers={"Content-Encoding": "gzip"})
        return Response(drip() if request.path == "/drip" else "你好")

    server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=context)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"127.0.0.1:{server.port}", seen
    finally:
        server.shutdown()


def test_get_follows_redirects_and_names_itself():
    with serving() as (host, seen):
        reply = client.get(f"http://{host}/go?to=http://{host}/end")
    assert (reply.url, reply.body.decode()) == (f"http://{host}/end", "你好")
    assert seen[0][1]["User-Agent"].startswith("Jianbao")


def test_a_password_follows_a_redirect_within_its_origin_alone():
    with serving() as (host, seen), serving() as (other, seen_by_other):
        client.get(f"http://name:secret@{host}/go?to=http://{host}/go?to=http://{other}/end")
    sent = ["Authorization" in headers for _, headers, _ in seen + seen_by_other]
    assert sent == [True, True, False]


@pytest.mark.parametrize(
    ("source", "target", "follows"),
    [
        ("http://u:p@a.example/", "https://a.example/rss", True),
        ("http://u:p@a.example/", "https://www.a.example/rss", False),
        ("https://u:p@a.example/", "http://a.example/rss", False),
    ],
)
def test_a_password_follows_to_https_and_never_back(source, target, follows):
    assert with_password(source, target) == (target.replace("//", "//u:p@") if follows else target)


def test_post_sends_utf8_and_stays_at_its_address():
    with serving() as (host, seen):
        assert client.post_json(f"http://{host}/go", {"text": "剪报"}).status == 302
    [(_, _, body)] = seen
    assert json.loads(body) == {"text": "剪报"}
    assert "剪报".encode() in body


def test_a_name_is_judged_by_the_address_it_resolves_to():
    with serving() as (host, seen), pytest.raises(RefusedError):
        Client(AddressPolicy([])).get(f"http://{host.replace('127.0.0.1', 'localhost')}/")
    assert seen == []


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/go?to=http://127.0.0.2:9/", "private address"),
        ("/go?to=file:///notes.txt", "http and https"),
        ("/go", "redirects more than"),
        ("/bomb", "more than"),
        ("/drip", "did not answer"),
    ],
)
def test_bad_servers_are_given_up(path, cause):
    with serving() as (host, _), pytest.raises(NetworkError, match=cause):
        Client(AddressPolicy(["127.0.0.1"]), timeout=1 if "drip" in path else 15).get(
            f"http://{host}{path}"
        )


def test_certificates_are_checked_and_errors_hide_the_path(monkeypatch, tmp_path):
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with serving(context) as (host, _):
        with pytest.raises(NetworkError, match="certificate") as failure:
            client.get(f"https://{host}/secret-token")
        assert "secret-token" not in str(failure.value)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert client.get(f"https://{host}/").ok


def test_a_server_without_secure_renegotiation_is_accepted(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with serving_old_tls(authority, "127.0.0.1") as server, pytest.raises(NetworkError):
        client.get(server.url)  # it hangs up after the greeting
    assert server.accepted == [True]


def test_a_proxy_is_used_but_does_not_lift_the_policy(monkeypatch):
    with serving() as (host, seen):
        monkeypatch.setenv("http_proxy", f"http://{host}")
        assert Client(AddressPolicy(["127.0.0.3"])).get("http://127.0.0.3/feed").ok
        with pytest.raises(RefusedError):
            Client(AddressPolicy([])).get("http://localhost/feed")
    assert [target for target, _, _ in seen] == ["http://127.0.0.3/feed"]


def test_a_redirect_keeps_its_cookie_and_the_bytes_of_its_path():
    gate = {"Location": "/订阅".encode("gbk").decode("latin-1"), "Set-Cookie": "seen=1"}
    routes = {
        "/gate": servers.Reply(status=302, headers=gate),
        "/%B6%A9%D4%C4": lambda handler: handler.headers["Cookie"] or "none",
    }
    with servers.serving(routes) as server:
        assert client.get(f"{server.origin}/gate").body == b"seen=1"


def test_https_through_a_proxy_to_a_chinese_name_whose_answer_is_forged(monkeypatch, tmp_path):
    look_up = socket.getaddrinfo
    forged = [(socket.AF_INET6, socket.SOCK_STREAM, 0, "", ("2001::1", 0, 0, 0))]
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest, **named: (
            look_up(host, *rest, **named) if host == "127.0.0.1" else forged
        ),
    )
    with replaying({"https://xn--fiq228c.example/%E6%96%B0": b"news"}, tmp_path) as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", proxy.environment["SSL_CERT_FILE"])
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.server_port}")
        assert client.get("https://中文.example/新").body == b"news"
        monkeypatch.setenv("https_proxy", f"socks5://127.0.0.1:{proxy.server_port}")
        with pytest.raises(RefusedError, match="SOCKS"):
            client.get("https://中文.example/新")
