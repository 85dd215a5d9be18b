"""Provides `/dice`, which opens every game for a channel and also solo dice, and the commands `/roll` and `/stand`."""

from enum import Enum
from typing import Literal

from discord import Interaction, User, app_commands
from discord.app_commands import Range

from bot import text
from bot.clicks import Click, TableAction
from bot.client import Dicejack
from bot.cog import button
from bot.errors import Refused
from bot.game_cog import GameCog
from bot.games import MATCH_GAMES
from bot.games.dice import COMPETITION, SOLO
from bot.games.dice.rules import Action
from bot.games.piles.together import PILES_TOGETHER
from bot.i18n import later
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.messaging.context import Context, person
from bot.tables import moderation
from bot.tables.opening import Setup, given

GOAL = "Total to aim for"
GAMES = "How many games"
COMPUTERS = "Computers to seat"
PACE = "Quick makes the safe rolls for everyone"
STARTS_IN = "Minutes until it starts by itself"
Pace = Literal["classic", "quick"]


class NoChallenge(Enum):
    OPTIONS_OF_DICE = later("`goal` and `pace` are only for dice. Leave them out to play Piles.")


class Dice(GameCog):
    dice = app_commands.Group(name="dice", description="Dare to roll")

    @dice.command(description="Open a game here")
    @app_commands.describe(goal=GOAL, order="All at once, or by seats", computers=COMPUTERS, pace=PACE)
    async def new(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        computers: Range[int, 0, 24] = 0,
        pace: Pace | None = None,
    ) -> None:
        """Opens a lobby for one game of dice in this channel."""
        setup = Setup(COMPETITION, given(goal=goal, order=order, pace=pace), computers=computers)
        await self.open_in_channel(Context.of(interaction), setup)

    @button("open-dice")
    async def play_dice(self, ctx: Context, _: Click) -> None:
        await self.open_in_channel(ctx, Setup(COMPETITION))

    @dice.command(description="Open a run of games, for points")
    @app_commands.describe(games=GAMES, goal=GOAL, computers=COMPUTERS, pace=PACE, starts_in=STARTS_IN)
    async def match(
        self,
        interaction: Interaction,
        games: Range[int, 1, 15] = COMPETITION.games_in_a_match,
        goal: Range[int, 1, 100] | None = None,
        computers: Range[int, 0, 99] = 0,
        pace: Pace = "quick",
        starts_in: Range[int, 1, 60] | None = None,
    ) -> None:
        """Opens a lobby for a match in this channel. With `starts_in`, it starts by itself after that many minutes."""
        chosen = {**COMPETITION.in_a_match, **given(goal=goal, pace=pace)}
        setup = Setup(COMPETITION, chosen, Match.of(games), computers, starts_in=starts_in and 60 * starts_in)
        await self.open_in_channel(Context.of(interaction), setup)

    @button("open-match")
    async def start_a_match(self, ctx: Context, _: Click) -> None:
        """Opens a lobby for a match of five games, for the welcome's button."""
        mode = Match.of(COMPETITION.games_in_a_match)
        await self.open_in_channel(ctx, Setup(COMPETITION, COMPETITION.in_a_match, mode))

    @dice.command(description="Open Piles together: one die, and everyone's own piles")
    @app_commands.describe(games=GAMES, computers=COMPUTERS, starts_in=STARTS_IN)
    async def piles(
        self,
        interaction: Interaction,
        games: Range[int, 1, 15] = PILES_TOGETHER.games_in_a_match,
        computers: Range[int, 0, 24] = 0,
        starts_in: Range[int, 1, 60] | None = None,
    ) -> None:
        """Opens a lobby for a match of Piles together in this channel, as `match` does for dice."""
        setup = Setup(PILES_TOGETHER, {}, Match.of(games), computers, starts_in=starts_in and 60 * starts_in)
        await self.open_in_channel(Context.of(interaction), setup)

    @button("open-piles-together")
    async def play_piles_together(self, ctx: Context, _: Click) -> None:
        await self.open_in_channel(ctx, Setup(PILES_TOGETHER, mode=Match.of(PILES_TOGETHER.games_in_a_match)))

    @dice.command(description="Invite someone to a match of two")
    @app_commands.describe(
        player="Who", games=GAMES, goal=GOAL, pace=PACE, seconds="Time for a round", game="Usually dice"
    )
    async def challenge(
        self,
        interaction: Interaction,
        player: User,
        games: Range[int, 1, 15] = 3,
        goal: Range[int, 1, 100] | None = None,
        pace: Pace | None = None,
        seconds: Range[int, 1, 86_400] | None = None,
        game: Literal["dice", "piles"] = "dice",
    ) -> None:
        """Opens a challenge to one person in this channel, which starts when they accept."""
        played = MATCH_GAMES[game]
        if played is not COMPETITION and (goal or pace):
            raise Refused(NoChallenge.OPTIONS_OF_DICE)
        chosen = {**played.in_a_match, **given(goal=goal, pace=pace, round_seconds=seconds)}
        setup = Setup(played, chosen, Challenge.of(games), invited=[person(player)])
        await self.open_in_channel(Context.of(interaction), setup)

    @dice.command(description="Remove someone from this game")
    @app_commands.describe(player="Who")
    async def kick(self, interaction: Interaction, player: User) -> None:
        """Removes a person from this channel's table for good, and has its board redrawn."""
        ctx = Context.of(interaction)
        self.must_be_in_a_server(ctx)
        snapshot = await self.db.write(moderation.kick, ctx.request, player.id)
        self.bot.boards.refresh(snapshot.view.id)
        await ctx.tell(
            "{name} is out of this game, and can't rejoin it.", name=text.someone(person(player).name, ctx.say)
        )

    @dice.command(description="Take a seat")
    async def join(self, interaction: Interaction) -> None:
        await self.act_in_lobby(Context.of(interaction), TableAction.JOIN)

    @dice.command(description="Give up your seat")
    async def leave(self, interaction: Interaction) -> None:
        await self.act_in_lobby(Context.of(interaction), TableAction.LEAVE)

    @dice.command(description="Start the game")
    async def start(self, interaction: Interaction) -> None:
        await self.act_in_lobby(Context.of(interaction), TableAction.START)

    @dice.command(description="Call the game off")
    async def cancel(self, interaction: Interaction) -> None:
        await self.act_in_lobby(Context.of(interaction), TableAction.CANCEL)

    @dice.command(description="Play dice alone")
    @app_commands.describe(goal=GOAL)
    async def solo(self, interaction: Interaction, goal: Range[int, 1, 100] | None = None) -> None:
        await self.open_in_private(Context.of(interaction), Setup(SOLO, given(goal=goal)))

    @app_commands.command(description="Roll the die")
    async def roll(self, interaction: Interaction) -> None:
        await self.move(Context.of(interaction), Action.ROLL)

    @app_commands.command(description="Keep what you have, and roll no die")
    async def stand(self, interaction: Interaction) -> None:
        await self.move(Context.of(interaction), Action.STAND)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Dice(bot))
