"""Reads and writes how much each server played on each day, which names nobody. A day is a date's ordinal."""

from sqlalchemy import bindparam, func, select

from bot.db.schema import activity
from bot.db.transaction import Transaction, upsert

_here = activity.c.guild_id == bindparam("guild_id")
_ADD = upsert(activity, replacing=["last_played"], adding=["games", "solved"])
_ADD_WITH_KIND = upsert(activity, replacing=["last_played", "last_kind"], adding=["games", "solved"])
_LAST_KIND = select(activity.c.last_kind).where(_here, activity.c.last_kind != "").order_by(activity.c.day.desc())
_LAST_KIND = _LAST_KIND.limit(1)
_sums = (func.coalesce(func.sum(activity.c[name]), 0) for name in ("games", "solved"))
_SINCE = select(*_sums).where(_here, activity.c.day >= bindparam("day"))
# The two latest days are read, since solving yesterday's puzzle is noted in yesterday's row.
_latest = select(activity.c.last_played).where(_here).order_by(activity.c.day.desc()).limit(2).subquery()
_LAST_PLAYED = select(func.max(_latest.c.last_played))
_solved = select(activity.c.day).where(_here, activity.c.solved > 0, activity.c.day <= bindparam("day"))
_SOLVED_ON = _solved.order_by(activity.c.day.desc())


def add(
    tx: Transaction, guild_id: int, day: int, now: float, *, games: int = 0, solved: int = 0, kind: str = ""
) -> None:
    """Adds games and solved puzzles to a server's stored counts for a day, and notes `now` as when it last played.

    `kind` names the game, if what was played there counts on its leaderboard.
    """
    row = {"last_played": int(now), "games": games, "solved": solved, "last_kind": kind}
    tx.run(_ADD_WITH_KIND if kind else _ADD, guild_id=guild_id, day=day, **row)


def last_kind(tx: Transaction, guild_id: int) -> str | None:
    """Returns the kind of game that a server last played for a leaderboard, or None if none is on record."""
    row = tx.row(_LAST_KIND, guild_id=guild_id)
    return row[0] if row else None


def since(tx: Transaction, guild_id: int, day: int) -> tuple[int, int]:
    """Returns how many games a server has played, and how many puzzles it has solved, on this day and later."""
    games, solved = tx.row(_SINCE, guild_id=guild_id, day=day)
    return int(games), int(solved)


def last_played(tx: Transaction, guild_id: int) -> int:
    """Returns the Unix time at which anyone last played in a server, or 0 if nobody has."""
    return int(tx.row(_LAST_PLAYED, guild_id=guild_id)[0] or 0)


def streak(tx: Transaction, guild_id: int, day: int) -> int:
    """Returns for how many days running, up to and including this one, someone in a server has solved the puzzle."""
    days = tx.rows(_SOLVED_ON, guild_id=guild_id, day=day)
    return sum(solved_on == day - back for back, (solved_on,) in enumerate(days))
