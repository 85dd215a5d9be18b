"""Which of a person's private tables their words go to: the one that they last opened or played, and never another."""

from bot.db.transaction import Transaction
from bot.tables import queries, store
from bot.tables.board_state import Due, Snapshot
from bot.tables.request import Request
from bot.tables.table import Table


def table_of(tx: Transaction, user_id: int) -> Table | None:
    """None once that one has ended."""
    at_hand = (table for table in store.private_to(tx, user_id) if not table.in_background)
    return max(at_hand, key=lambda table: table.touched, default=None)


def waiting(tx: Transaction, user_id: int) -> Table | None:
    """The latest of those that are open."""
    return max(store.private_to(tx, user_id), key=lambda table: table.touched, default=None)


def save(tx: Transaction, table: Table, request: Request, *, put_aside: bool = False) -> Snapshot:
    """Saves a table that someone has just opened or played, and puts their others aside."""
    if not table.private:
        return store.save(tx, table, request.now)
    has_others = queries.has_others(tx, request.user_id, table.id)
    others = [each for each in store.private_to(tx, request.user_id) if each.id != table.id] if has_others else []
    was_behind = any(other.touched > table.touched for other in others) or table.in_background
    for other in others:
        if not other.in_background:
            other.in_background = True
            store.save_quietly(tx, other)
    table.touched, table.language = store.new_id(), request.language
    table.in_background = table.put_aside = put_aside
    snapshot = store.save(tx, table, request.now)
    if table.open and not put_aside:
        return snapshot._replace(comes_to_front=was_behind)
    latest = max(others, key=lambda other: other.touched, default=None)
    return snapshot._replace(waiting=latest.view() if latest else None)


def keep_in_front(tx: Transaction, user_id: int, posted_id: int, now: float) -> None:
    """After a table's board was posted. One that lands late can cover the board that words go to, which then moves."""
    if not queries.has_others(tx, user_id, posted_id) or not (table := table_of(tx, user_id)):
        return
    front = store.snapshot(tx, table)
    if not (live := front.board_state.live):
        return
    channel_id = live.message.channel_id
    boards = [other.message for each in store.private_to(tx, user_id) if (other := store.board_state_of(tx, each).live)]
    if any(board.channel_id == channel_id and board.message_id > live.message.message_id for board in boards):
        front.board_state.due = front.board_state.due or Due(channel_id, store.new_id())
        front.board_state.asked = None  # No word is played at it until it has been drawn again.
        store.save_board_state(tx, front, refresh_at=now + store.GRACE)
