"""Checking and judging finished games. A large one is replayed once, however many people ask to review it."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from bot.core import match_records
from bot.core.match import Match
from bot.db.database import Database
from bot.play import reports, slow
from bot.play.reports import Replay, Reviewed
from bot.storage import matches, results

T = TypeVar("T")

KEPT = 30  # Games and matches, which is room for the longest match with its play-offs.


class Replays:
    def __init__(self, db: Database, spawn: Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]) -> None:
        self._db, self._spawn = db, spawn
        self._shared: OrderedDict[int, asyncio.Task[Any]] = OrderedDict()

    async def games(self, user_id: int, table_id: int | None) -> tuple[int, list[Reviewed]]:
        """That table, or their last, with their games there. They go one by one, so a long match takes its turn."""
        reviewed = []
        for result in await self._db.read(reports.last_results, user_id, table_id):
            replay = await self._once(result.game_id, self._replay, keep=_is_large)
            reviewed.append(replay.of_seat(result.seat))
        return result.table_id, reviewed

    async def match(self, games: list[Reviewed]) -> Match | None:
        """The match that these games are from, once it is over."""
        part = games[0].record.in_match
        return await self._once(int(part.match), partial(self._checked, games), keep=bool) if part else None

    async def _replay(self, game_id: int) -> Replay:
        return await self._db.slowly(partial(reports.replay, await self._db.read(results.record_text, game_id)))

    async def _checked(self, games: list[Reviewed], match_id: int) -> Match | None:
        if not (document := await self._db.read(matches.record, match_id)):
            return None
        records = {str(match_id): [each.record for each in games]}
        return await self._db.slowly(partial(match_records.verify, document, records))

    async def _once(self, key: int, work: Callable[[int], Coroutine[Any, Any, T]], keep: Callable[[T], bool]) -> T:
        if key not in self._shared:
            self._shared[key] = self._spawn(work(key))
        task, is_kept = self._shared[key], False
        try:
            result: T = await task
            is_kept = keep(result)
            return result
        finally:
            if not is_kept:
                self._shared.pop(key, None)
            while len(self._shared) > KEPT:
                self._shared.popitem(last=False)


def _is_large(replay: Replay) -> bool:
    return len(replay.record.moves) * replay.record.seats > slow.QUICK
