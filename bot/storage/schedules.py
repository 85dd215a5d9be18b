"""Queries for what servers have scheduled, and for who holds a champion's role."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import champions, schedules
from bot.db.transaction import Transaction, upsert

_here = schedules.c.guild_id == bindparam("guild_id")
_PEEK = select(schedules.c.due_at, schedules.c.state).where(_here, schedules.c.duty == bindparam("duty"))
_LOCK = _PEEK.with_for_update()
_DUE = select(schedules.c.guild_id, schedules.c.duty).where(schedules.c.due_at <= bindparam("now"))
_DUE = _DUE.order_by(schedules.c.due_at)
_PUT = upsert(schedules, replacing=["due_at", "state"])

_CHAMPIONS = select(champions.c.user_id, champions.c.role_id).where(champions.c.guild_id == bindparam("guild_id"))
_theirs = champions.c.user_id == bindparam("user_id")
_ROLES = select(champions.c.guild_id, champions.c.role_id).where(_theirs).order_by(champions.c.guild_id)
_CROWN = upsert(champions)
_UNCROWN = delete(champions).where(*(column == bindparam(column.name) for column in champions.c))
_ERASE = delete(champions).where(_theirs)


def get(tx: Transaction, guild_id: int, duty: str) -> tuple[float | None, str] | None:
    """When it is due, and its state. A transaction that writes locks the row until its commit."""
    row = tx.row(_LOCK if tx.writing else _PEEK, guild_id=guild_id, duty=duty)
    return (row[0], row[1]) if row else None


def put(tx: Transaction, guild_id: int, duty: str, due_at: float | None, state: str) -> None:
    tx.run(_PUT, guild_id=guild_id, duty=duty, due_at=due_at, state=state)


def due(tx: Transaction, now: float) -> list[tuple[int, str]]:
    """Servers and their duties, the longest due first."""
    return tx.rows(_DUE, now=now)


def champions_of(tx: Transaction, guild_id: int) -> set[tuple[int, int]]:
    """People, each with a role."""
    return {(user_id, role_id) for user_id, role_id in tx.rows(_CHAMPIONS, guild_id=guild_id)}


def roles_of(tx: Transaction, user_id: int) -> list[tuple[int, int]]:
    """Servers, each with a role."""
    return tx.rows(_ROLES, user_id=user_id)


def crown(tx: Transaction, guild_id: int, user_id: int, role_id: int) -> None:
    tx.run(_CROWN, guild_id=guild_id, user_id=user_id, role_id=role_id)


def uncrown(tx: Transaction, guild_id: int, user_id: int, role_id: int) -> None:
    tx.run(_UNCROWN, guild_id=guild_id, user_id=user_id, role_id=role_id)


def erase_champion(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)
