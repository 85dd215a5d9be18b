"""Provides the commands, button and word that open blackjack, and the commands `/hit` and `/stay`."""

from discord import Interaction, app_commands
from discord.app_commands import Range

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import button, word
from bot.game_cog import GameCog
from bot.games.blackjack import BLACKJACK
from bot.games.blackjack.rules import ROUNDS, Action, rounds_in
from bot.i18n import later
from bot.messaging.context import Context
from bot.sittings import Sitting
from bot.tables.opening import Setup, given


class Blackjack(GameCog):
    @app_commands.command(description="Beat the dealer")
    @app_commands.describe(rounds="How many hands")
    async def blackjack(self, interaction: Interaction, rounds: Range[int, 1, 100] | None = None) -> None:
        """Opens a sitting of so many hands, or of one, in the person's DMs."""
        setup = Setup(BLACKJACK, given(rounds=rounds), Sitting(rounds or 1))
        await self.open_in_dms(Context.of(interaction), setup)

    @button("open-blackjack")
    async def play_blackjack(self, ctx: Context, _: Click) -> None:
        await self.open_in_dms(ctx, Setup(BLACKJACK, mode=Sitting(1)))

    @word("blackjack", in_channels=False, counts=("hands", "hand", "rounds", "round"))
    async def typed_blackjack(self, ctx: Context, typed: str) -> None:
        """Opens a sitting for `blackjack` or `blackjack 5`, typed in a DM.

        If what follows the word is no number, it deals one hand. A number out of range gets only a message.
        """
        number = typed.partition(" ")[2]
        if (rounds := rounds_in(number)) is None:
            note = (
                later("I didn't catch a number, so here is one hand. For more, type `blackjack 5`.") if number else ""
            )
            await self.open_in_private(ctx, Setup(BLACKJACK, mode=Sitting(1), note=note))
        elif rounds in ROUNDS:
            await self.open_in_private(ctx, Setup(BLACKJACK, {"rounds": rounds}, Sitting(rounds)))
        else:
            await ctx.tell("You can play 1 to 100 hands. Try `blackjack 10`.")

    @app_commands.command(description="Take another card")
    async def hit(self, interaction: Interaction) -> None:
        await self.move(Context.of(interaction), Action.HIT)

    @app_commands.command(description="Keep your cards")
    async def stay(self, interaction: Interaction) -> None:
        await self.move(Context.of(interaction), Action.STAY)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Blackjack(bot))
