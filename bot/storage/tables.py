"""Queries for tables in play, who sits at them, and the events they have seen."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Double, Executable, bindparam, case, delete, func, insert, null, select, update

from bot.storage.schema import events, seats, tables
from bot.storage.transaction import Insert, Transaction, parameters


class Row(NamedTuple):
    kind: str
    state: str


_CHANGING = ("open_channel", "open_user", "version", "deadline", "state")
_this = tables.c.id == bindparam("table_id")
_rows = select(tables.c.kind, tables.c.state)
_PEEK = {key: _rows.where(tables.c[key] == bindparam("value")) for key in ("id", "open_channel", "open_user")}
_LOCK = {key: query.with_for_update() for key, query in _PEEK.items()}
_ADD = insert(tables).values(**parameters("id", "kind", "guild_id", "board"), version=0, state="")
_SAVE = update(tables).where(_this).values(parameters(*_CHANGING))
_BOARD = select(tables.c.board, tables.c.behind).where(_this)
_FALL_BEHIND = update(tables).where(_this).values(behind=bindparam("now"))
_SET_BOARD = (
    update(tables)
    .where(_this)
    .values(
        board=bindparam("board"),
        behind=case(
            (tables.c.version == bindparam("drawn", type_=BigInteger), null()),
            else_=func.coalesce(tables.c.behind, bindparam("now", type_=Double)),
        ),
    )
)
_owned = select(tables.c.id, tables.c.guild_id)
_DUE = _owned.where(tables.c.deadline <= bindparam("now"), tables.c.behind.is_(None))
_BEHIND = _owned.where(tables.c.behind <= bindparam("since"))
_in_a_channel = tables.c.open_channel.is_not(None)
_IN_CHANNELS = _owned.where(_in_a_channel)
_BUSY_CHANNELS = select(tables.c.open_channel).where(_in_a_channel, tables.c.guild_id == bindparam("guild_id"))
_COUNT = {
    name: select(func.count()).where(tables.c[name].is_not(None)) for name in ("open_channel", "open_user", "behind")
}
_REMOVE = delete(tables).where(_this)

_mine = seats.c.user_id == bindparam("user_id")
_SEAT = insert(seats).values(parameters("user_id", "table_id"))
_UNSEAT = delete(seats).where(_mine, seats.c.table_id == bindparam("table_id"))
_SEATED = select(seats.c.table_id).where(_mine).order_by(seats.c.table_id.desc()).limit(bindparam("most"))
_PRUNE = delete(events).where(events.c.id < bindparam("before"))


def _claim(insert: Insert) -> Executable:
    return insert(events).values(parameters("id", "user_id")).on_conflict_do_nothing()


def claim(tx: Transaction, event_id: int, user_id: int) -> bool:
    """False if this event has been acted on before."""
    return bool(tx.run(_claim, id=event_id, user_id=user_id))


def prune_events(tx: Transaction, before: int) -> None:
    tx.run(_PRUNE, before=before)


def by_id(tx: Transaction, table_id: int) -> Row | None:
    return _find(tx, "id", table_id)


def in_channel(tx: Transaction, channel_id: int) -> Row | None:
    return _find(tx, "open_channel", channel_id)


def of_user(tx: Transaction, user_id: int) -> Row | None:
    return _find(tx, "open_user", user_id)


def _find(tx: Transaction, column: str, value: int) -> Row | None:
    """A transaction that writes locks the row until its commit."""
    row = tx.row((_LOCK if tx.writing else _PEEK)[column], value=value)
    return Row(*row) if row else None


def add(tx: Transaction, table_id: int, kind: str, guild_id: int | None, board: str) -> None:
    """`guild_id` is the server whose shard tends the table. DMs, and so private tables, are shard 0's."""
    tx.run(_ADD, id=table_id, kind=kind, guild_id=guild_id or 0, board=board)


def save(tx: Transaction, table_id: int, **columns: object) -> None:
    tx.run(_SAVE, table_id=table_id, **columns)


def remove(tx: Transaction, table_id: int) -> None:
    tx.run(_REMOVE, table_id=table_id)


def board(tx: Transaction, table_id: int) -> tuple[str, float | None]:
    stored, behind = tx.row(_BOARD, table_id=table_id)
    return stored, behind


def fall_behind(tx: Transaction, table_id: int, now: float) -> None:
    tx.run(_FALL_BEHIND, table_id=table_id, now=now)


def set_board(tx: Transaction, table_id: int, board: str, drawn: int | None, now: float) -> None:
    """A board that shows any version but the newest is behind, even if it was not before."""
    tx.run(_SET_BOARD, table_id=table_id, board=board, drawn=drawn, now=now)


def due(tx: Transaction, now: float) -> list[tuple[int, int]]:
    """Table and server ids. A clock cannot run out on a board that its players have not been shown."""
    return tx.rows(_DUE, now=now)


def behind(tx: Transaction, since: float) -> list[tuple[int, int]]:
    return tx.rows(_BEHIND, since=since)


def in_channels(tx: Transaction) -> list[tuple[int, int]]:
    return tx.rows(_IN_CHANNELS)


def busy_channels(tx: Transaction, guild_id: int) -> list[int]:
    return [channel_id for (channel_id,) in tx.rows(_BUSY_CHANNELS, guild_id=guild_id)]


def count(tx: Transaction, column: str) -> int:
    return int(tx.row(_COUNT[column])[0])


def seat(tx: Transaction, user_id: int, table_id: int) -> None:
    tx.run(_SEAT, user_id=user_id, table_id=table_id)


def unseat(tx: Transaction, user_id: int, table_id: int) -> None:
    tx.run(_UNSEAT, user_id=user_id, table_id=table_id)


def of_person(tx: Transaction, user_id: int, most: int = 2**31 - 1) -> list[int]:
    """Newest first."""
    return [table_id for (table_id,) in tx.rows(_SEATED, user_id=user_id, most=most)]
