"""Does each job when it is due, and once.

A post is written down before it is sent. Whenever an earlier one may have landed, the channel is searched first: after
a fault, and for anything that was due before this process began, since its database may be a restored one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from enum import Enum
from functools import partial

import discord

from bot import clicks
from bot.boards.sender import table_id_of_board
from bot.boards.updater import BoardUpdater, Spawn
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.errors import Refused
from bot.games.game import Settings
from bot.i18n import Translator, translator
from bot.messaging import fallback, layout
from bot.messaging.membership import Membership
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import (
    MISSING_PERMISSIONS,
    NEEDS_TWO_FACTOR,
    TOO_MANY_ROLES,
    UNKNOWN_MESSAGE,
    Reply,
    RequestFailed,
)
from bot.messaging.sender import HttpRequest, Sender
from bot.schedule import absence, crown, daily_figures, daily_post, jobs, night, permissions, posts, welcome
from bot.schedule.crown_role import Crowning
from bot.schedule.jobs import Crown, Daily, Job, LastPost, Night, Schedule, Trouble, Welcome
from bot.schedule.permissions import Objection
from bot.screen import Screen
from bot.tables import limits, queries, settings

log = logging.getLogger(__name__)

AT_ONCE = 20  # Jobs tried at once: enough to use all of Discord's rate when a request takes 400 ms.
PAGE = 100  # Messages that one request for a channel's history returns.
MOST_PAGES = 100  # Pages of history after which a search gives up.
AFTER_A_FAULT = 30  # Seconds until the next try.
TROUBLE_FOR: dict[Enum, Trouble] = {  # What is stored for each objection that can stop a job.
    Objection.CHANNEL_IS_GONE: Trouble.CHANNEL_IS_GONE,
    Objection.CANNOT_POST: Trouble.CANNOT_POST,
    Objection.I_CANNOT_CROWN: Trouble.CANNOT_CROWN,
    Objection.I_AM_TIMED_OUT: Trouble.TIMED_OUT,
    Objection.TOO_MANY_CROWNS: Trouble.TOO_MANY_CROWNS,
}
CROWNS_TROUBLE_FOR = {  # What is stored for each of Discord's codes for refusing to change a role.
    MISSING_PERMISSIONS: Trouble.CROWN_IS_TOO_HIGH,  # The bot has checked that it has Manage Roles.
    NEEDS_TWO_FACTOR: Trouble.NEEDS_TWO_FACTOR,
    TOO_MANY_ROLES: Trouble.TOO_MANY_ROLES,
}


def refresh_due_times(tx: Transaction, guild_id: int, now: float) -> None:
    """Brings back any of a server's jobs that a wrong clock has put too far off."""
    daily_post.undo_wrong_clock(tx, guild_id, now)
    crown.undo_wrong_clock(tx, guild_id, now)
    night.undo_wrong_clock(tx, guild_id, now)


def _prepare_try(tx: Transaction, guild_id: int, job: Job, now: float) -> Schedule | None:
    """Returns the schedule to work on, or None if the job is no longer due or the server counts as absent.

    A daily post that is for an earlier day, or would be today's second, is first moved on and saved.
    """
    # A server that is back is in discord.py's cache a moment before `absence.end` has dropped the post that it missed.
    if absence.since(tx, guild_id) is not None:
        return None
    schedule = jobs.load_if_due(tx, guild_id, jobs.KINDS[job], now)
    if isinstance(schedule, Daily):
        daily_post.keep_to_one_a_day(tx, schedule, now)
        return schedule if schedule.run_time <= now else None
    return schedule


