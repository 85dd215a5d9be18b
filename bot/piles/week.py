"""Stores a person's week of Piles: five runs, whose total shows in each server where they have opened the game."""

import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, delete, select

from bot.db.schema import weeks
from bot.db.transaction import Transaction, upsert
from bot.games.piles import PILES
from bot.games.ranking import Standing
from bot.periods import DAY, Period, midnight, monday, name_of, today
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey

RUNS = 5  # A week has this many runs. One opens each day, from Monday on.
_theirs = weeks.c.user_id == bindparam("user_id")
_GET = select(weeks.c.monday, weeks.c.runs, weeks.c.total, weeks.c.servers).where(_theirs)
_PUT, _ERASE = upsert(weeks, replacing=["monday", "runs", "total", "servers"]), delete(weeks).where(_theirs)


class Week(Struct):
    """Holds one person's week. Only their latest is stored."""

    monday: datetime.date
    runs: int = 0  # How many runs they have finished.
    total: int = 0
    servers: dict[int, str] = {}  # The person's name in each server where they have opened Piles this week.


class Progress(Struct, frozen=True):
    """Says how a person's week stood at some moment, for a screen."""

    runs: int = 0
    total: int = 0
    place: int | None = None  # Their place in the server where they opened Piles.
    next_at: float | None = None  # When their next run opens. It is None if one is open already.


def latest(tx: Transaction, user_id: int) -> Week | None:
    """Returns a person's stored week, however old, or None if they have none."""
    if not (row := tx.row(_GET, user_id=user_id)):
        return None
    first_day, runs, total, servers = row
    return Week(datetime.date.fromordinal(first_day), runs, total, msgspec.json.decode(servers, type=dict[int, str]))


def this_week(tx: Transaction, user_id: int, now: float) -> Week:
    """Returns a person's present week, which may be an empty one. If the clock has gone back, it is the later week."""
    week, first_day = latest(tx, user_id), monday(today(now))
    return week if week and week.monday >= first_day else Week(first_day)


def progress(tx: Transaction, user_id: int, guild_id: int | None, now: float) -> Progress:
    """Returns how a person's week stands now, with their place in this server if one is given."""
    week = this_week(tx, user_id, now)
    own = leaderboards.own(tx, _leaderboard(guild_id, week), user_id) if guild_id else None
    days_until_next_run = week.runs if week.runs < RUNS else 7
    next_at = midnight(week.monday) + DAY * days_until_next_run
    return Progress(week.runs, week.total, own.place if own else None, next_at if next_at > now else None)


def save(tx: Transaction, user_id: int, week: Week) -> None:
    """Saves a person's week and, once it has a finished run, their row on the leaderboard of each of its servers."""
    servers = msgspec.json.encode(week.servers).decode()
    tx.run(_PUT, user_id=user_id, monday=week.monday.toordinal(), runs=week.runs, total=week.total, servers=servers)
    if not week.runs:
        return
    for guild_id, name in week.servers.items():
        leaderboards.put(tx, _leaderboard(guild_id, week), user_id, Standing(name, played=week.runs, score=week.total))


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes a person's stored week."""
    tx.run(_ERASE, user_id=user_id)


def _leaderboard(guild_id: int, week: Week) -> LeaderboardKey:
    """Returns the key of a server's leaderboard of Piles for this week."""
    return LeaderboardKey(guild_id, PILES.kind, name_of(Period.WEEK, midnight(week.monday)))
