"""Queries for tables in play, who sits at them, and the events they have seen."""

from typing import Any, NamedTuple

from sqlalchemy import Double, bindparam, case, delete, func, insert, null, select, update

from bot.storage.schema import events, seats, tables
from bot.storage.transaction import Transaction, parameters


class Row(NamedTuple):
    id: int
    version: int
    deadline: float | None
    behind: float | None
    state: str
    board: str


_CHANGING = ("open_channel", "open_user", "version", "deadline", "behind", "state")
_this = tables.c.id == bindparam("table_id")
_rows = select(*(tables.c[name] for name in Row._fields))
_locked = _rows.with_for_update()
_PEEK = _rows.where(_this)
_BY = {key: _locked.where(tables.c[key] == bindparam("value")) for key in ("id", "open_channel", "open_user")}
_ADD = insert(tables).values(parameters("id", "guild_id", "board", *_CHANGING))
_SAVE = update(tables).where(_this).values(parameters(*_CHANGING))
_DRAWN = (
    update(tables)
    .where(_this)
    .values(
        board=bindparam("board"),
        behind=case(
            (tables.c.version == bindparam("drawn"), null()),
            else_=func.coalesce(tables.c.behind, bindparam("now", type_=Double)),
        ),
    )
)
_owned = select(tables.c.id, tables.c.guild_id)
_DUE = _owned.where(tables.c.deadline <= bindparam("now"), tables.c.behind.is_(None))
_BEHIND = _owned.where(tables.c.behind <= bindparam("since"))
_COMPETITIONS = _owned.where(tables.c.open_channel.is_not(None))
_COUNT = {
    name: select(func.count()).where(tables.c[name].is_not(None)) for name in ("open_channel", "open_user", "behind")
}
_REMOVE = delete(tables).where(_this)

_mine = seats.c.user_id == bindparam("user_id")
_SIT = insert(seats).values(parameters("user_id", "table_id"))
_RISE = delete(seats).where(_mine, seats.c.table_id == bindparam("table_id"))
_SEATED = select(seats.c.table_id).where(_mine).order_by(seats.c.table_id.desc()).limit(bindparam("most"))
_PRUNE = delete(events).where(events.c.id < bindparam("before"))


def _claim(insert: Any) -> Any:
    return insert(events).values(parameters("id", "user_id")).on_conflict_do_nothing()


def claim(tx: Transaction, event_id: int, user_id: int) -> bool:
    """False if this event has been acted on before."""
    return bool(tx.run(_claim, id=event_id, user_id=user_id))


def prune_events(tx: Transaction, before: int) -> None:
    tx.run(_PRUNE, before=before)


def find(tx: Transaction, key: str, value: int) -> Row | None:
    """Finds a table by `id`, `open_channel` or `open_user`, and locks it until the commit."""
    row = tx.row(_BY[key], value=value)
    return Row(*row) if row else None


def peek(tx: Transaction, table_id: int) -> Row | None:
    row = tx.row(_PEEK, table_id=table_id)
    return Row(*row) if row else None


def add(tx: Transaction, table_id: int, **columns: Any) -> None:
    tx.run(_ADD, id=table_id, **columns)


def save(tx: Transaction, table_id: int, **columns: Any) -> None:
    tx.run(_SAVE, table_id=table_id, **columns)


def remove(tx: Transaction, table_id: int) -> None:
    tx.run(_REMOVE, table_id=table_id)


def drawn(tx: Transaction, table_id: int, board: str, version: int, now: float) -> None:
    """A board that shows any version but the newest is behind, even if it was not before."""
    tx.run(_DRAWN, table_id=table_id, board=board, drawn=version, now=now)


def due(tx: Transaction, now: float) -> list[tuple[int, int]]:
    """Table and server ids. A clock cannot run out on a board that its players have not been shown."""
    return tx.rows(_DUE, now=now)


def behind(tx: Transaction, since: float) -> list[tuple[int, int]]:
    return tx.rows(_BEHIND, since=since)


def competitions(tx: Transaction) -> list[tuple[int, int]]:
    return tx.rows(_COMPETITIONS)


def count(tx: Transaction, column: str) -> int:
    return int(tx.row(_COUNT[column])[0])


def sit(tx: Transaction, user_id: int, table_id: int) -> None:
    tx.run(_SIT, user_id=user_id, table_id=table_id)


def rise(tx: Transaction, user_id: int, table_id: int) -> None:
    tx.run(_RISE, user_id=user_id, table_id=table_id)


def of_person(tx: Transaction, user_id: int, most: int = 2**31 - 1) -> list[int]:
    """Newest first."""
    return [table_id for (table_id,) in tx.rows(_SEATED, user_id=user_id, most=most)]
