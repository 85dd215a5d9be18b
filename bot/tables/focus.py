"""Which of a person's private tables their words go to: the one that they last touched, even once it has ended."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import focus
from bot.db.transaction import Transaction, upsert
from bot.tables import queries, store
from bot.tables.board_state import Due, Snapshot
from bot.tables.request import Request
from bot.tables.table import Table

_theirs = focus.c.user_id == bindparam("user_id")
_GET, _ERASE = select(focus.c.table_id).where(_theirs), delete(focus).where(_theirs)
_PUT = upsert(focus, replacing=["table_id"])


def table_of(tx: Transaction, user_id: int) -> Table | None:
    row = tx.row(_GET, user_id=user_id)
    return store.by_id(tx, row[0]) if row else None


def touch(tx: Transaction, user_id: int, table_id: int) -> bool:
    """Returns whether their words went elsewhere until now."""
    if tx.row(_GET, user_id=user_id) == (table_id,):
        return False
    return bool(tx.run(_PUT, user_id=user_id, table_id=table_id))


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)


def waiting(tx: Transaction, user_id: int, beside: int = 0) -> Table | None:
    """The newest of those that are open, beside that one."""
    others = [table for table in store.private_to(tx, user_id) if table.id != beside]
    return max(others, key=lambda table: table.id, default=None)


def save(tx: Transaction, table: Table, request: Request, *, put_aside: bool = False) -> Snapshot:
    """Saves a table that someone has just opened or played. To put one aside is not to touch it."""
    if not table.private:
        return store.save(tx, table, request.now)
    was_behind = not put_aside and (touch(tx, request.user_id, table.id) or table.put_aside)
    table.language, table.put_aside = request.language, put_aside
    snapshot = store.save(tx, table, request.now)
    if table.open and not put_aside:
        return snapshot._replace(comes_to_front=was_behind)
    other = waiting(tx, request.user_id, beside=table.id)
    return snapshot._replace(waiting=other.view() if other else None)


def keep_in_front(tx: Transaction, user_id: int, posted_id: int, now: float) -> None:
    """After a table's board was posted. One that lands late can cover the board that words go to, which then moves."""
    if not queries.has_others(tx, user_id, posted_id) or not (table := table_of(tx, user_id)) or not table.open:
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
