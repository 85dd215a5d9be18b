"""Does each job when it is due, and once.

A try is written down before it is made. Whenever an earlier one may have landed, the channel is searched first: after
a fault, and for anything that was due before this process began, since its database may be a restored one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from functools import partial

import discord

from bot import clicks
from bot.boards.sender import table_on
from bot.boards.updater import BoardUpdater, Spawn
from bot.db.database import Database
from bot.discord_time import now
from bot.errors import Refused
from bot.games.game import Settings
from bot.i18n import Translator, later, translator
from bot.messaging import fallback, layout
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import UNKNOWN_MESSAGE, RequestFailed
from bot.messaging.sender import HttpRequest, Sender
from bot.periods import DAY, Period, name_of
from bot.schedule import absence, daily_post, jobs, night, permissions, posts
from bot.schedule.crown import Crown
from bot.schedule.jobs import Job, LastPost, Schedule
from bot.screen import Screen
from bot.tables import limits, queries, settings

log = logging.getLogger(__name__)

AT_ONCE = 20  # Enough to use all of Discord's rate when a request takes 400 ms.
PAGE, MOST_PAGES = 100, 100  # Of messages, in a search.
AFTER_A_FAULT = 30  # Seconds until the next try.
WELCOME_WITHIN = DAY  # Of joining.
FAULT = later("Discord couldn't be reached. I keep trying.")
REFUSED = later("Discord refused. Check that I'm not timed out, and that AutoMod lets me post. I try again by myself.")
CROWN_REFUSED = later(
    "Discord refused. In Server Settings > Roles, drag my own role above the crown. I try again by myself."
)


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
        self._posts, self._crowns = asyncio.Semaphore(AT_ONCE), asyncio.Semaphore(AT_ONCE)  # No post waits for a crown.

    async def look(self) -> None:
        """Only this process's servers are in its cache, and none is tried while Discord has it down."""
        for guild_id, job in await self._db.read(jobs.due, now()):
            guild = self._sender.client.get_guild(guild_id)
            if guild and not guild.unavailable and (guild_id, job) not in self._under_way:
                self._under_way.add((guild_id, job))
                self._spawn(self._see_to(guild_id, Job(job)))

    async def _see_to(self, guild_id: int, job: Job) -> None:
        try:
            async with self._crowns if job is Job.CROWN else self._posts:
                guild = self._sender.client.get_guild(guild_id)
                if guild and (claimed := await self._db.write(absence.claim_unless_absent, guild_id, job, now())):
                    await self._try(guild, claimed)
        finally:
            self._under_way.remove((guild_id, job))

    async def _try(self, guild: discord.Guild, claimed: Schedule) -> None:
        tasks = {Job.WELCOME: self._welcome, Job.DAILY: self._daily, Job.NIGHT: self._night, Job.CROWN: self._crown}
        try:
            await tasks[claimed.job](guild, claimed)
        except Refused as refused:
            log.warning("Could not do the %s job in server %d: %s", claimed.job, guild.id, refused.reason.value)
            await self._db.write(jobs.refused, claimed, refused.reason.value, now())
        except RequestFailed as failure:
            if failure.reply.is_a_fault or failure.reply.status == 429:
                await self._db.write(jobs.update, claimed, due_at=now() + AFTER_A_FAULT, trouble=FAULT)
            else:
                await self._db.write(
                    jobs.refused, claimed, CROWN_REFUSED if claimed.job is Job.CROWN else REFUSED, now()
                )

    async def _welcome(self, guild: discord.Guild, claimed: Schedule) -> None:
        """Its run time is when the bot joined."""
        if now() < claimed.run_time + WELCOME_WITHIN:
            if not (channel_id := permissions.for_a_welcome(guild)):  # Access often comes a little after joining.
                await self._db.write(jobs.update, claimed, due_at=now() + AFTER_A_FAULT)
                return
            claimed.channel_id = claimed.channel_id or channel_id
            if permissions.to_post_in(guild, claimed.channel_id) or not await self._find(claimed, "open-match"):
                claimed.channel_id = channel_id
                await self._post(claimed, partial(posts.welcome, int(claimed.run_time)))
        await self._db.write(jobs.update, claimed, due_at=None)

    async def _daily(self, guild: discord.Guild, claimed: Schedule) -> None:
        if not (post := await self._db.read(daily_post.for_the_day, claimed, now())):
            return await self._db.write(jobs.move_on, claimed, now())
        if objection := permissions.to_post_in(guild, claimed.channel_id):
            raise Refused(objection)
        if not (message_id := await self._find(claimed, "open-puzzle")):
            if post.replaces:
                await self._delete(post.replaces)
            message_id = await self._post(claimed, partial(posts.daily, post), silent=True)
        last = LastPost(claimed.channel_id, message_id, now(), names_a_champion=bool(post.champions))
        await self._db.write(
            jobs.move_on, claimed, now(), last_post=last, told_week=name_of(Period.LAST_WEEK, now()), trouble=""
        )

    async def _night(self, guild: discord.Guild, claimed: Schedule) -> None:
        if not night.may_open(claimed.run_time, now()):
            return await self._db.write(night.pass_over, claimed, now())
        if objection := permissions.to_post_in(guild, claimed.channel_id):
            raise Refused(objection)
        if claimed.run_time - jobs.LEAD < self._began and await self._was_opened_before_a_restore(claimed):
            return await self._db.write(night.pass_over, claimed, now())
        role_id = None if permissions.to_ping(guild, claimed) else claimed.role_id
        for table_id in await self._db.write(night.open_lobby, claimed, self._defaults, role_id, now()):
            self._boards.refresh(table_id, Priority.DEADLINE)

    async def _crown(self, guild: discord.Guild, claimed: Schedule) -> None:
        await Crown(self._db, self._sender, guild, claimed).put_right()

    async def _was_opened_before_a_restore(self, claimed: Schedule) -> bool:
        """Whether the channel has a board from this evening that the database knows nothing of."""
        async for message in self._ours_since(claimed, claimed.run_time - jobs.LEAD):
            if (table_id := table_on(message)) and not await self._db.read(queries.by_id, table_id):
                return True
        return False

    async def _find(self, claimed: Schedule, action: str) -> int | None:
        """This run's post, if it is up already. Its button with that action has its run time for a subject."""
        if claimed.tried or claimed.run_time < self._began:
            async for message in self._ours_since(claimed, claimed.run_time):
                rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
                buttons = (clicks.parse(button.custom_id or "") for row in rows for button in row.children)
                if any(each and each.action == action and each.subject >= int(claimed.run_time) for each in buttons):
                    return message.id
        return None

    async def _ours_since(self, claimed: Schedule, moment: float) -> AsyncIterator[discord.Message]:
        what = f"look for the {claimed.job} post in channel {claimed.channel_id} of server {claimed.guild_id}"
        after: datetime | discord.Message = datetime.fromtimestamp(moment - 60, UTC)  # Clocks may differ a little.
        for _ in range(MOST_PAGES):
            page = await self._sender.history(what, claimed.channel_id, Priority.TIDYING, after=after)
            for message in page:
                if message.author.id == self._markup.bot_id:
                    yield message
            if len(page) < PAGE:
                return
            after = page[-1]

    async def _post(self, claimed: Schedule, screen_in: Callable[[Translator], Screen], *, silent: bool = False) -> int:
        """Returns the message's id."""
        await self._db.write(jobs.update, claimed, tried=True, channel_id=claimed.channel_id)
        in_force = await self._db.read(settings.of_server, claimed.guild_id, self._defaults)
        say, channel_id = translator(settings.shared_language(in_force, claimed.language)), claimed.channel_id
        what = f"make the {claimed.job} post in channel {channel_id} of server {claimed.guild_id}"

        async def send(form: Screen) -> int:
            nonce = limits.hashed(channel_id, claimed.job, claimed.run_time, claimed.since)
            body = layout.as_json(layout.new_message(form, self._markup), silent=silent, nonce=nonce)
            request = HttpRequest(what, "POST", f"/channels/{channel_id}/messages", body, (), channel_id)
            return int((await self._sender.send_in_turn(request, Priority.TIDYING))["id"])

        return await fallback.in_some_form(screen_in(say), say, send)

    async def _delete(self, post: LastPost) -> None:
        path = f"/channels/{post.channel_id}/messages/{post.message_id}"
        request = HttpRequest(
            f"replace the daily post in channel {post.channel_id}", "DELETE", path, channel_id=post.channel_id
        )
        try:
            await self._sender.send_in_turn(request, Priority.TIDYING)
        except RequestFailed as failure:
            if failure.reply.code != UNKNOWN_MESSAGE:
                raise
