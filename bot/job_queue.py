"""Limits on reviews, exports and deletions: on how many run at once, never on their size."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary


class JobQueue:
    """Each person has one job in the queue at a time, so that nobody can fill it."""

    def __init__(self, at_once: int) -> None:
        self._places = asyncio.Semaphore(at_once)
        self._people = WeakValueDictionary[int, asyncio.Lock]()

    @asynccontextmanager
    async def turn(self, user_id: int) -> AsyncIterator[None]:
        async with self._people.setdefault(user_id, asyncio.Lock()), self._places:
            yield
