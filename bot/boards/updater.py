"""The way in to the boards. An interaction draws its own board if it can, and an `UpdateLoop` does the rest."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from typing import Any

from bot.boards import state, transactions
from bot.boards.channels import Channels
from bot.boards.ephemerals import Ephemerals
from bot.boards.loop import Locks, UpdateLoop
from bot.boards.plan import BoardRequest, Edit, PostAsReply, Rest, Seen, ShowEphemeral
from bot.boards.sender import BoardSender
from bot.boards.state import Status
from bot.boards.transactions import Attempt, Plan
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.messaging.context import Context
from bot.messaging.rate_limiter import Priority
from bot.screen import Row
from bot.tables.board_state import Message, Snapshot

Spawn = Callable[[Coroutine[Any, Any, None]], object]
Change = Callable[[Transaction], Snapshot]
Beginning = Callable[[Transaction, Snapshot], Attempt | None]


class BoardUpdater:
    def __init__(self, db: Database, sender: BoardSender, spawn: Spawn) -> None:
        self.channels, self.locks = Channels(), Locks()
        self.ephemerals = Ephemerals()
        self._db, self._sender, self._spawn = db, sender, spawn
        self._loops: dict[int, UpdateLoop] = {}

    async def change_by_click(self, ctx: Context, change: Change, note: Callable[[Snapshot], str]) -> Snapshot:
        """Runs a use case, and answers the click with the board. Most often that takes one commit and one request."""
        table_id = ctx.clicked_table
        assert table_id
        if table_id in self.locks.draws:
            snapshot = await self._db.write(change)
            await self._draw(ctx, table_id, _by_click(ctx, stale=False), note(snapshot))
            return snapshot

        def change_and_begin(tx: Transaction) -> tuple[Snapshot, Attempt | None]:
            return (snapshot := change(tx)), _by_click(ctx, stale=False)(tx, snapshot)

        async with self.locks.turn(table_id):
            snapshot, attempt = await self._db.write(change_and_begin)
            finishing = await self._send(ctx, attempt, note(snapshot))
        await self._follow_up(ctx, table_id, finishing)
        return snapshot

    async def redraw_if_stale(self, ctx: Context, snapshot: Snapshot) -> None:
        """For a click that changed nothing. If its button is not on the right board, it may be on a wrong one."""
        table_id, click = snapshot.view.id, ctx.request.click
        rows = [block for block in self._sender.board(snapshot.view).blocks if isinstance(block, Row)]
        if (
            click
            and click.subject == table_id
            and all(button.target != click.id for row in rows for button in row.buttons)
        ):
            await self._draw(ctx, table_id, _by_click(ctx, stale=True), "")
        elif snapshot.board_state.channel_id and not snapshot.shown:
            self.refresh(table_id)

    async def show_anew(self, ctx: Context, table_id: int, channel_id: int | None, note: str = "") -> None:
        """Answers with a new board in that channel, or with None an ephemeral one."""
        old = self.ephemerals.of(ctx, table_id)
        await self._show_anew(ctx, table_id, channel_id, note)
        if old and (channel_id or not ctx.unshown):
            self._spawn(self.ephemerals.retire(ctx, table_id, old))

    async def _show_anew(self, ctx: Context, table_id: int, channel_id: int | None, note: str) -> None:
        if channel_id and not (ctx.unanswered and channel_id == ctx.request.channel_id):
            return await self._post(ctx, table_id, channel_id, note)

        def begin(tx: Transaction, snapshot: Snapshot) -> Attempt | None:
            if not channel_id:
                return transactions.begin(tx, snapshot, Seen(ephemeral=True), ShowEphemeral(), now())
            # An answer that was put off is private, so it can no longer be the board.
            if ctx.unanswered:
                return transactions.begin(tx, snapshot, Seen(reply_in=channel_id), PostAsReply(channel_id), now())
            return None

        await self._draw(ctx, table_id, begin, note, post_in=channel_id)

    def refresh(
        self, table_id: int, priority: Priority = Priority.MOVE, post_in: int | None = None, note: str = ""
    ) -> asyncio.Future[None]:
        """Has a board brought up to date through its channel. The future is done after the first try."""
        if table_id not in self._loops:
            self._loops[table_id] = UpdateLoop(table_id, self._db, self._sender, self.locks, self.channels)
            self._spawn(self._run_loop(table_id))
        return self._loops[table_id].wake(priority, post_in, note)

    def stop(self, channel_id: int) -> None:
        """For a server that the bot has left, where a minute of refusals would end the game."""
        if (position := self.channels.pop(channel_id, None)) and position.table_id in self._loops:
            self._loops[position.table_id].is_stopped = True

    @property
    def busy(self) -> bool:
        return bool(self._loops)

    def is_refreshing(self, table_id: int) -> bool:
        return table_id in self._loops or table_id in self.locks.draws

    async def messages_deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        if position := self.channels.get(channel_id):
            for message_id in set(position.latest) & set(message_ids):
                position.latest.remove(message_id)
            plan = await self._db.write(transactions.messages_deleted, position.table_id, message_ids, now())
            if plan and not plan.snapshot.shown:
                self.refresh(position.table_id)

    async def is_shown(self, table_id: int) -> bool:
        """After another try through its channel, which may take a search, a post and an edit."""
        await self.refresh(table_id)
        for _ in range(8):
            snapshot = await self._db.write(transactions.load, table_id)
            if not snapshot or snapshot.shown or not snapshot.board_state.channel_id:
                return snapshot is not None and snapshot.shown
            await asyncio.sleep(0.25)
        return False

    async def _post(self, ctx: Context, table_id: int, channel_id: int, note: str) -> None:
        posted = self.refresh(table_id, post_in=channel_id, note=note)
        if ctx.interaction:  # It is too late, or the wrong place, to answer with the board.
            ctx.unshown, self._loops[table_id].mover = table_id, ctx
        await posted

    async def _run_loop(self, table_id: int) -> None:
        try:
            await self._loops[table_id].run()
        finally:
            del self._loops[table_id]

    async def _draw(self, ctx: Context, table_id: int, begin: Beginning, note: str, post_in: int | None = None) -> None:
        def load_and_begin(tx: Transaction) -> Attempt | None:
            return begin(tx, snapshot) if (snapshot := transactions.load(tx, table_id)) else None

        async with self.locks.turn(table_id):
            attempt = await self._db.write(load_and_begin)
            finishing = await self._send(ctx, attempt, note)
        if post_in and not attempt:
            await self._post(ctx, table_id, post_in, note)
        else:
            await self._follow_up(ctx, table_id, finishing)

    async def _send(self, ctx: Context, attempt: Attempt | None, note: str) -> asyncio.Future[Plan | None] | None:
        """Returns the write that notes how it went. The next draw need not wait for that, since writes keep order."""
        if not attempt:
            return None
        self.channels.track(attempt.snapshot)
        result = await self._sender.through_interaction(attempt, ctx, note)
        if result.status is not Status.DONE:
            ctx.unshown = attempt.snapshot.view.id
        elif isinstance(attempt.step, ShowEphemeral):
            self.ephemerals.note(ctx, attempt.snapshot.view)
        return self._db.write_soon(transactions.finish, attempt, result, now())

    async def _follow_up(self, ctx: Context, table_id: int, finishing: asyncio.Future[Plan | None] | None) -> None:
        if finishing and (plan := await finishing):
            self.channels.track(plan.snapshot)
            if plan.step == Rest():
                return
        self.refresh(table_id)
        self._loops[table_id].mover = ctx


def _by_click(ctx: Context, *, stale: bool) -> Beginning:
    def begin(tx: Transaction, snapshot: Snapshot) -> Attempt | None:
        assert ctx.clicked
        step: BoardRequest
        channel_id = ctx.request.channel_id or snapshot.board_state.channel_id  # Discord may leave it out.
        if ctx.clicked.flags.ephemeral or not channel_id:
            seen, step = Seen(ephemeral=snapshot.view.private), ShowEphemeral()
        else:
            message = Message(channel_id, ctx.clicked.id)
            state.clicked(snapshot.board_state, message, stale=stale)
            seen, step = Seen(clicked=message), Edit(message)
        return transactions.begin(tx, snapshot, seen, step, now())

    return begin
