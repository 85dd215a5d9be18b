"""Has the `/schedule` commands, plans a new server's welcome, and starts the loop that does what is due."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import Literal, TypeVar, get_args

import discord
from cachetools import TTLCache
from discord import Guild, Interaction, Permissions, Role, TextChannel, app_commands
from discord.app_commands import Choice, Range
from discord.ext import commands
from msgspec.structs import replace

from bot import i18n, text
from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, button, managed_server
from bot.db.connection import StorageError
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.games import NEW_NIGHTS_GAME
from bot.i18n import later
from bot.messaging.context import Context
from bot.results import champions
from bot.schedule import crown, daily_post, jobs, local_time, night, overview, permissions, welcome, zones
from bot.schedule.jobs import Daily, Night
from bot.schedule.local_time import When
from bot.schedule.permissions import Objection
from bot.schedule.scheduler import Scheduler, refresh_due_times
from bot.screen import MOST_IN_A_ROW, Button, Heading, Note, Row, Screen
from bot.tables import limits

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Command = Callable[..., Awaitable[None]]
"""A command's body takes the context, and then the options that were given, by name."""
DailyOrNight = TypeVar("DailyOrNight", Daily, Night)
TIME, ZONE = "Such as 20:00 or 8pm", "Your time zone: type a city or a country"
CROWN_GOES = later("The crown is off, so I am deleting its role.")
QUESTIONS_KEPT = 900  # Seconds for which a question's buttons work.


class NoSchedule(Enum):
    """Says why a `/schedule` command is refused. Each value is the sentence that the admin reads."""

    UNREADABLE_TIME = later("I can't read that time. Write it like 20:00, 8pm or 20h30.")
    INCOMPLETE = later("The first time, game night needs a `day`, a `time` and a `zone`.")
    OLD_QUESTION = later("I no longer have that question. Use the command again.")


class Question(Exception):
    """An option has several meanings, and the admin must pick one."""

    def __init__(self, sentence: str, option: str, choices: dict[str, str]) -> None:
        """Takes what to ask, the option's name, and a map from each button's label to the value that it gives."""
        self.sentence, self.option, self.choices = sentence, option, choices


