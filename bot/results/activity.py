"""Queries for how much each server played on each day. They count nobody by name."""

from sqlalchemy import bindparam, func, select

from bot.db.schema import activity
from bot.db.transaction import Transaction, upsert

_here = activity.c.guild_id == bindparam("guild_id")
_ADD = upsert(activity, replacing=["last_played"], adding=["games", "solved"])
_sums = (func.coalesce(func.sum(activity.c[name]), 0) for name in ("games", "solved"))
_SINCE = select(*_sums).where(_here, activity.c.day >= bindparam("day"))
_latest = select(activity.c.last_played).where(_here).order_by(activity.c.day.desc()).limit(2).subquery()
_LAST_PLAYED = select(func.max(_latest.c.last_played))
_solved = select(activity.c.day).where(_here, activity.c.solved > 0, activity.c.day <= bindparam("day"))
_SOLVED_ON = _solved.order_by(activity.c.day.desc())


def add(tx: Transaction, guild_id: int, day: int, now: float, *, games: int = 0, solved: int = 0) -> None:
    tx.run(_ADD, guild_id=guild_id, day=day, last_played=int(now), games=games, solved=solved)


def since(tx: Transaction, guild_id: int, day: int) -> tuple[int, int]:
    """Games played, and puzzles solved."""
    games, solved = tx.row(_SINCE, guild_id=guild_id, day=day)
    return int(games), int(solved)


def last_played(tx: Transaction, guild_id: int) -> int:
    return int(tx.row(_LAST_PLAYED, guild_id=guild_id)[0] or 0)


def streak(tx: Transaction, guild_id: int, day: int) -> int:
    """For how many days running, up to this one, someone there has solved the puzzle."""
    days = tx.rows(_SOLVED_ON, guild_id=guild_id, day=day)
    return sum(solved_on == day - back for back, (solved_on,) in enumerate(days))
