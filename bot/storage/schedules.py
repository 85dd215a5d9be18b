"""Queries for what servers have scheduled, and for who holds a champion's role."""

from sqlalchemy import bindparam, select

from bot.db.schema import schedules
from bot.db.transaction import Transaction, upsert

_here = schedules.c.guild_id == bindparam("guild_id")
_PEEK = select(schedules.c.due_at, schedules.c.state).where(_here, schedules.c.job == bindparam("job"))
_LOCK = _PEEK.with_for_update()
_DUE = select(schedules.c.guild_id, schedules.c.job).where(schedules.c.due_at <= bindparam("now"))
_DUE = _DUE.order_by(schedules.c.due_at)
_PUT = upsert(schedules, replacing=["due_at", "state"])


def get(tx: Transaction, guild_id: int, job: str) -> tuple[float | None, str] | None:
    """When it is due, and its state. A transaction that writes locks the row until its commit."""
    row = tx.row(_LOCK if tx.writing else _PEEK, guild_id=guild_id, job=job)
    return (row[0], row[1]) if row else None


def put(tx: Transaction, guild_id: int, job: str, due_at: float | None, state: str) -> None:
    tx.run(_PUT, guild_id=guild_id, job=job, due_at=due_at, state=state)


def due(tx: Transaction, now: float) -> list[tuple[int, str]]:
    """Servers and their jobs, the longest due first."""
    return tx.rows(_DUE, now=now)
