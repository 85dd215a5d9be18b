"""What happens around the games: connections come and go, boards are deleted, channels vanish."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import discord
from discord.ext import commands

from bot.chat.call import now
from bot.chat.client import Dicejack
from bot.play import upkeep
from bot.storage import servers
from bot.storage.errors import StorageError

T = TypeVar("T")
log = logging.getLogger(__name__)
listener = commands.Cog.listener


async def _insist(work: Callable[[], Awaitable[T]]) -> T:
    """Discord tells us these things only once, so they wait for a database that is away."""
    while True:
        with suppress(StorageError):  # The clock logs it.
            return await work()
        await asyncio.sleep(2)


class Watch(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.channels = bot, bot.boards.channels

    @listener()
    async def on_shard_connect(self, shard: int) -> None:
        log.info("Shard %d is connected", shard)
        self.bot.clock.shard_up(shard, events_lost=True)  # A new session: what was typed meanwhile never arrives.

    @listener()
    async def on_shard_resumed(self, shard: int) -> None:
        log.info("Shard %d has resumed", shard)
        self.bot.clock.shard_up(shard, events_lost=False)

    @listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self.bot.clock.shard_down(shard)

    @listener()
    async def on_shard_ready(self, shard: int) -> None:
        """Servers that removed the bot while it was down send no event, and nor do those in an outage."""
        for guild in self.bot.guilds:
            if guild.unavailable and guild.shard_id == shard:
                self.bot.clock.server_down(guild.id)
        for guild_id in await _insist(lambda: self.bot.db.read(servers.ids)):
            if self.bot.shard_of(guild_id) == shard and not self.bot.get_guild(guild_id):
                await self._lose_server(guild_id)

    @listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        log.warning("Server %d has an outage at Discord, so its clocks wait", guild.id)
        self.bot.clock.server_down(guild.id)

    @listener("on_guild_join")
    @listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.bot.clock.server_up(guild.id)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._lose_server(guild.id)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose(channel.id)

    @listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._lose(thread.thread_id)

    @listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await _insist(lambda: self.bot.boards.messages_deleted(event.channel_id, {event.message_id}))

    @listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await _insist(lambda: self.bot.boards.messages_deleted(event.channel_id, event.message_ids))

    async def _lose_server(self, guild_id: int) -> None:
        for channel_id in await _insist(lambda: self.bot.db.write(upkeep.lose_server, guild_id, now())):
            self.channels.pop(channel_id, None)

    async def _lose(self, channel_id: int) -> None:
        self.channels.pop(channel_id, None)
        await _insist(lambda: self.bot.db.write(upkeep.lose_channel, channel_id, now()))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Watch(bot))
