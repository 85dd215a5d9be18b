"""The slash commands that only look."""

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.chat import reports
from bot.chat.client import Dicejack
from bot.games import GAMES
from bot.periods import Period
from bot.results.leaderboard_screens import PERIODS


class Reports(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="How to play")
    async def help(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, reports.help_page)

    @app_commands.command(description="Go over your last game")
    async def review(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, reports.review)

    @app_commands.command(description="This server's best")
    @app_commands.describe(game="Which game", period="Usually all time")
    @app_commands.choices(
        game=[Choice(name=kind, value=kind) for kind, game in GAMES.items() if game.is_ranked],
        period=[Choice(name=name, value=period.value) for period, name in PERIODS.items()],
    )
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def leaderboard(self, interaction: Interaction, game: str | None = None, period: str = "all") -> None:
        await self.bot.serve(interaction, reports.leaderboard, game, Period(period))

    @app_commands.command(description="Wins, losses and luck")
    @app_commands.describe(player="Usually yourself")
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await self.bot.serve(interaction, reports.stats, player or interaction.user)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Reports(bot))
