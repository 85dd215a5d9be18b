"""Lists a server's past champions at Piles: for each week that is over, those with the highest total."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from bot import text
from bot.db.transaction import Transaction
from bot.games.piles import PILES
from bot.games.ranking import Standing
from bot.games.view import Player
from bot.i18n import Translator
from bot.periods import Period, end_of_week, name_of, today
from bot.results import leaderboard_screens, leaderboards
from bot.results.leaderboard_screens import week_ends
from bot.results.leaderboards import PAGE, LeaderboardKey, Page
from bot.results.members import Members
from bot.screen import Screen, lines


class Week(NamedTuple):
    """Holds a week that is over, and the rows of those who won it."""

    monday: date
    champions: list[Standing]


class PastWeeks(NamedTuple):
    """Holds one page of past weeks, the latest first."""

    asked: Page
    weeks: list[Week]
    more: bool  # There is a next page.


def past(tx: Transaction, members: Members, guild_id: int, asked: Page, now: float) -> PastWeeks:
    """Returns a page of a server's past weeks, with their champions, for this month or for all time."""
    skip = asked.number * PAGE
    weeks = list(islice(_weeks_with_champions(tx, members, guild_id, asked.period, now), skip, skip + PAGE + 1))
    return PastWeeks(asked, weeks[:PAGE], more=len(weeks) > PAGE)


def _weeks_with_champions(
    tx: Transaction, members: Members, guild_id: int, period: Period, now: float
) -> Iterator[Week]:
    """Yields the past weeks that had a champion, the latest first.

    A month has those that ended in it, or on its eve.
    """
    first_of_the_month = today(now).replace(day=1)
    key = leaderboards.earlier(tx, LeaderboardKey(guild_id, PILES.kind, name_of(Period.WEEK, now)))
    while key:
        monday = date.fromisoformat(f"{key.period}-1")
        if period is Period.MONTH and (first_of_the_month - monday).days > 7:
            return
        best = leaderboards.leaders(tx, members, key)
        if best:  # All who played that week may have been blocked since, or have left.
            yield Week(monday, list(best.values()))
        key = leaderboards.earlier(tx, key)


def screen(past_weeks: PastWeeks, now: float, say: Translator) -> Screen:
    """Returns a page of past champions, with a leaderboard's heading and buttons."""
    rows = [
        say(
            "Week of {date}: **{names}**, {points}",
            date=text.date(week.monday),
            names=text.names([Player(each.name) for each in week.champions], say),
            points=text.whole_points(week.champions[0].score, say),
        )
        for week in past_weeks.weeks
    ]
    rows = rows or [say("None yet. The highest total of each week wins."), week_ends(end_of_week(now), say)]
    told = lines(say("**👑 Champions**"), *rows)
    return leaderboard_screens.framed(past_weeks.asked, [told], say, more=past_weeks.more)
