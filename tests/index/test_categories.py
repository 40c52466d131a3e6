import json
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.analysis import Analyser
from index.categories.retrain import refile, retrain
from index.categories.schedule import training_due
from index.categories.taxonomy import load_taxonomy
from store import articles, corrections, training
from store.errors import BadInputError
from tests.support.articles import add_articles

NOW = datetime.now(UTC)
BASKETBALL = ("湖人加时险胜", "詹姆斯在季后赛抢下十个篮板，又投中三分球，球队主场获胜。")


def made_up(subject, label, count=24):
    """Headlines on a subject that the seed lexicon has never heard of."""
    parts = product("甲乙丙丁戊己", ("再现", "回来了", "有了下文", "引人注目"))
    titles = [f"{place}地{subject}{ending}" for place, ending in parts]
    return [{"title": title, "category": label} for title in titles[:count]]


LESSONS = made_up("咕噜飞盘", "体育/田径") + made_up("叮当魔盒", "游戏")


def category(store, title, body="", label=""):
    analysis = Analyser(store).analyse(title, body, label)
    return analysis.category, analysis.category_by


def stored(store, added):
    with store.read() as db:
        found = articles.articles_by_id(db, [each.article_id for each in added])
    return [(each.category, each.category_by) for each in found]


def test_a_fresh_install_files_by_the_lexicon_or_not_at_all(store):
    analyser = Analyser(store)
    expected = {
        BASKETBALL: "体育/篮球",
        ("滬指收漲，兩市個股普遍反彈", ""): "财经/股票",
        ("Striker scores twice", "The goalkeeper was beaten before half-time."): "体育/足球",
        ("今天就说到这里", "我们明天再见。"): "",
        ("", ""): "",
    }
    assert {text: analyser.analyse(*text).category for text in expected} == expected


def test_the_channel_wins_only_where_it_names_a_topic(store):
    assert category(store, *BASKETBALL, label="首页 > 娱乐频道 > 明星") == (
        "娱乐/明星",
        "publisher",
    )
    assert category(store, *BASKETBALL, label="滚动新闻") == ("体育/篮球", "model")


def test_an_operator_adds_a_category(store):
    entry = '["体育/飞盘"]\r\naliases = ["Frisbee"]\r\nwords = ["飞盘"]\r\n'
    (store.home / "categories.toml").write_text(entry, encoding="utf-8-sig")
    assert category(store, "周末飞盘热") == ("体育/飞盘", "model")
    assert category(store, "Sunday", label="frisbee") == ("体育/飞盘", "publisher")


@pytest.mark.parametrize("top", ["体育／", "體育/", "sport / "])
def test_a_heading_may_name_a_built_in_category_in_any_of_its_ways(tmp_path, top):
    text = f'["{top}飞盘"]\nwords = ["飞盘，掷准"]'
    (tmp_path / "categories.toml").write_text(text, encoding="utf-8")
    taxonomy = load_taxonomy(tmp_path)
    assert taxonomy.entries["体育/飞盘"].words == ("飞盘", "掷准")
    assert taxonomy.resolve("Sport") == "体育"


