"""A crawl that has no memory to spare."""

import gzip
import json
import os
import subprocess
import sys
from collections import Counter

from crawler import limits
from tests.support.servers import Reply, serving

LARGE = bytes(2 * limits.SMALL_REPLY_BYTES)
FETCH_ALL = """
import json, sys
from crawler import limits
from crawler.entries import Entry
from crawler.fetcher import Fetcher
from crawler.launch import with_scrapy
from crawler.load import Load

async def job(spider):
    load = Load()
    fetch = Fetcher(spider.crawler, load).fetch
    return [len((await fetch(Entry(url))).body) for url in sys.argv[1:]], load.arriving

limits.HELD_BYTES = 0
print(json.dumps(with_scrapy(job)))
"""


def test_a_large_reply_that_does_not_fit_is_fetched_again_whole(home):
    def unannounced(handler):
        asked[handler.path] += 1
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + LARGE)

    asked = Counter()
    large = {
        "/plain": Reply(LARGE),
        "/unannounced": unannounced,
        "/compressed": Reply(gzip.compress(LARGE), headers={"Content-Encoding": "gzip"}),
        "/file.gz": Reply(gzip.compress(LARGE)),
    }
    with serving(large | {"/small": "12345", "/robots.txt": Reply(b"#" * 2**21)}) as server:
        urls = [server.origin + path for path in (*large, "/small")]
        settings = {"JIANBAO_ALLOW_HOSTS": "127.0.0.1", "JIANBAO_DELAY": "0", "no_proxy": "*"}
        printed = subprocess.check_output(
            [sys.executable, "-c", FETCH_ALL, *urls], env=os.environ | settings, timeout=60
        )
    assert json.loads(printed) == [[*[len(LARGE)] * len(large), 5], 0]
    assert asked + Counter(server.paths()) == dict.fromkeys(large, 2) | {"/small": 1}
