"""The slash commands that work at any game."""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.chat import actions
from bot.chat.client import Dicejack


class Table(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="Leave your game")
    async def quit(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, actions.quit_game)

    @app_commands.command(description="Show your game")
    async def board(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, actions.show_board)

    @app_commands.command(description="See the odds")
    async def hint(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, actions.hint)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Table(bot))
