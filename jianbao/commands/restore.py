"""`jianbao restore`."""

import os
from contextlib import closing
from datetime import datetime
from pathlib import Path

import click

from index.follow import catch_up
from jianbao.commands.backup import in_words
from jianbao.commands.index import show_progress
from store.backup import read_backup, scratch_folder
from store.database import open_store
from store.errors import BadInputError
from store.restoring import restore
from store.settings import load_settings

_NOTICES = (
    "Feed addresses that stop working, as their topic or folder is not in the backup",
    "Some of their deliveries run in the backup, but stay paused or unsubscribed",
    # One for each field of ways_in.Returned.
    "Their password, mail address or role has changed since, and was not turned back",
    "Removed since, and back with their data but no way to sign in",
    "Their passwords and keys work as in the backup, even any that were revoked since",
)


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only read all of the backup, to see that it is sound.")
def command(file: Path, check: bool) -> None:
    """Put a backup in the place of the store, the settings, the lists and the spiders.

    What it replaces is first saved in the data folder's `backups`. The server may go on running.
    """
    settings = load_settings()
    if os.geteuid() == 0 and settings.home.exists() and settings.home.stat().st_uid != 0:
        raise BadInputError(
            "Run this as the owner of %(path)s, who could not use files that root writes.",
            path=settings.home,
        )
    if check:
        with scratch_folder(settings.home) as scratch, read_backup(file, scratch) as backup:
            click.echo(f"{file} is sound. {in_words(backup.manifest.counts)}")
        return
    now = datetime.now(settings.timezone)
    manifest, kept, returned, stopped_feeds, paused = restore(settings, file, now)
    made = f"{manifest.made.astimezone(settings.timezone):%Y-%m-%d %H:%M}"
    click.echo(f"Restored the backup of {made}. {in_words(manifest.counts)}")
    for names, notice in zip((stopped_feeds, paused, *returned), _NOTICES, strict=True):
        if names:
            click.echo(f"{notice}: {', '.join(names)}")
    if any(returned):
        click.echo("`jianbao users reset NAME` replaces a password and revokes the reader's keys.")
    if kept:
        click.echo(f"What it replaced is in {kept}")
    with closing(open_store()) as store:
        catch_up(store, show_progress)