@pytest.mark.parametrize("text", ["[体育", '["甲/乙/丙"]', '["体育"]\nalias = ["x"]'])
def test_a_faulty_taxonomy_is_named(tmp_path, text):
    (tmp_path / "categories.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BadInputError, match=r"categories\.toml"):
        load_taxonomy(tmp_path)


def test_training_teaches_new_words_and_keeps_the_lexicon(store):
    waiting = add_articles(store, {"title": "咕噜飞盘落户庚地"})
    add_articles(store, *LESSONS)
    assert stored(store, waiting) == [("", "")]
    assert retrain(store, NOW) == len(LESSONS)
    assert refile(store) == 1
    assert stored(store, waiting) == [("体育/田径", "model")]
    assert category(store, "叮当魔盒落户庚地") == ("游戏", "model")
    assert category(store, "沪指收涨，两市个股普遍反弹") == ("财经/股票", "model")
    assert category(store, "我们明天见") == ("", "")

    analyser = Analyser(store)

    @given(st.text(), st.text(), st.text(max_size=20))
    def any_text_is_filed_in_the_taxonomy(title, body, label):
        assert analyser.analyse(title, body, label).category in {"", *taxonomy.entries}

    taxonomy = load_taxonomy(store.home)
    any_text_is_filed_in_the_taxonomy()


def test_a_category_does_not_depend_on_the_articles_before(store):
    add_articles(store, *LESSONS)
    retrain(store, NOW)
    titles = ["叮当魔盒闯入篮球决赛", "沪指收涨", "咕噜飞盘概念股涨停", "魔盒博物馆再现"]
    alone = [category(store, title)[0] for title in titles]
    analyser = Analyser(store)
    assert [analyser.analyse(title, "").category for title in titles * 30] == alone * 30


def test_a_desks_habits_do_not_spread_to_other_sources(store):
    """One paper files medicine under 社会; that says nothing about anyone else's articles."""
    story = "医生提醒患者，{}治疗期间应当按时复查，出现症状及时就医，不要自行停药或者听信偏方。"
    ours = "青溪晚报社会部讯：{}（青溪晚报社会部出品）"
    things = [first + second for first, second in product("甲乙丙丁戊己", "子丑寅卯辰巳")]
    desk = [
        {"title": it, "body": ours.format(story.format(it)), "category": "社会"} for it in things
    ]
    add_articles(store, *desk, *LESSONS)
    retrain(store, NOW)
    assert category(store, "庚午", ours.format(story.format("庚午")))[0] == "社会"
    elsewhere = (
        "糖尿病患者若有高血压，医生会调整药物。新疗法的临床试验已在多家医院开始，疗效尚待观察。"
    )
    assert category(store, "新疗法", elsewhere)[0].startswith("健康")


def test_a_category_that_the_operator_removed_is_not_given(store):
    (store.home / "categories.toml").write_text('["魔术"]', encoding="utf-8")
    add_articles(store, *made_up("叮当魔盒", "魔术"))
    retrain(store, NOW)
    assert category(store, "庚地叮当魔盒再现") == ("魔术", "model")
    (store.home / "categories.toml").unlink()
    assert category(store, "庚地叮当魔盒再现") == ("", "")


def test_it_learns_from_corrections_and_never_from_its_guesses(store):
    guessed = add_articles(store, *made_up("咕噜博物馆", ""))
    assert set(stored(store, guessed)) == {("文化/考古", "model")}
    assert retrain(store, NOW) == 0
    with store.write() as db:
        corrections.correct(db, [each.article_id for each in guessed], "旅游")
    assert retrain(store, NOW) == len(guessed)
    assert refile(store) == 0
    assert category(store, "庚地咕噜博物馆再现") == ("旅游", "model")
    assert category(store, *BASKETBALL) == ("体育/篮球", "model")


def test_refiling_spares_a_correction_made_meanwhile(store):
    added = add_articles(store, {"title": BASKETBALL[0]})
    with store.write() as db:
        corrections.correct(db, [added[0].article_id], "娱乐")
        assert training.refile(db, {("财经", "model"): [added[0].article_id]}) == 0
    assert stored(store, added) == [("娱乐", "admin")]


def test_training_is_due_after_a_correction_and_a_rest(store):
    def due(**later):
        with store.read() as db:
            return training_due(db, NOW + timedelta(**later))

    assert not due()
    added = add_articles(store, *LESSONS)
    assert due()
    retrain(store, NOW)
    assert not due(hours=2)
    with store.write() as db:
        corrections.correct(db, [added[0].article_id], "娱乐")
    assert not due(minutes=5)
    assert due(hours=2)


def test_the_train_command(store, jianbao):
    add_articles(store, {"title": "叮当魔盒落户庚地"}, *LESSONS)
    assert "Learned from 48 labelled articles" in jianbao("train", "--if-due").stdout
    assert "not due" in jianbao("train", "--if-due").stdout
    found = json.loads(jianbao("search", "庚地 category:游戏", "--json").stdout)
    assert found["total"] == 1
