"""Running one table's errands through its channel, until there is nothing left to do."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from bot.chat.allowance import Priority
from bot.chat.boards import ledger
from bot.chat.boards.channels import Channels, Watch
from bot.chat.boards.errands import Errands, route
from bot.chat.boards.knowledge import Ending, Report
from bot.chat.boards.ledger import Attempt
from bot.chat.boards.plan import Chat, Delete, Draw, Errand, PingTurn, Post, RemoveButtons, Rest, Seen, Wait
from bot.chat.call import Call, now
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.screens import replies

GATHER = 0.25  # Seconds between draws at a busy shared table, so that more moves share one.
LONGEST_WAIT = 6  # Seconds. The clock sees to anything that is due later than that.
LONGEST_BACKOFF = 60
LONGEST_REFUSED_BACKOFF = 15
TURN_LASTS = 0.3  # Seconds for which a turn under the rate limits is good.
PATIENCE = 1  # Seconds that a draw waits for the one before, which may have stalled.


class Lanes:
    """One draw at a time for each table, so that its board does not flicker. The ledger copes if two overlap."""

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


class Courier:
    def __init__(self, table_id: int, db: Database, errands: Errands, lanes: Lanes, channels: Channels) -> None:
        self._table_id, self._db, self._errands, self._lanes, self._channels = table_id, db, errands, lanes, channels
        self.mover: Call | None = None  # The interaction to tell if the ping that it leads to is refused.
        self._priority = Priority.TIDYING
        self._post_in: int | None = None
        self._note = ""
        self._watch: Watch | None = None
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
        async with self._lanes.turn(self._table_id):
            pass  # Clicks go first, since they draw for free.
        self._news, listening = False, len(self._listeners)
        if not (plan := await self._db.write(ledger.look, self._table_id, self._seen(), now())):
            return False
        watched, self._watch = self._watch, self._channels.track(plan.snapshot)
        if self._watch is not watched and self._seen().chat is not Chat.QUIET:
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
            case errand if report := await self._run(errand):
                self._tell(listening)
                await self._take_stock(errand, report.ending)
        return True

    async def _run(self, errand: Errand) -> Report | None:
        """None if the errand was overtaken by events before it set out."""
        priority = Priority.TIDYING if isinstance(errand, RemoveButtons | Delete) else self._priority
        turn = self._errands.wire.turn(*route(errand), priority)
        if priority is Priority.MOVE:
            await turn  # Nothing more urgent can come up, and it keeps its place in the queue.
        elif not await self._unless_woken(turn):
            return None
        self._turn_ends = math.inf if self._missed_a_turn else now() + TURN_LASTS
        if not isinstance(errand, Draw):
            return await self._send(errand, "")
        async with self._lanes.turn(self._table_id):
            return await self._send(errand, self._note)

    async def _send(self, errand: Errand, note: str) -> Report | None:
        seen = self._seen()
        if not (attempt := await self._db.write(self._begin, seen, errand)):
            return None
        if isinstance(errand, Post):
            self._post_in = None
            if self._watch and seen.chat is not Chat.QUIET:
                self._watch.moved_at = now()
        report = await self._errands.through_channel(attempt, note)
        if report.ending is Ending.DONE and note == self._note:
            self._note = ""
        if plan := await self._db.write(ledger.finish, attempt, report, now()):
            self._watch = self._channels.track(plan.snapshot)
        return report

    def _begin(self, tx: Transaction, seen: Seen, errand: Errand) -> Attempt | None:
        # All who got their turn while the database was stalled would otherwise set out at once, and be refused.
        self._missed_a_turn = now() > self._turn_ends
        snapshot = None if self._missed_a_turn else ledger.load(tx, self._table_id)
        return ledger.begin(tx, snapshot, seen, errand, now()) if snapshot else None

    async def _take_stock(self, errand: Errand, ending: Ending) -> None:
        is_refused = ending in (Ending.SHUT_OUT, Ending.REJECTED)
        if is_refused and isinstance(errand, PingTurn) and (mover := self.mover):
            self.mover = None
            await mover.tell(replies.NOT_PINGED)
        if ending is not Ending.DONE and (ending is not Ending.GONE or isinstance(errand, Post)):
            self._failures += 1
            longest = LONGEST_REFUSED_BACKOFF if is_refused else LONGEST_BACKOFF
            await self._unless_woken(asyncio.sleep(min(0.25 * 2 ** min(self._failures, 10), longest)))
        elif isinstance(errand, Draw):
            self._failures = 0
            if self._news and self._watch:
                await asyncio.sleep(GATHER)

    def _seen(self) -> Seen:
        return Seen(post_in=self._post_in, chat=self._watch.chat(now()) if self._watch else Chat.QUIET)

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
