"""Queries for the deletions that are under way, and for the trace that each one leaves."""

from sqlalchemy import bindparam, delete, func, select

from bot.db.schema import deletions, forgotten, id_hash, results, seats
from bot.db.transaction import Transaction, upsert
from bot.tables.queries import _in_deletion

_ADD = upsert(deletions, replacing=["before_id"])
_REMOVE = delete(deletions).where(_in_deletion)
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


def remove(tx: Transaction, user_id: int) -> None:
    tx.checkpoint_at = 0  # So that no copy stays in SQLite's log.
    tx.run(_REMOVE, user_id=user_id)


def unfinished(tx: Transaction) -> list[int]:
    return [user_id for (user_id,) in tx.rows(_ALL)]
