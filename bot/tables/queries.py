"""Holds the SQL for tables, who sits at them, and the events that have been acted on. store.py decodes the rows."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, func, insert, null, select, update

from bot.db.schema import NEWEST, deletions, events, forgotten, id_hash, seats, tables
from bot.db.transaction import Transaction, delete_some, parameters, upsert
from bot.periods import today


class Row(NamedTuple):
    """Holds a stored table, undecoded: its kind of game, and its JSON."""

    kind: str
    state: str


class Owned(NamedTuple):
    """Holds a table's id, the server whose shard serves it, and the time at which it needs the clock."""

    id: int
    guild_id: int
    at: float


class StoredBoard(NamedTuple):
    """Holds a table's version, and the JSON of its board's state."""

    version: int
    board_state: str


_CHANGING = ("open_channel", "open_user", "version", "state", "refresh_at", "remove_at")
_this = tables.c.id == bindparam("table_id")
_rows = select(tables.c.kind, tables.c.state)
_PEEK = {key: _rows.where(tables.c[key] == bindparam("value")) for key in ("id", "open_channel", "open_user")}
_LOCK = {key: query.with_for_update() for key, query in _PEEK.items()}
_OTHERS = select(tables.c.id).where(tables.c.open_user == bindparam("user_id"), ~_this)
_IN_SLOT = select(tables.c.id).where(tables.c.open_user == bindparam("user_id"), tables.c.slot == bindparam("slot"))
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
# These two start from the open tables, since a person can have any number of finished ones.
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
_ADD_EVENT = upsert(events)


def add_event(tx: Transaction, event_id: int, user_id: int) -> bool:
    """Stores that a message or an interaction has been acted on. Returns False if that was stored already."""
    return bool(tx.run(_ADD_EVENT, id=event_id, user_id=user_id))


def prune_events(tx: Transaction, before: int, most: int) -> int:
    """Deletes up to `most` stored events whose ids are below `before`, and returns how many it deleted."""
    return tx.run(_PRUNE, before=before, most=most)


def expired(tx: Transaction, now: float, most: int) -> dict[int, Row]:
    """Returns tables that are due to be removed, by id."""
    return {table_id: Row(*row) for table_id, *row in tx.rows(_EXPIRED, now=now, most=most)}


def put_off_removal(tx: Transaction, table_id: int, until: float) -> None:
    """Sets a later time at which pruning is to look at a table again."""
    tx.run(_PUT_OFF_REMOVAL, table_id=table_id, remove_at=until)


def is_shared_with_anyone(tx: Transaction, table_id: int) -> bool:
    """Says whether a table is a channel's, and knows of anyone. No index serves this, so it is for rare use."""
    return bool(tx.row(_IS_IN_A_SERVER, table_id=table_id) and tx.row(_ANY_SEAT, table_id=table_id))


def by_id(tx: Transaction, table_id: int) -> Row | None:
    """Returns a table's row, or None if there is none. A transaction that writes locks it."""
    return _find(tx, "id", table_id)


def in_channel(tx: Transaction, channel_id: int) -> Row | None:
    """Returns the row of a channel's open table, or None if it has none. A transaction that writes locks it."""
    return _find(tx, "open_channel", channel_id)


def open_private(tx: Transaction, user_id: int) -> list[Row]:
    """Returns the rows of a person's open private tables. A transaction that writes locks them."""
    return [Row(*row) for row in tx.rows((_LOCK if tx.writing else _PEEK)["open_user"], value=user_id)]


def has_others(tx: Transaction, user_id: int, table_id: int) -> bool:
    """Says whether a person has a private table open other than this one."""
    return tx.row(_OTHERS, user_id=user_id, table_id=table_id) is not None


def has_open_in_slot(tx: Transaction, user_id: int, slot: str) -> bool:
    """Says whether a person has a private table open in this slot."""
    return tx.row(_IN_SLOT, user_id=user_id, slot=slot) is not None


def _find(tx: Transaction, column: str, value: int) -> Row | None:
    """Returns the table's row that has this value in this column.

    A transaction that writes locks it until its commit.
    """
    row = tx.row((_LOCK if tx.writing else _PEEK)[column], value=value)
    return Row(*row) if row else None


