"""What the daily post says, who is champion, and how the week is going."""

from datetime import date, timedelta
from typing import NamedTuple

from bot.days import entries
from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.daily import DAILY
from bot.games.dice import COMPETITION
from bot.periods import DAY, Period, midnight, name_of, today
from bot.results import activity, leaderboards
from bot.results import champions as holders
from bot.results.leaderboards import LeaderboardKey, Page, Ranked
from bot.schedule.jobs import Schedule

QUIET_DAYS = 7  # After which the daily post rests.
PODIUM = 3
MOST_CHAMPIONS = 10


class DailyPost(NamedTuple):
    day: date
    solvers: entries.Solvers  # Yesterday's.
    streak: int
    podiums: dict[str, list[Ranked]]  # Last week's, by kind of game. Only on a Monday.
    champions: list[str]


class WeekSoFar(NamedTuple):
    people: int
    games: int
    puzzles: int


def for_the_day(tx: Transaction, schedule: Schedule) -> DailyPost | None:
    """None while the server is resting."""
    guild_id, day = schedule.guild_id, today(schedule.run_time)
    if (day - today(max(activity.last_played(tx, guild_id), schedule.since))).days > QUIET_DAYS:
        return None
    yesterday = day.toordinal() - 1
    podiums, names = {}, []
    if day.weekday() == 0:
        for kind in (COMPETITION.kind, DAILY.kind):
            board = leaderboards.leaderboard(tx, 0, guild_id, Page(kind, Period.LAST_WEEK, 0), schedule.run_time)
            podiums[kind] = [row for row in board.rows if row.standing.ranked][:PODIUM]
        names = list(champions(tx, guild_id, schedule.run_time).values())
    solvers = entries.solvers(tx, guild_id, yesterday, DAILY.kind)
    return DailyPost(day, solvers, activity.streak(tx, guild_id, yesterday), podiums, names)


def champions(tx: Transaction, guild_id: int, now: float) -> dict[int, str]:
    """Last week's: their names, by id."""
    best = leaderboards.leaders(
        tx, LeaderboardKey(guild_id, COMPETITION.kind, name_of(Period.LAST_WEEK, now)), MOST_CHAMPIONS
    )
    return {user_id: standing.name for user_id, standing in best if not standing.provisional}


def crown(tx: Transaction, guild_id: int, user_id: int, role_id: int, now: float) -> bool:
    """False for someone who has been blocked or forgotten since they were found to be champion."""
    if is_champion := user_id in champions(tx, guild_id, now):
        holders.crown(tx, guild_id, user_id, role_id)
    return is_champion


def next_monday(now: float) -> float:
    return midnight(today(now)) + (7 - today(now).weekday()) * DAY


def week_so_far(tx: Transaction, guild_id: int, now: float) -> WeekSoFar:
    monday = today(now) - timedelta(days=today(now).weekday())
    keys = [LeaderboardKey(guild_id, kind, name_of(Period.WEEK, now)) for kind, game in GAMES.items() if game.is_ranked]
    people = {user_id for key in keys for user_id in leaderboards.everyone(tx, key)}
    return WeekSoFar(len(people), *activity.since(tx, guild_id, monday.toordinal()))
