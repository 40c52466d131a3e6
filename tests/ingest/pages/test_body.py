"""Which lines of a page are the story."""

import json

import pytest

from ingest.pages.article import PageRules
from tests.support.pages import (
    ENGLISH_STORY,
    STORY,
    TITLE,
    english_page,
    links,
    page,
    paragraphs,
    read,
)

TEXT, ENGLISH = paragraphs(STORY), paragraphs(ENGLISH_STORY)
OPINION = "我去年秋天走过一次，台阶确实该修了，希望这次修完以后能多管几年，也希望停车不要再收费。"
SMALL_PRINT = (
    "本网转载的稿件仅代表作者个人观点，与本网无关，其真实性未经证实，请读者仅作参考，并自行核实。"
)
COMMENT = f"<div><div>山民 2024-03-05 10:12 回复</div><p>{OPINION}</p></div>"
TEASER = f'<div><h3><a href="/x">春耕生产现场会召开</a></h3><p>{OPINION}</p></div>'

# Lines that editors and templates put at a story's end, in the story's own box.
TAILS = [
    "（责任编辑：林小满）",
    "责编：林小满 审核：周远",
    "【编辑:林小满】",
    "[责任编辑 林小满]",
    "编辑 林小满",
    "编辑丨林小满",
    "一审：林小满</p><p>二审：周远</p><p>三审：何川",
    "校对：周远</p><p>监制：何川",
    "扫一扫在手机打开当前页",
    "【打印本页】【关闭窗口】",
    "【字体：大 中 小】",
    "[返回]",
    "返回搜狐，查看更多",
    "第1页 共3页",
    "1 2 3 下一页",
    "免责声明：" + SMALL_PRINT,
    SMALL_PRINT,
    "【版权声明】</p><p>" + SMALL_PRINT + "</p><p>联系人：林小满",
    "风险提示：市场有风险，投资需谨慎。本文不构成个人投资建议。",
    "本文仅代表作者观点，不代表本站立场。",
    "如有侵权，请联系我们删除。",
    "本文为青溪日报原创文章，未经授权不得转载。",
    "转载请注明出处：青溪新闻网",
    "本文地址：https://news.example.com/a/100.html",
    "海量资讯、精准解读，尽在青溪财经APP",
    "打开青溪新闻APP，查看更多精彩内容",
    "下载“青溪日报”客户端，阅读体验更佳",
    "新闻爆料热线：0000-1234567",
    "上一篇：没有了",
    "相关阅读：</p><p>县里召开春耕生产现场会，部署今年的农机补贴。",
    "- END -</p><p>喜欢就点个在看吧",
]
ENGLISH_TAILS = [
    "Sign up for our morning newsletter.",
    "Want more stories like this? Sign up for the Courier's daily newsletter.",
    "Follow us on Facebook and Instagram.",
    "Copyright 2024 The Bay Courier. All rights reserved.",
    "READ MORE: Council meets on the price of parking",
    "If you buy something through our links, we may earn a commission.",
    "Have a news tip? Email the newsroom at desk@example.com.",
    "Download the Courier app for breaking news alerts.",
]
LAYOUTS = {
    "breaks": page("<br><br>".join(STORY)),
    "divs": page(paragraphs(STORY, "div")),
    "sections": page("".join(f"<section>{paragraphs([t], 'section')}</section>" for t in STORY)),
    "table": page(f"<table><tr><td>{TEXT}</td><td>{links(6)}</td></tr></table>"),
    "unclosed fonts": page("<font>" * 400 + TEXT),
    "form": page(f"<form>{TEXT}</form>"),
    "split by an advert": page(
        f"<div class=t>{paragraphs(STORY[:2])}</div><div class=ad>春季家装节，全场五折。</div>"
        f"<div class=t>{paragraphs(STORY[2:])}</div>"
    ),
    "folded rest": page(f'<p>{STORY[0]}</p><div hidden>{paragraphs(STORY[1:])}</div>'),
    "read more": page(f"<p>{STORY[0]}</p><div class=read-more>{paragraphs(STORY[1:])}</div>"),
    "hidden data": page(f"{TEXT}<div hidden>{paragraphs(['古道，徒步，青溪' * 9] * 3)}</div>"),
    "misleading wrapper": page(f'<div class="share-wrap">{TEXT}</div>'),
    "named comments": page(below=f"<div class=comments>{paragraphs([OPINION] * 9)}</div>"),
    "headed comments": page(below=f"<div><h3>网友评论</h3>{paragraphs([OPINION] * 9)}</div>"),
    "dated comments": page(below=f"<div>{COMMENT * 9}</div>"),
    "teasers": page(below=TEASER * 9),
    "summary above": page(byline=f"2024-03-05 09:30<div>摘要：{STORY[0]}</div>"),
    "summary inside": page(f"<div class=x>核心提示：{STORY[0][:30]}...</div>{TEXT}"),
    "headline repeated": page(f"<p>{TITLE}</p>{TEXT}"),
    "byline inside": page(f"<div>发布时间：2024-03-05 浏览次数：12 字号：[大 中 小]</div>{TEXT}"),
    "appeal above": page(f"<p>点击上方蓝字关注我们</p>{TEXT}"),
    "player": page(f"<p>您的浏览器不支持 video 标签。</p>{TEXT}"),
    "slide numbers": page(f"{TEXT}<div><span>1</span></div><p>2/5</p>"),
    "stray end tag": page(above="</body></html>"),
}  # fmt: skip


