"""Lets a table's board be drawn by one task of this process at a time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

PATIENCE = 1  # Seconds that a draw waits for the one before, which may have stalled.


class Locks:
    """Keeps a draw lock for each table that is being drawn.

    The locks only keep a board from flickering. It still comes right if two draws overlap.
    """

    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self._users = Counter[int]()  # By table: how many tasks are inside `hold`, or queued for it.

    def is_in_use(self, table_id: int) -> bool:
        """Says whether any task holds a table's draw lock, waits for it, or has gone ahead without it."""
        return table_id in self._users

    @asynccontextmanager
    async def hold(self, table_id: int, patience: float = PATIENCE) -> AsyncIterator[None]:
        """Holds a table's draw lock for a block. After `patience` seconds of waiting, the block runs without it."""
        lock = self._locks.setdefault(table_id, asyncio.Lock())
        must_queue = self.is_in_use(table_id)
        is_held = False
        self._users[table_id] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience if must_queue else None):
                    is_held = await lock.acquire()
            yield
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
