"""Serves, once a second, the deadlines and the neglected boards of this process's shards. No table has a timer."""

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
AT_ONCE = 10  # Tables changed in one transaction, so that moves can come between.
ASLEEP = 5  # Seconds between ticks that show that the process was not running.
SET_ASIDE = 60  # Seconds for which a faulty table is left alone.
SILENCE = 3  # Seconds for which a shard may take to show a sign of life.
PRUNE_EVERY = 60  # Seconds between removals of old rows.


class Restart(IntEnum):
    """Says whether the clocks of a shard's tables have yet to start afresh, and how."""

    NONE = 0
    QUIET = 1  # The clocks start afresh without a notice.
    ANNOUNCED = 2  # What was typed meanwhile is lost, so players are told.


@dataclass(slots=True)
class ShardState:
    """Tracks the gaps in which a shard's players could not be heard, so that nobody times out because of one."""

    connected: bool = False
    unheard_since: float | None = None  # When the present gap began. None if players can be heard.
    held_until: float = 0.0  # No table times out before this time.
    restart: Restart = Restart.NONE
    restart_below: int = 0  # Tables from this id on were opened after the gap.

    def begin_gap(self, since: float) -> None:
        """Notes that players have not been heard since that time, unless a gap began even earlier."""
        self.unheard_since = min(since, self.unheard_since or since)

    def end_gap(self, now: float, next_table_id: int, *, events_lost: bool = False) -> None:
        """Notes that players can be heard again, and what the gap means for their clocks.

        After a short gap, deadlines are held back. After a long one, or if events were lost, the tables whose ids are
        below `next_table_id` are marked for their clocks to start afresh.
        """
        gap = now - (self.unheard_since or now)
        self.unheard_since = None
        if events_lost or gap > LONG_GAP:
            self.restart = max(self.restart, Restart.ANNOUNCED if events_lost else Restart.QUIET)
            self.restart_below = next_table_id
        elif gap:
            # Discord now delivers the words that were typed, and a click that failed has as long to be repeated.
            self.held_until = max(self.held_until, now + gap + 0.5)

    def may_time_out(self, now: float) -> bool:
        """Says whether the shard's tables may time out: its players can be heard, and every gap is made up for."""
        is_heard = self.connected and self.unheard_since is None
        is_making_up_for_a_gap = self.restart is not Restart.NONE or now < self.held_until
        return is_heard and not is_making_up_for_a_gap


