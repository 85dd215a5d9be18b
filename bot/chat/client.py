"""The bot: its parts, its start and its clean stop."""

import asyncio
import logging
from collections.abc import Coroutine
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot.chat import emoji, registration, shortcuts, sources
from bot.chat.allowance import Allowance, share_of
from bot.chat.boards.errands import Errands
from bot.chat.boards.publisher import Publisher
from bot.chat.call import Call, now
from bot.chat.clock import Clock
from bot.chat.desk import Desk
from bot.chat.heavy import Heavy
from bot.chat.readers import Readers
from bot.chat.registration import DISCORD_FAULTS, describe
from bot.chat.render import Markup
from bot.chat.wire import Wire
from bot.config import Config
from bot.core.game import Settings
from bot.games import GAMES
from bot.screens import replies
from bot.storage.database import Database
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

COGS = ("cogs.table", "cogs.reports", "cogs.manage", "cogs.my_data", "cogs.buttons", "cogs.words", "cogs.watch")
DRAIN = 2.5  # Seconds that moves under way get to finish in.

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Dicejack(commands.AutoShardedBot):
    def __init__(
        self, config: Config, db: Database, *, words: bool, user_install: bool = True, wire: type[Wire] = Wire
    ) -> None:
        shards: dict[str, Any] = {"shard_count": config.shard_count, "shard_ids": config.shard_ids}
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, messages=True, message_content=words),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=user_install),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=user_install),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            **shards,
        )
        self.config, self.db = config, db
        self.defaults: Settings = {"round_seconds": config.round_seconds}
        self.wire = wire(self, Allowance(share_of(config.shard_ids, config.shard_count)))
        self.markup = Markup()
        self.boards = Publisher(db, Errands(self.wire, self.markup, typing=words), self.spawn)
        shortcuts.install(self, self.boards.channels.saw)
        self.readers = Readers(db, self.boards.channels)
        self.desk = Desk(self.wire, self.markup, self.boards, self.readers, self.spawn)
        self.clock = Clock(db, self.boards, self.wire.allowance, self.shard_of, partial(shortcuts.hears, self))
        self.charts, self.personal_data = Heavy(at_once=1), Heavy(at_once=2)
        self.moves = 0
        self._background: set[asyncio.Task[None]] = set()
        self.tree.error(self._on_command_error)

    async def load_cogs(self) -> None:
        for cog in sorted({*COGS, *(game.cog for game in GAMES.values())}):
            await self.load_extension(cog)

    async def setup_hook(self) -> None:
        await self.load_cogs()
        self.tick.start()
        first = 0 in (self.config.shard_ids or [0])  # Of several processes, only this one changes the application.
        self.spawn(emoji.provide(self.wire, self.markup, upload=first))
        try:
            self.markup.command_ids = await registration.command_ids(self, register=first)
        except DISCORD_FAULTS as fault:  # The games in play do not need them.
            log.error("The commands were not registered (%s). Restart to try again.", describe(fault))

    @tasks.loop(seconds=1)
    async def tick(self) -> None:
        self.desk.flood.tidy(now())
        self.wire.allowance.forget_idle_channels()
        try:
            await self.clock.tick()
        except Exception:  # A loop ends at its first exception.
            log.exception("The clock missed a tick")

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event != "socket_event_type":  # One comes with every event, chat included, and nothing listens to it.
            super().dispatch(event, *args, **kwargs)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands: cogs/words.py reads messages."""

    async def finish_moves(self) -> None:
        self.desk.open = False
        self.tick.cancel()
        deadline = self.loop.time() + DRAIN
        while (self.desk.serving or self.boards.busy) and self.loop.time() < deadline:
            await asyncio.sleep(0.02)

    async def close(self) -> None:
        self.tick.cancel()
        for task in self._background:
            task.cancel()
        await super().close()
        await self.wire.close()

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.shard_count or 1)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._background.discard(task)
        # The clock logs the database's faults, and takes up whatever they cut short.
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, StorageError):
            log.error("Background work could not be handled", exc_info=error)

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """For what fails before it reaches the desk, such as a command from an older version."""
        log.error("A command could not be read", exc_info=error)
        await Call(sources.of_command(interaction), self.wire, self.markup).tell(replies.BUG)