def add(tx: Transaction, table_id: int, kind: str, slot: str, guild_id: int | None, board_state: str) -> None:
    """Inserts a new table's row, with no state yet. A private table has no `guild_id`, and so is served by shard 0."""
    tx.run(_ADD, id=table_id, kind=kind, slot=slot, guild_id=guild_id or 0, board_state=board_state)


def save(tx: Transaction, table_id: int, **columns: object) -> str:
    """Updates the columns that change with a table's version, clears its deadline, and returns its board's JSON."""
    return str(tx.row(_SAVE, table_id=table_id, **columns)[0])


def save_state(tx: Transaction, table_id: int, state: str) -> None:
    """Updates a table's JSON, and nothing else."""
    tx.run(_SAVE_STATE, table_id=table_id, state=state)


def save_board_state(
    tx: Transaction, table_id: int, board_state: str, deadline: float | None, refresh_at: float | None
) -> None:
    """Updates a board's JSON, when its table times out, and when the clock is to see to the board."""
    tx.run(_SAVE_BOARD, table_id=table_id, board_state=board_state, deadline=deadline, refresh_at=refresh_at)


def remove(tx: Transaction, table_id: int) -> None:
    """Deletes a table's row, but not its rows in `seats`."""
    tx.run(_REMOVE, table_id=table_id)


def board_state(tx: Transaction, table_id: int) -> StoredBoard | None:
    """Returns a table's version and its board's JSON, or None if it is gone.

    A transaction that writes locks the row.
    """
    row = tx.row(_LOCK_BOARD if tx.writing else _BOARD, table_id=table_id)
    return StoredBoard(*row) if row else None


def due(tx: Transaction, now: float) -> list[Owned]:
    """Returns the tables whose deadline is no later than `now`, the longest overdue first."""
    return [Owned(*row) for row in tx.rows(_DUE, now=now)]


def neglected(tx: Transaction, now: float) -> list[Owned]:
    """Returns the tables whose boards the clock is due to see to, the longest waiting first."""
    return [Owned(*row) for row in tx.rows(_NEGLECTED, now=now)]


def in_channels(tx: Transaction) -> list[tuple[int, int]]:
    """Returns the id of every table that is open in a channel, each with its server's id."""
    return tx.rows(_IN_CHANNELS)


def busy_channels(tx: Transaction, guild_id: int) -> list[int]:
    """Returns the ids of a server's channels that have an open table."""
    return [channel_id for (channel_id,) in tx.rows(_BUSY_CHANNELS, guild_id=guild_id)]


def count(tx: Transaction, column: str) -> int:
    """Returns how many tables have a value in a column: `open_channel`, `open_user` or `refresh_at`."""
    return int(tx.row(_COUNT[column])[0])


def seat(tx: Transaction, user_id: int, table_id: int) -> None:
    """Stores that a table knows of a person, so that it can be found from their id."""
    tx.run(_SEAT, user_id=user_id, table_id=table_id)


def unseat(tx: Transaction, user_id: int, table_id: int) -> None:
    """Deletes the row that ties a person to a table. It does not change the table."""
    tx.run(_UNSEAT, user_id=user_id, table_id=table_id)


def of_person(tx: Transaction, user_id: int, most: int, before: int = NEWEST) -> list[int]:
    """Returns the ids, below `before`, of up to `most` tables that know of a person, the newest first."""
    return [table_id for (table_id,) in tx.rows(_SEATED, user_id=user_id, most=most, before=before)]


def open_to(tx: Transaction, user_id: int) -> list[int]:
    """Returns the ids of the open tables that know of a person, both private and in channels."""
    return [table_id for query in _OPEN_TO for (table_id,) in tx.rows(query, user_id=user_id)]


_BOUND = select(deletions.c.before_id).where(deletions.c.user_id == bindparam("user_id")).with_for_update()


def deletion_bound(tx: Transaction, user_id: int) -> int | None:
    """Returns the id below which a person's tables and games are being deleted, or None if no deletion is under way."""
    row = tx.row(_BOUND, user_id=user_id)
    return row[0] if row else None


_DELETED = select(forgotten.c.at).where(forgotten.c.id_hash == bindparam("id_hash"))


def days_deleted(tx: Transaction, user_id: int) -> list[date]:
    """Returns the dates, in UTC, on which a person has deleted their data."""
    return [today(milliseconds / 1000) for (milliseconds,) in tx.rows(_DELETED, id_hash=id_hash(user_id))]
