"""Does each job when it is due, and once.

A try is written down before it is made. Whenever an earlier one may have landed, the channel is searched first: after
a fault, and for anything that was due before this process began, since its database may be a restored one.
"""

import asyncio
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import discord

from bot import text
from bot.boards.updater import BoardUpdater, Spawn
from bot.clicks import Click
from bot.db.database import Database
from bot.errors import Refused
from bot.games.game import Settings
from bot.games.view import LONGEST_DELAY
from bot.i18n import Translator, translator
from bot.messaging import fallback, layout
from bot.messaging.context import now
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import UNKNOWN_MEMBER, UNKNOWN_ROLE, RequestFailed
from bot.messaging.sender import HttpRequest, Sender
from bot.periods import DAY
from bot.results import champions as holders
from bot.schedule import absence, daily_post, jobs, night, permissions, screens
from bot.schedule.jobs import Job, Schedule
from bot.screen import Screen
from bot.tables import limits, settings

log = logging.getLogger(__name__)

AT_ONCE = 20  # Enough to use all of Discord's rate when a request takes 400 ms.
PAGE, MOST_PAGES = 100, 100  # Of messages, in a search.
AFTER_A_FAULT, WHILE_BUSY = 30, 10  # Seconds until the next try.


class Scheduler:
    def __init__(
        self,
        db: Database,
        sender: Sender,
        markup: layout.Markup,
        boards: BoardUpdater,
        defaults: Settings,
        spawn: Spawn,
    ) -> None:
        self._db, self._sender, self._markup, self._boards = db, sender, markup, boards
        self._defaults, self._spawn, self._began = defaults, spawn, now()
        self._under_way: set[tuple[int, str]] = set()
        self._places = asyncio.Semaphore(AT_ONCE)

    async def look(self) -> None:
        """Only this process's servers are in its cache, and none is tried while Discord has it down."""
        for guild_id, job in await self._db.read(jobs.due, now()):
            guild = self._sender.client.get_guild(guild_id)
            if guild and not guild.unavailable and (guild_id, job) not in self._under_way:
                self._under_way.add((guild_id, job))
                self._spawn(self._see_to(guild_id, Job(job)))

    async def _see_to(self, guild_id: int, job: Job) -> None:
        try:
            async with self._places:
                guild = self._sender.client.get_guild(guild_id)
                if (
                    guild
                    and not await self._db.read(absence.since, guild_id)
                    and (claimed := await self._db.write(jobs.claim, guild_id, job, now()))
                ):
                    await self._try(guild, claimed)
        finally:
            self._under_way.remove((guild_id, job))

    async def _try(self, guild: discord.Guild, claimed: Schedule) -> None:
        tasks = {Job.WELCOME: self._welcome, Job.DAILY: self._daily, Job.NIGHT: self._night, Job.ROLE: self._role}
        try:
            if claimed.job is not Job.ROLE and (objection := permissions.to_post_in(guild, claimed.channel_id)):
                raise Refused(objection)
            return await tasks[claimed.job](guild, claimed)
        except Refused as refused:
            trouble = str(refused.reason.value)
            log.warning("Could not do the %s job in server %d: %s", claimed.job, guild.id, trouble)
        except RequestFailed as failure:
            reply, trouble = failure.reply, text.inert(str(failure.reply), 200)
            if reply.is_a_fault or reply.status == 429:
                return await self._db.write(jobs.put_off, claimed, now() + AFTER_A_FAULT, trouble)
        if await self._db.write(jobs.refused, claimed, trouble, now()):
            log.warning("The %s job in server %d kept failing, and is stopped", claimed.job, guild.id)

    async def _welcome(self, guild: discord.Guild, claimed: Schedule) -> None:
        mark = int(claimed.run_time)
        is_recent = now() < claimed.run_time + jobs.WELCOME_WITHIN
        if is_recent and not await self._is_up(claimed, Click("open-match", mark).id):
            await self._post(claimed, partial(screens.welcome, mark))
        await self._db.write(jobs.move_on, claimed, None, went_well=True)

    async def _daily(self, guild: discord.Guild, claimed: Schedule) -> None:
        news = await self._db.read(daily_post.for_the_day, claimed)
        if news and not await self._is_up(claimed, Click("open-puzzle", int(claimed.run_time)).id):
            await self._post(claimed, partial(screens.daily, news), silent=True)
        await self._db.write(jobs.move_on, claimed, claimed.run_time + DAY, went_well=True)

    async def _night(self, guild: discord.Guild, claimed: Schedule) -> None:
        assert claimed.night
        lobby: night.Lobby | night.NoLobby = night.NoLobby.NOT_TONIGHT
        mark = screens.mark_of_night(claimed.run_time)
        if night.may_open(claimed.run_time, now()) and not await self._is_up(claimed, mark, night.LEAD):
            lobby = await self._db.write(night.open_lobby, claimed, self._defaults, now())
        if lobby is night.NoLobby.CHANNEL_IS_BUSY:
            return await self._db.write(jobs.put_off, claimed, now() + WHILE_BUSY)
        if was_opened := isinstance(lobby, night.Lobby):
            role_id = claimed.role_id if claimed.role_id and guild.get_role(claimed.role_id) else None
            try:
                await self._post(claimed, partial(screens.night, claimed.run_time, lobby.starts_at, role_id))
            finally:
                self._boards.refresh(lobby.table_id, Priority.DEADLINE)
        coming = claimed.night.when.after(max(claimed.run_time, now() - LONGEST_DELAY))
        await self._db.write(jobs.move_on, claimed, coming, night.LEAD, went_well=was_opened)

    async def _role(self, guild: discord.Guild, claimed: Schedule) -> None:
        """Whoever may have the role is written down before they get it, and crossed out after they lose it."""
        champions = await self._db.read(daily_post.champions, guild.id, now())
        wanted = {(user_id, claimed.role_id) for user_id in champions} if claimed.role_id else set()
        for user_id, role_id in await self._db.read(holders.champions_of, guild.id) - wanted:
            try:
                await change_role(self._sender, "DELETE", guild.id, user_id, role_id)
            except RequestFailed as failure:  # A former role that is out of reach must not hold up the present one.
                if failure.reply.status != 403 or role_id == claimed.role_id:
                    raise
            await self._db.write(holders.uncrown, guild.id, user_id, role_id)
        for user_id, role_id in wanted:
            if objection := permissions.to_give(guild, role_id, claimed.below_role_id):
                raise Refused(objection)
            if await self._db.write(daily_post.crown, guild.id, user_id, role_id, now()):
                await change_role(self._sender, "PUT", guild.id, user_id, role_id)
        coming = daily_post.next_monday(now()) if claimed.role_id else None
        await self._db.write(jobs.move_on, claimed, coming, went_well=True)

    async def _is_up(self, claimed: Schedule, mark: str, lead: float = 0) -> bool:
        """Whether this run's post, which has that mark in it, is in its channel already."""
        due_at = claimed.run_time - lead
        if claimed.done >= claimed.run_time:
            return True
        if not claimed.tried and due_at >= self._began:
            return False
        what = f"look for the {claimed.job} post in channel {claimed.channel_id} of server {claimed.guild_id}"
        after: datetime | discord.Message = datetime.fromtimestamp(due_at - 60, UTC)  # Clocks may differ.
        for _ in range(MOST_PAGES):
            page = await self._sender.history(what, claimed.channel_id, after=after)
            found = any(_has(mark, each) for each in page if each.author.id == self._markup.bot_id)
            if found or len(page) < PAGE:
                return found
            after = page[-1]
        return True  # Better none than two.

    async def _post(
        self, claimed: Schedule, screen_in: Callable[[Translator], Screen], *, silent: bool = False
    ) -> None:
        in_force = await self._db.read(settings.of_server, claimed.guild_id, self._defaults)
        say, channel_id = translator(settings.shared_language(in_force, claimed.language)), claimed.channel_id
        what = f"make the {claimed.job} post in channel {channel_id} of server {claimed.guild_id}"

        async def send(form: Screen) -> None:
            nonce = limits.hashed(channel_id, claimed.job, claimed.run_time)
            body = layout.as_json(layout.new_message(form, self._markup), silent=silent, nonce=nonce)
            request = HttpRequest(what, "POST", f"/channels/{channel_id}/messages", body, (), channel_id)
            await self._sender.send_in_turn(request, Priority.TIDYING)

        await fallback.in_some_form(screen_in(say), say, send)


async def change_role(sender: Sender, method: str, guild_id: int, user_id: int, role_id: int) -> None:
    path = f"/guilds/{guild_id}/members/{user_id}/roles/{role_id}"
    try:
        what = f"move the champion's role in server {guild_id}"
        await sender.send_in_turn(HttpRequest(what, method, path), Priority.TIDYING)
    except RequestFailed as failure:
        if failure.reply.code not in (UNKNOWN_MEMBER, UNKNOWN_ROLE):
            raise


def _has(mark: str, message: discord.Message) -> bool:
    """In its plain text, or as a button's whole id. A lobby's board, which shows the same time, has neither."""
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    return mark in message.content or any(button.custom_id == mark for row in rows for button in row.children)
