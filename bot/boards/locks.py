"""Lets a table's board be drawn by one task of this process at a time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.messaging.sender import TIMEOUT

# The seconds that a draw waits for the one before it:
PATIENCE = 1  # At a private board. It then goes ahead, since the other may have stalled and one person is waiting.
TAPS_PATIENCE = 0.15  # For a tap on a channel's board. It then draws nothing, so as to be answered in time.
LOOPS_PATIENCE = TIMEOUT + 1  # For the loop of a channel's board, which outwaits any request.


class Locks:
    """Keeps a draw lock for each table that is being drawn.

    The locks keep an older draw from landing on top of a newer one. A board still comes right if two draws overlap.
    """

    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self._users = Counter[int]()  # By table: how many tasks are inside `hold`, or queued for it.

    def is_in_use(self, table_id: int) -> bool:
        """Says whether any task holds a table's draw lock, waits for it, or has gone ahead without it."""
        return table_id in self._users

    @asynccontextmanager
    async def hold(self, table_id: int, patience: float = PATIENCE) -> AsyncIterator[bool]:
        """Holds a table's draw lock for a block, and yields True.

        After `patience` seconds of waiting, it yields False, and the block runs without the lock.
        """
        lock = self._locks.setdefault(table_id, asyncio.Lock())
        must_queue = self.is_in_use(table_id)
        is_held = False
        self._users[table_id] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience if must_queue else None):
                    is_held = await lock.acquire()
            yield is_held
        finally:
            if is_held:
                lock.release()
            self._users[table_id] -= 1
            if not self._users[table_id]:
                del self._locks[table_id], self._users[table_id]

    async def wait_for_draws(self, table_id: int, patience: float = PATIENCE) -> None:
        """Waits until a table's draws that are under way or queued have ended, for at most `patience` seconds."""
        async with self.hold(table_id, patience):
            return  # Tasks get the lock in the order in which they asked, so every earlier draw has had it.
