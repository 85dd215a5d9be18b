"""The one timer. Each second it serves the deadlines and the late boards of this process's shards."""

import asyncio
import logging
from collections.abc import Coroutine
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import discord
from discord.ext import tasks

from bot.chat import shortcuts
from bot.chat.call import now
from bot.play import store, upkeep
from bot.storage import tables
from bot.storage.errors import StorageError
from bot.storage.transaction import Transaction

if TYPE_CHECKING:
    from bot.chat.client import Dicejack

log = logging.getLogger(__name__)

GRACE = 5  # Seconds for which a late board is left to the process that made the move.
AT_ONCE = 10  # Redraws after an outage, which share Discord's 50 requests a second with live play.
EVENTS_KEPT = timedelta(days=1)


class Clock:
    def __init__(self, bot: "Dicejack") -> None:
        self.connected: set[int] = set()
        self._bot = bot
        self._interrupted: dict[int, bool] = {}  # Shards whose clocks must restart, and whether they missed events.
        self._heard_from: dict[int, int] = {}  # Tables from this id on were opened after the interruption.
        self._resuming: dict[int, int] = {}
        self._silent_since: dict[int, float] = {}
        self._tending: set[int] = set()
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._trouble = ""
        self._last_tick, self._last_pruned = now(), 0.0

    def shard_up(self, shard: int, *, deaf: bool) -> None:
        self.connected.add(shard)
        self._interrupt(shard, deaf)
        self._bot.spawn(self._look())

    def shard_down(self, shard: int) -> None:
        self.connected.discard(shard)

    @tasks.loop(seconds=1)
    async def tick(self) -> None:
        self._bot.desk.flood.tidy(now())
        try:
            await self._look()
        except Exception:  # A loop ends at its first exception.
            log.exception("The clock missed a tick")

    async def _look(self) -> None:
        db = self._bot.db
        try:
            # Through the writer: if moves cannot be stored, no deadline may pass either.
            due, behind = await db.write(_overdue, now())
            if self._trouble or now() - self._last_tick > 2 * GRACE:  # The second: the machine was asleep.
                log.info("Clocks start afresh after an interruption")
                for shard in self.connected:
                    self._interrupt(shard, deaf=False)
            self._trouble, self._last_tick = "", now()
            for shard in self.connected & self._interrupted.keys():
                self._resuming[shard] = self._resuming.get(shard, 0) + 1
                self._bot.spawn(self._resume(shard, self._interrupted.pop(shard)))
        except StorageError as error:
            if str(error) != self._trouble:
                log.error("%s", error)
            self._trouble = str(error)
            return
        running = {shard for shard in self.connected if not self._resuming.get(shard)}
        waiting = running & {self._bot.shard_of(guild_id) for _, guild_id in due}
        self._silent_since = {shard: self._silent_since.get(shard, now()) for shard in waiting}
        for table_id in self._ours(due, {shard for shard in waiting if await self._hears(shard)}):
            self._tend(table_id, self._time_out(table_id))
        for table_id in self._ours(behind, running):
            if not self._bot.boards.in_hand(table_id):
                self._tend(table_id, self._catch_up(table_id, deaf=False))
        if now() - self._last_pruned > 60:
            self._last_pruned = now()
            db.write_soon(tables.prune_events, discord.utils.time_snowflake(discord.utils.utcnow() - EVENTS_KEPT))

    async def _hears(self, shard: int) -> bool:
        """Players who cannot be heard have not missed their deadline."""
        since = self._silent_since.get(shard, now())
        if not await shortcuts.hears(self._bot, shard):
            return False
        self._silent_since.pop(shard, None)
        if now() - since > GRACE:
            self._interrupt(shard, deaf=False)
        return shard not in self._interrupted

    def _interrupt(self, shard: int, deaf: bool) -> None:
        self._interrupted[shard] = deaf or self._interrupted.get(shard, False)
        self._heard_from[shard] = store.new_id()

    def _ours(self, found: list[tuple[int, int]], shards: set[int]) -> list[int]:
        shard_of = self._bot.shard_of
        return [table for table, guild_id in found if shard_of(guild_id) in shards and table not in self._tending]

    def _tend(self, table_id: int, work: Coroutine[Any, Any, None]) -> None:
        self._tending.add(table_id)
        self._bot.spawn(work).add_done_callback(lambda _: self._tending.discard(table_id))

    async def _time_out(self, table_id: int) -> None:
        if view := await self._bot.db.write(upkeep.time_out, table_id, now()):
            await self._bot.boards.show(view)

    async def _catch_up(self, table_id: int, *, deaf: bool) -> None:
        async with self._turns:
            await self._bot.boards.catch_up(table_id, deaf=deaf)

    async def _resume(self, shard: int, deaf: bool) -> None:
        """Until this has restarted a shard's clocks, none of its deadlines can pass."""
        bot = self._bot
        try:
            found = await bot.db.read(tables.in_channels) + await bot.db.read(tables.behind, now())
            ours = {table for table, guild in found if bot.shard_of(guild) == shard and table < self._heard_from[shard]}
            await asyncio.gather(*(self._catch_up(table_id, deaf=deaf) for table_id in ours))
        except StorageError:
            self._interrupt(shard, deaf)
        finally:
            self._resuming[shard] -= 1


def _overdue(tx: Transaction, now: float) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    return tables.due(tx, now), tables.behind(tx, now - GRACE)
