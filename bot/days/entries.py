"""Who has asked for a day's puzzle, and in which servers."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.db.schema import blocks, entries
from bot.db.transaction import Transaction, delete_some, upsert
from bot.errors import Reason, Refused
from bot.periods import today
from bot.tables.request import Request

MOST_LISTED = 500

ANYWHERE = 0  # Stands in for a server's id in the one entry that everybody has.


class Entry(NamedTuple):
    guild_id: int
    day: int  # A date's ordinal.
    kind: str
    user_id: int
    name: str
    table_id: int
    tries: int = 0  # 0 until it is solved.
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
    tx.run(_ADD, **entry._asdict())


def solve(tx: Transaction, entry: Entry) -> None:
    tx.run(_SOLVE, **entry._asdict())


def one(tx: Transaction, guild_id: int, day: int, kind: str, user_id: int) -> Entry | None:
    row = tx.row(_ONE, guild_id=guild_id, day=day, kind=kind, user_id=user_id)
    return Entry(*row) if row else None


def in_server(tx: Transaction, guild_id: int, day: int, kind: str, most: int) -> list[Entry]:
    """The best first, without those whom the server has blocked."""
    return [Entry(*row) for row in tx.rows(_IN_SERVER, guild_id=guild_id, day=day, kind=kind, most=most)]


def of_person(tx: Transaction, user_id: int) -> list[Entry]:
    return [Entry(*row) for row in tx.rows(_OF_PERSON, user_id=user_id)]


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)


def prune(tx: Transaction, now: float, most: int) -> int:
    """Those that are older than yesterday's."""
    return tx.run(_PRUNE, day=today(now).toordinal() - 1, most=most)


Solvers = list[Entry]


def entries_in_server(tx: Transaction, request: Request, guild_id: int, day: int, kind: str) -> list[Entry]:
    """From elsewhere, only one of those people may look."""
    is_theirs = request.guild_id == guild_id or (guild_id and one(tx, guild_id, day, kind, request.user_id))
    if not is_theirs or day < today(request.now).toordinal() - 1:
        raise Refused(Reason.DAY_OVER)
    return solvers(tx, guild_id, day, kind)


def solvers(tx: Transaction, guild_id: int, day: int, kind: str) -> Solvers:
    """The best first, and after them those who only tried."""
    return in_server(tx, guild_id, day, kind, MOST_LISTED)
