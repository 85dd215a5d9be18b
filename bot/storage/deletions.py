"""Queries for the deletions that are under way, and for the trace that each one leaves."""

from sqlalchemy import bindparam, delete, func, select

from bot.db.schema import deletions, forgotten, id_hash, results, seats
from bot.db.transaction import Transaction, upsert

_theirs = deletions.c.user_id == bindparam("user_id")
_ADD = upsert(deletions, replacing=["before_id"])
_BOUND = select(deletions.c.before_id).where(_theirs).with_for_update()
_REMOVE = delete(deletions).where(_theirs)
_ALL = select(deletions.c.user_id)
_HIGHEST_IDS = [
    select(func.max(column)).where(column.table.c.user_id == bindparam("user_id"))
    for column in (seats.c.table_id, results.c.game_id)
]
_RECORD = upsert(forgotten)


def record(tx: Transaction, user_id: int, now: float) -> None:
    at = int(now * 1000)
    while not tx.run(_RECORD, id_hash=id_hash(user_id), at=at):
        at += 1


def add(tx: Transaction, user_id: int) -> None:
    """It covers all that they have now. The clock that made those ids may have been wrong, so it is not asked."""
    highest = max(tx.row(query, user_id=user_id)[0] or 0 for query in _HIGHEST_IDS)
    tx.run(_ADD, user_id=user_id, before_id=highest + 1)


def bound(tx: Transaction, user_id: int) -> int | None:
    """The id below which their tables and games are to go."""
    row = tx.row(_BOUND, user_id=user_id)
    return row[0] if row else None


def remove(tx: Transaction, user_id: int) -> None:
    tx.checkpoint_at = 0  # So that no copy stays in SQLite's log.
    tx.run(_REMOVE, user_id=user_id)


def unfinished(tx: Transaction) -> list[int]:
    return [user_id for (user_id,) in tx.rows(_ALL)]