class Scheduler:
    """Finds the jobs that are due in this process's servers, does them in Discord, and saves how each try went."""

    def __init__(
        self,
        db: Database,
        sender: Sender,
        membership: Membership,
        markup: layout.Markup,
        boards: BoardUpdater,
        defaults: Settings,
        spawn: Spawn,
    ) -> None:
        self._db, self._sender, self._markup, self._boards = db, sender, markup, boards
        self._defaults, self._spawn, self._began = defaults, spawn, now()
        self._membership = membership
        self._under_way: set[tuple[int, Job]] = set()
        # Crowns have turns of their own, so that no post waits for a crown.
        self._posts, self._crowns = asyncio.Semaphore(AT_ONCE), asyncio.Semaphore(AT_ONCE)

    async def start_due_jobs(self) -> None:
        """Starts a task for each job that is due and not under way, and returns without waiting for them."""
        for guild_id, job in await self._db.read(jobs.due, now()):
            guild = self._sender.client.get_guild(guild_id)  # Only this process's servers are in the cache.
            if guild is None or guild.unavailable:
                continue
            if (guild_id, job) not in self._under_way:
                self._under_way.add((guild_id, job))
                self._spawn(self._try_in_turn(guild_id, job))

    async def _try_in_turn(self, guild_id: int, job: Job) -> None:
        """Waits for a free turn, tries a job if it is still due, and marks it as no longer under way."""
        semaphore = self._crowns if job is Job.CROWN else self._posts
        try:
            async with semaphore:
                guild = self._sender.client.get_guild(guild_id)
                if guild is None:
                    return
                if schedule := await self._db.write(_prepare_try, guild_id, job, now()):
                    await self._try(guild, schedule)
        finally:
            self._under_way.remove((guild_id, job))

    async def _try(self, guild: discord.Guild, schedule: Schedule) -> None:
        """Does a job once. If it is refused or Discord fails, saves why and when to try again."""
        try:
            match schedule:
                case Welcome():
                    await self._post_welcome(guild, schedule)
                case Daily():
                    await self._post_daily(guild, schedule)
                case Night():
                    await self._open_night(guild, schedule)
                case Crown():
                    await Crowning(self._db, self._sender, self._membership, guild, schedule).put_right()
        except Refused as refused:
            log.warning("Could not do the %s job in server %d: %s", schedule.job, guild.id, refused.reason.value)
            await self._db.write(jobs.note_refusal, schedule, TROUBLE_FOR[refused.reason], now())
        except RequestFailed as failure:
            await self._note_failure(schedule, failure.reply)

    async def _note_failure(self, schedule: Schedule, reply: Reply) -> None:
        """Saves why a request failed, and when its job is to be tried again. Only a real refusal uses up a try."""
        if reply.status == 429:
            wait = max(AFTER_A_FAULT, reply.retry_after)
            await self._db.write(jobs.postpone, schedule, now() + wait, Trouble.TOLD_TO_WAIT)
        elif reply.is_a_fault:
            await self._db.write(jobs.postpone, schedule, now() + AFTER_A_FAULT, Trouble.UNREACHABLE)
        elif isinstance(schedule, Crown):
            trouble = CROWNS_TROUBLE_FOR.get(reply.code, Trouble.CROWN_REFUSED)
            await self._db.write(jobs.note_refusal, schedule, trouble, now(), reply.code)
        else:
            await self._db.write(jobs.note_refusal, schedule, Trouble.REFUSED, now())

    # The jobs

    async def _post_welcome(self, guild: discord.Guild, schedule: Welcome) -> None:
        """Posts the welcome unless it is up already or too late, and stops its job. With no channel for it, waits."""
        if welcome.is_too_late(schedule.joined_at, now()):
            await self._db.write(jobs.stop, schedule)
            return
        channel_id = permissions.channel_for_welcome(guild)
        if channel_id is None:  # Access often comes a little after joining.
            await self._db.write(jobs.postpone, schedule, now() + AFTER_A_FAULT)
            return
        schedule.channel_id = schedule.channel_id or channel_id  # An earlier try may have chosen another channel.
        can_search = permissions.objection_to_posting(guild, schedule.channel_id) is None
        is_up = can_search and await self._find_post(schedule, "open-match") is not None
        if not is_up:
            schedule.channel_id = channel_id
            await self._send_post(schedule, partial(posts.welcome, int(schedule.joined_at)))
        await self._db.write(jobs.stop, schedule)

    async def _post_daily(self, guild: discord.Guild, daily: Daily) -> None:
        """Makes today's post unless it is up already or resting, and saves that the job waits for the next day.

        An earlier post that this one replaces is deleted first. Raises `Refused` if the channel cannot be used.
        """
        if await self._db.read(daily_post.is_resting, daily, now()):
            await self._db.write(jobs.skip_run, daily, now())
            return
        if objection := permissions.objection_to_posting(guild, daily.channel_id):
            raise Refused(objection)
        read = partial(daily_figures.for_the_day, daily=daily, now=now())
        post = await self._membership.read_for_a_job(guild, read, Priority.TIDYING, must_know=False)
        message_id = await self._find_post(daily, "open-puzzle")
        was_found = message_id is not None
        if message_id is None:
            if post.replaces:
                await self._delete_post(post.replaces)
            message_id = await self._send_post(daily, partial(posts.daily, post), silent=True)
        await self._db.write(daily_post.note_posted, daily, post, message_id, was_found=was_found)

    async def _open_night(self, guild: discord.Guild, schedule: Night) -> None:
        """Opens game night's lobby and has its board drawn, or skips a night that is too late or was opened before.

        Raises `Refused` if the channel cannot be used. A role that cannot be pinged is only left out.
        """
        if night.is_too_late(schedule.run_time, now()):
            await self._db.write(night.skip_tonight, schedule, now())
            return
        if objection := permissions.objection_to_posting(guild, schedule.channel_id):
            raise Refused(objection)
        if await self._was_opened_before_a_restore(schedule):
            await self._db.write(night.skip_tonight, schedule, now())
            return
        role_id = None if permissions.objection_to_pinging(guild, schedule) else schedule.role_id
        for table_id in await self._db.write(night.open_lobby, schedule, self._defaults, role_id, now()):
            self._boards.refresh(table_id, Priority.DEADLINE)

    # Searching a channel, posting and deleting

    async def _was_opened_before_a_restore(self, schedule: Night) -> bool:
        """Says whether the channel has a board from this evening that the database knows nothing of."""
        opens_at = schedule.run_time - jobs.LEAD
        if opens_at >= self._began:  # A restore needs the bot stopped, so none has happened since then.
            return False
        async for message in self._own_messages_since(schedule, opens_at):
            table_id = table_id_of_board(message)
            if table_id and not await self._db.read(queries.by_id, table_id):
                return True
        return False

    async def _find_post(self, schedule: Welcome | Daily, action: str) -> int | None:
        """Returns the id of this run's message if it is up already, known by its button with that action.

        The channel is searched only if an earlier try, or an earlier process, may have posted it.
        """
        may_be_up = schedule.tried or schedule.run_time < self._began
        if not may_be_up:
            return None
        async for message in self._own_messages_since(schedule, schedule.run_time):
            if _is_post_for(message, action, schedule.run_time):
                return message.id
        return None

    async def _own_messages_since(
        self, schedule: Welcome | Daily | Night, moment: float
    ) -> AsyncIterator[discord.Message]:
        """Fetches the history of a job's channel from a minute before that moment, and yields the bot's messages."""
        what = f"look for the {schedule.job} post in channel {schedule.channel_id} of server {schedule.guild_id}"
        after: datetime | discord.Message = datetime.fromtimestamp(moment - 60, UTC)  # Clocks may differ a little.
        for _ in range(MOST_PAGES):
            page = await self._sender.history(what, schedule.channel_id, Priority.TIDYING, after=after)
            for message in page:
                if message.author.id == self._markup.bot_id:
                    yield message
            if len(page) < PAGE:
                return
            after = page[-1]

    async def _send_post(
        self, schedule: Welcome | Daily, screen_in: Callable[[Translator], Screen], *, silent: bool = False
    ) -> int:
        """Saves that a post is being tried, sends it in the server's language, and returns the message's id."""
        await self._db.write(jobs.note_sending, schedule)
        in_force = await self._db.read(settings.of_server, schedule.guild_id, self._defaults)
        say, channel_id = translator(settings.shared_language(in_force, schedule.language)), schedule.channel_id
        what = f"make the {schedule.job} post in channel {channel_id} of server {schedule.guild_id}"

        async def send(form: Screen) -> int:
            # Every try of a run has the same nonce, so Discord drops a repeat that comes soon after.
            nonce = limits.hashed(channel_id, schedule.job, schedule.run_time, schedule.since)
            body = layout.as_json(layout.new_message(form, self._markup), silent=silent, nonce=nonce)
            request = HttpRequest(what, "POST", f"/channels/{channel_id}/messages", body, (), channel_id)
            return int((await self._sender.send_in_turn(request, Priority.TIDYING))["id"])

        return await fallback.in_some_form(screen_in(say), say, send)

    async def _delete_post(self, post: LastPost) -> None:
        """Deletes an earlier daily post from Discord. It is no failure if the message has gone already."""
        path = f"/channels/{post.channel_id}/messages/{post.message_id}"
        request = HttpRequest(
            f"replace the daily post in channel {post.channel_id}", "DELETE", path, channel_id=post.channel_id
        )
        try:
            await self._sender.send_in_turn(request, Priority.TIDYING)
        except RequestFailed as failure:
            if failure.reply.code != UNKNOWN_MESSAGE:
                raise


def _is_post_for(message: discord.Message, action: str, run_time: float) -> bool:
    """Says whether a message has a button with that action whose id carries this run time, or a later one."""
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    for row in rows:
        for button in row.children:
            click = clicks.parse(button.custom_id or "")
            if click and click.action == action and click.subject >= int(run_time):
                return True
    return False
