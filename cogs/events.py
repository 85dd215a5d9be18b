"""Listens for what happens around the games: connections come and go, boards are deleted, channels vanish."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import discord
from discord.ext import commands

from bot.client import Dicejack
from bot.cog import Cog
from bot.db.connection import StorageError
from bot.discord_time import now
from bot.schedule import absence
from bot.tables import timeouts

T = TypeVar("T")
log = logging.getLogger(__name__)
listener = commands.Cog.listener


async def _until_stored(work: Callable[[], Awaitable[T]]) -> T:
    """Repeats `work` until the database is there for it, and returns its result. Discord sends an event only once."""
    while True:
        with suppress(StorageError):  # The boards' clock logs a database that is away.
            return await work()
        await asyncio.sleep(2)


class Events(Cog):
    """Tells the clocks, the boards and the database of shards, servers, channels and messages that come and go."""

    def __init__(self, bot: Dicejack) -> None:
        super().__init__(bot)
        self.channels = bot.boards.channels
        self._described: set[int] = set()  # The shards that have been told of all their servers.
        self._looking: asyncio.Task[None] | None = None  # The hourly look for absences, once it has begun.

    async def cog_load(self) -> None:
        """Goes on looking for absent servers if the cog is being reloaded, when no shard will say that it is ready."""
        if self.bot.is_ready():
            self._described.update(self.bot.shards)
            self._looking = self.every(3600, self.look_for_absences)

    @listener()
    async def on_shard_connect(self, shard: int) -> None:
        """Tells the games' clock that a shard has a new session, whose servers Discord has yet to describe."""
        log.info("Shard %d is connected", shard)
        self._described.discard(shard)
        self.bot.clock.shard_up(shard, events_lost=True)  # A new session: what was typed meanwhile never arrives.

    @listener()
    async def on_shard_resumed(self, shard: int) -> None:
        """Tells the games' clock that a shard is back, and that Discord will send the events that it missed."""
        log.info("Shard %d has resumed", shard)
        self.bot.clock.shard_up(shard, events_lost=False)

    @listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        """Holds the deadlines of a shard's games, whose players cannot be heard."""
        self.bot.clock.shard_down(shard)

    @listener()
    async def on_shard_ready(self, shard: int) -> None:
        """Holds the deadlines in a shard's unavailable servers, and looks for absent servers, now and every hour.

        Servers that removed the bot while it was down send no event, and nor do those in an outage.
        """
        for guild in self.bot.guilds:
            if guild.unavailable and guild.shard_id == shard:
                self.bot.clock.server_down(guild.id)
        self._described.add(shard)
        if self._looking:
            await self.look_for_absences()
        else:
            self._looking = self.every(3600, self.look_for_absences)

    async def look_for_absences(self) -> None:
        """Saves as absent each server in the database that the bot is not in, and removes any that is long gone."""
        for guild_id in await _until_stored(lambda: self.bot.db.read(absence.known_servers)):
            would_be_in_the_cache = self.bot.shard_of(guild_id) in self._described
            if would_be_in_the_cache and not self.bot.get_guild(guild_id):
                await self._note_absence(guild_id)

    @listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        log.warning("Server %d has an outage at Discord, so its clocks wait", guild.id)
        self.bot.clock.server_down(guild.id)

    @listener("on_guild_join")
    @listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Lets a server's deadlines run again, and saves that its absence is over if it had one."""
        self.bot.clock.server_up(guild.id)
        if await _until_stored(lambda: self.bot.db.write(absence.end, guild.id, now())):
            log.info("Server %d is back, with all that it had", guild.id)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Stops drawing boards in a server that has removed the bot, and saves that it is absent."""
        for channel in (*guild.channels, *guild.threads):
            self.bot.boards.forget_channel(channel.id)
        await self._note_absence(guild.id)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose_channel(channel.id)

    @listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._lose_channel(thread.thread_id)

    @listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await _until_stored(lambda: self.bot.boards.messages_deleted(event.channel_id, {event.message_id}))

    @listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await _until_stored(lambda: self.bot.boards.messages_deleted(event.channel_id, event.message_ids))

    async def _note_absence(self, guild_id: int) -> None:
        """Holds a server's deadlines and saves that it is absent. If it has long been absent, deletes its data."""
        self.bot.clock.server_down(guild_id)
        if await _until_stored(lambda: self.bot.db.write(absence.begin, guild_id, now())):
            log.warning(
                "The bot is not in server %d. Its settings, blocks, schedule and games are kept for %d days.",
                guild_id,
                absence.KEPT_DAYS,
            )
        elif await _until_stored(lambda: self.bot.db.write(absence.expire, guild_id, now())):
            log.info("Server %d has been gone for %d days, so what was its own is removed", guild_id, absence.KEPT_DAYS)

    async def _lose_channel(self, channel_id: int) -> None:
        """Forgets a channel or thread that has been deleted, and closes any table that was open in it."""
        self.channels.pop(channel_id, None)
        await _until_stored(lambda: self.bot.db.write(timeouts.lose_channel, channel_id, now()))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Events(bot))
