"""Stores who has opened a day's puzzle, in which servers, and how they solved it."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.db.schema import blocks, entries
from bot.db.transaction import Transaction, delete_some, upsert
from bot.errors import Reason, Refused
from bot.periods import today
from bot.results.members import SPARE, Members
from bot.tables.request import Request

MOST_LISTED = 500  # How many of a server's entries for one day are read.

ANYWHERE = 0  # It stands in for a server's id in the one entry that everybody has, wherever they play.


class Entry(NamedTuple):
    """Says that a person has opened one day's puzzle in one server."""

    guild_id: int
    day: int  # The date's ordinal.
    kind: str
    user_id: int
    name: str
    table_id: int
    tries: int = 0  # How many tries the solve took. It is 0 until the puzzle is solved.
    seconds: int = 0
    streak: int = 0


_rows = select(*(entries.c[name] for name in Entry._fields))
_that_day = _rows.where(*(entries.c[name] == bindparam(name) for name in ("guild_id", "day", "kind")))
_mine = entries.c.user_id == bindparam("user_id")
_ONE = _that_day.where(_mine)
_blocked = select(blocks.c.user_id).where(blocks.c.guild_id == bindparam("guild_id"))
_best_first = entries.c.tries == 0, entries.c.tries, entries.c.seconds, entries.c.table_id
_IN_SERVER = _that_day.where(entries.c.user_id.not_in(_blocked)).order_by(*_best_first).limit(bindparam("most"))
_OF_PERSON = _rows.where(_mine).order_by(*entries.primary_key)
_ERASE = delete(entries).where(_mine)
_PRUNE = delete_some(entries, entries.c.day < bindparam("day"))
_ADD, _SOLVE = upsert(entries), upsert(entries, replacing=["tries", "seconds", "streak"])


def add(tx: Transaction, entry: Entry) -> None:
    """Saves an entry, unless the person has one for that day and server already."""
    tx.run(_ADD, **entry._asdict())


def save_solve(tx: Transaction, entry: Entry) -> None:
    """Saves an entry's tries, seconds and streak, over those that were stored."""
    tx.run(_SOLVE, **entry._asdict())


def one(tx: Transaction, guild_id: int, day: int, kind: str, user_id: int) -> Entry | None:
    """Returns a person's entry for a day in a server, or None if they did not open the puzzle there."""
    row = tx.row(_ONE, guild_id=guild_id, day=day, kind=kind, user_id=user_id)
    return Entry(*row) if row else None


def in_server(tx: Transaction, members: Members, guild_id: int, day: int, kind: str, shown: int) -> list[Entry]:
    """Returns a server's entries for a day: the solvers, best first, and then the rest.

    Those who are blocked, or have left, are left out. `shown` is how many of the first are going to be named.
    """
    found = [Entry(*row) for row in tx.rows(_IN_SERVER, guild_id=guild_id, day=day, kind=kind, most=MOST_LISTED)]
    return list(members.among({entry.user_id: entry for entry in found}, range(shown)).values())


def in_server_if_allowed(
    tx: Transaction, members: Members, request: Request, guild_id: int, day: int, kind: str
) -> list[Entry]:
    """Returns `in_server` for someone who asks in that server, or is one of its entries. Otherwise raises `Refused`."""
    asks_in_that_server = request.guild_id == guild_id
    is_one_of_them = guild_id != ANYWHERE and one(tx, guild_id, day, kind, request.user_id) is not None
    is_recent = day >= today(request.now).toordinal() - 1
    if is_recent and (asks_in_that_server or is_one_of_them):
        return in_server(tx, members, guild_id, day, kind, shown=SPARE)
    raise Refused(Reason.DAY_OVER)


def of_person(tx: Transaction, user_id: int) -> list[Entry]:
    """Returns all of a person's entries, for every day and server."""
    return [Entry(*row) for row in tx.rows(_OF_PERSON, user_id=user_id)]


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes all of a person's entries."""
    tx.run(_ERASE, user_id=user_id)


def prune(tx: Transaction, now: float, most: int) -> int:
    """Deletes up to `most` entries from before yesterday, and returns how many it deleted."""
    return tx.run(_PRUNE, day=today(now).toordinal() - 1, most=most)
