"""`jianbao import`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BufferedReader
from typing import cast

import click

from index.common_words import save_common_words
from index.follow import Follower
from ingest.importing import import_lines
from ingest.json_lines import Line, read_lines
from store.database import open_store
from store.errors import BadInputError


@click.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
def command(files: Sequence[str]) -> None:
    """Read articles from JSON Lines FILES, plain or gzipped; - is standard input.

    A record needs "url", and "title" or "body". A bad line is named and the others are stored.
    """
    store = open_store()
    outcomes: Counter[str] = Counter()
    follower = Follower(store)
    try:
        for outcomes in import_lines(store, _lines(files), _complain):
            follower.expect(outcomes["new"] + outcomes["updated"])
            if sys.stderr.isatty():
                click.echo(f"{outcomes.total():,} lines\r", nl=False, err=True)
        follower.finish()
    finally:
        follower.abandon()
    click.echo(
        f"{outcomes['new']} new, {outcomes['updated']} updated, {outcomes['known']} already known."
    )
    save_common_words(store)
    if outcomes["refused"]:
        raise BadInputError("Lines that were skipped: %(count)s.", count=outcomes["refused"])


def _lines(files: Sequence[str]) -> Iterator[Line]:
    for name in files:
        with click.open_file(name, "rb") as file:
            shown = "standard input" if name == "-" else click.format_filename(name)
            yield from read_lines(shown, cast(BufferedReader, file))


def _complain(message: str) -> None:
    click.echo(message, err=True)