def body(html, **options):
    reading = read(html, **options)
    assert reading.is_article
    return reading.draft.body.split("\n")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_story_is_found_in_any_layout(layout):
    assert body(LAYOUTS[layout]) == STORY


@pytest.mark.parametrize("tail", TAILS)
def test_what_follows_the_story_is_left_out(tail):
    assert body(page(f"{TEXT}<p>{tail}</p>")) == STORY


@pytest.mark.parametrize("tail", ENGLISH_TAILS)
def test_what_follows_an_english_story_is_left_out(tail):
    assert body(english_page(f"{ENGLISH}<p>{tail}</p>")) == ENGLISH_STORY


@pytest.mark.parametrize(
    "sentence",
    [
        "编辑部收到的来信中，有一半谈到了这条古道。",
        "一审：法院认定施工方应当赔偿，二审维持了原判。",
        "扫码支付在沿途的小店已经普及，游客只需带上手机。",
        "声明说，管理处不会提高门票价格。",
        "法院认为，该网站未经许可转载照片，构成侵权，应当删除并赔偿。",
        "他强调，这番话仅代表个人观点，管理处还没有作出决定。",
        "（完）",
    ],
)
def test_sentences_that_resemble_small_print_stay(sentence):
    assert body(page(paragraphs([*STORY, sentence]))) == [*STORY, sentence]


@pytest.mark.parametrize(
    "below",
    [
        f"<div><p>免责声明：{SMALL_PRINT * 3}</p></div>",
        f"<div><p>反侵权公告：</p>{paragraphs([SMALL_PRINT] * 3)}</div>",
        f"<div>{paragraphs(['① ' + SMALL_PRINT, '② ' + SMALL_PRINT])}</div>",
        f"<div>责任编辑：林小满</div><div>{paragraphs([OPINION] * 4)}</div>",
        f"<div><h3>热门推荐</h3>{paragraphs([OPINION] * 4)}</div>",
    ],
)
def test_a_short_story_wins_over_longer_text_after_it(below):
    assert body(page(paragraphs(STORY[:1]), below=below)) == STORY[:1]


def test_an_english_story_goes_on_after_an_insert():
    insert = f"<h3>Related</h3>{links(2, 'Council meets on parking ')}<div>Advertisement</div>"
    story = paragraphs(ENGLISH_STORY[:1]) + insert + paragraphs(ENGLISH_STORY[1:])
    assert body(english_page(story)) == ENGLISH_STORY


