"""Makes one table's board requests through its channel, one after another, until there is nothing left to do."""

import asyncio
import math
from collections.abc import Coroutine
from typing import Any, NamedTuple

from bot.boards import transactions
from bot.boards.channels import BoardPosition, Channels
from bot.boards.locks import LOOPS_PATIENCE, PATIENCE, Locks
from bot.boards.plan import BoardRequest, Chat, Delete, Draw, PingTurn, Post, RemoveButtons, Rest, Search, Seen, Wait
from bot.boards.sender import BoardSender, route
from bot.boards.state import RequestResult, Status
from bot.boards.transactions import Attempt
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.games.view import Phase
from bot.messaging.context import Context
from bot.messaging.rate_limiter import Priority
from bot.tables.board_state import Snapshot

GATHER = 0.25  # Seconds between draws at a busy shared table, so that more moves share one.
LONGEST_WAIT = 6  # Seconds for which a loop stays for work that is not yet due. The clock sees to anything later.
LONGEST_BACKOFF = 60  # Seconds between tries, at most, after a request has failed.
LONGEST_REFUSED_BACKOFF = 15  # Seconds between tries, at most, after Discord has refused a request.
RATE_LIMIT_TURN_LASTS = 0.3  # Seconds for which a turn under the rate limits is good.
# A draw waits until its channel's rate limit would still allow another every so many seconds.
ROOM_LEFT_BY_A_NEW_ROUND, ROOM_LEFT_IN_MID_ROUND = 1.4, 1.0
REFUSALS = (Status.SHUT_OUT, Status.REJECTED)


class Refreshes:
    """Holds what the callers of `BoardUpdater.refresh` have asked of one board, and the futures that they wait on."""

    def __init__(self) -> None:
        self.priority = Priority.TIDYING  # The most urgent priority that any caller has asked for.
        self.post_in: int | None = None  # The channel in which a new board is wanted, until its post has begun.
        self.note = ""  # A line to go above the board, until a draw has shown it.
        self._waiters: list[asyncio.Future[None]] = []

    def add(self, priority: Priority, post_in: int | None, note: str) -> asyncio.Future[None]:
        """Merges one more caller's wishes with the rest, and returns a future for that caller to wait on."""
        self.priority = min(self.priority, priority)  # The lower number is the more urgent.
        self.post_in = post_in or self.post_in
        self.note = note or self.note
        waiter = asyncio.get_running_loop().create_future()
        self._waiters.append(waiter)
        return waiter

    def waiters(self) -> list[asyncio.Future[None]]:
        """Returns the futures of the callers who are waiting now, in a list that later callers do not join."""
        return list(self._waiters)

    def release(self, waiters: list[asyncio.Future[None]]) -> None:
        """Completes these futures, so that their callers go on. A future that is done already is passed over."""
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(None)
        self._waiters = [waiter for waiter in self._waiters if not waiter.done()]


class WakeUp:
    """Remembers that a loop was woken after it last read its table, and lets that cut the loop's waits short."""

    def __init__(self) -> None:
        self.is_set = False
        self._current_wait: asyncio.Task[None] | None = None

    def set(self, *, interrupt: bool) -> None:
        """Notes that the loop has been woken. With `interrupt`, also cancels a wait that is under way."""
        self.is_set = True
        if interrupt and self._current_wait:
            self._current_wait.cancel()

    def clear(self) -> None:
        self.is_set = False

    async def wait_unless_woken(self, waiting: Coroutine[Any, Any, None]) -> bool:
        """Awaits `waiting`, and says whether it ran to its end.

        It is never started if the loop has been woken already, and is cancelled by a wake-up that interrupts.
        """
        if self.is_set:
            waiting.close()
            return False
        self._current_wait = task = asyncio.create_task(waiting)
        try:
            await asyncio.wait([task])
            return not task.cancelled()
        finally:
            self._current_wait = None
            task.cancel()


class Backoff:
    """Counts the requests that have failed since the board was last drawn, to leave ever longer between tries."""

    def __init__(self) -> None:
        self._failures = 0

    def count_failure(self) -> None:
        self._failures += 1

    def reset(self) -> None:
        self._failures = 0

    def seconds(self, *, was_refused: bool) -> float:
        """Returns how long to wait before the next try: half a second after one failure, doubling up to a limit."""
        longest = LONGEST_REFUSED_BACKOFF if was_refused else LONGEST_BACKOFF
        return min(0.25 * 2.0 ** min(self._failures, 10), longest)


