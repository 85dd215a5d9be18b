"""The slash commands that only look."""

import asyncio

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import actions
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.core.clicks import PageClick, Period
from bot.core.language import Translator
from bot.core.screen import Picture
from bot.games import GAMES
from bot.play import reports
from bot.screens import stats
from bot.screens.leaderboard import PERIODS

RANKED = [kind for kind, game in GAMES.items() if game.has_winners]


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
    @app_commands.choices(
        game=[app_commands.Choice(name=kind, value=kind) for kind in RANKED],
        period=[app_commands.Choice(name=name, value=period.value) for period, name in PERIODS.items()],
    )
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def leaderboard(
        self, interaction: Interaction, game: str = RANKED[0], period: str = Period.ALL.value
    ) -> None:
        await self.serve(interaction, actions.leaderboard, self.bot, PageClick(game, Period(period), 0))

    @app_commands.command(name="stats", description="Wins, losses, accuracy and luck")
    @app_commands.describe(player="Yourself unless you choose")
    async def stats_command(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await self.serve(interaction, self._stats, player or interaction.user)

    async def _stats(self, call: Call, player: discord.User | discord.Member) -> None:
        async with self.bot.charts.turn(call.user.id):
            found = await self.bot.db.read(reports.stats, player.id, call.request.guild_id)
            picture = await asyncio.to_thread(_chart, found, call.say) if call.can_attach else None
        screen = stats.stats(player.display_name, found, call.say)
        await call.answer(screen._replace(blocks=[*screen.blocks, picture]) if picture else screen, public=True)


def _chart(found: reports.Stats, say: Translator) -> Picture | None:
    from bot.screens.chart import chart  # Pillow is loaded on first use, off the event loop.

    return chart(found, say)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Reports(bot))
