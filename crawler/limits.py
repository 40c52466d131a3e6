"""The limits of a crawl. docs/sources.md lists them."""

from datetime import timedelta

# One reply
MAX_REPLY_BYTES = 10 * 2**20  # also once it is decompressed
MAX_HEADER_BYTES = 2**20
MAX_REDIRECTS = 8
MAX_ROBOTS_BYTES = 500 * 2**10

# One host
HOST_CONCURRENCY = 8
LONGEST_WAIT = timedelta(seconds=30)  # for a host's turn; what must wait longer is left for later
LONGEST_HOLD = timedelta(days=2)  # of a Retry-After or a Crawl-delay
SLOW_HOST_SECONDS = 5  # from this delay on, headlines are stored before their pages
ROBOTS_KEPT = timedelta(hours=12)
GIVE_UP_AFTER = 5  # requests in a row that a host leaves unanswered in one poll

# One poll of one source
MAX_PAGES = 5_000
MAX_CHANNELS = 60
MAX_SITE_FEEDS = 3
MAX_LIST_PAGES = 50  # of one list
MAX_STORY_PAGES = 20
MAX_BACKLOG = 1_000
PAGE_TRIES = 3  # polls at which a failing page is tried

# One crawl
SOURCES_AT_ONCE = 100  # and of one host, HOST_CONCURRENCY
WAITING_BYTES = 24 * 2**20  # to be read or stored; beyond that, no request starts
WAITING_JOBS = 96  # likewise
HELD_BYTES = 48 * 2**20  # with the replies under way; beyond that, a large one is fetched again
SMALL_REPLY_BYTES = 128 * 2**10  # never dropped
LARGE_REPLIES_AT_ONCE = 2  # being fetched again; and being decompressed
