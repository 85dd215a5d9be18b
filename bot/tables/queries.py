"""Queries for tables in play, who sits at them, and the events they have seen."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, func, insert, null, select, update

from bot.db.schema import NEWEST, deletions, events, forgotten, id_hash, seats, tables
from bot.db.transaction import Transaction, delete_some, parameters, upsert
from bot.periods import today


class Row(NamedTuple):
    kind: str
    state: str


class Owned(NamedTuple):
    """A table, the server whose shard serves it, and when it needs that."""

    id: int
    guild_id: int
    at: float


class StoredBoard(NamedTuple):
    version: int
    board_state: str


_CHANGING = ("open_channel", "open_user", "version", "state", "refresh_at", "remove_at")
_this = tables.c.id == bindparam("table_id")
_rows = select(tables.c.kind, tables.c.state)
_PEEK = {key: _rows.where(tables.c[key] == bindparam("value")) for key in ("id", "open_channel", "open_user")}
_LOCK = {key: query.with_for_update() for key, query in _PEEK.items()}
_OTHERS = select(tables.c.id).where(tables.c.open_user == bindparam("user_id"), ~_this)
_ADD = insert(tables).values(**parameters("id", "kind", "slot", "guild_id", "board_state"), version=0, state="")
_SAVE = update(tables).where(_this).values(**parameters(*_CHANGING), deadline=null()).returning(tables.c.board_state)
_SAVE_STATE = update(tables).where(_this).values(parameters("state"))
_SAVE_BOARD = update(tables).where(_this).values(parameters("board_state", "deadline", "refresh_at"))
_BOARD = select(tables.c.version, tables.c.board_state).where(_this)
_LOCK_BOARD = _BOARD.with_for_update()
_owned = select(tables.c.id, tables.c.guild_id)
_DUE, _NEGLECTED = (
    _owned.add_columns(when).where(when <= bindparam("now")).order_by(when)
    for when in (tables.c.deadline, tables.c.refresh_at)
)
_in_a_channel = tables.c.open_channel.is_not(None)
_IN_CHANNELS = _owned.where(_in_a_channel)
_BUSY_CHANNELS = select(tables.c.open_channel).where(_in_a_channel, tables.c.guild_id == bindparam("guild_id"))
_COUNT = {
    name: select(func.count()).where(tables.c[name].is_not(None))
    for name in ("open_channel", "open_user", "refresh_at")
}
_REMOVE = delete(tables).where(_this)

_mine = seats.c.user_id == bindparam("user_id")
_SEAT = insert(seats).values(parameters("user_id", "table_id"))
_UNSEAT = delete(seats).where(_mine, seats.c.table_id == bindparam("table_id"))
_seated = select(seats.c.table_id).where(_mine, seats.c.table_id < bindparam("before"))
_SEATED = _seated.order_by(seats.c.table_id.desc()).limit(bindparam("most"))
# These start from the open tables, since a person's finished ones have no bound.
_OPEN_TO = [
    select(tables.c.id).where(tables.c.open_user == bindparam("user_id")),
    select(tables.c.id).where(_in_a_channel, exists().where(_mine, seats.c.table_id == tables.c.id)),
]
_PRUNE = delete_some(events, events.c.id < bindparam("before"))
_expired = select(tables.c.id, tables.c.kind, tables.c.state).where(tables.c.remove_at <= bindparam("now"))
_EXPIRED = _expired.limit(bindparam("most")).with_for_update()
_PUT_OFF_REMOVAL = update(tables).where(_this).values(parameters("remove_at"))
_IS_IN_A_SERVER = select(tables.c.id).where(_this, tables.c.guild_id != 0)
_ANY_SEAT = select(seats.c.user_id).where(seats.c.table_id == bindparam("table_id")).limit(1)
_CLAIM = upsert(events)


def claim(tx: Transaction, event_id: int, user_id: int) -> bool:
    """False if this event has been acted on before."""
    return bool(tx.run(_CLAIM, id=event_id, user_id=user_id))


def prune_events(tx: Transaction, before: int, most: int) -> int:
    return tx.run(_PRUNE, before=before, most=most)


def expired(tx: Transaction, now: float, most: int) -> dict[int, Row]:
    """Returns tables that are due to be removed, by id."""
    return {table_id: Row(*row) for table_id, *row in tx.rows(_EXPIRED, now=now, most=most)}


def put_off_removal(tx: Transaction, table_id: int, until: float) -> None:
    tx.run(_PUT_OFF_REMOVAL, table_id=table_id, remove_at=until)


def is_shared_with_anyone(tx: Transaction, table_id: int) -> bool:
    """Says whether a table is a channel's, and knows of anyone. No index serves this, so it is for rare use."""
    return bool(tx.row(_IS_IN_A_SERVER, table_id=table_id) and tx.row(_ANY_SEAT, table_id=table_id))


