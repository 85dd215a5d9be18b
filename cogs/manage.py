"""The slash command for a server's settings."""

from typing import Literal

from discord import Interaction, app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.core.game import Settings, given
from bot.core.refusals import Refusal
from bot.play import settings
from bot.play.request import Refused
from bot.screens import settings as settings_page


class Manage(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.serve = bot, bot.desk.serve

    @app_commands.command(name="settings", description="This server's defaults")
    @app_commands.describe(
        goal="The usual dice goal",
        order="All at once, or by seats",
        round_seconds="Time for a dice round",
        dealer_stands="Where the dealer stops",
        hints="Hints in competitions",
    )
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def settings_command(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        round_seconds: Range[int, 1, 86_400] | None = None,
        dealer_stands: Range[int, 12, 21] | None = None,
        hints: bool | None = None,
    ) -> None:
        changes = given(goal=goal, order=order, round_seconds=round_seconds, dealer_stands=dealer_stands, hints=hints)
        await self.serve(interaction, self._settings, changes)

    async def _settings(self, call: Call, changes: Settings) -> None:
        # A server can show this command to anyone, so the default permission is not enough.
        if not (call.request.guild_id and call.interaction and call.interaction.permissions.manage_guild):
            raise Refused(Refusal.NEEDS_MANAGER)
        in_force = await self.bot.db.write(settings.change, call.request.guild_id, self.bot.defaults, changes)
        await call.answer(settings_page.settings(in_force, call.say))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Manage(bot))
