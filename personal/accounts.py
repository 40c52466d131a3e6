"""An account's life: how it is opened, its profile, and its end."""

import re
import secrets
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from personal import passwords
from personal.mail import checked_address
from personal.subscribing import unsubscribe_from_all
from personal.throttle import admit, network_of
from personal.typed import one_line, short_line, whole_number
from store import housekeeping, passes, readers, site_rules, state
from store.database import Connection, Store
from store.errors import BadInputError, NotFoundError
from store.readers import Reader

LONGEST_NAME = 64
LONGEST_PROFILE_FIELD = 100
LANGUAGES = ("zh", "en")
GENDERS = ("female", "male", "other")
REGISTRATIONS_FROM_AN_ADDRESS = 20  # without an invitation, within attempts.WINDOW

_NAME = re.compile(rf"\w[\w.@+· -]{{0,{LONGEST_NAME - 1}}}")


def setup_token(store: Store) -> str | None:
    """The token of the link (/setup?token=…) that makes the first admin, while there is none."""
    with store.write() as db:
        if any(reader.admin for reader in readers.list_readers(db)):
            return None
        token: str = state.get(db, readers.SETUP_TOKEN) or secrets.token_urlsafe(24)
        state.put(db, readers.SETUP_TOKEN, token)
    return token


def check_setup(db: Connection, token: str) -> None:
    expected = state.get(db, readers.SETUP_TOKEN)
    if not expected or not secrets.compare_digest(passes.digest(token), passes.digest(expected)):
        raise NotFoundError(
            "This link does not work. While there is no admin, the server prints one as it starts."
        )


def set_up(store: Store, token: str, name: str, password: str, now: datetime) -> Reader:
    hashed = passwords.hash_password(password)
    with store.write() as db:
        check_setup(db, token)
        return add_reader(db, name, hashed, now, admin=True)


def check_registration(db: Connection, token: str, now: datetime) -> passes.Pass | None:
    """The invitation behind the token, or None where anybody may register."""
    invitation = passes.find(db, "invitation", token, now)
    if invitation or site_rules.get(db).open_registration:
        return invitation
    if token:
        raise NotFoundError("This link has been used or has expired. Ask for a new one.")
    raise NotFoundError("Registration is by invitation. Ask the admin for a link.")


def register(
    store: Store, token: str, name: str, password: str, address: str, now: datetime
) -> Reader:
    with store.write() as db:
        if not check_registration(db, token, now):
            limits = {f"register {network_of(address)}": REGISTRATIONS_FROM_AN_ADDRESS}
            admit(db, limits, now)
    hashed = passwords.hash_password(password)
    with store.write() as db:
        # Checked again: somebody else may have used the link while the hash was made.
        if invitation := check_registration(db, token, now):
            passes.revoke(db, "invitation", invitation.id)
        return add_reader(db, name, hashed, now)


def add_reader(
    db: Connection, name: str, password_hash: str, now: datetime, *, admin: bool = False
) -> Reader:
    name = one_line(unicodedata.normalize("NFKC", name))
    if not _NAME.fullmatch(name):
        raise BadInputError(
            "A name is 1 to %(most)s letters, digits or Chinese characters, "
            "which spaces and . _ - @ + may join.",
            most=LONGEST_NAME,
        )
    if admin:
        state.put(db, readers.SETUP_TOKEN, "")
    return readers.add(db, name, password_hash, now, admin=admin)


def invite(db: Connection, note: str, now: datetime) -> str:
    """The token of a one-time link (/register?token=…)."""
    return passes.issue(db, "invitation", now, note=short_line(note, LONGEST_PROFILE_FIELD))


def set_admin(db: Connection, reader: Reader, admin: bool) -> None:
    if admin:
        state.put(db, readers.SETUP_TOKEN, "")
    else:
        _keep_an_admin(db, reader)
    readers.change(db, reader.id, admin=admin)


def change_profile(db: Connection, reader: Reader, form: Mapping[str, str], now: datetime) -> None:
    """Save the profile fields that the form holds; an empty one is cleared."""
    texts = ("email", "language", "timezone", "city", "gender", "occupation")
    given = {name: short_line(form[name], LONGEST_PROFILE_FIELD) for name in texts if name in form}
    if given.get("email"):
        given["email"] = checked_address(given["email"])
    for name, choices in {"language": LANGUAGES, "gender": GENDERS, "timezone": zones()}.items():
        if given.get(name) and given[name] not in choices:
            raise BadInputError("“%(text)s” is not one of the choices.", text=given[name])
    values: dict[str, str | int | None] = dict(given)
    if "birth_year" in form:
        values["birth_year"] = whole_number(form["birth_year"], 1900, now.year)
    if given.get("email", reader.email) != reader.email:
        passes.revoke_all(db, reader.id, "reset")
    if values:
        readers.change(db, reader.id, **values)


@cache
def zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def delete_account(db: Connection, reader: Reader) -> None:
    """Remove the reader, all that is theirs, and the private sources that only they followed."""
    if len(readers.list_readers(db)) > 1:
        _keep_an_admin(db, reader)
    unsubscribe_from_all(db, reader)
    readers.remove(db, reader.id)
    housekeeping.delete_abandoned(db)  # private articles that only their clippings kept


def _keep_an_admin(db: Connection, leaving: Reader) -> None:
    if [reader.id for reader in readers.list_readers(db) if reader.admin] == [leaving.id]:
        raise BadInputError(
            "%(name)s is the only admin. Make somebody else an admin first.", name=leaving.name
        )