class Clock:
    """Times tables out, wakes the loops of neglected boards, and restarts clocks after an outage, on each `tick`."""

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
        """Makes a clock that knows of no shard yet.

        Given a server's id, `shard_of` returns its shard's number, and `is_in` says whether the bot is in it. Given a
        shard's number, `hears` says whether the shard has just heard from Discord.
        """
        self.shards = defaultdict[int, ShardState](ShardState)
        self._db, self._boards, self._limiter, self._shard_of, self._hears = db, boards, limiter, shard_of, hears
        self._is_in, self._spawn = is_in, spawn
        self._timing_out: set[int] = set()  # The tables whose time-outs are under way.
        self._outages: dict[int, bool] = {}  # By server: whether it is back, with its clocks yet to start afresh.
        self._asked_at: dict[int, float] = {}  # By shard: when a quiet one was first asked for a sign of life.
        self._faulty_until: dict[int, float] = {}  # By table: until when a faulty one is left alone.
        self._storage_error = ""  # The database's last error, until a tick gets through to it again.
        self._last_tick: float | None = None
        self._pruned_at = 0.0

    def shard_up(self, number: int, *, events_lost: bool) -> None:
        """Notes that a shard is connected. `events_lost` says that what was typed meanwhile will never arrive."""
        self.shards[number].connected = True
        self.shards[number].end_gap(now(), store.new_id(), events_lost=events_lost)

    def shard_down(self, number: int) -> None:
        """Notes that a shard has lost its connection, so that none of its tables times out."""
        self.shards[number].connected = False
        self.shards[number].begin_gap(self._asked_at.pop(number, now()))

    def server_down(self, guild_id: int) -> None:
        """Notes that a server has an outage or has removed the bot, so that the clock leaves its tables alone."""
        self._outages[guild_id] = False

    def server_up(self, guild_id: int) -> None:
        """Notes that a server can be reached. If it was down, the next tick restarts its tables' clocks."""
        if guild_id in self._outages:
            self._outages[guild_id] = True

    async def tick(self) -> None:
        """Does one second's work: restarts clocks, times tables out, refreshes boards, and now and then prunes.

        A `StorageError` ends the tick, and is logged unless it is the same as the last.
        """
        try:
            await self._restart_clocks_after_gaps()
            await self._restart_clocks_after_outages()
            # This read goes through the writer: if moves cannot be stored, no deadline may pass either.
            due, neglected = await self._db.write(_due_and_neglected, now())
            self._record_tick()
            await self._time_out(self._only_servable(due))
            self._refresh(self._only_servable(neglected))
            self._prune_if_due()
        except StorageError as error:
            if str(error) != self._storage_error:
                log.error("%s", error)
            self._storage_error = str(error)

    def _record_tick(self) -> None:
        """Notes that a tick has reached the database, and gives every shard a gap if ticks had been held up.

        Nobody could be heard while the database was away, or the machine asleep.
        """
        if last_tick := self._last_tick:
            was_asleep = now() - last_tick > ASLEEP
            if self._storage_error or was_asleep:
                log.info("Play resumes after %.0f s", now() - last_tick)
                self._record_gap_for_every_shard(since=last_tick)
        self._storage_error, self._last_tick = "", now()

    def _record_gap_for_every_shard(self, since: float) -> None:
        """Notes that no shard was heard from that time until now. A disconnected shard's gap goes on."""
        for shard in self.shards.values():
            shard.begin_gap(since)
            if shard.connected:
                shard.end_gap(now(), store.new_id())

    async def _restart_clocks_after_gaps(self) -> None:
        """Restarts the clocks of the channels' games on each shard that is back from a long gap, or has lost events."""
        for number, shard in list(self.shards.items()):
            if not shard.connected or shard.restart is Restart.NONE:
                continue
            restart, below = shard.restart, shard.restart_below
            found = await self._db.read(queries.in_channels)
            found = [(table_id, guild_id) for table_id, guild_id in found if self._is_in(guild_id)]
            on_this_shard = [table_id for table_id, guild_id in found if self._shard_of(guild_id) == number]
            opened_before = [table_id for table_id in on_this_shard if table_id < below]
            await self._restart_clocks(opened_before, announce=restart is Restart.ANNOUNCED)
            had_another_gap = shard.restart_below != below
            if not had_another_gap:
                shard.restart = Restart.NONE

    async def _restart_clocks_after_outages(self) -> None:
        """Restarts the clocks of the games in each server that is back from an outage, and forgets that outage."""
        back = {guild_id for guild_id, is_back in self._outages.items() if is_back}
        if not back:
            return
        found = await self._db.read(queries.in_channels)
        await self._restart_clocks([table_id for table_id, guild_id in found if guild_id in back], announce=True)
        for guild_id in back:
            is_still_back = self._outages.get(guild_id)  # The server may have gone down again meanwhile.
            if is_still_back:
                del self._outages[guild_id]

    async def _restart_clocks(self, table_ids: list[int], *, announce: bool) -> None:
        """Saves a fresh clock for each of these tables, a few at a time. With `announce`, players will be told."""
        change = partial(timeouts.restart_clock, announce=announce)
        for start in range(0, len(table_ids), AT_ONCE):
            some = table_ids[start : start + AT_ONCE]
            await asyncio.gather(*(self._change_or_set_aside(table_id, change) for table_id in some))
            if not self._storage_error:
                self._last_tick = now()  # The time that this takes is not to be mistaken for sleep.

    async def _time_out(self, due: list[queries.Owned]) -> None:
        """Times out those of these tables whose deadlines have passed, and whose players could be heard.

        It takes only as many as can be shown in about a second. The rest get a little longer to move.
        """
        numbers = {self._shard_of(table.guild_id) for table in due} & self.shards.keys()
        self._asked_at = {number: when for number, when in self._asked_at.items() if number in numbers}
        running = {number for number in numbers if await self._probe_shard(number)}
        overdue = [table for table in due if table.at <= now()]
        ready = [table.id for table in overdue if self._shard_of(table.guild_id) in running]
        ready = [table_id for table_id in ready if table_id not in self._timing_out]
        ready = ready[: self._room_for_requests(Priority.DEADLINE)]
        self._timing_out.update(ready)
        for start in range(0, len(ready), AT_ONCE):
            some = [self._spawn(self._time_out_one(table_id)) for table_id in ready[start : start + AT_ONCE]]
            await asyncio.wait(some, timeout=0.2)  # A large table's next game takes longer, and goes on by itself.

    async def _time_out_one(self, table_id: int) -> None:
        """Times a table out, if its deadline still stands, and has its board refreshed."""
        try:
            if await self._change_or_set_aside(table_id, timeouts.time_out):
                self._boards.refresh(table_id, Priority.DEADLINE)
        finally:
            self._timing_out.remove(table_id)

    async def _change_or_set_aside(self, table_id: int, change: Callable[[Transaction, int, float], object]) -> object:
        """Runs a change to a table in a transaction, and returns its result.

        A fault in one table must not stop the clock for the others. So any error but a `StorageError` is logged, the
        table is left alone for a while, and None is returned.
        """
        try:
            return await self._db.write(change, table_id, now())
        except StorageError:
            raise
        except Exception:
            log.exception("Table %d is faulty, and is left alone for %d s", table_id, SET_ASIDE)
            self._faulty_until[table_id] = now() + SET_ASIDE
            return None

    def _only_servable(self, found: list[queries.Owned]) -> list[queries.Owned]:
        """Returns these tables, less those that are set aside as faulty or whose server is down or lacks the bot."""
        reachable = (table for table in found if table.guild_id not in self._outages and self._is_in(table.guild_id))
        return [table for table in reachable if self._faulty_until.get(table.id, 0) <= now()]

    async def _probe_shard(self, number: int) -> bool:
        """Checks a shard for a sign of life, notes a long silence as a gap, and says whether its tables may time out.

        discord.py takes a minute to notice a dead connection, so we check before a deadline passes.
        """
        shard = self.shards[number]
        if not shard.connected:
            return False
        if not await self._hears(number):
            self._asked_at.setdefault(number, now())
            return False
        asked_at = self._asked_at.pop(number, now())
        if now() - asked_at > SILENCE:
            shard.begin_gap(asked_at)
            shard.end_gap(now(), store.new_id())
        return shard.may_time_out(now())

    def _refresh(self, neglected: list[queries.Owned]) -> None:
        """Wakes the loops of the boards that chat has pushed out of sight, and then those of these neglected tables.

        It takes only as many as can be shown in about a second, and only neglected tables on a connected shard.
        """
        connected = {number for number, shard in self.shards.items() if shard.connected}
        ours = [table.id for table in neglected if self._shard_of(table.guild_id) in connected]
        unattended = [table_id for table_id in ours if not self._boards.is_refreshing(table_id)]
        out_of_sight = self._boards.channels.tables_out_of_sight(now())
        self._boards.channels.stop_checking_boards_in_sight()
        for table_id in [*out_of_sight, *unattended][: self._room_for_requests(Priority.TIDYING)]:
            self._boards.refresh(table_id, Priority.TIDYING)

    def _room_for_requests(self, priority: Priority) -> int:
        """Returns how many requests the rate limit allows in just over a second, less those queued at this priority."""
        return max(0, round(1.2 * self._limiter.rate) + 1 - self._limiter.waiting[priority])

    def _prune_if_due(self) -> None:
        """Starts removing old rows in the background, once a minute, and forgets tables whose time set aside is up."""
        if now() - self._pruned_at > PRUNE_EVERY:
            self._pruned_at = now()
            self._faulty_until = {table_id: until for table_id, until in self._faulty_until.items() if until > now()}
            self._spawn(self._remove_old_rows())

    async def _remove_old_rows(self) -> None:
        with suppress(StorageError):  # The next tick logs the database's trouble.
            await pruning.prune(self._db, now())


def _due_and_neglected(tx: Transaction, now: float) -> tuple[list[queries.Owned], list[queries.Owned]]:
    """Returns the tables whose deadlines pass within a second or have passed, and those whose boards need seeing to."""
    # Deadlines are fetched a tick early, which gives a quiet shard time to show that it is alive.
    return queries.due(tx, now + 1), queries.neglected(tx, now)
