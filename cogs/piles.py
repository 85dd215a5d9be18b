"""Piles: the week's five runs, and practice."""

from discord import Interaction, app_commands

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import button, word
from bot.days.puzzle import Day, Practice
from bot.days.week import PracticeRun, WeekRun
from bot.game_cog import GameCog
from bot.games.piles import PILES, PILES_PRACTICE
from bot.messaging.context import Context
from bot.tables import focus
from bot.tables.opening import Setup


class Piles(GameCog):
    @app_commands.command(description="Put each die on a pile, and play for the week's crown")
    @app_commands.describe(practice="A run with hints, which doesn't count")
    async def piles(self, interaction: Interaction, practice: bool = False) -> None:
        await (self.practise if practice else self.next_run)(Context.of(interaction))

    @button("open-piles")
    @word("piles", in_channels=False)
    async def next_run(self, ctx: Context, _: object = None) -> None:
        await self.open_in_private(ctx, Setup(PILES, mode=WeekRun()))

    @button("open-piles-practice")
    async def practise(self, ctx: Context, _: object = None) -> None:
        await self.open_in_private(ctx, Setup(PILES_PRACTICE, mode=PracticeRun()))

    @word("practice", in_channels=False)
    async def typed_practice(self, ctx: Context, _: str) -> None:
        """At the puzzle, it is that board's Practice button."""
        touched = await self.db.read(focus.table_of, ctx.request.user_id)
        if touched and isinstance(touched.mode, Day | Practice):
            await self.bot.handlers.of_button("open-practice")(ctx, Click("open-practice"))
        else:
            await self.practise(ctx)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Piles(bot))
