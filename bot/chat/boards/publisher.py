"""The way in to the boards. An interaction draws its own board if it can, and a courier does whatever is left."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from typing import Any

from bot.chat.allowance import Priority
from bot.chat.boards import knowledge, ledger
from bot.chat.boards.channels import Channels
from bot.chat.boards.courier import Courier, Lanes
from bot.chat.boards.ephemerals import Ephemerals
from bot.chat.boards.errands import Errands
from bot.chat.boards.knowledge import Ending
from bot.chat.boards.ledger import Attempt, Plan
from bot.chat.boards.plan import Edit, Errand, PostAsReply, Rest, Seen, ShowEphemeral
from bot.chat.call import Call, now
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.screen import Row
from bot.tables.board_state import Message, Snapshot

Spawn = Callable[[Coroutine[Any, Any, None]], object]
Change = Callable[[Transaction], Snapshot]
Beginning = Callable[[Transaction, Snapshot], Attempt | None]


class Publisher:
    def __init__(self, db: Database, errands: Errands, spawn: Spawn) -> None:
        self.channels, self.lanes = Channels(), Lanes()
        self.ephemerals = Ephemerals(errands.wire)
        self._db, self._errands, self._spawn = db, errands, spawn
        self._couriers: dict[int, Courier] = {}

    async def change_by_click(self, call: Call, change: Change, note: Callable[[Snapshot], str]) -> Snapshot:
        """Runs a use case, and answers the click with the board. Most often that takes one commit and one request."""
        table_id = call.clicked_table
        assert table_id
        if table_id in self.lanes.draws:
            snapshot = await self._db.write(change)
            await self._draw(call, table_id, _by_click(call, stale=False), note(snapshot))
            return snapshot

        def change_and_begin(tx: Transaction) -> tuple[Snapshot, Attempt | None]:
            return (snapshot := change(tx)), _by_click(call, stale=False)(tx, snapshot)

        async with self.lanes.turn(table_id):
            snapshot, attempt = await self._db.write(change_and_begin)
            finishing = await self._send(call, attempt, note(snapshot))
        await self._follow_up(call, table_id, finishing)
        return snapshot

    async def mend(self, call: Call, snapshot: Snapshot) -> None:
        """For a click that changed nothing. If its button is not on the right board, it may be on a wrong one."""
        table_id, click = snapshot.view.id, call.request.click
        rows = [block for block in self._errands.board(snapshot.view).blocks if isinstance(block, Row)]
        if click and all(button.target != click.id for row in rows for button in row.buttons):
            await self._draw(call, table_id, _by_click(call, stale=True), "")
        elif snapshot.board_state.channel_id and not snapshot.shown:
            self.tend(table_id)

    async def show_anew(self, call: Call, table_id: int, channel_id: int | None, note: str = "") -> None:
        """Answers with a new board in that channel, or with None an ephemeral one."""
        old = self.ephemerals.of(call, table_id)
        await self._show_anew(call, table_id, channel_id, note)
        if old and (channel_id or not call.unshown):
            self._spawn(self.ephemerals.retire(call, table_id, old))

    async def _show_anew(self, call: Call, table_id: int, channel_id: int | None, note: str) -> None:
        if channel_id and not (call.unanswered and channel_id == call.request.channel_id):
            return await self._post(call, table_id, channel_id, note)

        def begin(tx: Transaction, snapshot: Snapshot) -> Attempt | None:
            if not channel_id:
                return ledger.begin(tx, snapshot, Seen(ephemeral=True), ShowEphemeral(), now())
            # An answer that was put off is private, so it can no longer be the board.
            if call.unanswered:
                return ledger.begin(tx, snapshot, Seen(reply_in=channel_id), PostAsReply(channel_id), now())
            return None

        await self._draw(call, table_id, begin, note, post_in=channel_id)

    def tend(
        self, table_id: int, priority: Priority = Priority.MOVE, post_in: int | None = None, note: str = ""
    ) -> asyncio.Future[None]:
        """Has a board brought up to date through its channel. The future is done after the first try."""
        if table_id not in self._couriers:
            self._couriers[table_id] = Courier(table_id, self._db, self._errands, self.lanes, self.channels)
            self._spawn(self._run_courier(table_id))
        return self._couriers[table_id].wake(priority, post_in, note)

    def stop(self, channel_id: int) -> None:
        """For a server that the bot has left, where a minute of refusals would end the game."""
        if (watch := self.channels.pop(channel_id, None)) and watch.table_id in self._couriers:
            self._couriers[watch.table_id].is_stopped = True

    @property
    def busy(self) -> bool:
        return bool(self._couriers)

    def is_tending(self, table_id: int) -> bool:
        return table_id in self._couriers or table_id in self.lanes.draws

    async def messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        if watch := self.channels.get(channel_id):
            for message_id in set(watch.latest) & set(message_ids):
                watch.latest.remove(message_id)
            plan = await self._db.write(ledger.messages_deleted, watch.table_id, message_ids, now())
            if plan and not plan.snapshot.shown:
                self.tend(watch.table_id)

    async def is_shown(self, table_id: int) -> bool:
        """After another try through its channel, which may take a search, a post and an edit."""
        await self.tend(table_id)
        for _ in range(8):
            snapshot = await self._db.write(ledger.load, table_id)
            if not snapshot or snapshot.shown or not snapshot.board_state.channel_id:
                return snapshot is not None and snapshot.shown
            await asyncio.sleep(0.25)
        return False

    async def _post(self, call: Call, table_id: int, channel_id: int, note: str) -> None:
        posted = self.tend(table_id, post_in=channel_id, note=note)
        if call.interaction:  # It is too late, or the wrong place, to answer with the board.
            call.unshown, self._couriers[table_id].mover = table_id, call
        await posted

    async def _run_courier(self, table_id: int) -> None:
        try:
            await self._couriers[table_id].run()
        finally:
            del self._couriers[table_id]

    async def _draw(self, call: Call, table_id: int, begin: Beginning, note: str, post_in: int | None = None) -> None:
        def load_and_begin(tx: Transaction) -> Attempt | None:
            return begin(tx, snapshot) if (snapshot := ledger.load(tx, table_id)) else None

        async with self.lanes.turn(table_id):
            attempt = await self._db.write(load_and_begin)
            finishing = await self._send(call, attempt, note)
        if post_in and not attempt:
            await self._post(call, table_id, post_in, note)
        else:
            await self._follow_up(call, table_id, finishing)

    async def _send(self, call: Call, attempt: Attempt | None, note: str) -> asyncio.Future[Plan | None] | None:
        """Returns the write that notes how it went. The next draw need not wait for that, since writes keep order."""
        if not attempt:
            return None
        self.channels.track(attempt.snapshot)
        report = await self._errands.through_interaction(attempt, call, note)
        if report.ending is not Ending.DONE:
            call.unshown = attempt.snapshot.view.id
        elif isinstance(attempt.errand, ShowEphemeral):
            self.ephemerals.note(call, attempt.snapshot.view)
        return self._db.write_soon(ledger.finish, attempt, report, now())

    async def _follow_up(self, call: Call, table_id: int, finishing: asyncio.Future[Plan | None] | None) -> None:
        if finishing and (plan := await finishing):
            self.channels.track(plan.snapshot)
            if plan.step == Rest():
                return
        self.tend(table_id)
        self._couriers[table_id].mover = call


def _by_click(call: Call, *, stale: bool) -> Beginning:
    def begin(tx: Transaction, snapshot: Snapshot) -> Attempt | None:
        assert call.clicked
        errand: Errand
        channel_id = call.request.channel_id or snapshot.board_state.channel_id  # Discord may leave it out.
        if call.clicked.flags.ephemeral or not channel_id:
            seen, errand = Seen(ephemeral=snapshot.view.private), ShowEphemeral()
        else:
            message = Message(channel_id, call.clicked.id)
            knowledge.clicked(snapshot.board_state, message, stale=stale)
            seen, errand = Seen(clicked=message), Edit(message)
        return ledger.begin(tx, snapshot, seen, errand, now())

    return begin
