"""Provides the command, buttons and word that open Piles, for the week or for practice."""

from discord import Interaction, app_commands

from bot.client import Dicejack
from bot.cog import button, word
from bot.game_cog import GameCog
from bot.games.piles import PILES, PILES_PRACTICE
from bot.messaging.context import Context
from bot.piles.runs import PracticeRun, WeekRun
from bot.tables.opening import Setup


class Piles(GameCog):
    @app_commands.command(description="Put each die on a pile, and play for the week's crown")
    @app_commands.describe(practice="A run with hints, which doesn't count")
    async def piles(self, interaction: Interaction, practice: bool = False) -> None:
        await (self.practise if practice else self.next_run)(Context.of(interaction))

    @button("open-piles")
    @word("piles", in_channels=False)
    async def next_run(self, ctx: Context, _: object = None) -> None:
        """Opens the person's next run of the week, or shows the one that is open."""
        await self.open_in_private(ctx, Setup(PILES, mode=WeekRun()))

    @button("open-piles-practice")
    async def practise(self, ctx: Context, _: object = None) -> None:
        """Opens a practice run, or shows the one that is open."""
        await self.open_in_private(ctx, Setup(PILES_PRACTICE, mode=PracticeRun()))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Piles(bot))
