"""Provides the command, buttons and word that open Piles, for the week, for practice, or on shared dice."""

from functools import partial

from discord import Interaction, app_commands

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import button, word
from bot.discord_time import now
from bot.game_cog import GameCog
from bot.games.piles import PILES, PILES_PRACTICE
from bot.messaging.context import Context
from bot.piles import in_server
from bot.piles.practice import PracticeRun
from bot.piles.runs import NoRunLeft, WeekRun
from bot.piles.screens import SAME_DICE
from bot.tables import sharing
from bot.tables.opening import Setup


class Piles(GameCog):
    @app_commands.command(description="Put each die on a pile, and play for the week's crown")
    @app_commands.describe(practice="A run with hints, which doesn't count")
    async def piles(self, interaction: Interaction, practice: bool = False) -> None:
        await (self.practise if practice else self.next_run)(Context.of(interaction))

    @button("open-piles")
    @word("piles", in_channels=False)
    async def next_run(self, ctx: Context, _: object = None) -> None:
        """Opens the person's next run of the week, or shows the one that is open, or else says how the week stands."""
        try:
            await self.open_in_private(ctx, Setup(PILES, mode=WeekRun()))
        except NoRunLeft as none_left:
            if guild_id := ctx.request.guild_id:
                read = partial(in_server.lines, guild_id=guild_id, user_id=ctx.request.user_id, now=now(), say=ctx.say)
                none_left.about_the_server = await self.bot.membership.read(guild_id, read, ctx.request)
            raise

    @button("open-piles-practice")
    async def practise(self, ctx: Context, _: object = None) -> None:
        """Opens a practice run, or shows the one that is open."""
        await self.open_in_private(ctx, Setup(PILES_PRACTICE, mode=PracticeRun()))

    @button(SAME_DICE.target)
    async def play_these_dice(self, ctx: Context, click: Click) -> None:
        """Opens a practice on the dice of a shared run. The click's subject is that run's table."""
        await self.open_in_private(ctx, await self.db.read(sharing.setup_on_the_same_draws, click.subject))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Piles(bot))
