from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import opening
from bot.chat.client import Dicejack
from bot.tables.opening import Setup
from tests.highcard import HIGH_CARD


class HighCard(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="Play high card in this channel")
    async def highcard(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, opening.in_channel, Setup(HIGH_CARD))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(HighCard(bot))
