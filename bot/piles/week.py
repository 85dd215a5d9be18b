"""Stores a person's week of Piles: seven runs, whose best five count in each server where they have opened the game."""

import datetime
from itertools import groupby
from operator import attrgetter

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, delete, select

from bot.db.schema import weeks
from bot.db.transaction import Transaction, upsert
from bot.games.piles import PILES
from bot.games.piles.rules import RUNS_THAT_COUNT
from bot.games.ranking import Standing
from bot.periods import DAY, Period, midnight, monday, name_of, today
from bot.piles import day_scores
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.tables import blocks

_theirs = weeks.c.user_id == bindparam("user_id")
_GET = select(weeks.c.monday, weeks.c.played, weeks.c.servers).where(_theirs)
_PUT, _ERASE = upsert(weeks, replacing=["monday", "played", "servers"]), delete(weeks).where(_theirs)


class Played(Struct, frozen=True):
    """Holds one finished run of a week."""

    score: int
    day: int  # The ordinal of the date on which it ended.
    is_flawless: bool  # Every choice in it was the best one.


class Week(Struct):
    """Holds one person's week. Only their latest is stored."""

    monday: datetime.date
    played: list[Played] = []
    servers: dict[int, str] = {}  # The person's name in each server where they have opened Piles this week.

    @property
    def scores(self) -> tuple[int, ...]:
        """Returns the scores of the week's finished runs, the best first."""
        return tuple(sorted((run.score for run in self.played), reverse=True))

    @property
    def total(self) -> int:
        return sum(self.scores[:RUNS_THAT_COUNT])


class Progress(Struct, frozen=True):
    """Says how a person's week stood at some moment, for a screen."""

    runs: int = 0  # How many they had finished.
    total: int = 0
    scores: tuple[int, ...] = ()  # The best is first. A table from release 2.0.0 has none.
    next_at: float | None = None  # When their next run opens. It is None if one is open already.
    is_on_a_leaderboard: bool = True


def latest(tx: Transaction, user_id: int) -> Week | None:
    """Returns a person's stored week, however old, or None if they have none."""
    if not (row := tx.row(_GET, user_id=user_id)):
        return None
    first_day, played, servers = row
    return Week(
        datetime.date.fromordinal(first_day),
        msgspec.json.decode(played, type=list[Played]),
        msgspec.json.decode(servers, type=dict[int, str]),
    )


def this_week(tx: Transaction, user_id: int, now: float) -> Week:
    """Returns a person's present week, which may be an empty one. If the clock has gone back, it is the later week."""
    week, first_day = latest(tx, user_id), monday(today(now))
    return week if week and week.monday >= first_day else Week(first_day)


def progress(tx: Transaction, user_id: int, week: Week, now: float) -> Progress:
    """Returns how a person's week stands now. A run opens each day, and the eighth would be next week's first."""
    next_at = midnight(week.monday) + DAY * len(week.played)
    is_listed = any(not blocks.has(tx, guild_id, user_id) for guild_id in week.servers)
    return Progress(len(week.played), week.total, week.scores, next_at if next_at > now else None, is_listed)


def save(tx: Transaction, user_id: int, week: Week, now: float) -> None:
    """Saves a person's week and, in each of its servers, their total and their scores of today and yesterday."""
    played, servers = (msgspec.json.encode(each).decode() for each in (week.played, week.servers))
    tx.run(_PUT, user_id=user_id, monday=week.monday.toordinal(), played=played, servers=servers)
    if not week.played:
        return
    for guild_id, name in week.servers.items():
        standing = Standing(name, played=len(week.played), score=week.total)
        leaderboards.put(tx, leaderboard_key(guild_id, week.monday), user_id, standing)
    recent = [run for run in week.played if run.day >= day_scores.first_day_kept(now)]
    recent.sort(key=attrgetter("day", "score", "is_flawless"), reverse=True)
    for day, of_that_day in groupby(recent, attrgetter("day")):
        runs = list(of_that_day)
        for guild_id in week.servers:
            day_scores.put(tx, guild_id, day, user_id, [run.score for run in runs], is_flawless=runs[0].is_flawless)


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes a person's stored week."""
    tx.run(_ERASE, user_id=user_id)


def leaderboard_key(guild_id: int, first_day: datetime.date) -> LeaderboardKey:
    """Returns the key of a server's leaderboard of Piles for the week that begins on this day."""
    return LeaderboardKey(guild_id, PILES.kind, name_of(Period.WEEK, midnight(first_day)))
