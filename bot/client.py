"""Defines the bot: it puts the parts together, loads the cogs, and stops cleanly."""

import asyncio
import logging
import pkgutil
from collections import defaultdict
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.boards.clock import Clock
from bot.boards.sender import BoardSender
from bot.boards.updater import BoardUpdater
from bot.command_tree import CommandTree
from bot.config import Config
from bot.db.database import Database
from bot.dispatcher import Dispatcher
from bot.errors import HostError
from bot.games.game import Settings
from bot.games.view import AnyView, InChannel
from bot.handlers import Clash, Handlers
from bot.messaging import application, checks, emoji, gateway
from bot.messaging.layout import Markup
from bot.messaging.membership import Membership
from bot.messaging.rate_limiter import RateLimiter, share_of
from bot.messaging.sender import Sender, date_listener
from bot.tasks import BackgroundTasks

log = logging.getLogger(__name__)

# The kinds of event that Discord sends us. For a cog that listens for others, add their intents here.
INTENTS = discord.Intents(guilds=True, messages=True, reactions=True)
RECENT_MESSAGES = 100  # discord.py keeps this many in memory, for cogs that listen for edits and deletions.
WAIT_FOR_COMMANDS = 5  # Seconds that a start waits for the slash commands to be registered. Open games need none.
DRAIN = 2.5  # Seconds that a stop gives the moves under way to finish in.

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Dicejack(gateway.ReconnectingBot):
    """The bot is a `commands.Bot` that also holds what the cogs share: the database, boards, sender and clock."""

    def __init__(
        self,
        config: Config,
        db: Database,
        *,
        words: bool,
        user_install: bool = True,
        sender_type: type[Sender] = Sender,
    ) -> None:
        """Makes the bot and its parts. `words` says whether it may read what is typed in servers."""
        shards: dict[str, Any] = {"shard_count": config.shard_count, "shard_ids": config.shard_ids}
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=CommandTree,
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
        self.handlers = Handlers()
        self.moves = 0  # How many moves this process has stored, for /metrics.

        self._tasks = BackgroundTasks()
        self.spawn, self.every = self._tasks.spawn, self._tasks.every
        self.tasks_of_cog = defaultdict[commands.Cog, BackgroundTasks](BackgroundTasks)
        self._ticking: asyncio.Task[None] | None = None

        limiter = RateLimiter(share_of(config.shard_ids, config.shard_count), config.requests_per_second)
        self.sender = sender_type(self, config.discord_token, limiter)
        self.markup = Markup()
        self.membership = Membership(db, self.sender, self.spawn)
        board_sender = BoardSender(self.sender, self.markup, self.membership, self._players_can_type)
        self.boards = BoardUpdater(db, board_sender, self.spawn)
        self.dispatcher = Dispatcher(db, self.sender, self.markup, self.boards, self.spawn)
        self.clock = Clock(
            db, self.boards, self.sender.limiter, self.shard_of, self._is_in, self._check_connection, self.spawn
        )
        assert isinstance(self.tree, CommandTree)
        self.tree.dispatcher = self.dispatcher
        self.add_listener(checks.prefix_command_failed, "on_command_error")

    async def setup_hook(self) -> None:
        """Loads the cogs, starts the clock, and provides the emoji and slash commands. It runs once, at login."""
        assert self.user
        self.markup.bot_id = self.user.id
        await self.load_cogs()
        self._ticking = self.every(1, self._tick)
        first = 0 in (self.config.shard_ids or [0])  # Of several processes, only this one changes the application.
        self.spawn(emoji.keep_uploaded(self.sender, self.markup, upload=first))
        registering = self.spawn(application.register_commands(self.tree, self.sender, self.markup, register=first))
        await asyncio.wait([registering], timeout=WAIT_FOR_COMMANDS)

    async def load_cogs(self) -> None:
        """Loads each module in cogs/ whose name has no leading underscore. Raises `HostError` if one cannot be."""
        for module in pkgutil.iter_modules(import_module("cogs").__path__):
            if module.name.startswith("_"):
                continue
            try:
                await self.load_extension(f"cogs.{module.name}")
            except commands.ExtensionError as error:
                if isinstance(error.__cause__, Clash):
                    raise HostError(f"cogs/{module.name} cannot be loaded. {error.__cause__}. Rename one.") from None
                log.error("%s", error, exc_info=error.__cause__)
                raise HostError(f"cogs/{module.name} cannot be loaded. Mend it, or take it out of cogs/.") from None

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        """Adds a cog as discord.py does, with its buttons and typed words. Raises `Clash` if one of those is taken."""
        others = [each for name, each in self.cogs.items() if name != cog.qualified_name]
        try:
            Handlers(*others, cog)  # A clash is found before the cog has been let in.
            await super().add_cog(cog, **options)
        except Exception:
            if cog not in self.cogs.values():  # It may have been refused for being loaded already.
                self._cancel_tasks_of(cog)
            raise
        self.handlers = Handlers(*self.cogs.values())

    async def remove_cog(self, name: str, /, **options: Any) -> commands.Cog | None:
        """Removes a cog as discord.py does, with its buttons, typed words and tasks."""
        if cog := await super().remove_cog(name, **options):
            self._cancel_tasks_of(cog)
            self.handlers = Handlers(*self.cogs.values())
        return cog

    def _cancel_tasks_of(self, cog: commands.Cog) -> None:
        if tasks := self.tasks_of_cog.pop(cog, None):
            tasks.cancel()

    async def _tick(self) -> None:
        """Does what is due each second: forgets what is no longer needed, and has the clock see to deadlines."""
        self.dispatcher.tidy()
        self.sender.failures.sum_up(self.loop.time())
        self.sender.limiter.forget_idle_channels()
        await self.clock.tick()

    async def finish_moves(self) -> None:
        """Turns new events away, stops the clock, and waits a moment for the answers and boards under way."""
        self.dispatcher.open = False
        if self._ticking:
            self._ticking.cancel()
        deadline = self.loop.time() + DRAIN
        while (self.dispatcher.under_way or self.boards.is_busy) and self.loop.time() < deadline:
            await asyncio.sleep(0.02)

    async def close(self) -> None:
        """Cancels the background work, unloads the cogs, and closes the connections to Discord."""
        self._tasks.cancel()
        await super().close()
        await self.sender.aclose()

    def shard_of(self, guild_id: int) -> int:
        """Returns the number of the shard that gets a server's events, by Discord's formula."""
        return (guild_id >> 22) % (self.shard_count or 1)

    def _is_in(self, guild_id: int) -> bool:
        """Says whether the bot is in a table's server. A private table has 0 for that, and always counts."""
        return not guild_id or self.get_guild(guild_id) is not None

    async def _check_connection(self, shard: int) -> bool:
        """Says whether a shard's players can be heard and answered. A shard that is quiet is sent a heartbeat."""
        return not self.sender.ban_left and await gateway.check_connection(self, shard)

    def _players_can_type(self, view: AnyView) -> bool:
        """Says whether a board may tell players to type: we can read it, and no slow mode would cost them a round."""
        channel = self.get_channel(view.location.channel_id) if isinstance(view.location, InChannel) else None
        slow_mode = getattr(channel, "slowmode_delay", None)
        is_too_slow = isinstance(slow_mode, int) and slow_mode >= view.options.round_seconds
        return self._reads_words and not is_too_slow
