"""A server's week: the commands that schedule it, the welcome, and the loop that sees to what is due."""

import asyncio
import datetime
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Literal, get_args

import discord
from cachetools import TTLCache
from discord import Guild, Interaction, Permissions, Role, TextChannel, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands

from bot import i18n
from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, button, managed_server
from bot.db.connection import StorageError
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.i18n import later
from bot.messaging.context import Context
from bot.schedule import crown, daily_post, jobs, local_time, night, overview, permissions, zones
from bot.schedule.jobs import Job, Schedule
from bot.schedule.local_time import When
from bot.schedule.permissions import Objection
from bot.schedule.scheduler import WELCOME_WITHIN, Scheduler
from bot.screen import Button, Heading, Note, Row, Screen
from bot.tables import limits

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Command = Callable[..., Awaitable[None]]
"""It takes the context, and the options that were given."""
TIME, ZONE = "Such as 20:00 or 8pm", "Your time zone: type a city or a country"
QUESTIONS_KEPT = 900  # Seconds.


class NoSchedule(Enum):
    UNREADABLE_TIME = later("I can't read that time. Write it like 20:00, 8pm or 20h30.")
    INCOMPLETE = later("The first time, game night needs a `day`, a `time` and a `zone`.")
    OLD_QUESTION = later("I no longer have that question. Use the command again.")


