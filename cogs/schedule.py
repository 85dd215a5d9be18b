"""A server's week: the commands that schedule it, the welcome, and the loop that sees to what is due."""

import asyncio
from contextlib import suppress
from typing import Literal, get_args

from discord import Guild, Interaction, Permissions, Role, TextChannel, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands, tasks

from bot.chat.client import Dicejack
from bot.chat.week import choosing
from bot.clicks import Opening
from bot.db.connection import StorageError
from bot.games.dice import COMPETITION, IN_A_MATCH
from bot.play.week import local_time
from bot.play.week.schedule import Job
from bot.tables.opening import Setup

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WHERE = "Usually this one"


class Schedule(commands.Cog):
    schedule = app_commands.Group(
        name="schedule",
        description="Have me post and host games by myself",
        default_permissions=Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot
        bot.openings[Opening.DAILY_POST] = choosing.daily

    async def cog_load(self) -> None:
        if self.bot.user:  # `doctor` loads the cogs only to list their commands.
            self.look.start()

    async def cog_unload(self) -> None:
        self.look.cancel()

    @tasks.loop(seconds=10)
    async def look(self) -> None:
        with suppress(StorageError):  # The clock logs it.
            await self.bot.herald.look()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: Guild) -> None:
        with suppress(StorageError):  # It is tried again at the next connection.
            await choosing.greet(self.bot, guild)

    @schedule.command(description="Post the puzzle each day, and the week's best on Mondays")
    @app_commands.describe(channel=WHERE, champion_role="A role with no permissions, for each week's best at dice")
    async def daily(
        self, interaction: Interaction, channel: TextChannel | None = None, champion_role: Role | None = None
    ) -> None:
        await self.bot.serve(interaction, choosing.daily, channel.id if channel else None, champion_role)

    @schedule.command(description="Open a match every week")
    @app_commands.describe(
        day="Which day",
        time="Such as 20:00 or 8pm",
        zone="Your time zone: type a city",
        channel=WHERE,
        games="How many games",
        ping="A role to ping",
    )
    async def night(
        self,
        interaction: Interaction,
        day: Weekday,
        time: Range[str, 1, 20],
        zone: Range[str, 1, 60],
        channel: TextChannel | None = None,
        games: Range[int, 1, 15] = 5,
        ping: Role | None = None,
    ) -> None:
        setup, when = Setup(COMPETITION, IN_A_MATCH), (get_args(Weekday).index(day), time, zone)
        await self.bot.serve(interaction, choosing.night, setup, games, when, channel.id if channel else None, ping)

    @night.autocomplete("zone")
    async def zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return [Choice(name=zone, value=zone) for zone in await asyncio.to_thread(local_time.suggestions, typed)]

    @schedule.command(description="End the daily post or game night")
    @app_commands.describe(what="Which")
    async def stop(self, interaction: Interaction, what: Literal["daily", "night"]) -> None:
        await self.bot.serve(interaction, choosing.stop, Job(what))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Schedule(bot))
