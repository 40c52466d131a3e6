import re
from datetime import UTC, datetime

import pytest

from personal.interests.memory import interests_of
from store import passes, sources, topics
from tests.support import servers
from tests.support.browser import PHONE, browsing, check_page, serving
from tests.support.newsroom import fill, title
from tests.support.web import PASSWORD, follow, make_reader, signed_in, visitor
from webui.app import create_app


@pytest.fixture
def ids(store):
    return fill(store)


@pytest.fixture
def app(store, ids):
    return create_app(store)


@pytest.fixture
def mei(store):
    # It is about noon for her, so the stories of the last hours share one day of the archive.
    reader = make_reader(store, timezone=f"Etc/GMT{datetime.now(UTC).hour - 12:+d}")
    with store.read() as db:
        offered = sources.list_sources(db)
    for source in offered:
        follow(store, reader, source.id)
    return reader


@pytest.fixture
def client(app, store, mei):
    return signed_in(app, store, mei)


def learned(store, reader):
    with store.read() as db:
        return interests_of(db, reader.id, datetime.now(UTC)).long["word"]


def listed(response):
    assert response.status_code == 200
    main = response.text.partition("<main")[2]
    return [int(each) for each in re.findall(r'<article class="story[^>]*data-story="(\d+)"', main)]


def test_a_mute_holds_in_every_list_search_and_count(app, store, client, ids):
    client.post("/topics", data={"words": "球队", "on_front": 1})
    addresses = ["/", "/latest", "/category/体育", "/archive", "/read", "/for-you", "/topics"]
    addresses += ["/topics/1", "/topics/1?show=history", "/latest?order=interest"]
    addresses += ["/search?q=days:3", "/search?q=days:3&sort=interest", "/search.csv?q=days:3"]
    addresses += ["/api/v1/search?q=days:3", "/topics/preview?words=球队", "/interests/pick"]
    for address in addresses:
        assert title("coach") in client.get(address).text, address
    total = client.get("/read/counts").json["total"]

    assert title("coach") in client.get("/mutes/preview?query=名帅").text
    page = client.post("/mutes", data={"query": "名帅", "days": "7"}, follow_redirects=True)
    assert "Show 1" in page.text
    for address in addresses:
        response = client.get(address)
        assert response.status_code == 200
        assert title("coach") not in response.text, address
    assert client.get("/read/counts").json["total"] == total - 1
    assert "1 unread of 1" in client.get("/topics").text
    assert listed(client.get("/mutes/1")) == [ids["coach"]]

    other = signed_in(app, store, make_reader(store, "lan"))
    assert title("coach") in other.get("/latest").text
    for address in ("/mutes/1", "/topics/1", "/topics/1/edit", f"/topics/{10**30}"):
        assert other.get(address).status_code == 404
    for address in ("/mutes/1/delete", "/topics/1/delete", "/topics/1/read"):
        assert other.post(address).status_code == 404
    client.post("/mutes/1/delete")
    assert title("coach") in client.get("/latest").text


def test_a_topic_from_form_to_deletion(store, mei, client, ids):
    form = {"words": "芯片", "category": "科技", "days": "３", "on_front": 1}
    page = client.post("/topics", data=form, follow_redirects=True)
    assert "category:科技 芯片 days:3" in page.text
    assert listed(page) == [ids["fab"], ids["chip"]]
    assert "Technology 芯片" in client.get("/").text

    marked = client.post("/topics/1/read", follow_redirects=True)
    assert "0 unread of 2" in marked.text
    assert listed(client.get("/topics/1?show=unread")) == []
    at = re.search(r'name="at" value="([^"]+)"', marked.text)[1]
    undone = client.post("/read/undo", data={"at": at, "next": "/topics/1"}, follow_redirects=True)
    assert "2 unread of 2" in undone.text

    edited = form | {"query": "芯片 -华为", "shown": "old", "on_front": "", "name": "<b>芯</b>"}
    page = client.post("/topics/1", data=edited, follow_redirects=True)
    assert listed(page) == [ids["export"], ids["fab"]]
    assert "<b>芯" not in page.text
    assert "Your topics" not in client.get("/").text
    assert client.get("/topics/1/edit").text.count('value="芯片 -华为"') == 3
    client.post("/topics/1/delete")
    with store.read() as db:
        assert topics.list_topics(db, mei.id) == []


def test_bad_input_names_its_cause(client, ids):
    for address, form, cause in [
        ("/topics", {"days": "3"}, "type a keyword"),
        ("/topics", {"words": "a", "days": "soon"}, "not a whole number"),
        ("/mutes", {"query": "after:yesterday"}, "needs a date"),
        ("/interests/weight", {"kind": "word", "name": "a", "weight": "much"}, "-10 to 10"),
        ("/interests/weight", {"kind": "mood", "name": "a", "weight": "1"}, "a category or"),
        ("/interests/example", {"example": "的 了"}, "no words"),
        (f"/article/{ids['cat']}/rating", {"rating": "5"}, "more, less or none"),
    ]:
        response = client.post(address, data=form)
        assert (response.status_code, cause in response.text) == (400, True), form
    assert "needs a whole number" in client.get("/topics/preview?query=days:x").text
    assert client.get("/for-you?after=x-1-" + "9" * 40).status_code == 200