class Question(Exception):
    """An option has several meanings, and the admin must pick one."""

    def __init__(self, sentence: str, option: str, choices: dict[str, str]) -> None:
        """`choices` has the option's value for each label."""
        self.sentence, self.option, self.choices = sentence, option, choices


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
        self.scheduler = Scheduler(bot.db, bot.sender, bot.markup, bot.boards, bot.defaults, self.spawn)
        # By the id of the interaction that was asked: what each of its buttons does.
        self._questions: TTLCache[int, list[Command]] = TTLCache(1000, QUESTIONS_KEPT)
        self._reading_names: asyncio.Task[object] | None = None

    @schedule.command(description="Post the puzzle and the leaders at Piles each day, and the champion on Mondays")
    @app_commands.describe(
        channel="Usually this one", time=TIME, zone=ZONE, crown="Give each week's champion a role that I make"
    )
    async def daily(
        self,
        interaction: Interaction,
        channel: TextChannel | None = None,
        time: Range[str, 1, 40] | None = None,
        zone: Range[str, 1, 100] | None = None,
        crown: bool | None = None,
    ) -> None:
        options = {"channel": channel, "time": time, "zone": zone, "is_crowned": crown}
        await self._run(Context.of(interaction), self._set_daily, options)

    @button("open-post")
    async def post_here_daily(self, ctx: Context, _: Click) -> None:
        await self._set_daily(ctx)

    async def _set_daily(
        self,
        ctx: Context,
        channel: TextChannel | None = None,
        time: str | None = None,
        zone: str | None = None,
        is_crowned: bool | None = None,
    ) -> None:
        admin, new = await self._begin(ctx, Job.DAILY)
        changes_one_thing = new.is_on and (time or zone or is_crowned is not None)
        new.channel_id = _place(
            admin, channel.id if channel else new.channel_id if changes_one_thing else ctx.request.channel_id
        ).id
        if is_crowned and not admin.guild_permissions.manage_roles:
            raise Refused(Objection.YOU_CANNOT_CROWN)
        if is_crowned and not admin.guild.me.guild_permissions.manage_roles:
            raise Refused(Objection.I_CANNOT_CROWN)
        needs_a_zone = time and not zone and new.when == When()
        new.when = await self._when(ctx, new.when, time, "" if needs_a_zone else zone)
        await self._count_a_change(new)
        await self.db.write(daily_post.choose, new, now())
        if is_crowned is not None:
            await self.db.write(crown.choose, new.guild_id, now(), is_wanted=is_crowned)
        await self._show(ctx, admin.guild)

    @schedule.command(description="Open a match every week")
    @app_commands.describe(
        day="Which day", time=TIME, zone=ZONE, channel="Usually this one", games="How many games", ping="A role to ping"
    )
    async def night(
        self,
        interaction: Interaction,
        day: Weekday | None = None,
        time: Range[str, 1, 40] | None = None,
        zone: Range[str, 1, 100] | None = None,
        channel: TextChannel | None = None,
        games: Range[int, 1, 15] | None = None,
        ping: Role | None = None,
    ) -> None:
        options = {"day": day, "time": time, "zone": zone, "channel": channel, "games": games, "ping": ping}
        await self._run(Context.of(interaction), self._set_night, options)

    async def _set_night(
        self,
        ctx: Context,
        day: Weekday | None,
        time: str | None,
        zone: str | None,
        channel: TextChannel | None,
        games: int | None,
        ping: Role | None,
    ) -> None:
        admin, new = await self._begin(ctx, Job.NIGHT)
        if new.when.weekday is None and not (day and time and zone):
            raise Refused(NoSchedule.INCOMPLETE)
        kept = admin.guild.get_channel(new.channel_id)
        place = _place(admin, channel.id if channel else kept.id if kept else ctx.request.channel_id)
        new.channel_id, new.games = place.id, games or new.games
        if ping or channel:  # The role is pinged by this admin's rights from now on.
            new.role_id, new.may_ping_any_role = (
                ping.id if ping else new.role_id,
                place.permissions_for(admin).mention_everyone,
            )
        if ping and (objection := permissions.to_ping(admin.guild, new)):
            is_theirs = objection is Objection.I_CANNOT_PING and not new.may_ping_any_role
            raise Refused(Objection.YOU_CANNOT_PING if is_theirs else objection)
        when = await self._when(ctx, new.when, time, zone)
        new.when = When(when.time, when.zone, get_args(Weekday).index(day) if day else when.weekday)
        if new.when.after(now()) <= now() + jobs.LEAD + limits.SCHEDULED_AT_ONCE.seconds:
            await self._count_a_change(new)
        if lobby_id := await self.db.write(night.choose, new, now()):
            self.bot.boards.refresh(lobby_id)
        await self._show(ctx, admin.guild)

    @button("night-unping")
    async def ping_nobody(self, ctx: Context, _: Click) -> None:
        admin, old = await self._begin(ctx, Job.NIGHT)
        await self.db.write(jobs.update, old, role_id=None)
        await self._show(ctx, admin.guild)

    @daily.autocomplete("zone")
    @night.autocomplete("zone")
    async def suggest_zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        """Discord first asks when the field is still empty, so the names are ready before anything is typed."""
        self._reading_names = self._reading_names or self.bot.spawn(asyncio.to_thread(zones.names))
        likely = zones.likely(typed, interaction.locale.value, now(), is_ready=zones.are_names_ready())
        return [Choice(name=zones.label(zone, now()), value=zone) for zone in likely]

    @schedule.command(description="End the daily post or game night")
    @app_commands.describe(what="Which")
    async def stop(self, interaction: Interaction, what: Literal["daily", "night"]) -> None:
        ctx = Context.of(interaction)
        guild_id, lobby_id = managed_server(ctx), None
        if what == "daily":
            was_on = await self.db.write(daily_post.stop, guild_id, now())
        else:
            was_on, lobby_id = await self.db.write(night.stop, guild_id, now())
        if lobby_id:
            self.bot.boards.refresh(lobby_id)
        assert interaction.guild
        await self._show(ctx, interaction.guild, ctx.say("Stopped.") if was_on else ctx.say("That wasn't on."))

    # What the commands share

    async def _begin(self, ctx: Context, job: Job) -> tuple[discord.Member, Schedule]:
        """The admin, and the schedule as it was last set."""
        guild_id, admin = managed_server(ctx), ctx.interaction and ctx.interaction.user
        assert isinstance(admin, discord.Member)
        schedule = await self.db.read(jobs.load, guild_id, job) or Schedule(guild_id, job)
        schedule.language = ctx.request.language
        return admin, schedule

    async def _when(self, ctx: Context, old: When, time: str | None, zone: str | None) -> When:
        """What is left out is kept. Nothing is guessed: what has no single meaning raises `Question`."""
        assert ctx.interaction
        times = await asyncio.to_thread(local_time.meanings, time) if time else [old.time]
        if not times:
            raise Refused(NoSchedule.UNREADABLE_TIME)
        if len(times) > 1:
            raise Question(
                ctx.say("Which time do you mean?"),
                "time",
                {f"{each:%H:%M} ({_in_twelve_hours(each)})": _in_twelve_hours(each) for each in times},
            )
        if zone is None:
            return When(times[0], old.zone, old.weekday)
        if len(found := await asyncio.to_thread(zones.meanings, zone, now())) == 1:
            return When(times[0], found[0], old.weekday)
        sentence = ctx.say(
            "Which time zone? Pick the one that shows your time now, "
            "or use the command again with your country or a big city as `zone`."
        )
        likely = zones.likely(zone, ctx.interaction.locale.value, now())
        raise Question(sentence, "zone", {zones.label(each, now()): each for each in likely})

    async def _run(self, ctx: Context, command: Command, options: Mapping[str, object]) -> None:
        try:
            await command(ctx, **options)
        except Question as question:
            asked = ctx.request.event_id
            self._questions[asked] = [
                partial(self._run, command=command, options={**options, question.option: value})
                for value in question.choices.values()
            ]
            choices = [Button(label, Click("schedule-pick", asked, n).id) for n, label in enumerate(question.choices)]
            await self._answer(ctx, Screen([Note(question.sentence), Row(choices[:5]), Row(choices[5:])]))

    @button("schedule-pick")
    async def pick(self, ctx: Context, click: Click) -> None:
        if click.number >= len(choices := self._questions.get(click.subject, [])):
            raise Refused(NoSchedule.OLD_QUESTION)
        await choices[click.number](ctx)

    async def _count_a_change(self, new: Schedule) -> None:
        """For one that may bring a post at once."""
        if not await self.db.write(limits.SCHEDULED_AT_ONCE.spend, now(), new.guild_id):
            raise Refused(Reason.SCHEDULED_TOO_OFTEN)

    async def _show(self, ctx: Context, guild: Guild, note: str = "") -> None:
        blocks = overview.blocks(await self.db.read(overview.of_server, guild.id, now()), guild, ctx.say)
        await self._answer(ctx, Screen([Heading(ctx.say("📅 This server's schedule")), *blocks]).under(note))
        await self.scheduler.look()

    async def _answer(self, ctx: Context, screen: Screen) -> None:
        await (ctx.answer_in_place(screen) if ctx.clicked_in_private else ctx.answer(screen))

    # Unasked

    async def cog_load(self) -> None:
        if self.bot.user:  # `doctor` loads the cogs only to list their commands.
            self.every(10, self.scheduler.look)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: Guild) -> None:
        """For every server that Discord describes, since it tells of no join that came while the bot was down."""
        joined_at = guild.me.joined_at.timestamp() if guild.me and guild.me.joined_at else 0
        with suppress(StorageError):  # It is tried again at the next connection.
            await self.db.write(jobs.check, guild.id, now())
            if now() < joined_at + WELCOME_WITHIN:
                spoken = i18n.of_locale(guild.preferred_locale.value)
                await self.db.write(jobs.add, Schedule(guild.id, Job.WELCOME, now(), joined_at, language=spoken))
                await self.scheduler.look()


def _place(admin: discord.Member, channel_id: int) -> TextChannel:
    if not isinstance(channel := admin.guild.get_channel(channel_id), TextChannel):
        raise Refused(Objection.NOT_A_TEXT_CHANNEL)
    if objection := permissions.to_post_in(admin.guild, channel_id):
        raise Refused(objection)
    if not channel.permissions_for(admin).send_messages:
        raise Refused(Reason.CANNOT_WRITE)
    return channel


def _in_twelve_hours(time: datetime.time) -> str:
    return f"{time.hour % 12 or 12}:{time:%M} {'am' if time.hour < 12 else 'pm'}"


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Scheduling(bot))
