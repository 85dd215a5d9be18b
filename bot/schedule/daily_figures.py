"""Gathers what a server's daily post says. It names only members, and nobody who is blocked or has been forgotten."""

from contextlib import suppress
from typing import NamedTuple

from bot.db.transaction import Transaction
from bot.games import CROWN_GAME
from bot.games.daily import DAILY
from bot.games.ranking import Standing
from bot.games.view import Player
from bot.matches.match import Match
from bot.periods import DAY, WEEK, Period, name_of, today
from bot.piles import day_scores
from bot.puzzle import entries
from bot.results import activity, champions, leaderboards, nights
from bot.results.leaderboards import LeaderboardKey, Ranked
from bot.results.members import Members
from bot.schedule.jobs import Daily, LastPost
from bot.tables import blocks, store

PODIUM = 3  # How many places of a leaderboard a post shows.
MOST_ON_A_PODIUM = 5  # How many rows those places may take, with ties.
MOST_RUNS = 12  # How many of yesterday's players it names.
MOST_SOLVERS = 25  # More names than this never fit in the room that the puzzle has.


class DailyPost(NamedTuple):
    """Holds all that one day's post says, and the earlier post that it replaces, if any."""

    run_time: float
    made_at: float  # When its figures were read.
    runs: day_scores.Day  # Yesterday's runs of Piles.
    nights_winners: list[Player]  # Who won a game night since the last post.
    leaders: list[Ranked]  # This week's leaders at the crown's game.
    solvers: list[entries.Entry]  # Those who opened yesterday's puzzle, the best first.
    streak: int  # For how many days running someone there has solved the puzzle.
    champions: list[str] = []  # The names of last week's champions, in the week's first post only.
    podium: list[Ranked] = []
    replaces: LastPost | None = None


def for_the_day(tx: Transaction, members: Members, daily: Daily, now: float) -> DailyPost:
    """Returns what today's post is to say. A week's first post adds last week's results."""
    guild_id, yesterday = daily.guild_id, today(now - DAY)
    last_post_at = max(daily.last_post.at, now - WEEK) if daily.last_post else now - DAY
    post = DailyPost(
        daily.run_time,
        now,
        day_scores.in_server(tx, members, guild_id, yesterday, MOST_RUNS),
        _nights_winners(tx, members, guild_id, since=last_post_at),
        _best(tx, members, guild_id, name_of(Period.WEEK, now)),
        entries.in_server(tx, members, guild_id, yesterday.toordinal(), DAILY.kind, shown=MOST_SOLVERS),
        activity.streak(tx, guild_id, yesterday.toordinal()),
        replaces=_post_to_replace(tx, daily),
    )
    last_week = name_of(Period.LAST_WEEK, now)
    if daily.told_week == last_week:
        return post
    names = [standing.name for standing in champions.of_last_week(tx, members, guild_id, now).values()]
    return post._replace(champions=names, podium=_best(tx, members, guild_id, last_week))


def _nights_winners(tx: Transaction, members: Members, guild_id: int, since: float) -> list[Player]:
    """Returns the champions of a game night that has ended since then. Its table has their names, unless deleted."""
    table, table_id = None, nights.table_id_since(tx, guild_id, since)
    with suppress(store.Unreadable):  # One damaged table must not stop the post.
        table = store.by_id(tx, table_id) if table_id else None
    if not table or not isinstance(table.mode, Match):
        return []
    winners = [table.roster[seat] for seat in table.mode.score.champions]
    people = {
        each.user_id: Standing(each.name)
        for each in winners
        if each.user_id and not blocks.has(tx, guild_id, each.user_id)
    }
    present = members.among(people, range(len(people)))
    return [*(Player(row.name) for row in present.values()), *(each for each in winners if each.computer)]


def _best(tx: Transaction, members: Members, guild_id: int, week: str) -> list[Ranked]:
    """Returns the top few rows of a server's leaderboard for that week."""
    rows = leaderboards.ranked(tx, members, LeaderboardKey(guild_id, CROWN_GAME.kind, week), range(MOST_ON_A_PODIUM))
    return [row for row in rows if row.place <= PODIUM]


def _post_to_replace(tx: Transaction, daily: Daily) -> LastPost | None:
    """Returns the last post if nobody has played since, so that quiet days leave one message. A champion's stays."""
    last = daily.last_post
    if last is None or last.names_a_champion:
        return None
    if last.channel_id != daily.channel_id:
        return None
    has_anyone_played_since = activity.last_played(tx, daily.guild_id) >= int(last.at)
    return None if has_anyone_played_since else last