def by_id(tx: Transaction, table_id: int) -> Row | None:
    return _find(tx, "id", table_id)


def in_channel(tx: Transaction, channel_id: int) -> Row | None:
    return _find(tx, "open_channel", channel_id)


def of_user(tx: Transaction, user_id: int) -> list[Row]:
    return [Row(*row) for row in tx.rows((_LOCK if tx.writing else _PEEK)["open_user"], value=user_id)]


def has_others(tx: Transaction, user_id: int, table_id: int) -> bool:
    """Whether a person has another private table open."""
    return tx.row(_OTHERS, user_id=user_id, table_id=table_id) is not None


def _find(tx: Transaction, column: str, value: int) -> Row | None:
    """A transaction that writes locks the row until its commit."""
    row = tx.row((_LOCK if tx.writing else _PEEK)[column], value=value)
    return Row(*row) if row else None


def add(tx: Transaction, table_id: int, kind: str, slot: str, guild_id: int | None, board_state: str) -> None:
    """`guild_id` is the server whose shard serves the table. DMs, and so private tables, are shard 0's."""
    tx.run(_ADD, id=table_id, kind=kind, slot=slot, guild_id=guild_id or 0, board_state=board_state)


def save(tx: Transaction, table_id: int, **columns: object) -> str:
    """Returns its board's state."""
    return str(tx.row(_SAVE, table_id=table_id, **columns)[0])


def save_state(tx: Transaction, table_id: int, state: str) -> None:
    tx.run(_SAVE_STATE, table_id=table_id, state=state)


def save_board_state(
    tx: Transaction, table_id: int, board_state: str, deadline: float | None, refresh_at: float | None
) -> None:
    tx.run(_SAVE_BOARD, table_id=table_id, board_state=board_state, deadline=deadline, refresh_at=refresh_at)


def remove(tx: Transaction, table_id: int) -> None:
    tx.run(_REMOVE, table_id=table_id)


def board_state(tx: Transaction, table_id: int) -> StoredBoard | None:
    row = tx.row(_LOCK_BOARD if tx.writing else _BOARD, table_id=table_id)
    return StoredBoard(*row) if row else None


def due(tx: Transaction, now: float) -> list[Owned]:
    """The tables whose time is up, the longest first."""
    return [Owned(*row) for row in tx.rows(_DUE, now=now)]


def neglected(tx: Transaction, now: float) -> list[Owned]:
    """The tables whose boards need seeing to, the longest first."""
    return [Owned(*row) for row in tx.rows(_NEGLECTED, now=now)]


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


def of_person(tx: Transaction, user_id: int, most: int, before: int = NEWEST) -> list[int]:
    """Newest first."""
    return [table_id for (table_id,) in tx.rows(_SEATED, user_id=user_id, most=most, before=before)]


def open_to(tx: Transaction, user_id: int) -> list[int]:
    """The open tables at which a person sits."""
    return [table_id for query in _OPEN_TO for (table_id,) in tx.rows(query, user_id=user_id)]


_BOUND = select(deletions.c.before_id).where(deletions.c.user_id == bindparam("user_id")).with_for_update()


def deletion_bound(tx: Transaction, user_id: int) -> int | None:
    """The id below which their tables and games are to go."""
    row = tx.row(_BOUND, user_id=user_id)
    return row[0] if row else None


_DELETED = select(forgotten.c.at).where(forgotten.c.id_hash == bindparam("id_hash"))


def days_deleted(tx: Transaction, user_id: int) -> list[date]:
    """When the person has deleted their data."""
    return [today(milliseconds / 1000) for (milliseconds,) in tx.rows(_DELETED, id_hash=id_hash(user_id))]
