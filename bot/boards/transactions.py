"""The transactions around each request for a board: one before it is sent, and one when it is over."""

import logging
from collections.abc import Collection
from typing import NamedTuple

from bot.boards import state
from bot.boards.plan import BoardRequest, Draw, Edit, Post, Rest, Search, Seen, Step, Wait, decide
from bot.boards.state import RequestResult, Status
from bot.db.transaction import Transaction
from bot.games.view import InPrivate, Phase
from bot.tables import focus, queries, store, timeouts, turns
from bot.tables.board_state import Asked, PendingRequest, Running, Snapshot

log = logging.getLogger(__name__)

LATE = 2  # Seconds of a countdown that may be gone before it is drawn. Past that, the clock is set again.


class Plan(NamedTuple):
    snapshot: Snapshot
    step: Step


class Attempt(NamedTuple):
    snapshot: Snapshot
    step: BoardRequest
    request: PendingRequest


def load(tx: Transaction, table_id: int) -> Snapshot | None:
    table = store.by_id(tx, table_id)
    return store.snapshot(tx, table) if table else None


def look(tx: Transaction, table_id: int, seen: Seen, now: float) -> Plan | None:
    """What is to be done, without setting out to do it. None if the table has been deleted."""
    if not (snapshot := load(tx, table_id)):
        return None
    state.time_passes(snapshot, now)
    _save(tx, snapshot, now)
    return Plan(snapshot, decide(snapshot, seen, now))


def begin(tx: Transaction, snapshot: Snapshot, seen: Seen, wanted: BoardRequest, now: float) -> Attempt | None:
    """Sets out on a step, if that is still the next step. The snapshot must be from this transaction."""
    state.time_passes(snapshot, now)
    if isinstance(wanted, Draw) and decide(snapshot, seen, now) == wanted:
        snapshot = _with_a_fresh_countdown(tx, snapshot, now)
    attempt = None
    if decide(snapshot, seen, now) == wanted:  # Asked again, since a fresh countdown makes a new version.
        attempt = Attempt(snapshot, wanted, state.sending(snapshot, wanted, now))
    _save(tx, snapshot, now)
    return attempt


def finish(tx: Transaction, attempt: Attempt, result: RequestResult, now: float) -> Plan | None:
    if not (snapshot := _as_it_is_now(tx, attempt.snapshot)):
        return None
    board_state = snapshot.board_state
    result = result._replace(status=state.weigh(snapshot, attempt.step, result.status, now))
    state.answered(snapshot, attempt.step, attempt.request, result, now)
    if isinstance(attempt.step, Draw):
        if result.status is Status.DONE:
            _note_what_was_shown(snapshot, attempt, result, now)
        is_lost = snapshot.view.open and not snapshot.view.private and not board_state.channel_id
        if is_lost or (result.status is Status.REJECTED and attempt.request.channel_id):
            return _give_up(tx, snapshot, now)
    state.time_passes(snapshot, now)
    plan, view = Plan(snapshot, _save(tx, snapshot, now)), snapshot.view
    if (
        result.messages
        and isinstance(attempt.step, Post | Search)
        and view.open
        and isinstance(view.location, InPrivate)
    ):
        focus.keep_in_front(tx, view.location.user_id, view.id, now)
    return plan


def _give_up(tx: Transaction, snapshot: Snapshot, now: float) -> Plan:
    """The board cannot be shown. A private game waits for its player's next click, and a channel's is released."""
    table, board_state = store.by_id(tx, snapshot.view.id), snapshot.board_state
    assert table
    if table.private or not table.open:
        state.out_of_reach(board_state)
    timeouts.release(tx, table, now)
    log.warning("Table %d can no longer be shown%s", table.id, "" if table.private else ", so it has ended")
    snapshot = Snapshot(table.view(), board_state)
    return Plan(snapshot, _save(tx, snapshot, now))


def messages_deleted(tx: Transaction, table_id: int, message_ids: Collection[int], now: float) -> Plan | None:
    if not (snapshot := load(tx, table_id)):
        return None
    state.deleted(snapshot.board_state, message_ids)
    return Plan(snapshot, _save(tx, snapshot, now))


def _as_it_is_now(tx: Transaction, earlier: Snapshot) -> Snapshot | None:
    """Most often only the board's state can have changed, and the table need not be read again."""
    stored = queries.board_state(tx, earlier.view.id)
    if stored and stored.version == earlier.view.version:
        return earlier._replace(board_state=store.read_board_state(stored.board_state))
    return load(tx, earlier.view.id)


def _with_a_fresh_countdown(tx: Transaction, snapshot: Snapshot, now: float) -> Snapshot:
    """Players get their whole time if the clock is about to be shown late, or its board has been missing."""
    clock, deadline = snapshot.view.clock, snapshot.view.deadline
    if not clock or not deadline or (snapshot.running and snapshot.board_state.live):
        return snapshot
    if now - (deadline - clock.seconds) <= LATE or not (table := store.by_id(tx, snapshot.view.id)):
        return snapshot
    turns.start_clock(table, now)
    return store.save(tx, table, now)._replace(board_state=snapshot.board_state)


def _note_what_was_shown(snapshot: Snapshot, attempt: Attempt, result: RequestResult, now: float) -> None:
    board_state, drawn = snapshot.board_state, attempt.snapshot
    if attempt.request.spoiled:  # It was a repeated post, which may have brought back an older board.
        return
    if snapshot.view.private and isinstance(attempt.step, Edit) and not board_state.is_newest(attempt.step.message):
        return  # Its player may be looking at an outdated board below this one.
    step = snapshot.view.step
    shows_a_choice = drawn.view.phase is Phase.PLAYING and not drawn.view.put_aside
    is_news = not board_state.asked or board_state.asked.step != step
    if shows_a_choice and drawn.view.step == step and is_news:
        board_state.asked = Asked(result.discord_time, attempt.request.began, step)
    if snapshot.view.clock and drawn.view.clock == snapshot.view.clock and not snapshot.running:
        board_state.running = Running(snapshot.view.clock.set_at, now + snapshot.view.clock.seconds)


def _save(tx: Transaction, snapshot: Snapshot, now: float) -> Step:
    """Also says when the clock is to see to the board, should this process not get to it."""
    match step := decide(snapshot, Seen(), now):
        case Rest():
            snapshot.board_state.refused_since = None
            store.save_board_state(tx, snapshot, refresh_at=None)
        case Wait(until):
            store.save_board_state(tx, snapshot, refresh_at=until)
        case _:
            store.save_board_state(tx, snapshot, refresh_at=now + store.GRACE)
    return step
