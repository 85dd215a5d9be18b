"""Making one table's board requests through its channel, until there is nothing left to do."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from bot.boards import transactions
from bot.boards.channels import BoardPosition, Channels
from bot.boards.plan import BoardRequest, Chat, Delete, Draw, PingTurn, Post, RemoveButtons, Rest, Search, Seen, Wait
from bot.boards.sender import BoardSender, route
from bot.boards.state import RequestResult, Status
from bot.boards.transactions import Attempt
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.messaging.context import Context
from bot.messaging.rate_limiter import Priority

GATHER = 0.25  # Seconds between draws at a busy shared table, so that more moves share one.
LONGEST_WAIT = 6  # Seconds. The clock sees to anything that is due later than that.
LONGEST_BACKOFF = 60
LONGEST_REFUSED_BACKOFF = 15
TURN_LASTS = 0.3  # Seconds for which a turn under the rate limits is good.
PATIENCE = 1  # Seconds that a draw waits for the one before, which may have stalled.


class Locks:
    """One draw at a time for each table, so that its board does not flicker. It is safe if two overlap."""

    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self.draws = Counter[int]()  # By table: those that are under way or queued.

    @asynccontextmanager
    async def turn(self, table_id: int, patience: float = PATIENCE) -> AsyncIterator[None]:
        lock, held = self._locks.setdefault(table_id, asyncio.Lock()), False
        self.draws[table_id] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience if self.draws[table_id] > 1 else None):
                    held = await lock.acquire()
            yield
        finally:
            if held:
                lock.release()
            self.draws[table_id] -= 1
            if not self.draws[table_id]:
                del self._locks[table_id], self.draws[table_id]


class UpdateLoop:
    def __init__(self, table_id: int, db: Database, sender: BoardSender, locks: Locks, channels: Channels) -> None:
        self._table_id, self._db, self._sender, self._locks, self._channels = table_id, db, sender, locks, channels
        self.mover: Context | None = None  # The interaction to tell if the ping that it leads to is refused.
        self._priority = Priority.TIDYING
        self._post_in: int | None = None
        self._note = ""
        self._position: BoardPosition | None = None
        self._news = self.is_stopped = False
        self._failures = 0
        self._turn_ends, self._missed_a_turn = math.inf, False
        self._pause: asyncio.Task[None] | None = None
        self._listeners: list[asyncio.Future[None]] = []

    def wake(self, priority: Priority, post_in: int | None, note: str) -> asyncio.Future[None]:
        """There is something new to show. The future is done once that has been tried."""
        self._priority, self._news = min(self._priority, priority), True
        self._post_in, self._note = post_in or self._post_in, note or self._note
        if self._pause and priority is not Priority.TIDYING:
            self._pause.cancel()
        self._listeners.append(asyncio.get_running_loop().create_future())
        return self._listeners[-1]

    async def run(self) -> None:
        try:
            while not self.is_stopped and (await self._take_a_step() or self._news):
                pass
        finally:
            self._tell(len(self._listeners))

    async def _take_a_step(self) -> bool:
        """Returns whether there may be more to do."""
        async with self._locks.turn(self._table_id):
            pass  # Clicks go first, since they draw for free.
        self._news, listening = False, len(self._listeners)
        if not (plan := await self._db.write(transactions.look, self._table_id, self._seen(), now())):
            return False
        known, self._position = self._position, self._channels.track(plan.snapshot)
        if self._position is not known and self._seen().chat is not Chat.QUIET:
            return True  # Only now do we know the channel, and that changes the plan.
        if not isinstance(plan.step, Draw):
            self._tell(listening)
            listening = 0  # Whoever starts to listen from here on waits for a later step.
        match plan.step:
            case Rest():
                return False
            case Wait(until) if until - now() > LONGEST_WAIT:
                return False
            case Wait(until):
                await self._unless_woken(asyncio.sleep(until - now()))
            case step if result := await self._run(step):
                self._tell(listening)
                await self._pause_after(step, result.status)
        return True

    async def _run(self, step: BoardRequest) -> RequestResult | None:
        """None if the step was overtaken by events before it set out."""
        if isinstance(step, Search):  # It waits for its own turn.
            self._turn_ends = math.inf
            return await self._send(step, "")
        priority = Priority.TIDYING if isinstance(step, RemoveButtons | Delete) else self._priority
        turn = self._sender.sender.turn(*route(step), priority)
        if priority is Priority.MOVE:
            await turn  # Nothing more urgent can come up, and it keeps its place in the queue.
        elif not await self._unless_woken(turn):
            return None
        self._turn_ends = math.inf if self._missed_a_turn else now() + TURN_LASTS
        if not isinstance(step, Draw):
            return await self._send(step, "")
        async with self._locks.turn(self._table_id):
            return await self._send(step, self._note)

    async def _send(self, step: BoardRequest, note: str) -> RequestResult | None:
        seen = self._seen()
        if not (attempt := await self._db.write(self._begin, seen, step)):
            return None
        if isinstance(step, Post):
            self._post_in = None
            if self._position and seen.chat is not Chat.QUIET:
                self._position.moved_at = now()
        result = await self._sender.through_channel(attempt, note)
        if result.status is Status.DONE and note == self._note:
            self._note = ""
        if plan := await self._db.write(transactions.finish, attempt, result, now()):
            self._position = self._channels.track(plan.snapshot)
        return result

    def _begin(self, tx: Transaction, seen: Seen, step: BoardRequest) -> Attempt | None:
        # All who got their turn while the database was stalled would otherwise set out at once, and be refused.
        self._missed_a_turn = now() > self._turn_ends
        snapshot = None if self._missed_a_turn else transactions.load(tx, self._table_id)
        return transactions.begin(tx, snapshot, seen, step, now()) if snapshot else None

    async def _pause_after(self, step: BoardRequest, status: Status) -> None:
        is_refused = status in (Status.SHUT_OUT, Status.REJECTED)
        if is_refused and isinstance(step, PingTurn) and (mover := self.mover):
            self.mover = None
            await mover.tell("Discord wouldn't let me ping the other player, so tell them yourself.")
        if status is not Status.DONE and (status is not Status.GONE or isinstance(step, Post)):
            self._failures += 1
            longest = LONGEST_REFUSED_BACKOFF if is_refused else LONGEST_BACKOFF
            await self._unless_woken(asyncio.sleep(min(0.25 * 2 ** min(self._failures, 10), longest)))
        elif isinstance(step, Draw):
            self._failures = 0
            if self._news and self._position:
                await asyncio.sleep(GATHER)

    def _seen(self) -> Seen:
        return Seen(post_in=self._post_in, chat=self._position.chat(now()) if self._position else Chat.QUIET)

    async def _unless_woken(self, waiting: Coroutine[Any, Any, None]) -> bool:
        """Returns whether the wait came to its end."""
        if self._news:
            waiting.close()
            return False
        self._pause = pause = asyncio.create_task(waiting)
        try:
            await asyncio.wait([pause])
            return not pause.cancelled()
        finally:
            self._pause = None
            pause.cancel()

    def _tell(self, count: int) -> None:
        for listener in self._listeners[:count]:
            if not listener.done():
                listener.set_result(None)
        self._listeners = [listener for listener in self._listeners if not listener.done()]
