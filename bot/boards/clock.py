"""The one timer. Each second it serves the deadlines and the neglected boards of this process's shards."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any

from bot.boards import pruning
from bot.boards.updater import BoardUpdater
from bot.db.connection import StorageError
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.messaging.rate_limiter import Priority, RateLimiter
from bot.tables import queries, store, timeouts

log = logging.getLogger(__name__)

LONG_GAP = 10  # Seconds unheard after which clocks start afresh. A shorter gap only holds deadlines back.


class Restart(IntEnum):
    """What a shard's clocks still need."""

    NONE = 0
    QUIET = 1
    ANNOUNCED = 2  # What was typed meanwhile is lost, so players are told.


@dataclass(slots=True)
class ShardState:
    connected: bool = False
    unheard_since: float | None = None
    held_until: float = 0.0
    restart: Restart = Restart.NONE
    restart_below: int = 0  # Tables from this id on were opened after the gap.

    def goes_unheard(self, since: float) -> None:
        self.unheard_since = min(since, self.unheard_since or since)

    def is_heard(self, now: float, next_table_id: int, *, events_lost: bool = False) -> None:
        gap, self.unheard_since = now - (self.unheard_since or now), None
        if events_lost or gap > LONG_GAP:
            self.restart = max(self.restart, Restart.ANNOUNCED if events_lost else Restart.QUIET)
            self.restart_below = next_table_id
        elif gap:
            # Discord now delivers the words that were typed, and a click that failed has as long to be repeated.
            self.held_until = max(self.held_until, now + gap + 0.5)

    def may_time_out(self, now: float) -> bool:
        return self.connected and self.unheard_since is None and not self.restart and now >= self.held_until


AT_ONCE = 10  # Tables changed in one transaction, so that moves can come between.
ASLEEP = 5  # Seconds between ticks that show that the process was not running.
SET_ASIDE = 60  # Seconds for which a faulty table is left alone.
SILENCE = 3  # Seconds for which a shard may take to show a sign of life.


