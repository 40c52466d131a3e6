"""HTML from feeds and imports, made safe or reduced to text."""

import pytest

from ingest.markup import first_image, sanitise, text_of

BASE = "https://news.example.com/a/1.html"


@pytest.mark.parametrize(
    "html",
    [
        "<script>go()</script>",
        '<p onclick="go()" style="background:url(go())">',
        '<a href=" JaVa\tScript:go()">',
        '<img src="data:text/html,go()" onerror="go()">',
        "<svg><script>go()</script></svg>",
        '<iframe srcdoc="<script>go()</script>"></iframe>',
        '<form action="javascript:go()"><button formaction="javascript:go()">',
        '<noscript><p title="</noscript><img src=x onerror=go()>"></noscript>',
    ],
)
def test_nothing_that_could_run_is_kept(html):
    safe = sanitise(f"<p>古道</p>{html}", BASE)
    assert safe.startswith("<p>古道</p>")
    assert "go()" not in safe


@pytest.mark.parametrize(
    "image",
    [
        '<img src="../p/1.jpg">',
        '<img src="/loading.gif" data-original="//news.example.com/p/1.jpg">',
        '<img src="data:image/gif;base64,AA" srcset="/p/1.jpg 1x, /p/2.jpg 2x">',
        '<img src="/count" width="1" height="1"><img src="/p/1.jpg">',
    ],
)
def test_the_real_picture_is_found_and_sends_no_referrer(image):
    safe = sanitise(image, BASE)
    assert first_image(safe) == "https://news.example.com/p/1.jpg"
    assert 'referrerpolicy="no-referrer" loading="lazy"' in safe  # in every process


@pytest.mark.parametrize(
    "player",
    [
        '<video><source src="/v.mp4"></video>',
        '<iframe src="about:blank" data-src="/v.mp4"></iframe>',
        '<object><param name="a"><embed src="/v.mp4"></object>',
        '<embed src="/v.mp4">',
    ],
)
def test_a_player_becomes_a_link(player):
    safe = sanitise(f"<div>{player}古道<p>西风</p></div>", BASE)
    assert '<a href="https://news.example.com/v.mp4"' in safe
    assert text_of(safe) == "https://news.example.com/v.mp4古道\n西风"


def test_text_has_a_paragraph_a_line():
    html = "<p>One  <b>bold</b>\nline</p>two &lt;b&gt;<br>three<style>p{}</style>"
    assert text_of(html) == "One bold line\ntwo <b>\nthree"
