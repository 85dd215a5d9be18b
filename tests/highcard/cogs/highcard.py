from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import opening
from bot.core.game import Setup
from tests.highcard import HIGH_CARD


class HighCard(commands.Cog):
    def __init__(self, bot):
        self.bot = bot

    @app_commands.command(description="Play high card in this channel")
    async def highcard(self, interaction: Interaction):
        await self.bot.serve(interaction, opening.in_channel, Setup(HIGH_CARD))


async def setup(bot):
    await bot.add_cog(HighCard(bot))
