"""Whole crawls through the real commands: what they store, what they spare, what they survive."""

import gzip
import json
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from email.utils import format_datetime
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.common import JIANBAO, arguments, print_table, scratch_instance
from benchmarks.newsstand import added_feeds, cpu_seconds, exported, hits, jianbao, newsstand
from crawler.entries import Entry, Fetched
from index.search import Searcher
from index.state import index_state
from ingest.links import is_story
from store import runs
from store.database import open_store
from store.visibility import VISITOR
from tests.support.servers import Reply, serving

Row = tuple[str, str]
Manifest = dict[str, Any]

HEADLINES = 100
FEEDS, HOSTS = 1_000, 100
# What the stories of each saved list page's site look like; a judge apart from the crawler's own.
STORY_SHAPES = {
    "163": r"163\.com/.*/[0-9A-Z]{16}\.html",
    "qq": r"qq\.com/.*(20\d{6}[A-Z]\w{5}|/a/\d{8}/\d+)",
    "sohu": r"sohu\.com/(a/\d+_\d+|\d{8}/n\d+)",
    "sina": r"//(?!slide|video)[\w.]*sina(\.com)?\.cn/.*\d{4}-\d\d-\d\d/(doc|detail|\d)",
}


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}"


def lines(text: str) -> list[str]:
    return ["".join(line.split()) for line in text.splitlines() if line.strip()]


def stored_rows(manifest: Manifest) -> Iterator[Row]:
    records = {record["url"]: record for record in exported()}
    fresh = {row["url"]: row for row in manifest["articles"] if row["fresh"]}
    found = [(row, records[url]) for url, row in fresh.items() if url in records]
    right = [
        row
        for row, record in found
        if lines(record["title"]) == lines(row["title"])
        and datetime.fromisoformat(record["published"]) == datetime.fromisoformat(row["published"])
        and "".join(lines(row["body"])) in "".join(lines(record["body"]))
    ]
    yield "Fresh articles stored", share(len(found), len(fresh))
    yield "… with the right title, time and whole body", share(len(right), len(fresh))
    yield "Old stories and other pages stored", str(len(records.keys() - fresh.keys()))
    ours, theirs, copies = defaultdict(set), defaultdict(set), defaultdict(list)
    for row, record in found:
        ours[row["story"]].add(record["story"])
        theirs[record["story"]].add(row["story"])
        copies[row["story"]].append(row)
    reposted = [story for story, rows in copies.items() if len(rows) > 1]
    folded = sum(len(ours[story]) == 1 for story in reposted)
    yield "Reposts in their original's story", share(folded, len(reposted))
    yield "Stories that mix different ones", str(sum(len(each) > 1 for each in theirs.values()))

    store = open_store()
    searcher, now = Searcher(store), datetime.now(UTC)
    sample = random.Random(0).sample(found, min(HEADLINES, len(found)))
    answers = [searcher.search(row["title"], VISITOR, now=now, zone=UTC) for row, _ in sample]
    good = sum(
        str(record["story"]) in {str(hit.article.story_id) for hit in answer.hits}
        for (_, record), answer in zip(sample, answers, strict=True)
    )
    yield "Headlines that find their story", share(good, len(sample))
    yield "Articles in the index", share(index_state(store).articles, len(records))


def sites(manifest: Manifest) -> Iterator[Row]:
    jianbao("add", *(site["home"] for site in manifest["sites"]))
    earlier = hits(manifest)
    yield "CPU-seconds", f"{cpu_seconds('crawl'):.1f}"
    yield from stored_rows(manifest)
    first = hits(manifest)
    yield "Requests under /private/", str(sum("/private/" in url for url in first))
    old = [
        row["url"] for row in manifest["articles"] if not row["fresh"] and "/a/" not in row["url"]
    ]
    yield "Old pages fetched despite a dated address", str(len(first.keys() & old))
    jianbao("crawl")
    again = [
        status
        for url, statuses in hits(manifest).items()
        if not url.endswith("robots.txt")
        for status in statuses[len(first.get(url, earlier.get(url, []))) :]
    ]
    yield "Second crawl: requests answered 304", share(again.count(304), len(again))


def killed(manifest: Manifest) -> Iterator[Row]:
    """Killed twice in mid-crawl; then two crawls at once finish the job."""
    jianbao("add", *(site["home"] for site in manifest["sites"]))
    store, total = open_store(), sum(row["fresh"] for row in manifest["articles"])
    for number in (1, 2):
        crawl = subprocess.Popen([*JIANBAO, "crawl"], stdout=subprocess.DEVNULL)
        while crawl.poll() is None:
            time.sleep(0.05)
            with store.read() as db:
                run = runs.latest(db)
            if run and run.id == number and run.articles > total / 10:
                crawl.kill()
        yield f"Articles stored at kill {number}", str(len(exported()))
    both = [subprocess.Popen([*JIANBAO, "crawl"], stdout=subprocess.DEVNULL) for _ in range(2)]
    yield "Exit statuses of two crawls at once", str([crawl.wait() for crawl in both])
    yield from stored_rows(manifest)


