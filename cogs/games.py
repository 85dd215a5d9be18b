"""The slash commands that open and play games."""

from typing import Literal

from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.chat import actions
from bot.chat.client import Dicejack

GOAL = "The total to aim for (usually 21)"


class Games(commands.Cog):
    dice = app_commands.Group(name="dice", description="Roll as close to the goal as you dare")

    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.serve = bot, bot.desk.serve

    @dice.command(description="Open a dice competition in this channel")
    @app_commands.describe(
        goal=GOAL, order="free: everyone at once; seats: one after another", computers="Computer players to seat"
    )
    async def new(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        computers: Range[int, 0, 24] = 0,
    ) -> None:
        await self.serve(interaction, actions.open_competition, self.bot, goal=goal, order=order, computers=computers)

    @dice.command(description="Take a seat in this channel's lobby")
    async def join(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, "join")

    @dice.command(description="Leave the competition (after the start, that is a bust)")
    async def leave(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, "leave")

    @dice.command(description="Start the competition")
    async def start(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, "start")

    @dice.command(description="Cancel the competition (after the start, moderators only)")
    async def cancel(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.seat, self.bot, "cancel")

    @dice.command(description="Play dice alone, in private")
    @app_commands.describe(goal=GOAL)
    async def solo(self, interaction: Interaction, goal: Range[int, 1, 100] | None = None) -> None:
        await self.serve(interaction, actions.open_private, self.bot, "solo", goal=goal)

    @app_commands.command(description="Play blackjack against the dealer, in private")
    @app_commands.describe(rounds="How many hands to play")
    async def blackjack(self, interaction: Interaction, rounds: Range[int, 1, 100] = 1) -> None:
        await self.serve(interaction, actions.open_private, self.bot, "blackjack", rounds)

    @app_commands.command(description="Roll the die")
    async def roll(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, "roll")

    @app_commands.command(description="Don't roll in this round")
    async def stand(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, "stand")

    @app_commands.command(description="Take another card")
    async def hit(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, "hit")

    @app_commands.command(description="Keep your cards and let the dealer play")
    async def stay(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, "stay")

    @app_commands.command(description="Leave a competition, or make this hand your last")
    async def quit(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.move, self.bot, "quit")

    @app_commands.command(description="Show the current game again")
    async def board(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.show_board, self.bot)

    @app_commands.command(description="Get private advice, with the odds")
    async def hint(self, interaction: Interaction) -> None:
        await self.serve(interaction, actions.hint, self.bot)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Games(bot))
