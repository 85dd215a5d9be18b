"""The actions that turn a server's jobs on and off."""

import asyncio

import discord

from bot import i18n
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.chat.managing import managed_server
from bot.chat.week import fitness
from bot.chat.week.fitness import Unfit
from bot.errors import Reason, Refused
from bot.periods import midnight, today
from bot.play.series import nights
from bot.play.week import local_time, schedule
from bot.play.week.schedule import Job, Night, Schedule
from bot.screens import week
from bot.tables import limits
from bot.tables.opening import Setup


async def daily(call: Call, bot: Dicejack, channel_id: int | None = None, role: discord.Role | None = None) -> None:
    admin, channel = _place(call, channel_id)
    if role:
        guild, below = admin.guild, None if admin.id == admin.guild.owner_id else admin.top_role.id
        if not admin.guild_permissions.manage_roles:
            raise Refused(Unfit.ABOVE_THE_ADMIN)
        if unfit := fitness.to_give(guild, role.id, below):
            raise Refused(unfit)
        giving = Schedule(guild.id, Job.ROLE, now(), now(), since=now(), role_id=role.id, below_role_id=below)
        await bot.db.write(schedule.choose, giving)
    await _choose(call, bot, _schedule(call, Job.DAILY, channel, midnight(today(now()))), role)


async def night(
    call: Call,
    bot: Dicejack,
    setup: Setup,
    games: int,
    when: tuple[int, str, str],
    channel_id: int | None,
    ping: discord.Role | None,
) -> None:
    """`when` is a day of the week, and a time and a zone as they were typed."""
    admin, channel = _place(call, channel_id)
    weekday, time, zone = when
    weekly = local_time.Weekly(weekday, local_time.read_time(time), await asyncio.to_thread(local_time.read_zone, zone))
    if ping and (unfit := fitness.to_ping(ping, channel, admin)):
        raise Refused(unfit)
    new = _schedule(call, Job.NIGHT, channel, weekly.after(now()), nights.LEAD)
    new.night, new.role_id = Night(weekly, setup.game.kind, setup.chosen, games), ping.id if ping else None
    await _choose(call, bot, new, ping)


async def stop(call: Call, bot: Dicejack, job: Job) -> None:
    was_on = await bot.db.write(schedule.stop, managed_server(call), job, now())
    await call.tell(week.STOPPED if was_on else week.WAS_NOT_ON)


async def greet(bot: Dicejack, guild: discord.Guild) -> None:
    """For every server that Discord describes, since it tells of no join that came while the bot was down."""
    joined_at = guild.me.joined_at.timestamp() if guild.me and guild.me.joined_at else 0
    if now() < joined_at + schedule.WELCOME_WITHIN and (channel_id := fitness.for_a_welcome(guild)):
        spoken = i18n.of_locale(guild.preferred_locale.value)
        new = Schedule(guild.id, Job.WELCOME, now(), joined_at, channel_id=channel_id, language=spoken)
        await bot.db.write(schedule.welcome, new)
        await bot.herald.look()


def _place(call: Call, channel_id: int | None) -> tuple[discord.Member, discord.abc.GuildChannel]:
    managed_server(call)
    admin = call.interaction and call.interaction.user
    assert isinstance(admin, discord.Member)
    channel_id = channel_id or call.request.channel_id
    if unfit := fitness.to_post_in(admin.guild, channel_id):
        raise Refused(unfit)
    channel = admin.guild.get_channel(channel_id)
    assert channel
    if not channel.permissions_for(admin).send_messages:
        raise Refused(Reason.CANNOT_WRITE)
    return admin, channel


def _schedule(call: Call, job: Job, channel: discord.abc.GuildChannel, run_time: float, lead: float = 0) -> Schedule:
    spoken = call.request.language
    return Schedule(
        channel.guild.id, job, run_time - lead, run_time, since=now(), channel_id=channel.id, language=spoken
    )


async def _choose(call: Call, bot: Dicejack, new: Schedule, role: discord.Role | None) -> None:
    posts_at_once = new.due_at is not None and new.due_at <= now() + limits.SCHEDULED_AT_ONCE.seconds
    if posts_at_once and not await bot.db.write(limits.SCHEDULED_AT_ONCE.spend, now(), new.guild_id):
        raise Refused(Reason.SCHEDULED_TOO_OFTEN)
    await bot.db.write(schedule.choose, new)
    await call.answer(week.chosen(new, role.id if role else None, now(), call.say))
    await bot.herald.look()
