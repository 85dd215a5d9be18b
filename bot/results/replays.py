"""Checking and judging finished games. A large one is replayed once, however many people ask to review it."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from cachetools import LRUCache

from bot.db import slow
from bot.db.database import Database
from bot.results import history, review
from bot.results.review import Replay, Reviewed

KEPT = 30  # Games, which is room for the longest match with its play-offs.


class Replays:
    def __init__(self, db: Database, spawn: Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]) -> None:
        self._db, self._spawn = db, spawn
        self._shared = LRUCache[int, asyncio.Task[Any]](KEPT)

    async def of_seat(self, game_id: int, seat: int, record: str | None = None) -> Reviewed:
        """Without a `record`, the stored one is read."""
        replay = await (self._db.slowly(partial(review.replay, record)) if record else self._once(game_id))
        return replay.of_seat(seat)

    async def _replay(self, game_id: int) -> Replay:
        return await self._db.slowly(partial(review.replay, await self._db.read(history.record_text, game_id)))

    async def _once(self, game_id: int) -> Replay:
        if game_id not in self._shared:
            self._shared[game_id] = self._spawn(self._replay(game_id))
        is_kept = False
        try:
            replay: Replay = await self._shared[game_id]
            is_kept = len(replay.record.moves) * replay.record.seats > slow.QUICK
            return replay
        finally:
            if not is_kept:
                self._shared.pop(game_id, None)
