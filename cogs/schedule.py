"""A server's week: the commands that schedule it, the welcome, and the loop that sees to what is due."""

import asyncio
from contextlib import suppress
from typing import Literal, get_args

import discord
from discord import Guild, Interaction, Permissions, Role, TextChannel, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands, tasks

from bot import i18n
from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, button, managed_server
from bot.db.connection import StorageError
from bot.errors import Reason, Refused
from bot.games.dice import COMPETITION, IN_A_MATCH
from bot.messaging.context import Context, now
from bot.periods import midnight, today
from bot.schedule import jobs, local_time, permissions, screens
from bot.schedule.jobs import Job, Night, Schedule
from bot.schedule.night import LEAD
from bot.schedule.permissions import Objection
from bot.schedule.scheduler import Scheduler
from bot.tables import limits

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WHERE = "Usually this one"


class Scheduling(Cog):
    schedule = app_commands.Group(
        name="schedule",
        description="Have me post and host games by myself",
        default_permissions=Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    def __init__(self, bot: Dicejack) -> None:
        super().__init__(bot)
        self.scheduler = Scheduler(bot.db, bot.sender, bot.markup, bot.boards, bot.defaults, bot.spawn)

    async def cog_load(self) -> None:
        await super().cog_load()
        if self.bot.user:  # `doctor` loads the cogs only to list their commands.
            self.look.start()

    async def cog_unload(self) -> None:
        self.look.cancel()

    @tasks.loop(seconds=10)
    async def look(self) -> None:
        with suppress(StorageError):  # The clock logs it.
            await self.scheduler.look()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: Guild) -> None:
        """For every server that Discord describes, since it tells of no join that came while the bot was down."""
        joined_at = guild.me.joined_at.timestamp() if guild.me and guild.me.joined_at else 0
        if now() < joined_at + jobs.WELCOME_WITHIN and (channel_id := permissions.for_a_welcome(guild)):
            spoken = i18n.of_locale(guild.preferred_locale.value)
            new = Schedule(guild.id, Job.WELCOME, now(), joined_at, channel_id=channel_id, language=spoken)
            with suppress(StorageError):  # It is tried again at the next connection.
                await self.db.write(jobs.welcome, new)
                await self.scheduler.look()

    @schedule.command(description="Post the puzzle each day, and the week's best on Mondays")
    @app_commands.describe(channel=WHERE, champion_role="A role with no permissions, for each week's best at dice")
    async def daily(
        self, interaction: Interaction, channel: TextChannel | None = None, champion_role: Role | None = None
    ) -> None:
        await self.choose_daily(Context.of(interaction), channel.id if channel else None, champion_role)

    @button("open-post")
    async def post_here_daily(self, ctx: Context, _: Click) -> None:
        await self.choose_daily(ctx, None, None)

    async def choose_daily(self, ctx: Context, channel_id: int | None, role: Role | None) -> None:
        admin, channel = _place(ctx, channel_id)
        if role:
            guild, below = admin.guild, None if admin.id == admin.guild.owner_id else admin.top_role.id
            if not admin.guild_permissions.manage_roles:
                raise Refused(Objection.ABOVE_THE_ADMIN)
            if objection := permissions.to_give(guild, role.id, below):
                raise Refused(objection)
            giving = Schedule(guild.id, Job.ROLE, now(), now(), since=now(), role_id=role.id, below_role_id=below)
            await self.db.write(jobs.choose, giving)
        await self._choose(ctx, _schedule(ctx, Job.DAILY, channel, midnight(today(now()))), role)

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
        ctx = Context.of(interaction)
        admin, where = _place(ctx, channel.id if channel else None)
        at, zone = local_time.read_time(time), await asyncio.to_thread(local_time.read_zone, zone)
        weekly = local_time.Weekly(get_args(Weekday).index(day), at, zone)
        if ping and (objection := permissions.to_ping(ping, where, admin)):
            raise Refused(objection)
        new = _schedule(ctx, Job.NIGHT, where, weekly.after(now()), LEAD)
        new.night, new.role_id = Night(weekly, COMPETITION.kind, IN_A_MATCH, games), ping.id if ping else None
        await self._choose(ctx, new, ping)

    @night.autocomplete("zone")
    async def zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return [Choice(name=zone, value=zone) for zone in await asyncio.to_thread(local_time.suggestions, typed)]

    @schedule.command(description="End the daily post or game night")
    @app_commands.describe(what="Which")
    async def stop(self, interaction: Interaction, what: Literal["daily", "night"]) -> None:
        ctx = Context.of(interaction)
        if await self.db.write(jobs.stop, managed_server(ctx), Job(what), now()):
            await ctx.tell("Stopped. `/schedule daily` and `/schedule night` turn things on again.")
        else:
            await ctx.tell("That wasn't on. `/settings` shows what is.")

    async def _choose(self, ctx: Context, new: Schedule, role: discord.Role | None) -> None:
        posts_at_once = new.due_at is not None and new.due_at <= now() + limits.SCHEDULED_AT_ONCE.seconds
        if posts_at_once and not await self.db.write(limits.SCHEDULED_AT_ONCE.spend, now(), new.guild_id):
            raise Refused(Reason.SCHEDULED_TOO_OFTEN)
        await self.db.write(jobs.choose, new)
        await ctx.answer(screens.chosen(new, role.id if role else None, now(), ctx.say))
        await self.scheduler.look()


def _place(ctx: Context, channel_id: int | None) -> tuple[discord.Member, discord.abc.GuildChannel]:
    managed_server(ctx)
    admin = ctx.interaction and ctx.interaction.user
    assert isinstance(admin, discord.Member)
    channel_id = channel_id or ctx.request.channel_id
    if objection := permissions.to_post_in(admin.guild, channel_id):
        raise Refused(objection)
    channel = admin.guild.get_channel(channel_id)
    assert channel
    if not channel.permissions_for(admin).send_messages:
        raise Refused(Reason.CANNOT_WRITE)
    return admin, channel


def _schedule(ctx: Context, job: Job, channel: discord.abc.GuildChannel, run_time: float, lead: float = 0) -> Schedule:
    spoken = ctx.request.language
    return Schedule(
        channel.guild.id, job, run_time - lead, run_time, since=now(), channel_id=channel.id, language=spoken
    )


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Scheduling(bot))
