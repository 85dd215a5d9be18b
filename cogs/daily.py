"""The slash command of the daily puzzle."""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import opening
from bot.chat.client import Dicejack
from bot.core.game import Setup
from bot.games.daily import DAILY
from bot.games.daily.tries import Tries


class Daily(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="Today's puzzle")
    async def daily(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, opening.here_in_private, Setup(DAILY, series=Tries()))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Daily(bot))
