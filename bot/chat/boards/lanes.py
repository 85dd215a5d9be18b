"""One draw at a time for each table, so that its board does not flicker back to an older state.

This is only for looks. If two draws do overlap, here or between processes, the ledger sorts it out.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

PATIENCE = 1  # Seconds that a draw waits for the one before, which may have stalled.


@dataclass(slots=True)
class Lane:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    users: int = 0


class Lanes:
    def __init__(self) -> None:
        self._lanes: dict[int, Lane] = {}

    def busy(self, table_id: int) -> bool:
        return table_id in self._lanes

    @asynccontextmanager
    async def turn(self, table_id: int, patience: float = PATIENCE) -> AsyncIterator[None]:
        lane, held = self._lanes.setdefault(table_id, Lane()), False
        lane.users += 1
        try:
            if lane.users == 1:
                held = await lane.lock.acquire()
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(patience):
                        held = await lane.lock.acquire()
            yield
        finally:
            if held:
                lane.lock.release()
            lane.users -= 1
            if not lane.users:
                del self._lanes[table_id]

    async def clear(self, table_id: int, patience: float = PATIENCE) -> None:
        """Waits for the draws that are under way or queued."""
        async with self.turn(table_id, patience):
            pass
