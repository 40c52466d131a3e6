"""An article as it was read from a page, a feed or a file, before it is stored."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(kw_only=True)
class Draft:
    url: str
    title: str = ""
    body: str = ""  # plain text, a paragraph a line
    html: str = ""  # sanitised; empty when the body is all there is
    published: datetime | None = None  # always with a zone
    category: str = ""  # the publisher's label or channel
    author: str = ""
    credit: str = ""
    image: str = ""
    comments_url: str = ""
    enclosures: list[dict[str, str]] = field(default_factory=list)  # each has url and type
    guid: str = ""
    # Tells apart the entries of a feed that share one link; empty when the URL is enough.
    discriminator: str = ""
    complete: bool = True  # false for a summary or a bare headline
    original: bytes = b""  # what it was read from, as `store.originals.pack` gives it
    # Only an exported record has these two, so that it can be put back as it was.
    first_seen: datetime | None = None
    decided: tuple[str, str] | None = None  # one of our categories, and who chose it
