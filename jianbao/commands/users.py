"""`jianbao users`: accounts from the command line."""

import sys
from datetime import UTC, datetime

import click
import msgspec

from personal import accounts, passwords
from personal.links import one_time_link
from store import passes, readers
from store.database import Connection, Store, open_store
from store.errors import BadInputError, NotFoundError
from store.readers import Reader

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
given_password = click.option(
    "--password",
    is_flag=False,
    flag_value="-",
    metavar="[TEXT]",
    help="Without TEXT, or with -, it is asked for, or read from standard input.",
)


@click.group(invoke_without_command=True)
@as_json
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List, add, invite and remove readers."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)


@command.command("list")
@as_json
def list_(as_json: bool) -> None:
    """List the readers: name, role, day of joining and mail address, with tabs between."""
    store = open_store()
    with store.read() as db:
        listed = readers.list_readers(db)
    if as_json:
        shown = ("name", "admin", "email", "joined")
        click.echo(msgspec.json.encode([{f: getattr(r, f) for f in shown} for r in listed]))
        return
    for reader in listed:
        role = "admin" if reader.admin else "reader"
        joined = reader.joined.astimezone(store.settings.timezone)
        click.echo(f"{reader.name}\t{role}\t{joined:%Y-%m-%d}\t{reader.email}")
    if not listed:
        click.echo("There are no readers yet. Try: jianbao users add NAME --admin", err=True)


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make them an admin.")
@click.option("--email", default="", help="Their mail address.")
@given_password
def add(name: str, admin: bool, email: str, password: str | None) -> None:
    """Add a reader. Without --password, print a link at which they choose one."""
    store, now = open_store(), datetime.now(UTC)
    hashed = "" if password is None else passwords.hash_password(_ask(password))
    with store.write() as db:
        reader = accounts.add_reader(db, name, hashed, now, admin=admin)
        accounts.change_profile(db, reader, {"email": email}, now)
    click.echo(f"Added {reader.name}{' as an admin' if admin else ''}.", err=True)
    if password is None:
        _print_reset_link(store, reader)


@command.command()
@click.option("--note", default="", help="Whom it is for; the admin's page shows it.")
def invite(note: str) -> None:
    """Print a link at which one person can register."""
    store = open_store()
    with store.write() as db:
        token = accounts.invite(db, note, datetime.now(UTC))
    click.echo(f"This link works once, for {passes.LIFETIMES['invitation'].days} days:", err=True)
    click.echo(one_time_link(store.settings, "register", token))


@command.command()
@click.argument("name")
@given_password
def reset(name: str, password: str | None) -> None:
    """Print a link at which the reader chooses a new password, or set one with --password."""
    store = open_store()
    with store.read() as db:
        reader = _named(db, name)
    if password is None:
        _print_reset_link(store, reader)
    else:
        passwords.set_password(store, reader, _ask(password))
        click.echo(f"{reader.name} has a new password, and is signed out everywhere.", err=True)
        click.echo("Any deliveries of theirs are paused until they resume them.", err=True)


@command.command()
@click.argument("name")
@click.option("--revoke", is_flag=True, help="Make an admin an ordinary reader again.")
def admin(name: str, revoke: bool) -> None:
    """Make a reader an admin."""
    with open_store().write() as db:
        accounts.set_admin(db, _named(db, name), not revoke)


@command.command()
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def remove(name: str, yes: bool) -> None:
    """Delete a reader with all their data."""
    store = open_store()
    with store.read() as db:
        reader = _named(db, name)
    if not yes:
        click.confirm(f"Delete {reader.name} and all their data?", abort=True, err=True)
    with store.write() as db:
        accounts.delete_account(db, reader)
    click.echo(f"Removed {reader.name}.", err=True)


def _named(db: Connection, name: str) -> Reader:
    if reader := readers.named(db, name):
        return reader
    raise NotFoundError("No reader is called %(name)s.", name=name)


def _ask(password: str) -> str:
    if password != "-":
        return password
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline(4096).decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise BadInputError("The password on standard input is not UTF-8 text.") from None


def _print_reset_link(store: Store, reader: Reader) -> None:
    with store.write() as db:
        token = passwords.issue_reset(db, reader, datetime.now(UTC))
    click.echo(f"{reader.name} can choose a password here, once, within a day:", err=True)
    click.echo(one_time_link(store.settings, "reset", token))
