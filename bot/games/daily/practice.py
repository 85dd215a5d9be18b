"""Practice: an earlier day's puzzle, with as many tries as it takes, and the dates that can be asked for."""

import datetime
import random
import re
from contextlib import suppress
from enum import Enum

from msgspec.structs import replace

from bot.core.series import Practice
from bot.errors import Refused
from bot.games.moves import Outcome
from bot.i18n import later

RANDOM = "random"
SUGGESTED = 24  # Discord shows 25.


class NoDate(Enum):
    UNREADABLE = later("I can't read that date. Write it as year-month-day, such as 2026-12-01, or pick from the list.")
    AMBIGUOUS = later("That date can be read two ways. Write it as year-month-day, such as 2026-12-01.")


class EndlessTries(Practice, frozen=True):
    solved: bool = False

    def after(self, outcome: Outcome) -> "EndlessTries":
        return replace(self, solved=outcome.scores[0] == 0)

    def goes_on(self, played: int) -> bool:
        return not self.solved

    def afresh(self) -> "EndlessTries":
        return EndlessTries(date=self.date)


def read_date(typed: str, today: datetime.date) -> datetime.date:
    """Raises `Refused`."""
    if (typed := typed.strip().lower()) in (RANDOM, "yesterday", "today"):
        back = {"today": 0, "yesterday": 1}.get(typed, random.randint(2, 365))
        return today - datetime.timedelta(days=back)
    orders = []
    if year_first := re.fullmatch(r"([0-9]{4})[-./ ]([0-9]{1,2})[-./ ]([0-9]{1,2})", typed):
        orders = [year_first.group(1, 2, 3)]
    elif year_last := re.fullmatch(r"([0-9]{1,2})[-./ ]([0-9]{1,2})[-./ ]([0-9]{4})", typed):
        orders = [year_last.group(3, 2, 1), year_last.group(3, 1, 2)]
    readings = set()
    for year, month, day in orders:
        with suppress(ValueError):
            readings.add(datetime.date(int(year), int(month), int(day)))
    if len(readings) != 1:
        raise Refused(NoDate.AMBIGUOUS if readings else NoDate.UNREADABLE)
    return readings.pop()


def suggestions(typed: str, today: datetime.date) -> list[str]:
    """The latest dates that have those characters in them."""
    earlier = (str(today - datetime.timedelta(days=back)) for back in range(1, 732))
    return [each for each in (RANDOM, *earlier) if typed.strip().lower() in each][: SUGGESTED + 1]