class Clock:
    def __init__(
        self,
        db: Database,
        boards: BoardUpdater,
        limiter: RateLimiter,
        shard_of: Callable[[int], int],
        is_in: Callable[[int], bool],
        hears: Callable[[int], Awaitable[bool]],
        spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]],
    ) -> None:
        """`shard_of` and `is_in` take a server's id. `hears` says whether a shard has just heard from Discord."""
        self.shards = defaultdict[int, ShardState](ShardState)
        self._db, self._boards, self._limiter, self._shard_of, self._hears = db, boards, limiter, shard_of, hears
        self._is_in, self._spawn = is_in, spawn
        self._timing_out: set[int] = set()
        self._outages: dict[int, bool] = {}  # By server: whether it is back, with its clocks yet to start afresh.
        self._asked_at: dict[int, float] = {}  # When a quiet shard was first asked for a sign of life.
        self._faulty_until: dict[int, float] = {}
        self._trouble = ""
        self._last_tick: float | None = None
        self._pruned_at = 0.0

    def shard_up(self, number: int, *, events_lost: bool) -> None:
        self.shards[number].connected = True
        self.shards[number].is_heard(now(), store.new_id(), events_lost=events_lost)

    def shard_down(self, number: int) -> None:
        self.shards[number].connected = False
        self.shards[number].goes_unheard(self._asked_at.pop(number, now()))

    def server_down(self, guild_id: int) -> None:
        self._outages[guild_id] = False

    def server_up(self, guild_id: int) -> None:
        if guild_id in self._outages:
            self._outages[guild_id] = True

    async def tick(self) -> None:
        try:
            await self._restart_clocks()
            # Through the writer: if moves cannot be stored, no deadline may pass either.
            due, neglected = await self._db.write(_overdue, now())
            self._notice_gaps()
            await self._time_out(self._sound(due))
            self._refresh(self._sound(neglected))
            self._prune()
        except StorageError as error:
            if str(error) != self._trouble:
                log.error("%s", error)
            self._trouble = str(error)

    def _notice_gaps(self) -> None:
        """Nobody could be heard while the database was away, or the machine asleep."""
        if self._last_tick and (self._trouble or now() - self._last_tick > ASLEEP):
            log.info("Play resumes after %.0f s", now() - self._last_tick)
            for shard in self.shards.values():
                shard.goes_unheard(self._last_tick)
                if shard.connected:
                    shard.is_heard(now(), store.new_id())
        self._trouble, self._last_tick = "", now()

    async def _restart_clocks(self) -> None:
        for number, shard in list(self.shards.items()):
            if not (shard.connected and shard.restart):
                continue
            restart, below = shard.restart, shard.restart_below
            found = await self._db.read(queries.in_channels)
            found = [(table_id, guild_id) for table_id, guild_id in found if self._is_in(guild_id)]
            ours = [table_id for table_id, guild_id in found if self._shard_of(guild_id) == number and table_id < below]
            await self._restart(ours, announce=restart is Restart.ANNOUNCED)
            if shard.restart_below == below:  # Otherwise there has been another gap meanwhile.
                shard.restart = Restart.NONE
        if back := {guild_id for guild_id, is_back in self._outages.items() if is_back}:
            found = await self._db.read(queries.in_channels)
            await self._restart([table_id for table_id, guild_id in found if guild_id in back], announce=True)
            self._outages = {key: is_back for key, is_back in self._outages.items() if not (is_back and key in back)}

    async def _restart(self, table_ids: list[int], *, announce: bool) -> None:
        change = partial(timeouts.restart_clock, announce=announce)
        for start in range(0, len(table_ids), AT_ONCE):
            await asyncio.gather(*(self._change(table_id, change) for table_id in table_ids[start : start + AT_ONCE]))
            self._last_tick = self._last_tick if self._trouble else now()

    async def _time_out(self, due: list[queries.Owned]) -> None:
        """Takes only as many as can be shown in about a second. The rest get a little longer to move."""
        numbers = {self._shard_of(table.guild_id) for table in due} & self.shards.keys()
        self._asked_at = {number: when for number, when in self._asked_at.items() if number in numbers}
        running = {number for number in numbers if await self._is_running(number)}
        ready = [table.id for table in due if table.at <= now() and self._shard_of(table.guild_id) in running]
        ready = [table_id for table_id in ready if table_id not in self._timing_out][: self._room(Priority.DEADLINE)]
        self._timing_out.update(ready)
        for start in range(0, len(ready), AT_ONCE):
            some = [self._spawn(self._time_out_one(table_id)) for table_id in ready[start : start + AT_ONCE]]
            await asyncio.wait(some, timeout=0.2)  # A large table's next game takes longer, and is left to it.

    async def _time_out_one(self, table_id: int) -> None:
        try:
            if await self._change(table_id, timeouts.time_out):
                self._boards.refresh(table_id, Priority.DEADLINE)
        finally:
            self._timing_out.remove(table_id)

    async def _change(self, table_id: int, change: Callable[[Transaction, int, float], object]) -> object:
        """A fault in one table must not stop the clock for the others."""
        try:
            return await self._db.write(change, table_id, now())
        except StorageError:
            raise
        except Exception:
            log.exception("Table %d is faulty, and is left alone for %d s", table_id, SET_ASIDE)
            self._faulty_until[table_id] = now() + SET_ASIDE
            return None

    def _sound(self, found: list[queries.Owned]) -> list[queries.Owned]:
        reachable = (table for table in found if table.guild_id not in self._outages and self._is_in(table.guild_id))
        return [table for table in reachable if self._faulty_until.get(table.id, 0) <= now()]

    async def _is_running(self, number: int) -> bool:
        """discord.py takes a minute to notice a dead connection, so we check before a deadline passes."""
        shard = self.shards[number]
        if not shard.connected:
            return False
        if not await self._hears(number):
            self._asked_at.setdefault(number, now())
            return False
        if now() - (asked_at := self._asked_at.pop(number, now())) > SILENCE:
            shard.goes_unheard(asked_at)
            shard.is_heard(now(), store.new_id())
        return shard.may_time_out(now())

    def _refresh(self, neglected: list[queries.Owned]) -> None:
        connected = {number for number, shard in self.shards.items() if shard.connected}
        ours = [table.id for table in neglected if self._shard_of(table.guild_id) in connected]
        waiting = [table_id for table_id in ours if not self._boards.is_refreshing(table_id)]
        for table_id in [*self._boards.channels.out_of_sight(now()), *waiting][: self._room(Priority.TIDYING)]:
            self._boards.refresh(table_id, Priority.TIDYING)

    def _room(self, priority: Priority) -> int:
        return max(0, round(1.2 * self._limiter.rate) + 1 - self._limiter.waiting[priority])

    def _prune(self) -> None:
        if now() - self._pruned_at > 60:
            self._pruned_at = now()
            self._faulty_until = {table_id: until for table_id, until in self._faulty_until.items() if until > now()}
            self._spawn(self._remove_old_rows())

    async def _remove_old_rows(self) -> None:
        with suppress(StorageError):  # The next tick logs it.
            await pruning.prune(self._db, now())


def _overdue(tx: Transaction, now: float) -> tuple[list[queries.Owned], list[queries.Owned]]:
    # Deadlines are fetched a tick early, which gives a quiet shard time to show that it is alive.
    return queries.due(tx, now + 1), queries.neglected(tx, now)