def test_signing_up_leads_to_the_pick(app, store, mei):
    with store.write() as db:
        token = passes.issue(db, "invitation", datetime.now(UTC))
    form = {"name": "lan", "password": PASSWORD}
    page = visitor(app).post(f"/register?token={token}", data=form, follow_redirects=True)
    assert page.request.path == "/interests/pick"
    assert title("film") in page.text


def test_any_list_can_be_sorted_by_interest(app, client, ids):
    for name in ("car", "cat"):
        client.post(f"/article/{ids[name]}/mark", data={"clipped": "1"})
    client.post("/topics", data={"query": "days:3"})
    client.post("/interests/weight", data={"kind": "word", "name": "汽车，票房", "weight": "１０"})
    for address in ["/latest?", "/archive?", "/read?", "/topics/1?", "/clippings?"]:
        assert listed(client.get(address))[0] != ids["car"], address
        assert listed(client.get(address + "order=interest"))[0] == ids["car"], address
    assert listed(client.get("/search?q=days:3&sort=interest"))[:2] == [ids["car"], ids["film"]]
    assert listed(visitor(app).get("/latest?order=interest"))[0] == ids["loans"]


def test_searches_results_examples_and_the_pick_teach(store, mei, client, ids):
    client.get("/search?q=票房", headers={"HX-Request": "true", "HX-Target": "results"})
    assert learned(store, mei) == {}
    results = client.get("/search?q=票房")
    assert set(learned(store, mei)) == {"票房"}
    assert f"/article/{ids['film']}?found=" in results.text
    client.get(f"/article/{ids['car']}?found=县城")
    assert {"县城", "新能源"} <= set(learned(store, mei))

    page = servers.story(
        "候鸟飞抵鄱阳湖", None, *["十万只候鸟在鄱阳湖湿地过冬，白鹤最多。" * 4] * 3
    )
    with servers.serving({"/birds.html": page}) as site:
        client.post("/interests/example", data={"example": f" {site.origin}/birds.html\r\n"})
        gone = client.post("/interests/example", data={"example": f"{site.origin}/gone.html"})
    assert "HTTP 404" in gone.text
    client.post("/interests/example", data={"example": "Telescopes map distant galaxies."})
    assert {"候鸟", "galaxies"} <= set(learned(store, mei))

    client.post("/interests/erase")
    assert "Pick some interests" in client.get("/for-you").text
    pick = {"category": ["体育", "no such"], "id": [ids["bank"]]}
    first = listed(client.post("/interests/pick", data=pick, follow_redirects=True))[:4]
    assert set(first) == {ids[name] for name in ("bank", "loans", "coach", "league")}


def test_the_pages_in_a_browser(app, store, mei, ids):
    with serving(app) as address, browsing(address, PHONE) as page:
        page.clock.install()
        page.goto("/login?next=/topics/new")
        page.fill("[name=name]", mei.name)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(f"{address}/topics/new")  # and for its scripts

        page.fill("[name=words]", "芯片")
        page.click("[data-add-word=半导体]")
        page.wait_for_selector('[name=query][value="(芯片 OR 半导体) days:3"]')
        page.fill("[name=query]", "芯片 -华为")
        page.wait_for_selector("text=2 stories match")
        check_page(page)
        page.click("text=Save the topic")
        page.wait_for_selector("text=2 unread of 2")

        page.goto("/for-you")
        page.click(f"#less-like-{ids['film']}")
        page.wait_for_selector(f"#less-like-{ids['film']}[aria-pressed=true]")
        assert learned(store, mei)["影院"] < 0
        check_page(page)
        page.click(f"#less-like-{ids['film']}")
        page.wait_for_selector(f"#less-like-{ids['film']}[aria-pressed=false]")

        page.click(f"text={title('car')}")
        page.wait_for_selector("[data-time-address]")
        opened = learned(store, mei)
        assert opened.get("影院", 0) >= 0
        with page.expect_response("**/time") as reported:
            page.clock.run_for(21_000)
        assert reported.value.status == 204
        assert learned(store, mei)["新能源"] > opened["新能源"]

        page.goto("/interests")
        page.get_by_label("A word or phrase").fill("图书馆")
        page.keyboard.press("Enter")
        page.wait_for_selector('[type=range][aria-label="图书馆"][value="8"]')
        page.get_by_label("新能源", exact=True).fill("-4")
        page.wait_for_selector('[type=range][value="-4"]')
        check_page(page)