def saved_pages(manifest: Manifest, data: Path) -> Iterator[Row]:
    jianbao("add", manifest["saved"][0]["feed"])
    jianbao("crawl")
    sys.path.append(str(data.resolve().parent / "tools"))
    scorer = import_module("score_extraction")
    guesses = [record | {"id": Path(record["url"]).stem} for record in exported()]
    scores = scorer.score(scorer.read_jsonl(data / "pages/truth.jsonl"), guesses)
    for language, score in sorted(scores.items()):
        yield f"Body F1, {language}", f"{fmean(body.f1 for body in score.bodies):.3f}"


def unchanged_feeds() -> Iterator[Row]:
    with added_feeds(FEEDS, HOSTS) as servers:
        jianbao("crawl")
        yield f"CPU-seconds, {FEEDS:,} feeds on {HOSTS} hosts", f"{cpu_seconds('crawl'):.1f}"
        spared = sum(hit.status == 304 for server in servers for hit in server.hits)
        yield "Answered 304", share(spared, FEEDS)


def http_cases(data: Path) -> Iterator[Row]:
    """The cases that take several polls."""

    def case(name: str, file: str = "expected.json") -> Any:
        return json.loads((data / "cases" / name / file).read_bytes())

    def in_turn(name: str, replies: list[dict[str, Any]], **more: str) -> dict[str, Any]:
        def reply(given: dict[str, Any]) -> Reply:
            file = given.get("body_file")
            body = (data / "cases" / name / file).read_bytes() if file else b""
            return Reply(body, given.get("status", 200), given.get("headers", {}) | more)

        waiting = [reply(each) for each in replies]
        return {"/": lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]}

    etag, busy = "etag-moves-alone", case("retry-after", "input.json")
    sent = datetime.fromisoformat(busy["now"])
    routes = {etag: in_turn(etag, case(etag, "input.json")["responses"])}
    for number, reply in enumerate(busy["independent_responses"]):
        routes[f"retry-after {number}"] = in_turn("", [reply], Date=format_datetime(sent))
    for name in ("frozen-list", "guid-changes", "one-link-for-all"):
        routes[name] = in_turn(name, [{"body_file": file} for file in case(name)["inputs"]])
    with ExitStack() as stack:
        servers = {name: stack.enter_context(serving(each)) for name, each in routes.items()}
        # Their articles share addresses, so each case gets a data folder of its own.
        for name, server in servers.items():
            with scratch_instance(full_text="false"):
                jianbao("add", server.origin)
                expected = case(name.split()[0])
                started = datetime.now(UTC).replace(microsecond=0)  # as `sources` gives times
                for _ in range(4 if name == etag else 2):
                    subprocess.run([*JIANBAO, "crawl"], capture_output=True)
                source = json.loads(jianbao("sources", "--json"))[0]
                titles = sorted(record["title"] for record in exported())
            right = titles == sorted(entry["title"] for entry in expected.get("entries", []))
            tags = [hit.headers["If-None-Match"] for hit in server.hits if hit.path == "/"]
            if name == etag:
                right &= tags == [
                    *expected["request_if_none_match"],
                    expected["next_if_none_match"],
                ]
                right &= source["errors"] == expected["errors"]
            elif name.startswith("retry-after"):
                until = datetime.fromisoformat(expected["next_fetch_not_before"][int(name[-1])])
                right &= datetime.fromisoformat(source["next_poll"]) - started >= until - sent
                right &= source["enabled"] and len(tags) == 1
            yield name, str(right and (source["health"] == "stale" or "stale" not in expected))


def list_pages(data: Path) -> Iterator[Row]:
    for label in map(json.loads, (data / "listpages/index.jsonl").read_bytes().splitlines()):
        content = gzip.decompress((data / f"listpages/{label['id']}.html.gz").read_bytes())
        listing = Entry(label["url"]).read(Fetched(label["url"], content), datetime.now(UTC))
        taken = {lead.url for lead in listing.leads if is_story(lead.url, lead.title)}
        result = f"{len(taken)} of {len(listing.leads)} links taken for stories"
        if shape := STORY_SHAPES.get(label["id"].partition("-")[0]):
            shaped = {lead.url for lead in listing.leads if re.search(shape, lead.url)}
            result += f"; {share(len(shaped & taken), len(shaped))} in the site's own shape"
        yield label["id"], result


def main() -> None:
    parser = arguments(__doc__)
    parts = ["sites", "killed", "saved", "unchanged", "cases", "lists"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--articles", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    data = options.data
    with ExitStack() as stack:
        manifest: Manifest = {}
        if {"sites", "killed", "saved"} & set(options.only):
            sizes = ("--articles", options.articles, "--seed", options.seed)
            manifest = stack.enter_context(newsstand(data, *sizes, "--pages", data / "pages"))
        measures = {
            "sites": ("Four home pages", sites(manifest)),
            "killed": ("Killed, then crawled twice at once", killed(manifest)),
            "saved": ("A feed of saved real pages", saved_pages(manifest, data)),
            "unchanged": ("A poll of unchanged feeds", unchanged_feeds()),
            "cases": ("Scripted cases", http_cases(data)),
            "lists": ("Saved list pages", list_pages(data)),
        }
        for heading, rows in map(measures.__getitem__, options.only):
            with scratch_instance():
                print_table([heading, "Result"], list(rows))


if __name__ == "__main__":
    main()