def test_a_linked_phrase_does_not_lose_its_paragraph():
    sentence = 'The council <a href="/r">published its report on the cracked shaft</a> today.'
    assert "today." in body(english_page(f"{ENGLISH}<p>{sentence}</p>"))[-1]


def test_structure_is_kept_in_the_html():
    draft = read(
        page(
            f'{TEXT}<h2>怎么去</h2><figure><img src="/blank.gif" data-src="../p/1.jpg">'
            "<figcaption>南门的石阶。</figcaption></figure><ul><li>带水</li><li>穿防滑鞋</li></ul>"
            "<table><tr><th>班次</th><th>时间</th></tr><tr><td>首班</td><td>七点</td></tr></table>"
            '<p onclick="go()">详见<a href="/map">地图</a>，<b>雨天</b>停开。'
            "<script>go()</script></p>"
        )
    ).draft
    rest = [
        "怎么去",
        "南门的石阶。",
        "带水",
        "穿防滑鞋",
        "班次 时间",
        "首班 七点",
        "详见地图，雨天停开。",
    ]
    assert draft.body.split("\n") == STORY + rest
    assert draft.image == "https://news.example.com/p/1.jpg"
    for piece in (
        "<h2>怎么去</h2><figure><img",
        "<figcaption>南门的石阶。</figcaption>",
        "<li>带水</li>",
        "<td>首班</td><td>七点</td>",
        'href="https://news.example.com/map"',
        "<b>雨天</b>",
    ):
        assert piece in draft.html
    assert "go()" not in draft.html


def test_addresses_follow_the_base_element():
    html = page(f'{TEXT}<img src="1.jpg">', head='<base href="https://img.example.com/p/">')
    assert read(html).draft.image == "https://img.example.com/p/1.jpg"


@pytest.mark.parametrize(
    "script",
    [
        "<script>window.DATA = " + json.dumps({"doc": {"content": TEXT}}),
        "<script>var d = " + json.dumps({"contentHtml": TEXT}).replace("<", "\\u003c"),
        '<script type="application/ld+json">' + json.dumps({"articleBody": "\n".join(STORY)}),
    ],
)
def test_a_story_that_only_a_script_holds_is_read(script):
    reading = read(f"<title>{TITLE}_青溪新闻网</title><div id=app>加载中</div>{script}</script>")
    assert reading.is_article
    assert (reading.draft.title, reading.draft.body) == (TITLE, "\n".join(STORY))


def test_site_rules_win_and_give_way_when_they_find_nothing():
    html = page(below=f"<div id=own><p>{OPINION}</p><p class=x>{STORY[0]}</p></div>")
    assert body(html, rules=PageRules(body="#own", drop=".x")) == [OPINION]
    assert body(page(), rules=PageRules(body="#gone", title="#gone")) == STORY


@pytest.mark.parametrize(
    ("player", "link"),
    [
        ('<div class="player"><video><source src="/v/1.mp4">不支持</video></div>', "/v/1.mp4"),
        ('<p><iframe data-src="//player.example/?id=1"></iframe></p>', "player.example/?id=1"),
        ('<iframe src="//adverts.example/slot"></iframe>', None),
        ('<aside><video src="/v/other.mp4"></video></aside>', None),
        ('<div class="video-ad"><video src="/v/soap.mp4"></video></div>', None),
    ],
)
def test_a_storys_video_is_a_link_in_its_place_and_no_part_of_the_text(player, link):
    draft = read(page(paragraphs(STORY[:1]) + player + paragraphs(STORY[1:]))).draft
    assert draft.body == "\n".join(STORY)
    between = draft.html.partition(STORY[0])[2].partition(STORY[1])[0]
    assert f'{link}" rel' in between if link else between == "</p><p>"
