from discord import Interaction, app_commands

from bot.client import Dicejack
from bot.cog import button, word
from bot.game_cog import GameCog
from bot.messaging.context import Context
from bot.tables.opening import Setup
from tests.highcard import HIGH_CARD


class HighCard(GameCog):
    @app_commands.command(description="Play high card in this channel")
    async def highcard(self, interaction: Interaction) -> None:
        await self.open_lobby(Context.of(interaction))

    @button("open-highcard")
    @word("high card", in_dms=False)
    async def open_lobby(self, ctx: Context, _: object = None) -> None:
        await self.open_in_channel(ctx, Setup(HIGH_CARD))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(HighCard(bot))
