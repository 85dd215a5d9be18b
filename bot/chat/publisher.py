"""Keeps each board true to its stored game: one draw at a time, always of the newest state, until it lands."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord

from bot.chat.call import DISCORD_FAULTS, Call, describe, now
from bot.chat.channels import Channels
from bot.chat.drawing import Drawing, unreachable
from bot.play import store, upkeep
from bot.play.table import Board
from bot.play.view import View
from bot.screens.board import board
from bot.screens.screen import Screen
from bot.storage.database import Database
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

GATHER = 0.25  # Seconds that a busy competition waits between draws, so that more moves share one.
LONGEST_BACKOFF = 60
LATE = 0.25  # The part of its time that a round or turn may take to appear, before its clock starts again.


class Publisher:
    def __init__(
        self, client: discord.Client, db: Database, spawn: Callable[[Coroutine[Any, Any, None]], object]
    ) -> None:
        self.channels = Channels()
        self._client, self._db, self._spawn = client, db, spawn
        self._words = client.intents.message_content
        self._drawings: dict[int, Drawing] = {}
        self._failures: dict[int, int] = {}
        self._retries: dict[int, asyncio.TimerHandle] = {}

    def in_hand(self, table_id: int) -> bool:
        return table_id in self._drawings or table_id in self._retries

    async def show(
        self, view: View, call: Call | None = None, *, anew: int | None = None, note: str = "", lost: bool = False
    ) -> Board:
        """Bring a board up to date. Call it straight after the use case, so that views arrive in order.

        `anew` asks for a new board in that channel, or with 0 for an ephemeral one. `lost` says that we do not
        know what is on the screen. A fault is not raised: the board catches up by itself.
        """
        table = view.table
        drawing = self._drawings.get(table.id) or self._drawings.setdefault(table.id, Drawing(self._client, view))
        if table.version >= drawing.view.table.version:
            drawing.view = view
        drawing.callers += 1
        try:
            queued = drawing.callers > 1
            if queued and call and call.clicked:
                await call.acknowledge()
            async with drawing.lock:
                drawing.lost |= lost or table.id in self._failures
                if anew is not None or drawing.lost or drawing.drawn < drawing.view.table.version:
                    if queued and not table.private:
                        await asyncio.sleep(GATHER)
                    await self._try(drawing, call, anew, note)
            return drawing.board
        finally:
            drawing.callers -= 1
            if not drawing.callers:
                del self._drawings[table.id]

    async def mend(self, view: View, call: Call) -> None:
        """Only a click can reach an ephemeral board, or one in a closed DM. So a click on a stale one redraws it."""
        stale = call.request.step != view.table.step or not view.table.open
        if stale and call.clicked and (call.clicked.flags.ephemeral or not view.table.board.channel_id):
            await self.show(view, call, lost=True)

    async def settled(self, table_id: int) -> None:
        """Wait a moment for the draw in flight, if there is one."""
        if drawing := self._drawings.get(table_id):
            with suppress(TimeoutError):
                async with asyncio.timeout(3), drawing.lock:
                    pass

    async def catch_up(self, table_id: int, *, deaf: bool = False) -> None:
        if view := await self._db.write(upkeep.catch_up, table_id, now(), deaf=deaf):
            await self.show(view, lost=True)

    async def refresh(self, table_id: int) -> None:
        if table_id not in self._drawings and (view := await self._db.write(upkeep.touch, table_id, now())):
            await self.show(view)

    def close(self) -> None:
        for retry in self._retries.values():
            retry.cancel()

    async def _try(self, drawing: Drawing, call: Call | None, anew: int | None, note: str) -> None:
        table = drawing.view.table
        try:
            await self._draw(drawing, call, anew, note)
        except (*DISCORD_FAULTS, StorageError) as fault:
            if not unreachable(fault):
                self._db.write_soon(store.drawn, table.id, drawing.board, 0, now())
                return self._retry_later(table.id, describe(fault))
            log.info("Table %d is out of reach (%s)", table.id, describe(fault))
            self.channels.track(drawing.board.channel_id, table.id, 0, live=False)
            drawing.board, drawing.drawn = drawing.board._replace(channel_id=0, message_id=0), table.version
            self._db.write_soon(store.drawn, table.id, drawing.board, 0, now())
            self._db.write_soon(upkeep.release, table.id, now())
        drawing.lost = False
        self._failures.pop(table.id, None)
        if retry := self._retries.pop(table.id, None):
            retry.cancel()

    async def _draw(self, drawing: Drawing, call: Call | None, anew: int | None, note: str) -> None:
        stored = drawing.board
        if drawing.drawn == drawing.view.table.version:  # Another board of the same state is owed like any other.
            await self._db.write(store.drawn, drawing.view.table.id, stored, 0, now())
        if drawing.lost and not (call and call.interaction):
            await drawing.search()
        view, began = drawing.view, now()
        table, screen = view.table, board(view, self._words)._replace(note=note)
        shown = bool(call and call.interaction and await drawing.answer(call, screen, anew))
        if not shown and (anew or drawing.board.channel_id):
            if call and call.clicked:
                await call.acknowledge()
            await self._draw_in_channel(drawing, screen, anew)
            shown = True
        if shown and drawing.board.scene != table.scene:
            drawing.board = drawing.board._replace(scene=table.scene, scene_id=drawing.stamp, scene_time=began)
        if not table.private:
            self.channels.track(table.place, table.id, drawing.board.message_id, live=table.open)
        if drawing.board[:2] != stored[:2]:  # Where the board is must be on disk before the old one goes.
            await self._db.write(store.drawn, table.id, drawing.board, 0, now())
        if drawing.lost and call and call.interaction:
            await drawing.search()
        await drawing.retire_old_boards()
        await drawing.send_notices(view)
        if drawing.drawn < table.version and (table.version == 1 or not table.open):
            log.info("Table %d (%s): %s", table.id, table.kind, table.phase)
        drawing.drawn = table.version
        new_turn = (drawing.board.scene, drawing.board.turn) != (stored.scene, stored.turn)
        since = table.behind or began
        late = new_turn and table.deadline and now() - since > LATE * (table.deadline - since)
        self._db.write_soon(store.drawn, table.id, drawing.board, 0 if late else table.version, now())
        if late:
            self._spawn(self.catch_up(table.id))

    async def _draw_in_channel(self, drawing: Drawing, screen: Screen, anew: int | None) -> None:
        private, channel_id = drawing.view.table.private, drawing.board.channel_id
        if anew or self.channels.buried(channel_id):
            try:
                return await drawing.post(screen, anew or channel_id)
            except discord.Forbidden:
                if private:  # A competition that may no longer post can still edit.
                    raise
        await drawing.edit(screen)

    def _retry_later(self, table_id: int, cause: str) -> None:
        failures = self._failures[table_id] = self._failures.get(table_id, 0) + 1
        if table_id not in self._retries:
            delay = min(0.25 * 2 ** min(failures, 10), LONGEST_BACKOFF)
            log.warning("Table %d was not drawn (%s); trying again in %g s", table_id, cause, delay)
            loop = asyncio.get_running_loop()
            self._retries[table_id] = loop.call_later(delay, lambda: self._spawn(self._retry(table_id)))

    async def _retry(self, table_id: int) -> None:
        self._retries.pop(table_id, None)
        try:
            await self.catch_up(table_id)
        except StorageError as fault:
            self._retry_later(table_id, describe(fault))
        if table_id not in self._retries:
            self._failures.pop(table_id, None)
