"""Limits how many reviews, exports and deletions run at once. It never limits their size."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary


class JobQueue:
    """Runs a few jobs at once. Each person has one job in the queue at a time, so that nobody can fill it."""

    def __init__(self, at_once: int) -> None:
        self._places = asyncio.Semaphore(at_once)
        self._people = WeakValueDictionary[int, asyncio.Lock]()

    @asynccontextmanager
    async def turn(self, user_id: int) -> AsyncIterator[None]:
        """Waits for this person's earlier jobs and then for a free place, and holds that place during the block."""
        async with self._people.setdefault(user_id, asyncio.Lock()), self._places:
            yield
