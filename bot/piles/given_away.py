"""Works out how many points a person has given away in a run of Piles, week by week, for their `/stats`."""

from collections import defaultdict
from datetime import date
from statistics import fmean
from typing import NamedTuple

from bot import text
from bot.db.transaction import Transaction
from bot.games.coach import WIN
from bot.games.piles import PILES
from bot.games.piles.rules import RUNS_A_WEEK
from bot.i18n import Translator
from bot.periods import monday, today
from bot.results import history
from bot.screen import Block, Divider, SmallPrint, lines

WEEKS_SHOWN = 6


class WeeksAverage(NamedTuple):
    monday: date
    given_away: float  # The points that the person's choices cost in a run, on average.


def of_person(tx: Transaction, user_id: int) -> list[WeeksAverage]:
    """Returns the last few weeks in which a person finished a run, the oldest first."""
    costs = defaultdict[date, list[float]](list)
    for result in history.newest(tx, user_id, WEEKS_SHOWN * RUNS_A_WEEK, PILES.kind):
        # A run has no win to share, so what best play expected beyond its result is just what its mistakes cost.
        costs[monday(today(result.ended))].append(result.expected / WIN)
    return [WeeksAverage(first_day, fmean(costs[first_day])) for first_day in sorted(costs)[-WEEKS_SHOWN:]]


def blocks(weeks: list[WeeksAverage], say: Translator) -> list[Block]:
    """Returns a line for each of these weeks under a title, or nothing if there are none."""
    if not weeks:
        return []
    rows = [
        say(
            "Week of {date}: **{points}**",
            date=text.date(each.monday, in_figures=True),
            points=say.number(each.given_away, 2),
        )
        for each in weeks
    ]
    why = say("This is what your choices cost, on average. Perfect play gives away 0, whatever the dice.")
    return [lines(say("**Points given away in a run**"), *rows), SmallPrint(why), Divider()]
