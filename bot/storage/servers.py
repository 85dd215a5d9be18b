"""Queries for the settings that a server has changed, and for the servers that the bot cannot see."""

from sqlalchemy import bindparam, delete, select, union

from bot.db.schema import absences, activity, blocks, champions, schedules, servers, tables
from bot.db.transaction import Transaction, upsert
from bot.tables.settings import _this

_its_own = (blocks, schedules, champions, activity, absences)
_ALL = union(
    select(servers.c.id),
    select(tables.c.guild_id).where(tables.c.open_channel.is_not(None)),
    *(select(each.c.guild_id) for each in _its_own),
)
_REMOVE = [delete(servers).where(_this), *(delete(each).where(each.c.guild_id == bindparam("id")) for each in _its_own)]
_absent = absences.c.guild_id == bindparam("id")
_ABSENT_SINCE = select(absences.c.since).where(_absent)
_ADD_ABSENCE, _END_ABSENCE = upsert(absences), delete(absences).where(_absent)


def ids(tx: Transaction) -> list[int]:
    return [guild_id for (guild_id,) in tx.rows(_ALL)]


def remove(tx: Transaction, guild_id: int) -> None:
    """All that is its own. Its people keep their results."""
    for statement in _REMOVE:
        tx.run(statement, id=guild_id)


def absent_since(tx: Transaction, guild_id: int) -> float | None:
    row = tx.row(_ABSENT_SINCE, id=guild_id)
    return row[0] if row else None


def add_absence(tx: Transaction, guild_id: int, now: float) -> bool:
    """False if it was absent already."""
    return bool(tx.run(_ADD_ABSENCE, guild_id=guild_id, since=now))


def end_absence(tx: Transaction, guild_id: int) -> None:
    tx.run(_END_ABSENCE, id=guild_id)
