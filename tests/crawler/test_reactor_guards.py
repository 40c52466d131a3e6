"""The guard on headers is tested in test_crawl.py."""

import subprocess
import sys

CLOCK_PUT_BACK = """
import time
true_time, error = time.time, [0]
time.time = lambda: true_time() - error[0]

from twisted.internet import asyncioreactor
asyncioreactor.install()
from twisted.internet import reactor
from crawler.reactor_guards import guard_reactor

guard_reactor()
reactor.callLater(0.05, reactor.stop)
error[0] = 365 * 86_400
reactor.run()
"""


def test_a_timeout_comes_though_the_clock_is_put_back():
    subprocess.run([sys.executable, "-c", CLOCK_PUT_BACK], check=True, timeout=60)
