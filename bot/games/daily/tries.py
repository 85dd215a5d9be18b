"""A day's tries, and what the days add up to."""

import datetime
from collections import Counter
from typing import ClassVar

from msgspec.structs import replace

from bot.core.series import Day
from bot.games.coach import Counts
from bot.games.daily.rules import Try
from bot.games.moves import Outcome

TRIES = 3


class Tries(Day, frozen=True):
    short_by: tuple[int, ...] = ()  # For each finished try, the hands that it did not win.

    pauses: ClassVar[bool] = True

    @property
    def solved(self) -> bool:
        return 0 in self.short_by

    def after(self, outcome: Outcome) -> "Tries":
        return replace(self, short_by=(*self.short_by, -(outcome.scores[0] or 0)))

    def goes_on(self, played: int) -> bool:
        return played < TRIES and not self.solved

    def afresh(self) -> "Tries":
        return Tries()


def count(so_far: Counts, attempt: Try) -> Counts:
    """Days are kept as ordinals. The run before the streak is kept too, since yesterday can be solved after today."""
    counts, day = Counter(so_far), attempt.date.toordinal()
    counts["tries"] += 1
    if not attempt.solved:
        if day >= counts["last_lost"]:
            counts["lost_that_day"] = counts["lost_that_day"] + 1 if day == counts["last_lost"] else 1
            counts["last_lost"] = day
        return counts
    counts["solved"] += 1
    if day < counts["last_solved"]:
        counts["streak"] += 1 + (counts["earlier_streak"] if counts["earlier_solved"] == day - 1 else 0)
    elif day == counts["last_solved"] + 1:
        counts["streak"] += 1
    else:
        counts["earlier_streak"], counts["earlier_solved"] = counts["streak"], counts["last_solved"]
        counts["streak"] = 1
    counts["last_solved"] = max(day, counts["last_solved"])
    counts["longest_streak"] = max(counts["streak"], counts["longest_streak"])
    return counts


def streak(counts: Counts, today: datetime.date) -> int:
    """It holds for as long as today can still be solved."""
    day = today.toordinal()
    missed = counts.get("last_lost") == day and counts["lost_that_day"] == TRIES
    return counts["streak"] if counts.get("last_solved", 0) >= day - 1 and not missed else 0