class UpdateLoop:
    """Brings one table's board up to date through its channel, by asking `decide` for an action and carrying it out.

    `BoardUpdater` keeps at most one for each table, and drops it when `run` returns.
    """

    def __init__(self, table_id: int, db: Database, sender: BoardSender, locks: Locks, channels: Channels) -> None:
        self._table_id, self._db, self._sender, self._locks, self._channels = table_id, db, sender, locks, channels
        self._refreshes, self._wake_up, self._backoff = Refreshes(), WakeUp(), Backoff()
        self._position: BoardPosition | None = None  # Where a shared table's board is, once the table has been read.
        self._was_too_late = False  # Whether the last request's turn under the rate limits ran out before it began.
        self._is_stopped = False
        self._tell_if_ping_refused: Context | None = None

    def wake(self, priority: Priority, post_in: int | None, note: str) -> asyncio.Future[None]:
        """Has the loop read its table again, since there is something new to show.

        Returns a future that is done once a draw has been tried, or once the loop finds that no draw comes next.
        """
        self._wake_up.set(interrupt=priority is not Priority.TIDYING)
        return self._refreshes.add(priority, post_in, note)

    def stop(self) -> None:
        """Makes `run` return once the action in hand is over."""
        self._is_stopped = True

    def report_refused_ping_to(self, ctx: Context) -> None:
        """Remembers whom to tell if Discord refuses to let the loop ping the player who is awaited."""
        self._tell_if_ping_refused = ctx

    async def run(self) -> None:
        """Carries out actions until none is due soon, or the loop is stopped. Then releases all who still wait."""
        try:
            while not self._is_stopped:
                may_be_more = await self._do_next_action()
                if not may_be_more and not self._wake_up.is_set:
                    return
        finally:
            self._refreshes.release(self._refreshes.waiters())

    async def _do_next_action(self) -> bool:
        """Reads the table, carries out the action that its board needs next, and says whether there may be more."""
        await self._locks.wait_for_draws(self._table_id)  # Clicks go first: they draw outside the rate limits.
        self._wake_up.clear()
        waiters = self._refreshes.waiters()  # A later caller's change may be missing from what is read below.
        plan = await self._db.write(transactions.expire_and_plan, self._table_id, self._seen(), now())
        if not plan:
            return False

        earlier_position = self._position
        self._position = self._channels.track(plan.snapshot)
        if self._position is not earlier_position and self._seen().chat is not Chat.QUIET:
            return True  # The plan was made without knowing of the chat below the board, so it is made again.

        action = plan.action
        if not isinstance(action, Draw):
            self._refreshes.release(waiters)
        if isinstance(action, Rest):
            return False
        if isinstance(action, Wait):
            return await self._sleep_if_due_soon(action.until)
        if seconds := self._seconds_to_hold_back(plan.snapshot, action):
            await self._wake_up.wait_unless_woken(asyncio.sleep(seconds))
        elif result := await self._send_within_rate_limits(action):
            self._refreshes.release(waiters)
            await self._report_refused_ping(action, result.status)
            await self._pause_after(action, result.status)
        return True

    def _seconds_to_hold_back(self, snapshot: Snapshot, action: BoardRequest) -> float:
        """Returns how long a request for a game in a channel must wait, to leave room under the rate limit for more.

        Quick rounds could use up the limit and then stand still, so they are spread out. In mid-round everyone can
        already see what they are asked, so showing their moves, and tidying, leaves more room still.
        """
        is_a_game_in_a_channel = snapshot.view.phase is Phase.PLAYING and not snapshot.view.private
        has_its_board = snapshot.board_state.live is not None and not self._refreshes.post_in
        if not is_a_game_in_a_channel or not has_its_board or not isinstance(action, Draw | RemoveButtons):
            return 0
        is_mid_round = snapshot.running is not None
        one_every = ROOM_LEFT_IN_MID_ROUND if is_mid_round else ROOM_LEFT_BY_A_NEW_ROUND
        return self._sender.sender.seconds_until_spare(*route(action), one_every)

    async def _sleep_if_due_soon(self, until: float) -> bool:
        """Sleeps until that time or until woken, and returns True. Returns False at once if the time is far off."""
        if until - now() > LONGEST_WAIT:
            return False
        await self._wake_up.wait_unless_woken(asyncio.sleep(until - now()))
        return True

    async def _send_within_rate_limits(self, action: BoardRequest) -> RequestResult | None:
        """Waits for a turn under the rate limits, and then makes the action's request and returns its result.

        Returns None if nothing was sent, because the loop was woken, the action is no longer next, or it came too late.
        """
        if isinstance(action, Search):  # `Sender.history` waits for its own turn under the rate limits.
            return await self._send_and_record(action, note="", begin_by=math.inf)
        if not await self._wait_for_rate_limits(action):
            return None
        # No request is dropped for lateness twice running, or with a slow database none would ever be sent.
        begin_by = math.inf if self._was_too_late else now() + RATE_LIMIT_TURN_LASTS
        if isinstance(action, Draw):
            is_shared = self._position is not None
            async with self._locks.hold(self._table_id, LOOPS_PATIENCE if is_shared else PATIENCE):
                result = await self._send_and_record(action, note=self._refreshes.note, begin_by=begin_by)
        else:
            result = await self._send_and_record(action, note="", begin_by=begin_by)
        if not result:  # In a crowd that is common, since a click may have drawn the board meanwhile.
            self._sender.sender.give_turn_back(*route(action))
        return result

    async def _wait_for_rate_limits(self, action: BoardRequest) -> bool:
        """Waits for the action's turn under the rate limits. Returns False if a wake-up cut the wait short."""
        is_tidying = isinstance(action, RemoveButtons | Delete)
        priority = Priority.TIDYING if is_tidying else self._refreshes.priority
        method, channel_id = route(action)
        waiting = self._sender.sender.wait_for_turn(method, channel_id, priority)
        if priority is Priority.MOVE:
            await waiting  # Nothing more urgent can come up, so the request keeps its place in the queue.
            return True
        return await self._wake_up.wait_unless_woken(waiting)

    async def _send_and_record(self, action: BoardRequest, note: str, begin_by: float) -> RequestResult | None:
        """Writes a request down, sends it through the channel, and saves and returns its result.

        Returns None, and sends nothing, if the action is no longer next, or could not be begun by the time `begin_by`.
        """
        seen = self._seen()
        start = await self._db.write(_begin_unless_too_late, self._table_id, seen, action, begin_by)
        self._was_too_late = start.was_too_late
        if not start.attempt:
            return None
        if isinstance(action, Post):
            self._refreshes.post_in = None
            if self._position and seen.chat is not Chat.QUIET:
                self._position.moved_at = now()

        result = await self._sender.through_channel(start.attempt, note)

        has_a_newer_note = note != self._refreshes.note
        if result.status is Status.DONE and not has_a_newer_note:
            self._refreshes.note = ""
        if plan := await self._db.write(transactions.finish, start.attempt, result, now()):
            self._position = self._channels.track(plan.snapshot)
        return result

    async def _report_refused_ping(self, action: BoardRequest, status: Status) -> None:
        """Tells whoever last acted at the table, once, if the action was a ping and Discord refused it."""
        is_a_refused_ping = isinstance(action, PingTurn) and status in REFUSALS
        ctx = self._tell_if_ping_refused
        if is_a_refused_ping and ctx:
            self._tell_if_ping_refused = None
            await ctx.tell("Discord wouldn't let me ping the other player, so tell them yourself.")

    async def _pause_after(self, action: BoardRequest, status: Status) -> None:
        """Backs off after a request that failed. After a draw at a busy shared table, waits for more moves to come."""
        if _is_a_failure(action, status):
            self._backoff.count_failure()
            seconds = self._backoff.seconds(was_refused=status in REFUSALS)
            await self._wake_up.wait_unless_woken(asyncio.sleep(seconds))
        elif isinstance(action, Draw):
            self._backoff.reset()
            is_shared = self._position is not None
            if is_shared and self._wake_up.is_set:
                await asyncio.sleep(GATHER)

    def _seen(self) -> Seen:
        """Returns what `decide` needs that is not stored: where a post is wanted, and how far chat hides the board."""
        chat = self._position.chat(now()) if self._position else Chat.QUIET
        return Seen(post_in=self._refreshes.post_in, chat=chat)


class Start(NamedTuple):
    """Says what came of trying to begin a request."""

    attempt: Attempt | None  # None if the request is not to be sent.
    was_too_late: bool = False  # Whether the request was dropped because its turn under the rate limits ran out.


def _begin_unless_too_late(tx: Transaction, table_id: int, seen: Seen, action: BoardRequest, begin_by: float) -> Start:
    """Writes down the action's request, unless `begin_by` has passed, the table is gone, or another action is next.

    Without the time limit, every request that got its turn under the rate limits while the database was stalled would
    set out at once, and be refused.
    """
    if now() > begin_by:
        return Start(attempt=None, was_too_late=True)
    snapshot = transactions.load(tx, table_id)
    if not snapshot:
        return Start(attempt=None)
    return Start(transactions.begin(tx, snapshot, seen, action, now()))


def _is_a_failure(action: BoardRequest, status: Status) -> bool:
    """Says whether a request's status is a reason to back off before the next request."""
    if status is Status.GONE:
        return isinstance(action, Post)  # For any other action, a message that is gone settles the matter.
    return status is not Status.DONE
