"""The slash commands of dice."""

from typing import Literal

from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.chat import actions, opening
from bot.chat.client import Dicejack
from bot.core.clicks import TableAction
from bot.core.game import Setup, given
from bot.games.dice import COMPETITION, SOLO
from bot.games.dice.rules import Action

GOAL = "Total to aim for"


class Dice(commands.Cog):
    dice = app_commands.Group(name="dice", description="Dare to roll")

    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.serve = bot, bot.desk.serve

    @dice.command(description="Open a game here")
    @app_commands.describe(goal=GOAL, order="All at once, or by seats", computers="Computers to seat")
    async def new(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        computers: Range[int, 0, 24] = 0,
    ) -> None:
        setup = Setup(COMPETITION, given(goal=goal, order=order), computers=computers)
        await self.serve(interaction, opening.in_channel, self.bot, setup)

    @dice.command(description="Take a seat")
    async def join(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, TableAction.JOIN)

    @dice.command(description="Give up your seat")
    async def leave(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, TableAction.LEAVE)

    @dice.command(description="Start the game")
    async def start(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, TableAction.START)

    @dice.command(description="Call the game off")
    async def cancel(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, TableAction.CANCEL)

    @dice.command(description="Play dice alone")
    @app_commands.describe(goal=GOAL)
    async def solo(self, interaction: Interaction, goal: Range[int, 1, 100] | None = None) -> None:
        await self.serve(interaction, opening.here_in_private, self.bot, Setup(SOLO, given(goal=goal)))

    @app_commands.command(description="Roll the die")
    async def roll(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, Action.ROLL)

    @app_commands.command(description="Skip this round")
    async def stand(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, Action.STAND)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Dice(bot))
