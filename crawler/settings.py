"""Scrapy's settings. docs/sources.md says why each default is overridden."""

from crawler import limits
from network import USER_AGENT as _USER_AGENT

BOT_NAME = "jianbao"
USER_AGENT = _USER_AGENT
SPIDER_LOADER_CLASS = "crawler.loader.SpiderLoader"
COMMANDS_MODULE = "crawler.commands"
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"

# Nothing listens.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Only http and https, only to checked addresses, only with valid certificates.
DOWNLOAD_HANDLERS = dict.fromkeys(["file", "ftp", "s3", "data"]) | {"https": "crawler.tls.Handler"}
TWISTED_DNS_RESOLVER = "crawler.addresses.CheckedResolver"
DOWNLOAD_VERIFY_CERTIFICATES = True

DOWNLOAD_MAXSIZE = limits.MAX_REPLY_BYTES
REDIRECT_MAX_TIMES = limits.MAX_REDIRECTS
METAREFRESH_MAXDELAY = 10  # a longer wait is a slide show or a page that reloads, not a move

ROBOTSTXT_OBEY = True
DEFAULT_REQUEST_HEADERS = {"Accept": "*/*", "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8,*;q=0.5"}
CONCURRENT_REQUESTS_PER_DOMAIN = limits.HOST_CONCURRENCY
CONCURRENT_CONNECTIONS_PER_HANDLER = 200  # idle ones are closed first
# The crawl bounds its own requests; with this limit on, hosts that hang would hold up the rest.
RESPONSE_MAX_ACTIVE_SIZE = 0

# One more try at once for what is often a hiccup. The rest waits for a later poll.
RETRY_TIMES = 1
RETRY_HTTP_CODES = [500, 502, 504]
RETRY_EXCEPTIONS = [
    "scrapy.exceptions.DownloadFailedError",
    "scrapy.exceptions.ResponseDataLossError",
]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"

# Ours come last, after the proxy is chosen, so each redirect and retry passes through them.
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,  # a source has its own scope
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "crawler.passwords.PasswordMiddleware": 290,  # but this one, before Scrapy sets the header
    "crawler.load.LoadMiddleware": 590,  # and this one, which also decompresses
    "crawler.addresses.ProxyMiddleware": 740,
    "crawler.addresses.AddressMiddleware": 760,
    "crawler.robots.RobotsMiddleware": 770,
    "crawler.turns.TurnsMiddleware": 780,
}
