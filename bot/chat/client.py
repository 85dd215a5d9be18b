"""The bot: its parts, its start and its clean stop."""

import asyncio
import logging
import pkgutil
from collections.abc import Awaitable, Callable, Coroutine
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot.chat import checks, emoji, internals, registration
from bot.chat.allowance import Allowance, share_of
from bot.chat.boards.errands import Errands
from bot.chat.boards.publisher import Publisher
from bot.chat.call import Call, now
from bot.chat.clock import Clock
from bot.chat.desk import Desk
from bot.chat.heavy import Heavy
from bot.chat.readers import Readers
from bot.chat.render import Markup
from bot.chat.week.herald import Herald
from bot.chat.wire import Wire
from bot.clicks import Opening
from bot.config import Config
from bot.db.connection import StorageError
from bot.db.database import Database
from bot.errors import HostError
from bot.games.game import Settings
from bot.games.view import AnyView, InChannel
from bot.results.replays import Replays

log = logging.getLogger(__name__)

# The kinds of event that Discord sends us. For a cog that listens for others, add their intents here.
INTENTS = discord.Intents(guilds=True, messages=True, reactions=True)
RECENT_MESSAGES = 100  # Kept in memory, for cogs that listen for edits and deletions.
WAIT_FOR_COMMANDS = 5  # Seconds. The games in play do not need them, so after that the bot connects without.
DRAIN = 2.5  # Seconds that moves under way get to finish in.

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Dicejack(commands.AutoShardedBot):
    def __init__(
        self, config: Config, db: Database, *, words: bool, user_install: bool = True, wire: Wire | None = None
    ) -> None:
        """`words` says whether the bot may read what is typed in servers."""
        shards: dict[str, Any] = {"shard_count": config.shard_count, "shard_ids": config.shard_ids}
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=INTENTS | discord.Intents(message_content=words),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=user_install),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=user_install),
            allowed_mentions=discord.AllowedMentions(everyone=False, roles=False),
            max_messages=RECENT_MESSAGES,
            **shards,
        )
        internals.skip_unreadable_events(self)
        self.config, self.db, self._words = config, db, words
        self.defaults: Settings = {"round_seconds": config.round_seconds}
        allowance = Allowance(share_of(config.shard_ids, config.shard_count), config.requests_per_second)
        self.wire = wire or Wire(config.discord_token, allowance)
        self.markup = Markup()
        self.boards = Publisher(db, Errands(self.wire, self.markup, self._can_type), self.spawn)
        self.readers = Readers(db, self.boards.channels)
        self.desk = Desk(self)
        self.serve = self.desk.serve
        self.clock = Clock(db, self.boards, self.wire.allowance, self.shard_of, self._is_in, self._hears, self.spawn)
        self.charts, self.personal_data = Heavy(at_once=1), Heavy(at_once=2)
        self.replays, self.reviews = Replays(db, self.spawn), Heavy(at_once=10)
        self.herald = Herald(self)
        self.openings: dict[Opening, Callable[[Call, Dicejack], Awaitable[None]]] = {}  # Cogs fill it in.
        self.moves = 0
        self._background: set[asyncio.Task[Any]] = set()
        self.tree.error(checks.slash_command_failed)
        self.add_listener(checks.prefix_command_failed, "on_command_error")

    async def load_cogs(self) -> None:
        """Every module in cogs/, but for those whose name begins with an underscore."""
        for module in pkgutil.iter_modules(import_module("cogs").__path__):
            if not module.name.startswith("_"):
                try:
                    await self.load_extension(f"cogs.{module.name}")
                except commands.ExtensionError as error:
                    log.error("%s", error, exc_info=error.__cause__)
                    raise HostError(f"cogs/{module.name} cannot be loaded. Mend it, or take it out of cogs/.") from None

    async def setup_hook(self) -> None:
        assert self.user and self.application_id
        self.markup.bot_id = self.user.id
        await self.load_cogs()
        self.tick.start()
        first = 0 in (self.config.shard_ids or [0])  # Of several processes, only this one changes the application.
        self.spawn(emoji.provide(self.wire, self.application_id, self.markup, upload=first))
        registering = self.spawn(registration.provide(self.tree, self.wire, self.markup, register=first))
        await asyncio.wait([registering], timeout=WAIT_FOR_COMMANDS)

    @tasks.loop(seconds=1)
    async def tick(self) -> None:
        self.desk.tidy()
        self.wire.failures.sum_up(now())
        self.wire.allowance.forget_idle_channels()
        try:
            await self.clock.tick()
        except Exception:  # A loop ends at its first exception.
            log.exception("The clock missed a tick")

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
        await self.wire.aclose()

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.shard_count or 1)

    def _is_in(self, guild_id: int) -> bool:
        """A private table has 0."""
        return not guild_id or self.get_guild(guild_id) is not None

    async def _hears(self, shard: int) -> bool:
        return not self.wire.ban_left and await internals.hears(self, shard)

    def _can_type(self, view: AnyView) -> bool:
        """Slow mode could keep a player from typing in every round."""
        channel = self.get_channel(view.location.channel_id) if isinstance(view.location, InChannel) else None
        slow_mode = getattr(channel, "slowmode_delay", None)
        return self._words and not (isinstance(slow_mode, int) and slow_mode >= view.options.round_seconds)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._background.discard(task)
        # The clock logs the database's faults, and takes up whatever they cut short.
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, StorageError):
            log.error("Background work could not be handled", exc_info=error)
