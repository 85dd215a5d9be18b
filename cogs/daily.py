"""The daily puzzle, and practice on an earlier one."""

import datetime
import random
import re
from contextlib import suppress
from enum import Enum
from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.chat import opening
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.clicks import Opening
from bot.days.modes import Day, Practice
from bot.errors import Refused
from bot.games.daily import DAILY, PRACTICE
from bot.i18n import later
from bot.periods import today
from bot.tables.opening import Setup

RANDOM = "random"
SUGGESTED = 24  # Discord shows 25.


class NoDate(Enum):
    UNREADABLE = later("I can't read that date. Write it as year-month-day, such as 2026-12-01, or pick from the list.")
    AMBIGUOUS = later("That date can be read two ways. Write it as year-month-day, such as 2026-12-01.")


class Daily(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot
        bot.openings |= {Opening.PUZZLE: open_puzzle, Opening.PRACTICE: partial(open_puzzle, date=RANDOM)}

    @app_commands.command(description="Today's puzzle")
    @app_commands.describe(date="An earlier day, to practise on")
    async def daily(self, interaction: Interaction, date: Range[str, 1, 40] | None = None) -> None:
        await self.bot.serve(interaction, open_puzzle, date)

    @daily.autocomplete("date")
    async def dates(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return [Choice(name=each, value=each) for each in suggestions(typed, today(now()))]


async def open_puzzle(call: Call, bot: Dicejack, date: str | None = None) -> None:
    if date is None:
        return await opening.here_in_private(call, bot, Setup(DAILY, mode=Day()))
    tries = Practice(date=read_date(date, today(now())))
    await opening.here_in_private(call, bot, Setup(PRACTICE, mode=tries))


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


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Daily(bot))
