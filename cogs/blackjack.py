"""The slash commands of blackjack."""

from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.chat import actions, opening
from bot.chat.client import Dicejack
from bot.games.blackjack import BLACKJACK
from bot.games.blackjack.rules import Action
from bot.tables.mode import Sitting
from bot.tables.opening import Setup, given


class Blackjack(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="Beat the dealer")
    @app_commands.describe(rounds="How many hands")
    async def blackjack(self, interaction: Interaction, rounds: Range[int, 1, 100] | None = None) -> None:
        setup = Setup(BLACKJACK, given(rounds=rounds), Sitting(rounds or 1))
        await self.bot.serve(interaction, opening.in_dms, setup)

    @app_commands.command(description="Take another card")
    async def hit(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, actions.move, Action.HIT)

    @app_commands.command(description="Keep your cards")
    async def stay(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, actions.move, Action.STAY)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Blackjack(bot))
