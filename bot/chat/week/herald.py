"""Does each job when it is due, and once.

A try is written down before it is made. Whenever an earlier one may have landed, the channel is searched first: after
a fault, and for anything that was due before this process began, since its database may be a restored one.
"""

import asyncio
import logging
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

import discord

from bot import text
from bot.chat import render
from bot.chat.allowance import Priority
from bot.chat.call import in_some_form, now
from bot.chat.reply import UNKNOWN_MEMBER, UNKNOWN_ROLE, Reply
from bot.chat.week import fitness
from bot.chat.wire import Failure, Http
from bot.clicks import OpenClick, Opening
from bot.errors import Refused
from bot.games.game import Json
from bot.games.view import LONGEST_DELAY
from bot.i18n import Translator, translator
from bot.periods import DAY
from bot.play.series import nights
from bot.play.week import digest, schedule
from bot.play.week.schedule import Job, Schedule
from bot.results import champions as results_champions
from bot.screen import Screen
from bot.screens import plainer, week
from bot.storage import schedules
from bot.tables import limits, settings

if TYPE_CHECKING:
    from bot.chat.client import Dicejack

log = logging.getLogger(__name__)

AT_ONCE = 20  # Enough to use all of Discord's rate when a request takes 400 ms.
PAGE, MOST_PAGES = 100, 100  # Of messages, in a search.
AFTER_A_FAULT, WHILE_BUSY = 30, 10  # Seconds until the next try.


