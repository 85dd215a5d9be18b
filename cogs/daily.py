"""Provides the command, buttons and word that open the daily puzzle, or a practice on an earlier one."""

import asyncio
import datetime
import random
import re
from contextlib import suppress
from enum import Enum
from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import button, word
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.game_cog import GameCog
from bot.games.daily import DAILY, PRACTICE, shoes
from bot.games.daily.screens import TO_TODAYS
from bot.i18n import later
from bot.job_queue import JobQueue
from bot.messaging.context import Context
from bot.periods import today
from bot.puzzle import entries, screens
from bot.puzzle.days import Day, Practice
from bot.tables.opening import Setup

RANDOM = "random"
MOST_SUGGESTED = 25  # Discord takes no more choices than this.


class NoDate(Enum):
    """Lists why a typed date is refused."""

    UNREADABLE = later("I can't read that date. Write it as year-month-day, such as 2026-12-01, or pick from the list.")
    AMBIGUOUS = later("That date can be read two ways. Write it as year-month-day, such as 2026-12-01.")


class Daily(GameCog):
    def __init__(self, bot: Dicejack) -> None:
        super().__init__(bot)
        self._making_shoes = JobQueue(at_once=1)

    @app_commands.command(description="Today's puzzle")
    @app_commands.describe(date="Today, yesterday, or an earlier day to practise on")
    async def daily(self, interaction: Interaction, date: Range[str, 1, 40] | None = None) -> None:
        """Opens the puzzle that is next for the person or, with a date, that date's."""
        ctx = Context.of(interaction)
        await (self.open_on_date(ctx, read_date(date, today(now()))) if date else self.open_puzzle(ctx))

    @daily.autocomplete("date")
    async def dates(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return [Choice(name=each, value=each) for each in suggestions(typed, today(now()))]

    @button("open-puzzle")
    @word("daily", in_channels=False)
    async def open_puzzle(self, ctx: Context, _: object = None) -> None:
        """Opens the puzzle that is next for the person, which is most often today's, or shows it again."""
        await self.open_in_private(ctx, Setup(DAILY, mode=Day()))

    @button(TO_TODAYS.target)
    async def open_todays(self, ctx: Context, _: Click) -> None:
        """Opens today's puzzle for someone who is looking at yesterday's, as `date:today` does."""
        await self.open_on_date(ctx, today(now()))

    @button("open-practice")
    async def practise(self, ctx: Context, _: Click) -> None:
        """Opens a practice on the puzzle of a random earlier date."""
        await self.open_on_date(ctx, read_date(RANDOM, today(now())))

    async def open_on_date(self, ctx: Context, date: datetime.date) -> None:
        """Opens a date's puzzle, which is a practice unless it can still count.

        Anyone can ask for many dates, so their shoes are made one at a time, and not on the thread that reviews use.
        """
        if date < today(now()) and not shoes.is_made(date):
            async with self._making_shoes.turn(ctx.request.user_id):
                await asyncio.to_thread(shoes.shoe, date)
        await self.open_in_private(ctx, Setup(PRACTICE, mode=Practice(date=date)))

    @button("day-daily")
    async def who_solved_it(self, ctx: Context, click: Click) -> None:
        """Answers with a server's solvers of one day.

        The click's subject is the server, and its number the date's ordinal.
        """
        if not 0 < click.number <= datetime.date.max.toordinal():
            raise Refused(Reason.UNKNOWN_BUTTON)
        guild_id, day = click.subject, click.number
        read = partial(entries.in_server_if_allowed, request=ctx.request, guild_id=guild_id, day=day, kind=DAILY.kind)
        found = await self.bot.membership.read(guild_id, read, ctx.request)
        await ctx.answer(screens.in_server(datetime.date.fromordinal(click.number), found, ctx.say))


def read_date(typed: str, today: datetime.date) -> datetime.date:
    """Returns the date that a text names, such as `2026-12-01`, `yesterday` or `random`. It refuses an unclear one."""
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
    """Returns choices for the `date` option: its three words and the latest dates, if they contain what is typed."""
    earlier = (str(today - datetime.timedelta(days=back)) for back in range(1, 732))
    return [each for each in ("today", "yesterday", RANDOM, *earlier) if typed.strip().lower() in each][:MOST_SUGGESTED]


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Daily(bot))