class Scheduling(Cog):
    """Lets admins set and stop the daily post, the crown and game night, and runs the scheduler."""

    schedule = app_commands.Group(
        name="schedule",
        description="Have me post and host games by myself",
        default_permissions=Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    def __init__(self, bot: Dicejack) -> None:
        super().__init__(bot)
        self.scheduler = Scheduler(bot.db, bot.sender, bot.membership, bot.markup, bot.boards, bot.defaults, self.spawn)
        # Maps the id of each interaction that was answered with a question to what each of the buttons does.
        self._questions: TTLCache[int, list[Command]] = TTLCache(1000, QUESTIONS_KEPT)
        self._reading_names: asyncio.Task[object] | None = None

    @schedule.command(description="Post each day's runs of Piles and the puzzle, and each week's champion")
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
        ctx = Context.of(interaction)
        options = {"channel": channel, **await _time_and_zone(time, zone), "is_crowned": crown}
        await self._run_or_ask(ctx, self._set_daily, options)

    @button("open-post")
    async def post_here_daily(self, ctx: Context, _: Click) -> None:
        """Turns on the daily post in this channel, for the welcome's last button."""
        await self._set_daily(ctx)

    async def _set_daily(
        self,
        ctx: Context,
        channel: TextChannel | None = None,
        time: str | None = None,
        zone: str | None = None,
        is_crowned: bool | None = None,
    ) -> None:
        """Checks and saves an admin's daily post and crown, and answers with the schedule.

        Options that are left out are kept, except that with no options at all the post moves to this channel.
        """
        admin, new = await self._admin_and_schedule(ctx, Daily)
        is_adjusting = new.is_on and bool(time or zone or is_crowned is not None)
        if channel:
            new.channel_id = channel.id
        elif not is_adjusting:
            new.channel_id = ctx.request.channel_id
        _checked_channel(admin, new.channel_id)
        if is_crowned:
            _check_may_crown(admin)
        has_no_zone_yet = new.when == When()
        if time and not zone and has_no_zone_yet:
            zone = ""  # No zone has this name, so the admin is asked for one.
        new.when = await self._read_when(ctx, new.when, time, zone)
        await self._count_against_limit(new.guild_id)
        await self.db.write(daily_post.turn_on, new, now())
        note = ""
        if is_crowned is not None:
            had_a_crown = await self.db.write(crown.set_wanted, new.guild_id, now(), is_wanted=is_crowned)
            note = ctx.say(CROWN_GOES) if had_a_crown and not is_crowned else ""
        await self._show_and_start_jobs(ctx, admin.guild, note)

    @schedule.command(description="Open a match every week")
    @app_commands.describe(
        day="Which day",
        time=TIME,
        zone=ZONE,
        channel="Usually this one",
        games="How many games",
        ping="A role to ping",
        game="Which game",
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
        game: Literal["piles", "dice"] | None = None,
    ) -> None:
        ctx = Context.of(interaction)
        when = {"day": day, **await _time_and_zone(time, zone)}
        options = {**when, "channel": channel, "games": games, "ping": ping, "game": game}
        await self._run_or_ask(ctx, self._set_night, options)

    async def _set_night(
        self,
        ctx: Context,
        day: Weekday | None,
        time: str | None,
        zone: str | None,
        channel: TextChannel | None,
        games: int | None,
        ping: Role | None,
        game: str | None,
    ) -> None:
        """Checks and saves an admin's game night, and answers with the schedule. Options left out are kept."""
        admin, new = await self._admin_and_schedule(ctx, Night)
        is_first_time = new.when.weekday is None
        is_complete = bool(day and time and zone)
        if is_first_time and not is_complete:
            raise Refused(NoSchedule.INCOMPLETE)

        if channel:
            new.channel_id = channel.id
        elif admin.guild.get_channel(new.channel_id) is None:  # None was chosen before, or it has been deleted.
            new.channel_id = ctx.request.channel_id
        place = _checked_channel(admin, new.channel_id)
        if ping or channel:  # The role is pinged by this admin's rights from now on.
            new.may_ping_any_role = place.permissions_for(admin).mention_everyone
        if ping:
            new.role_id = ping.id
            _check_may_ping(admin.guild, new)
        new.game = game or (NEW_NIGHTS_GAME if is_first_time else new.game)
        new.games = games or new.games
        when = await self._read_when(ctx, new.when, time, zone)
        new.when = replace(when, weekday=get_args(Weekday).index(day) if day else when.weekday)

        opens_soon = new.when.after(now()) <= now() + jobs.LEAD + limits.SCHEDULED_AT_ONCE.seconds
        if opens_soon:
            await self._count_against_limit(new.guild_id)
        if lobby_id := await self.db.write(night.turn_on, new, now()):
            self.bot.boards.refresh(lobby_id)
        await self._show_and_start_jobs(ctx, admin.guild)

    @button("night-unping")
    async def ping_nobody(self, ctx: Context, _: Click) -> None:
        """Saves that game night pings no role, and answers with the schedule."""
        guild_id = managed_server(ctx)
        await self.db.write(night.stop_pinging, guild_id)
        await self._show_and_start_jobs(ctx, _member_of(ctx).guild)

    @daily.autocomplete("zone")
    @night.autocomplete("zone")
    async def suggest_zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        """Returns the zones to suggest for what has been typed. The first call starts reading their names on a thread.

        Discord first asks when the field is still empty, so the names are most often ready by the first letter.
        """
        self._reading_names = self._reading_names or self.bot.spawn(asyncio.to_thread(zones.names))
        if typed:
            await asyncio.shield(self._reading_names)
        likely = await asyncio.to_thread(zones.likely, typed, interaction.locale.value, now())
        say = i18n.translator(i18n.of_locale(interaction.locale.value))
        return [Choice(name=zones.label(zone, now(), say), value=zone) for zone in likely]

    @schedule.command(description="End the daily post or game night")
    @app_commands.describe(what="Which")
    async def stop(self, interaction: Interaction, what: Literal["daily", "night"]) -> None:
        ctx = Context.of(interaction)
        guild_id, lobby_id, had_a_crown = managed_server(ctx), None, False
        if what == "daily":
            was_on, had_a_crown = await self.db.write(daily_post.stop, guild_id, now())
        else:
            was_on, lobby_id = await self.db.write(night.stop, guild_id, now())
        if lobby_id:
            self.bot.boards.refresh(lobby_id)
        assert interaction.guild
        note = ctx.say("Stopped.") if was_on else ctx.say("That wasn't on.")
        if had_a_crown:
            note += " " + ctx.say(CROWN_GOES)
        await self._show_and_start_jobs(ctx, interaction.guild, note)

    # What the commands share

    async def _admin_and_schedule(self, ctx: Context, kind: type[DailyOrNight]) -> tuple[discord.Member, DailyOrNight]:
        """Returns who is asking, and a copy of the schedule to edit, in their language. A first one has the defaults.

        Raises `Refused` unless they have Manage Server.
        """
        guild_id = managed_server(ctx)
        stored = await self.db.read(jobs.load, guild_id, kind)
        schedule = stored or kind(guild_id)
        schedule.language = ctx.request.language
        return _member_of(ctx), schedule

    async def _read_when(self, ctx: Context, old: When, time: str | None, zone: str | None) -> When:
        """Returns `old` with the time and the zone that were typed in place of its own. An option of None is kept."""
        new = await self._read_time(ctx, time) if time else old
        return replace(new, zone=old.zone if zone is None else await self._read_zone(ctx, zone), weekday=old.weekday)

    async def _read_time(self, ctx: Context, typed: str) -> When:
        """Returns the time of day that was typed. Raises `Question` if it could be two, and `Refused` if it is none."""
        times = await asyncio.to_thread(local_time.meanings, typed)
        if not times:
            raise Refused(NoSchedule.UNREADABLE_TIME)
        if len(times) == 1:
            return times[0]
        raise Question(ctx.say("Which time do you mean?"), "time", dict(map(_as_a_choice, times)))

    async def _read_zone(self, ctx: Context, typed: str) -> str:
        """Returns the time zone that was typed. Raises `Question`, with likely zones, unless that is sure."""
        if zone := await asyncio.to_thread(zones.sure_meaning, typed, now()):
            return zone
        sentence = ctx.say(
            "Which time zone? Pick the one that shows your time now, "
            "or use the command again with your country or a big city as `zone`."
        )
        if typed and not zones.meanings(typed, now()):
            sentence = ctx.say("I don't know the place “{place}”.", place=text.inert(typed)) + " " + sentence
        assert ctx.interaction
        likely = await asyncio.to_thread(zones.likely, typed, ctx.interaction.locale.value, now())
        raise Question(sentence, "zone", {zones.label(each, now(), ctx.say): each for each in likely})

    async def _run_or_ask(self, ctx: Context, command: Command, options: Mapping[str, object]) -> None:
        """Runs a command. If it raises a `Question`, answers with buttons that each run it again with one choice."""
        try:
            await command(ctx, **options)
        except Question as question:
            question_id = ctx.request.event_id
            self._questions[question_id] = [
                partial(self._run_or_ask, command=command, options={**options, question.option: value})
                for value in question.choices.values()
            ]
            choices = [
                Button(label, Click("schedule-pick", question_id, n).id) for n, label in enumerate(question.choices)
            ]
            rows = Row(choices[:MOST_IN_A_ROW]), Row(choices[MOST_IN_A_ROW:])
            await self._answer(ctx, Screen([Note(question.sentence), *rows]))

    @button("schedule-pick")
    async def pick(self, ctx: Context, click: Click) -> None:
        """Runs the command that asked a question again, with the choice that was clicked."""
        choices = self._questions.get(click.subject, [])
        if click.number >= len(choices):  # The question has expired, or the bot has restarted.
            raise Refused(NoSchedule.OLD_QUESTION)
        await choices[click.number](ctx)

    async def _count_against_limit(self, guild_id: int) -> None:
        """Saves one more change that may bring a post at once. Raises `Refused` if the server has made too many."""
        if not await self.db.write(limits.SCHEDULED_AT_ONCE.spend, now(), guild_id):
            raise Refused(Reason.SCHEDULED_TOO_OFTEN)

    async def _show_and_start_jobs(self, ctx: Context, guild: Guild, note: str = "") -> None:
        """Answers with the server's schedule, and starts any job that is due, so that a change takes effect at once."""
        blocks = overview.blocks(await self.db.read(overview.of_server, guild.id, now()), guild, ctx.say)
        await self._answer(ctx, Screen([Heading(ctx.say("📅 This server's schedule")), *blocks]).with_note(note))
        await self.scheduler.start_due_jobs()

    async def _answer(self, ctx: Context, screen: Screen) -> None:
        """Shows a screen in place of the private message that was clicked, or else as a new private answer."""
        if ctx.clicked_in_private:
            await ctx.answer_in_place(screen)
        else:
            await ctx.answer(screen)

    # What the bot does unasked

    async def cog_load(self) -> None:
        if self.bot.user:  # `doctor` loads the cogs only to list their commands.
            self.every(10, self.scheduler.start_due_jobs)

    @commands.Cog.listener()
    async def on_guild_role_update(self, before: Role, after: Role) -> None:
        """Has a crown checked when it is moved or restyled, so that its look is stored before it can be deleted."""
        if before.name == after.name == crown.NAME:
            with suppress(StorageError):  # The daily check stores it too.
                await self.db.write(champions.make_the_crown_due, after.guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: Guild) -> None:
        """Brings a server's jobs up to date, and plans its welcome if the bot has only just joined.

        This runs for every server that Discord describes, since no event tells of a join while the bot was down.
        """
        joined_at = guild.me.joined_at.timestamp() if guild.me and guild.me.joined_at else 0
        with suppress(StorageError):  # The next connection describes the server again.
            await self.db.write(refresh_due_times, guild.id, now())
            if welcome.is_too_late(joined_at, now()):
                return
            language = i18n.of_locale(guild.preferred_locale.value)
            await self.db.write(welcome.add_if_first, guild.id, joined_at, language, now())
            await self.scheduler.start_due_jobs()


def _member_of(ctx: Context) -> discord.Member:
    """Returns the member who used a command or a button in a server."""
    assert ctx.interaction and isinstance(ctx.interaction.user, discord.Member)
    return ctx.interaction.user


def _checked_channel(admin: discord.Member, channel_id: int) -> TextChannel:
    """Returns the text channel with that id. Raises `Refused` unless both the bot and the admin can post in it."""
    channel = admin.guild.get_channel(channel_id)
    if not isinstance(channel, TextChannel):
        raise Refused(Objection.NOT_A_TEXT_CHANNEL)
    if objection := permissions.objection_to_posting(admin.guild, channel_id):
        raise Refused(objection)
    if not channel.permissions_for(admin).send_messages:
        raise Refused(Reason.CANNOT_WRITE)
    return channel


def _check_may_crown(admin: discord.Member) -> None:
    """Raises `Refused` unless both the admin and the bot have Manage Roles."""
    if not admin.guild_permissions.manage_roles:
        raise Refused(Objection.YOU_CANNOT_CROWN)
    if objection := permissions.objection_to_crowning(admin.guild):
        raise Refused(objection)


def _check_may_ping(guild: Guild, schedule: Night) -> None:
    """Raises `Refused` if game night's role cannot be pinged, blaming the admin's rights before the bot's."""
    objection = permissions.objection_to_pinging(guild, schedule)
    if objection is Objection.I_CANNOT_PING and not schedule.may_ping_any_role:
        raise Refused(Objection.YOU_CANNOT_PING)
    if objection:
        raise Refused(objection)


async def _time_and_zone(time: str | None, zone: str | None) -> dict[str, str | None]:
    """Returns those two options by name. A zone that was typed after the time is used if no other was given."""
    time, its_zone = await asyncio.to_thread(local_time.split_off_zone, time, now()) if time else (None, None)
    return {"time": time, "zone": zone or its_zone}


def _as_a_choice(when: When) -> tuple[str, str]:
    """Returns a time's label, such as "19:30 (7:30 pm)", and a text that can mean no other time."""
    hour, minute = when.time.hour, f"{when.time:%M}"
    on_a_24_hour_clock = f"{24 if when.ends_the_day else hour:02}:{minute}"
    twelve_hours = f"{hour % 12 or 12}:{minute} {'am' if hour < 12 else 'pm'}"
    return f"{on_a_24_hour_clock} ({twelve_hours})", on_a_24_hour_clock if when.ends_the_day else twelve_hours


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Scheduling(bot))
