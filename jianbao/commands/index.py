"""`jianbao index`."""

import sys

import click

from index.common_words import save_common_words
from index.follow import catch_up
from index.state import index_state
from store.database import open_store


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Build a new index; the old one answers meanwhile.")
@click.option(
    "--only",
    type=click.Choice(["articles", "common-words"]),
    help="Just index what is new, or just look up a large archive's commonest words ahead of time.",
)
def command(rebuild: bool, only: str | None) -> None:
    """Make everything in the store searchable.

    Crawls, imports and `serve` do this by themselves.
    """
    store = open_store()
    if rebuild or only != "common-words":
        catch_up(store, show_progress, rebuild=rebuild)
    if only != "articles":
        save_common_words(store)
    state = index_state(store)
    click.echo(f"{state.articles:,} articles are searchable ({state.engine}).")
    if state.advise_tantivy:
        click.echo("An archive this large is searched faster with JIANBAO_ENGINE=tantivy.")


def show_progress(done: int, total: int) -> None:
    """One line that is rewritten on a terminal; elsewhere a line a batch, if there are several."""
    line = f"Indexing: {done:,} of {total:,}"
    if sys.stderr.isatty():
        click.echo(f"\r{line}", nl=done == total, err=True)
    elif done < total:
        click.echo(line, err=True)
