"""Why a request failed. Messages name the host, never the URL, which may hold a token."""

from store.errors import JianbaoError


class NetworkError(JianbaoError):
    """The request failed."""


class RefusedError(NetworkError):
    """The address policy forbids the request; trying again will not help."""
