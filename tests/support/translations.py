"""Finds every string that a page can show.

`python -m tests.support.translations [PART_OF_PATH ...]` prints those without a translation,
ready to paste into a catalogue.
"""

import ast
import json
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from store.health import CAUSES
from webui.languages import CATALOGUES

ROOT = CATALOGUES.parents[1]
# Their errors stop the server from starting, so no page is there to show them.
BEFORE_THE_START = {"store/settings.py", "store/postgresql.py", "store/extras.py"}
# Text that lower layers keep in tables, and pages pass to gettext by variable.
TABLES = {"store/health.py": [template for _state, template in CAUSES.values() if template]}


@cache
def wanted():
    """Each message id (a pair, if it has a plural), with the files that use it."""
    found = defaultdict(set)
    for path in sorted(path for path in (ROOT / "webui/templates").rglob("*") if path.is_file()):
        for _line, message, *_ in extract_from_file("jinja2.ext:babel_extract", path):
            found[message].add(_name(path))
    for path, tree in _modules_of_the_web_ui().items():
        if _name(path) not in BEFORE_THE_START:
            for message in _messages(tree):
                found[message].add(_name(path))
    for name, messages in TABLES.items():
        for message in messages:
            found[message].add(name)
    return dict(found)


@cache
def translated():
    """(catalogue's name, message) for every entry."""
    entries = []
    for path in sorted(CATALOGUES.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file, locale="zh_Hans_CN", charset="utf-8", abort_invalid=True)
        entries += [(path.name, message) for message in catalogue if message.id]
    return entries


def missing():
    done = {message.id for _, message in translated() if all(forms(message.string))}
    return {message: files for message, files in wanted().items() if message not in done}


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def _modules_of_the_web_ui():
    """Parsed, with all of ours that they import, at the top or inside a function."""
    trees, waiting = {}, sorted((ROOT / "webui").rglob("*.py"))
    while waiting:
        if (path := waiting.pop()) not in trees and path.is_file():
            trees[path] = ast.parse(path.read_bytes())
            for name in _imports(trees[path]):
                stem = ROOT / name.replace(".", "/")
                waiting += [stem.with_suffix(".py"), stem / "__init__.py"]
    return trees


def _imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _messages(tree):
    """Of gettext calls, and of our own errors, whose first argument is a template."""
    for node in ast.walk(tree):
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            continue
        name = node.func.id
        texts = [each.value for each in node.args[:2] if isinstance(each, ast.Constant)]
        if name == "ngettext":
            yield tuple(texts)
        elif texts and isinstance(texts[0], str) and (name in {"_", "gettext"} or _is_ours(name)):
            yield texts[0]


def _is_ours(name):
    return name.endswith("Error") and name in _own_errors()


@cache
def _own_errors():
    classes = {}
    for path in ROOT.glob("[a-z]*/**/*.py"):
        for line in path.read_text().splitlines():
            if line.startswith("class ") and "Error(" in line:
                name, _, base = line.removeprefix("class ").partition("(")
                classes[name] = base.partition(")")[0]
    own = {"JianbaoError"}
    while more := {name for name, base in classes.items() if base in own} - own:
        own |= more
    return own


def _name(path: Path):
    return path.relative_to(ROOT).as_posix()


def _print_missing(parts):
    for message, files in sorted(missing().items(), key=lambda pair: min(pair[1])):
        if not parts or any(part in file for part in parts for file in files):
            first, *plural = (json.dumps(form, ensure_ascii=False) for form in forms(message))
            rest = f'msgid_plural {plural[0]}\nmsgstr[0] ""' if plural else 'msgstr ""'
            print(f"# {' '.join(sorted(files))}\nmsgid {first}\n{rest}\n")


if __name__ == "__main__":
    _print_missing(sys.argv[1:])
