"""Asks Discord which of the people in a ranking are still in its server, and remembers the answers for a minute.

Without a privileged intent, no event says that someone has left. The gateway answers for a hundred people at once,
but a shard may send it only 120 commands a minute. A request answers for one person, under the usual rate limit.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import discord
from cachetools import TTLCache

from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.messaging.context import person
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import DISCORD_FAULTS, UNKNOWN_MEMBER, UNKNOWN_USER, RequestFailed, reply_of
from bot.messaging.sender import Sender
from bot.results.members import Members
from bot.tables.request import Request

T = TypeVar("T")
Read = Callable[[Transaction, Members], T]
"""Reads a server's rankings from the database, and leaves out whoever the `Members` know to have left."""
Answers = dict[int, str | None]
"""Maps each person who has been asked about to their name in the server, or to None if they have left."""

REMEMBERED_FOR = 60  # Seconds.
MOST_SERVERS = 2000  # Servers whose answers are remembered at once.
PATIENCE = 0.6  # Seconds for which a person's screen waits for Discord. The answer is kept even if it comes later.
JOBS_PATIENCE = 5  # Seconds for which a job waits for the gateway, before it asks by requests.
IDS_A_QUERY = 99  # Discord takes 100, and one is the bot's own.
QUERIES_A_MINUTE = 70  # For each shard. The rest of its commands are for heartbeats.
QUERIES_FOR_JOBS = 30  # Once a shard has had this many in a minute, jobs leave the rest to people.
MOST_ROUNDS = 50  # Times that a job asks, finds that some have left, and asks about the next in line.


class Membership:
    """Runs reads that rank a server's people, so that they list only its present members."""

    def __init__(
        self, db: Database, sender: Sender, spawn: Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]
    ) -> None:
        self._db, self._sender, self._spawn = db, sender, spawn
        self._answers: TTLCache[int, Answers] = TTLCache(MOST_SERVERS, REMEMBERED_FOR, timer=now)
        self._queries: dict[int, asyncio.Task[bool]] = {}  # By server: the query that is on its way.
        self._sent_at = defaultdict[int, deque[float]](partial(deque, maxlen=QUERIES_A_MINUTE))  # By shard.

    async def read(self, guild_id: int, work: Read[T], asker: Request | None = None) -> T:
        """Returns the result of a read that someone is waiting for. Those whom Discord is too slow to judge are shown.

        Whoever asks from inside the server is a member, whatever was said of them a moment ago.
        """
        answers, loop = self._answers.setdefault(guild_id, {}), asyncio.get_running_loop()
        give_up_at = loop.time() + PATIENCE
        if asker and asker.guild_id == guild_id:
            answers[asker.user_id] = asker.name
        while True:
            result = await self._db.read(work, members := Members(answers))
            if not members.to_ask_about:
                return result
            if not await self._ask_the_gateway(guild_id, members, answers, QUERIES_A_MINUTE, give_up_at - loop.time()):
                return result

    async def read_for_a_job(self, guild: discord.Guild, work: Read[T], priority: Priority, *, must_know: bool) -> T:
        """Returns the result of a read for a scheduled job, which can wait its turn to ask about each person shown.

        If Discord cannot say, they are shown. With `must_know`, that raises `RequestFailed` instead.
        """
        answers = self._answers.setdefault(guild.id, {})
        for _ in range(MOST_ROUNDS):
            result = await self._db.read(work, members := Members(answers))
            if not members.to_ask_about:
                break
            if await self._ask_the_gateway(guild.id, members, answers, QUERIES_FOR_JOBS, JOBS_PATIENCE):
                continue
            try:
                for user_id in members.to_ask_about:
                    member = await self.fetch(guild, user_id, priority)
                    answers[user_id] = person(member).name if member else None
            except RequestFailed:
                if must_know:
                    raise
                return await self._db.read(work, Members(answers))
        return result

    async def fetch(self, guild: discord.Guild, user_id: int, priority: Priority) -> discord.Member | None:
        """Requests one member from Discord, and returns None if they are not in the server. Raises `RequestFailed`."""
        what, fetch = f"ask who is in server {guild.id}", partial(guild.fetch_member, user_id)
        return await self._sender.call_unless_gone(what, fetch, priority, (UNKNOWN_MEMBER, UNKNOWN_USER))

    async def _ask_the_gateway(
        self, guild_id: int, members: Members, answers: Answers, most_a_minute: int, patience: float
    ) -> bool:
        """Sends a query about the people whom a read named, or waits for the server's query that is on its way.

        Says whether it was answered within `patience` seconds. None is sent for a server that another process serves,
        or if its shard has had `most_a_minute` already.
        """
        guild = self._sender.client.get_guild(guild_id)
        if guild is None or guild.unavailable or patience <= 0:
            return False
        if not (query := self._queries.get(guild_id)):
            sent_at = self._sent_at[guild.shard_id]
            if sum(at > now() - 60 for at in sent_at) >= most_a_minute:
                return False
            sent_at.append(now())
            user_ids = [*members.to_ask_about, *members.next_in_line][:IDS_A_QUERY]
            query = self._queries[guild_id] = self._spawn(self._query(guild, user_ids, answers))
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.shield(query), patience)
        return False

    async def _query(self, guild: discord.Guild, user_ids: list[int], answers: Answers) -> bool:
        """Asks the gateway about these people, and adds what it says to `answers`. Says whether it answered."""
        try:
            found = await guild.query_members(user_ids=[guild.me.id, *user_ids], limit=100, cache=False)
        except (*DISCORD_FAULTS, discord.ConnectionClosed) as fault:
            self._sender.failures.note(f"ask who is in server {guild.id}", reply_of(fault))
            return False
        finally:
            del self._queries[guild.id]
        names = {member.id: person(member).name for member in found}
        if guild.me.id not in names:  # After a lost connection, discord.py answers that nobody is there.
            return False
        answers.update({user_id: names.get(user_id) for user_id in user_ids})
        return True
