"""Keeps each board true to its stored game: one draw at a time, always of the newest state, until it lands."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord
from msgspec.structs import replace

from bot.chat.call import DISCORD_FAULTS, Call, describe, now
from bot.chat.channels import Channels
from bot.chat.drawing import Drawing, unreachable
from bot.chat.placing import InPlace, Place, PostIn
from bot.core import language
from bot.core.screen import Screen
from bot.core.view import InChannel
from bot.play import store, upkeep
from bot.play.board import Board, Snapshot
from bot.screens.boards import board
from bot.storage.database import Database
from bot.storage.errors import StorageError

log = logging.getLogger(__name__)

IN_PLACE = InPlace()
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
        self,
        snapshot: Snapshot,
        call: Call | None = None,
        place: Place = IN_PLACE,
        *,
        note: str = "",
        lost: bool = False,
    ) -> Board:
        """Bring a board up to date. Call it straight after the use case, so that views arrive in order.

        `lost` says that we do not know what is on the screen. A fault is not raised: the board catches up by itself.
        """
        view = snapshot.view
        drawing = self._drawings.setdefault(view.table_id, Drawing(self._client, snapshot))
        if snapshot.version >= drawing.snapshot.version:
            drawing.snapshot = snapshot
        drawing.callers += 1
        try:
            queued = drawing.callers > 1
            if queued and call and call.clicked:
                await call.acknowledge()
            async with drawing.lock:
                drawing.lost |= lost or view.table_id in self._failures
                if place != IN_PLACE or drawing.lost or drawing.drawn < drawing.snapshot.version:
                    if queued and not view.private:
                        await asyncio.sleep(GATHER)
                    await self._try(drawing, call, place, note)
            return drawing.board
        finally:
            drawing.callers -= 1
            if not drawing.callers:
                del self._drawings[view.table_id]

    async def mend(self, snapshot: Snapshot, call: Call) -> None:
        """Only a click can reach an ephemeral board, or one in a closed DM. So a click on a stale one redraws it."""
        stale = call.request.is_for_another_step(snapshot.view.step) or not snapshot.view.open
        if stale and call.clicked and (call.clicked.flags.ephemeral or not snapshot.board.channel_id):
            await self.show(snapshot, call, lost=True)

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
        if table_id not in self._drawings and (view := await self._db.write(upkeep.redraw, table_id, now())):
            await self.show(view)

    def close(self) -> None:
        for retry in self._retries.values():
            retry.cancel()

    async def _try(self, drawing: Drawing, call: Call | None, place: Place, note: str) -> None:
        view, version = drawing.snapshot.view, drawing.snapshot.version
        try:
            await self._draw(drawing, call, place, note)
        except (*DISCORD_FAULTS, StorageError) as fault:
            if not unreachable(fault):
                self._db.write_soon(store.remember_board, view.table_id, drawing.board, now())
                return self._retry_later(view.table_id, describe(fault))
            log.info("Table %d is out of reach (%s)", view.table_id, describe(fault))
            self.channels.track(drawing.board.channel_id or 0, view.table_id, 0, live=False)
            drawing.board, drawing.drawn = replace(drawing.board, channel_id=None, message_id=None), version
            self._db.write_soon(store.remember_board, view.table_id, drawing.board, now())
            self._db.write_soon(upkeep.release, view.table_id, now())
        drawing.lost = False
        self._failures.pop(view.table_id, None)
        if retry := self._retries.pop(view.table_id, None):
            retry.cancel()

    async def _draw(self, drawing: Drawing, call: Call | None, place: Place, note: str) -> None:
        stored = drawing.board
        if drawing.drawn == drawing.snapshot.version:  # Another board of the same state is owed like any other.
            await self._db.write(store.remember_board, drawing.snapshot.view.table_id, stored, now())
        if drawing.lost and not (call and call.interaction):
            await drawing.search()
        snapshot, began = drawing.snapshot, now()
        view, screen = snapshot.view, board(snapshot.view, language.ENGLISH, self._words).under(note)
        shown = bool(call and call.interaction and await drawing.answer(call, screen, place))
        if not shown and (isinstance(place, PostIn) or drawing.board.channel_id):
            if call and call.clicked:
                await call.acknowledge()
            await self._draw_in_channel(drawing, screen, place)
            shown = True
        if shown and drawing.board.asked != snapshot.question:
            drawing.board = replace(drawing.board, asked=snapshot.question, asked_id=drawing.stamp, asked_time=began)
        if isinstance(view.venue, InChannel):
            self.channels.track(view.venue.channel_id, view.table_id, drawing.board.message_id or 0, live=view.open)
        if drawing.board.posted != stored.posted:  # Where the board is must be on disk before the old one goes.
            await self._db.write(store.remember_board, view.table_id, drawing.board, now())
        if drawing.lost and call and call.interaction:
            await drawing.search()
        await drawing.retire_old_boards()
        await drawing.send_notices(snapshot)
        if drawing.drawn < snapshot.version and (snapshot.version == 1 or not view.open):
            log.info("Table %d (%s): %s", view.table_id, view.kind, view.phase)
        drawing.drawn = snapshot.version
        new_turn = (drawing.board.asked, drawing.board.turn) != (stored.asked, stored.turn)
        since = snapshot.behind or began
        late = new_turn and view.deadline and now() - since > LATE * (view.deadline - since)
        if late:
            self._db.write_soon(store.remember_board, view.table_id, drawing.board, now())
            self._spawn(self.catch_up(view.table_id))
        else:
            self._db.write_soon(store.mark_drawn, view.table_id, drawing.board, snapshot.version, now())

    async def _draw_in_channel(self, drawing: Drawing, screen: Screen, place: Place) -> None:
        private = drawing.snapshot.view.private
        channel_id = place.channel_id if isinstance(place, PostIn) else drawing.board.channel_id
        if channel_id and (isinstance(place, PostIn) or self.channels.buried(channel_id)):
            try:
                return await drawing.post(screen, channel_id)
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
