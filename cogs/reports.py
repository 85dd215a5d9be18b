"""The slash commands that only look."""

import asyncio
from typing import Literal

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import actions
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.play import reports
from bot.screens import stats
from bot.screens.screen import File


class Reports(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.serve = bot, bot.desk.serve

    @app_commands.command(description="The rules of both games, and the commands")
    async def help(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.guide, self.bot)

    @app_commands.command(description="Your last game: each decision, your luck, and proof of the draws")
    async def review(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.review, self.bot)

    @app_commands.command(description="This server's best players")
    @app_commands.describe(game="Dice unless you choose", period="All time unless you choose")
    @app_commands.choices(period=[app_commands.Choice(name=name, value=key) for key, name in stats.PERIODS.items()])
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def leaderboard(
        self, interaction: Interaction, game: Literal["dice", "blackjack"] = "dice", period: str = "all"
    ) -> None:
        await self.serve(interaction, actions.leaderboard, self.bot, game, period)

    @app_commands.command(name="stats", description="Wins, losses, accuracy and luck")
    @app_commands.describe(player="Yourself unless you choose")
    async def stats_command(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await self.serve(interaction, self._stats, player or interaction.user)

    async def _stats(self, call: Call, player: discord.User | discord.Member) -> None:
        found = await self.bot.db.read(reports.stats, player.id, call.request.guild_id)
        picture = await asyncio.to_thread(_chart, found) if call.can_attach else None
        screen = stats.stats(player.display_name, found)
        await call.say(screen._replace(files=(picture,) if picture else ()), public=True)


def _chart(found: reports.Stats) -> File | None:
    from bot.screens.chart import chart  # Pillow is loaded on first use, off the event loop.

    return chart(found)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Reports(bot))
