"""The slash command of the daily puzzle."""

from functools import partial

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.chat import opening
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.clicks import Opening
from bot.games.daily import DAILY, PRACTICE, practice
from bot.games.daily.tries import Tries
from bot.games.game import Setup
from bot.periods import today


class Daily(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot
        bot.openings |= {Opening.PUZZLE: open_puzzle, Opening.PRACTICE: partial(open_puzzle, date=practice.RANDOM)}

    @app_commands.command(description="Today's puzzle")
    @app_commands.describe(date="An earlier day, to practise on")
    async def daily(self, interaction: Interaction, date: Range[str, 1, 40] | None = None) -> None:
        await self.bot.serve(interaction, open_puzzle, date)

    @daily.autocomplete("date")
    async def dates(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return [Choice(name=each, value=each) for each in practice.suggestions(typed, today(now()))]


async def open_puzzle(call: Call, bot: Dicejack, date: str | None = None) -> None:
    if date is None:
        return await opening.here_in_private(call, bot, Setup(DAILY, series=Tries()))
    tries = practice.EndlessTries(date=practice.read_date(date, today(now())))
    await opening.here_in_private(call, bot, Setup(PRACTICE, series=tries))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Daily(bot))
