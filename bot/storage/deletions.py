"""Queries for the people whose data is still being deleted."""

from sqlalchemy import bindparam, delete, select

from bot.storage.schema import deletions
from bot.storage.transaction import Transaction, upsert

_theirs = deletions.c.user_id == bindparam("user_id")
_ADD = upsert(deletions, replacing=["before_id"])
_BOUND = select(deletions.c.before_id).where(_theirs).with_for_update()
_REMOVE = delete(deletions).where(_theirs)
_ALL = select(deletions.c.user_id)


def add(tx: Transaction, user_id: int, before: int) -> None:
    tx.run(_ADD, user_id=user_id, before_id=before)


def bound(tx: Transaction, user_id: int) -> int | None:
    """The id below which their tables and games are to go."""
    row = tx.row(_BOUND, user_id=user_id)
    return row[0] if row else None


def remove(tx: Transaction, user_id: int) -> None:
    tx.shred = True
    tx.run(_REMOVE, user_id=user_id)


def unfinished(tx: Transaction) -> list[int]:
    return [user_id for (user_id,) in tx.rows(_ALL)]
