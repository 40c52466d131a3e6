"""The two-level list of categories, and the channel names that publishers use for them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from index.operator_files import read_operator_file
from index.text import fold
from store.errors import BadInputError

OPERATOR_FILE = "categories.toml"
LONGEST_LABEL = 200

_BUILT_IN = Path(__file__).with_name("taxonomy.toml")
_STEPS = re.compile(r"[/\\>›»→|·•,、;:]| - |--|—|(?<=[一-鿿])[\s_-]|[\s_-](?=[一-鿿])")
_PADDING = re.compile(r"(?:新闻|频道|资讯|要闻|中心|动态|news|channel)+$")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    english: str = ""
    aliases: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # an operator's additions to the seed lexicon


class Taxonomy:
    """A category is named by its path: "体育" or "体育/篮球"."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries
        self.tops = tuple(path for path in entries if "/" not in path)
        self._meanings: dict[str, list[str]] = {}
        for path, entry in entries.items():
            for name in (path.rpartition("/")[2], entry.english, *entry.aliases):
                if key := _key(fold(name)):
                    self._meanings.setdefault(key, []).append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.entries

    def subs(self, top: str) -> tuple[str, ...]:
        """The paths of a category's sub-categories."""
        return tuple(path for path in self.entries if path.startswith(f"{top}/"))

    def name(self, path: str, language: str = "zh") -> str:
        """The last step of the path, as a reader of that language sees it."""
        chinese = path.rpartition("/")[2]
        if language.startswith("zh") or path not in self.entries:
            return chinese
        return self.entries[path].english or chinese

    def resolve(self, label: str) -> str:
        """Our path for a channel name or breadcrumb, or "" when it names no topic.

        The first step that names a topic decides; later steps can only narrow it.
        """
        folded = fold(label[:LONGEST_LABEL])
        found = ""
        for step in (folded, *_STEPS.split(folded)):
            meanings = self._meanings.get(_key(step), [])
            # The latest meaning wins, so that an operator's own category takes over an alias.
            found = next((p for p in reversed(meanings) if _narrows(p, found)), found)
        return found


def top_of(path: str) -> str:
    return path.partition("/")[0]


def load_taxonomy(home: Path) -> Taxonomy:
    """The built-in categories, with those of the data folder's categories.toml added."""
    entries = _read_entries(_BUILT_IN)
    tops = [path for path in entries if "/" not in path]
    by_name = {fold(name): top for top in tops for name in (top, entries[top].english)}
    for heading, extra in _read_entries(home / OPERATOR_FILE).items():
        # Else "Sport/Frisbee" would make a second 体育, and take over its channels.
        typed, slash, sub = heading.partition("/")
        path = by_name.get(fold(typed), typed) + slash + sub
        entries.setdefault(top_of(path), Entry())
        known = entries.get(path, Entry())
        entries[path] = Entry(
            extra.english or known.english,
            known.aliases + _one_each(extra.aliases),
            known.words + _one_each(extra.words),
        )
    return Taxonomy(entries)


def _one_each(names: tuple[str, ...]) -> tuple[str, ...]:
    """A Chinese keyboard makes ["甲，乙"] of a list."""
    return tuple(part for name in names for part in re.split("[，、]", name) if part.strip())


def _narrows(path: str, found: str) -> bool:
    return not found or path.startswith(f"{found}/")


def _key(folded: str) -> str:
    return _PADDING.sub("", re.sub(r"[\W_]", "", folded.replace("&", "and")))


def _read_entries(file: Path) -> dict[str, Entry]:
    try:
        tables = tomllib.loads(read_operator_file(file))
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(
            '%(path)s is not valid TOML (a heading looks like ["体育/篮球"]): %(cause)s',
            path=file,
            cause=error,
        ) from error
    return dict(_checked_entry(file, heading, table) for heading, table in tables.items())


def _checked_entry(file: Path, heading: str, table: object) -> tuple[str, Entry]:
    steps = [step.strip() for step in re.split("[/／]", heading)]
    if len(steps) > 2 or not all(steps):
        raise BadInputError(
            "%(path)s: %(name)s must be a category or a category/sub-category.",
            path=file,
            name=heading,
        )
    try:
        return "/".join(steps), msgspec.convert(table, Entry)
    except msgspec.ValidationError as error:
        raise BadInputError(
            "%(path)s: %(name)s is not valid: %(cause)s", path=file, name=heading, cause=error
        ) from error