class Herald:
    def __init__(self, bot: "Dicejack") -> None:
        self._bot, self._db, self._began = bot, bot.db, now()
        self._under_way: set[tuple[int, str]] = set()
        self._places = asyncio.Semaphore(AT_ONCE)

    async def look(self) -> None:
        """Only this process's servers are in its cache, and none is tried while Discord has it down."""
        for guild_id, job in await self._db.read(schedules.due, now()):
            guild = self._bot.get_guild(guild_id)
            if guild and not guild.unavailable and (guild_id, job) not in self._under_way:
                self._under_way.add((guild_id, job))
                self._bot.spawn(self._see_to(guild_id, Job(job)))

    async def _see_to(self, guild_id: int, job: Job) -> None:
        try:
            async with self._places:
                guild = self._bot.get_guild(guild_id)
                if guild and (claimed := await self._db.write(schedule.claim, guild_id, job, now())):
                    await self._try(guild, claimed)
        finally:
            self._under_way.remove((guild_id, job))

    async def _try(self, guild: discord.Guild, claimed: Schedule) -> None:
        jobs = {Job.WELCOME: self._welcome, Job.DAILY: self._daily, Job.NIGHT: self._night, Job.ROLE: self._role}
        try:
            if claimed.job is not Job.ROLE and (unfit := fitness.to_post_in(guild, claimed.channel_id)):
                raise Refused(unfit)
            return await jobs[claimed.job](guild, claimed)
        except Refused as unfitness:
            trouble = str(unfitness.reason.value)
            log.warning("Could not do the %s job in server %d: %s", claimed.job, guild.id, trouble)
        except Failure as failure:
            reply, trouble = failure.reply, text.inert(str(failure.reply), 200)
            if reply.is_a_fault or reply.status == 429:
                return await self._db.write(schedule.put_off, claimed, now() + AFTER_A_FAULT, trouble)
        if await self._db.write(schedule.refused, claimed, trouble, now()):
            log.warning("The %s job in server %d kept failing, and is stopped", claimed.job, guild.id)

    async def _welcome(self, guild: discord.Guild, claimed: Schedule) -> None:
        mark = int(claimed.run_time)
        is_recent = now() < claimed.run_time + schedule.WELCOME_WITHIN
        if is_recent and not await self._is_up(claimed, OpenClick(Opening.MATCH, mark).id):
            await self._post(claimed, partial(week.welcome, mark))
        await self._db.write(schedule.move_on, claimed, None, went_well=True)

    async def _daily(self, guild: discord.Guild, claimed: Schedule) -> None:
        news = await self._db.read(digest.for_the_day, claimed)
        if news and not await self._is_up(claimed, OpenClick(Opening.PUZZLE, int(claimed.run_time)).id):
            await self._post(claimed, partial(week.daily, news), render.SILENT)
        await self._db.write(schedule.move_on, claimed, claimed.run_time + DAY, went_well=True)

    async def _night(self, guild: discord.Guild, claimed: Schedule) -> None:
        assert claimed.night
        lobby: nights.Lobby | nights.NoLobby = nights.NoLobby.NOT_TONIGHT
        mark = week.mark_of_night(claimed.run_time)
        if nights.may_open(claimed.run_time, now()) and not await self._is_up(claimed, mark, nights.LEAD):
            lobby = await self._db.write(nights.open_lobby, claimed, self._bot.defaults, now())
        if lobby is nights.NoLobby.CHANNEL_IS_BUSY:
            return await self._db.write(schedule.put_off, claimed, now() + WHILE_BUSY)
        if was_opened := isinstance(lobby, nights.Lobby):
            role_id = claimed.role_id if claimed.role_id and guild.get_role(claimed.role_id) else None
            try:
                await self._post(claimed, partial(week.night, claimed.run_time, lobby.starts_at, role_id))
            finally:
                self._bot.boards.tend(lobby.table_id, Priority.DEADLINE)
        coming = claimed.night.when.after(max(claimed.run_time, now() - LONGEST_DELAY))
        await self._db.write(schedule.move_on, claimed, coming, nights.LEAD, went_well=was_opened)

    async def _role(self, guild: discord.Guild, claimed: Schedule) -> None:
        """Whoever may have the role is written down before they get it, and crossed out after they lose it."""
        champions = await self._db.read(digest.champions, guild.id, now())
        wanted = {(user_id, claimed.role_id) for user_id in champions} if claimed.role_id else set()
        for user_id, role_id in await self._db.read(results_champions.champions_of, guild.id) - wanted:
            try:
                await self.change_role("DELETE", guild.id, user_id, role_id)
            except Failure as failure:  # A former role that is out of reach must not hold up the present one.
                if failure.reply.status != 403 or role_id == claimed.role_id:
                    raise
            await self._db.write(results_champions.uncrown, guild.id, user_id, role_id)
        for user_id, role_id in wanted:
            if unfit := fitness.to_give(guild, role_id, claimed.below_role_id):
                raise Refused(unfit)
            if await self._db.write(digest.crown, guild.id, user_id, role_id, now()):
                await self.change_role("PUT", guild.id, user_id, role_id)
        coming = digest.next_monday(now()) if claimed.role_id else None
        await self._db.write(schedule.move_on, claimed, coming, went_well=True)

    async def change_role(self, method: str, guild_id: int, user_id: int, role_id: int) -> None:
        path = f"/guilds/{guild_id}/members/{user_id}/roles/{role_id}"
        reply = await self._bot.wire.ask(
            Http(f"move the champion's role in server {guild_id}", method, path), Priority.TIDYING
        )
        if not reply.ok and reply.code not in (UNKNOWN_MEMBER, UNKNOWN_ROLE):
            raise Failure(reply)

    async def _is_up(self, claimed: Schedule, mark: str, lead: float = 0) -> bool:
        """Whether this run's post, which has that mark in it, is in its channel already."""
        due_at = claimed.run_time - lead
        if claimed.done >= claimed.run_time:
            return True
        if not claimed.tried and due_at >= self._began:
            return False
        after = discord.utils.time_snowflake(datetime.fromtimestamp(due_at - 60, UTC))  # Clocks may differ.
        for _ in range(MOST_PAGES):
            request = self._request(claimed, "look for", "GET", f"?after={after}&limit={PAGE}")
            if not (reply := await self._bot.wire.ask(request, Priority.TIDYING)).ok:
                raise Failure(reply)
            ours = [each for each in reply.body if int(each["author"]["id"]) == self._bot.markup.bot_id]
            if (found := any(_has(mark, each) for each in ours)) or len(reply.body) < PAGE:
                return found
            after = max(int(each["id"]) for each in reply.body)
        return True  # Better none than two.

    async def _post(self, claimed: Schedule, screen_in: Callable[[Translator], Screen], flags: int = 0) -> None:
        in_force = await self._db.read(settings.of_server, claimed.guild_id, self._bot.defaults)
        say = translator(settings.shared_language(in_force, claimed.language))
        screen, nonce = screen_in(say), limits.hashed(claimed.channel_id, claimed.job, claimed.run_time)

        async def send(form: Screen) -> Reply:
            body = render.new_message(form, self._bot.markup, flags) | {"nonce": str(nonce), "enforce_nonce": True}
            return await self._bot.wire.ask(
                self._request(claimed, "make", "POST")._replace(body=body), Priority.TIDYING
            )

        if not (reply := await in_some_form(screen, say, send, lambda _: plainer.without_names(screen, say))).ok:
            raise Failure(reply)

    def _request(self, claimed: Schedule, verb: str, method: str, query: str = "") -> Http:
        what = f"{verb} the {claimed.job} post in channel {claimed.channel_id} of server {claimed.guild_id}"
        return Http(what, method, f"/channels/{claimed.channel_id}/messages{query}", channel_id=claimed.channel_id)


def _has(mark: str, message: Json) -> bool:
    """In its plain text, or as a button's whole id. A lobby's board, which shows the same time, has neither."""
    return mark in message["content"] or repr(mark) in repr(message.get("components"))
