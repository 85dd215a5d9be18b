"""The slash commands for those who manage a server."""

from typing import Literal

from discord import Interaction, Permissions, User, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot.chat import managing
from bot.chat.call import person
from bot.chat.client import Dicejack
from bot.i18n import ALL, AUTO, OWN_NAME, translator
from bot.tables.opening import given


def _languages() -> list[Choice[str]]:
    """Each is named in itself, so that its readers can find it."""
    return [Choice(name=AUTO, value=AUTO), *(Choice(name=translator(each)(OWN_NAME), value=each) for each in ALL)]


class Manage(commands.Cog):
    manage = app_commands.Group(
        name="manage",
        description="Look after this server's games",
        default_permissions=Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @app_commands.command(description="This server's defaults")
    @app_commands.describe(
        goal="The usual dice goal",
        order="All at once, or by seats",
        round_seconds="Time for a dice round",
        dealer_stands="Where the dealer stops",
        hints="Hints in shared games",
        host_controls="Only its opener runs a lobby",
        language="For boards that a channel shares",
    )
    @app_commands.choices(language=_languages())
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def settings(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        round_seconds: Range[int, 1, 86_400] | None = None,
        dealer_stands: Range[int, 12, 21] | None = None,
        hints: bool | None = None,
        host_controls: bool | None = None,
        language: str | None = None,
    ) -> None:
        of_games = given(goal=goal, order=order, dealer_stands=dealer_stands)
        of_tables = given(round_seconds=round_seconds, hints=hints, host_controls=host_controls, language=language)
        await self.bot.serve(interaction, managing.change_settings, {**of_games, **of_tables})

    @manage.command(description="Keep someone out of shared games and leaderboards")
    @app_commands.describe(player="Who")
    async def block(self, interaction: Interaction, player: User) -> None:
        await self.bot.serve(interaction, managing.block, person(player))

    @manage.command(description="Let someone back in")
    @app_commands.describe(player="Who")
    async def unblock(self, interaction: Interaction, player: User) -> None:
        await self.bot.serve(interaction, managing.unblock, person(player))

    @manage.command(description="Start the leaderboards afresh")
    async def reset(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, managing.ask_before_reset)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Manage(bot))
