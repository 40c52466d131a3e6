"""The videos and sounds of a story. Nothing is embedded, so each is set as a link."""

import re

from ingest.markup import player_url
from ingest.pages.layout import Box, Layout, Line, is_hidden
from ingest.pages.roles import Role, role_of

# Most frames hold adverts and counters, and no browser runs Flash.
_PLAYS = re.compile(r"(?!.*\.swf\b).*(?:video|play|embed|\.mp[34]\b)", re.I)
_LOOK_UP = 12  # boxes
_ABOUT_PLAYERS = re.compile(r"video|player|embed|media", re.I)
_ADVERT = re.compile(r"(?<![a-z])ads?(?![a-z])|advert|sponsor|promo", re.I)


def with_players(layout: Layout, story: list[int], headline: int, url: str) -> list[Line]:
    """The story's lines, and in their places the players from its headline to its end."""
    placed = [(index, 1, layout.lines[index]) for index in story]
    if not (story and layout.players):
        return [line for _, _, line in placed]
    start = headline + 1 if 0 <= headline < story[0] else story[0]
    seen = {""}
    for above, line in layout.players:
        if not start <= above <= story[-1] + 1 or _is_aside(line.box, story, headline):
            continue
        [player] = line.players()
        link = player_url(player, url)
        plays = player.tag in ("video", "audio") or _PLAYS.match(link)
        if plays and link not in seen and not is_hidden(player):
            seen.add(link)
            placed.append((above, 0, line))
    return [line for _, _, line in sorted(placed, key=lambda each: each[:2])]


def _is_aside(inner: Box, story: list[int], headline: int) -> bool:
    """Whether a box that sets it apart from the story is furniture, other than a player's own."""
    for box in inner.lineage(_LOOK_UP):
        if box.holds(story[0]) or box.holds(story[-1]) or box.holds(headline):
            break
        role = role_of(box)
        own = role is Role.FURNITURE and _ABOUT_PLAYERS.search(box.names)
        if (role >= Role.FURNITURE and not own) or _ADVERT.search(box.names):
            return True
    return False
