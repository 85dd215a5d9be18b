"""Verifies and judges finished games. A large one is replayed once, however many people ask to review it."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from cachetools import LRUCache

from bot.db import slow
from bot.db.database import Database
from bot.results import history, review
from bot.results.review import Replay, Reviewed

KEPT = 30  # The most replays in the cache, which is room for the longest match with its play-offs.


class Replays:
    """Replays games on the thread for slow work, and caches the replays of large ones."""

    def __init__(self, db: Database, spawn: Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]) -> None:
        self._db, self._spawn = db, spawn
        self._shared = LRUCache[int, asyncio.Task[Any]](KEPT)

    async def of_seat(self, game_id: int, seat: int, record: str | None = None) -> Reviewed:
        """Verifies a finished game, and returns its review for one seat. Raises `Mismatch` if it does not verify.

        `record` is the game's record as JSON. Without it, the stored one is read.
        """
        replay = await (self._db.slowly(partial(review.replay, record)) if record else self._shared_replay(game_id))
        return replay.of_seat(seat)

    async def _replay(self, game_id: int) -> Replay:
        """Reads a game's stored record, and verifies and judges it on the thread for slow work."""
        return await self._db.slowly(partial(review.replay, await self._db.read(history.record_text, game_id)))

    async def _shared_replay(self, game_id: int) -> Replay:
        """Returns a stored game's replay, from one task that is shared by all who ask while it runs.

        The task stays in the cache afterwards only if it succeeded and the game is a large one.
        """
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
