"""The bot: its parts, its start and its clean stop."""

import asyncio
import logging
import pkgutil
from collections.abc import Awaitable, Callable, Coroutine
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.boards.clock import Clock
from bot.boards.sender import BoardSender
from bot.boards.updater import BoardUpdater
from bot.clicks import Click
from bot.config import Config
from bot.db.connection import StorageError
from bot.db.database import Database
from bot.dispatcher import Dispatcher
from bot.errors import HostError
from bot.games.game import Settings
from bot.games.view import AnyView, InChannel
from bot.messaging import application, checks, emoji, gateway
from bot.messaging.context import Context
from bot.messaging.layout import Markup
from bot.messaging.rate_limiter import RateLimiter, share_of
from bot.messaging.sender import Sender, date_listener

log = logging.getLogger(__name__)

# The kinds of event that Discord sends us. For a cog that listens for others, add their intents here.
INTENTS = discord.Intents(guilds=True, messages=True, reactions=True)
RECENT_MESSAGES = 100  # Kept in memory, for cogs that listen for edits and deletions.
WAIT_FOR_COMMANDS = 5  # Seconds. The games in play do not need them, so after that the bot connects without.
DRAIN = 2.5  # Seconds that moves under way get to finish in.

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Dicejack(gateway.ReconnectingBot):
    def __init__(
        self,
        config: Config,
        db: Database,
        *,
        words: bool,
        user_install: bool = True,
        sender_type: type[Sender] = Sender,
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
            http_trace=date_listener(),
            **shards,
        )
        gateway.skip_unreadable_events(self)
        self.config, self.db, self._reads_words = config, db, words
        self.defaults: Settings = {"round_seconds": config.round_seconds}
        limiter = RateLimiter(share_of(config.shard_ids, config.shard_count), config.requests_per_second)
        self.sender = sender_type(self, config.discord_token, limiter)
        self.markup = Markup()
        self.boards = BoardUpdater(db, BoardSender(self.sender, self.markup, self._can_type), self.spawn)
        self.dispatcher = Dispatcher(db, self.sender, self.markup, self.boards, self.spawn)
        self.clock = Clock(db, self.boards, self.sender.limiter, self.shard_of, self._is_in, self._hears, self.spawn)
        # The handlers that our cogs have registered: see bot/cog.py.
        self.buttons: dict[str, Callable[[Context, Click], Awaitable[None]]] = {}
        self.words: dict[str, Callable[[Context, str], Awaitable[None]]] = {}
        self.moves = 0
        self._ticking: asyncio.Task[None] | None = None
        self._background: set[asyncio.Task[Any]] = set()
        self.tree.error(self.on_app_command_error)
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
        assert self.user
        self.markup.bot_id = self.user.id
        await self.load_cogs()
        self._ticking = self.every(1, self._tick)
        first = 0 in (self.config.shard_ids or [0])  # Of several processes, only this one changes the application.
        self.spawn(emoji.provide(self.sender, self.markup, upload=first))
        registering = self.spawn(application.provide(self.tree, self.sender, self.markup, register=first))
        await asyncio.wait([registering], timeout=WAIT_FOR_COMMANDS)

    async def on_app_command_completion(self, interaction: discord.Interaction, _: object) -> None:
        if ctx := interaction.extras.get("context"):
            await self.dispatcher.end(ctx)

    async def on_app_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        if ctx := interaction.extras.get("context"):
            await self.dispatcher.end(
                ctx, error.original if isinstance(error, app_commands.CommandInvokeError) else error
            )
        elif "context" not in interaction.extras:  # Otherwise the dispatcher has turned it away.
            await checks.slash_command_failed(interaction, error)

    async def _tick(self) -> None:
        self.dispatcher.tidy()
        self.sender.failures.sum_up(self.loop.time())
        self.sender.limiter.forget_idle_channels()
        await self.clock.tick()

    def every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        """Not `tasks.loop`, which stops while the machine's clock is set back, and ends at its first exception."""

        async def repeat() -> None:
            while True:
                due = self.loop.time() + seconds
                try:
                    await work()
                except StorageError:
                    pass  # The clock logs it.
                except Exception:
                    log.exception("%s failed, and is tried again in %d s", work.__qualname__, seconds)
                await asyncio.sleep(due - self.loop.time())

        return self.spawn(repeat())

    async def finish_moves(self) -> None:
        self.dispatcher.open = False
        if self._ticking:
            self._ticking.cancel()
        deadline = self.loop.time() + DRAIN
        while (self.dispatcher.under_way or self.boards.busy) and self.loop.time() < deadline:
            await asyncio.sleep(0.02)

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await super().close()
        await self.sender.aclose()

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.shard_count or 1)

    def _is_in(self, guild_id: int) -> bool:
        """A private table has 0."""
        return not guild_id or self.get_guild(guild_id) is not None

    async def _hears(self, shard: int) -> bool:
        return not self.sender.ban_left and await gateway.hears(self, shard)

    def _can_type(self, view: AnyView) -> bool:
        """Slow mode could keep a player from typing in every round."""
        channel = self.get_channel(view.location.channel_id) if isinstance(view.location, InChannel) else None
        slow_mode = getattr(channel, "slowmode_delay", None)
        return self._reads_words and not (isinstance(slow_mode, int) and slow_mode >= view.options.round_seconds)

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
