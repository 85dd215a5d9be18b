"""Stores each person's *focus*: the private table at which their typed words and commands are played.

That is the one that they last touched, by any word, command or click, even once it has ended.
"""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import focus
from bot.db.transaction import Transaction, upsert
from bot.tables import queries, store
from bot.tables.board_state import Due, Message, Snapshot
from bot.tables.request import Request
from bot.tables.table import Table

_theirs = focus.c.user_id == bindparam("user_id")
_GET, _ERASE = select(focus.c.table_id).where(_theirs), delete(focus).where(_theirs)
_PUT = upsert(focus, replacing=["table_id"])


def table_of(tx: Transaction, user_id: int) -> Table | None:
    """Returns the private table that a person last touched, open or not, or None if there is none."""
    row = tx.row(_GET, user_id=user_id)
    return store.by_id(tx, row[0]) if row else None


def touch(tx: Transaction, user_id: int, table_id: int) -> bool:
    """Saves this private table as the one at which a person's typed words are played.

    Returns whether that is a change.
    """
    if tx.row(_GET, user_id=user_id) == (table_id,):
        return False
    return bool(tx.run(_PUT, user_id=user_id, table_id=table_id))


def erase(tx: Transaction, user_id: int) -> None:
    """Forgets which table a person last touched."""
    tx.run(_ERASE, user_id=user_id)


def newest_open(tx: Transaction, user_id: int, other_than: int = 0) -> Table | None:
    """Returns the newest of a person's open private tables, leaving out the one whose id is `other_than`."""
    others = [table for table in store.private_to(tx, user_id) if table.id != other_than]
    return max(others, key=lambda table: table.id, default=None)


def save_private(tx: Transaction, table: Table, request: Request, *, put_aside: bool = False) -> Snapshot:
    """Saves a private table that its player has just used, in their language, as the one that their words go to.

    With `put_aside` it is saved as put aside, and their words go wherever they did. If it is put aside or has closed,
    the snapshot names another open table of theirs.
    """
    comes_to_front = False
    if not put_aside:
        words_went_elsewhere = touch(tx, request.user_id, table.id)
        comes_to_front = words_went_elsewhere or table.put_aside
    table.language, table.put_aside, table.is_in_a_server = request.language, put_aside, bool(request.guild_id)
    snapshot = store.save(tx, table, request.now)
    if table.open and not put_aside:
        return snapshot._replace(comes_to_front=comes_to_front)
    other = newest_open(tx, request.user_id, other_than=table.id)
    return snapshot._replace(waiting=other.view() if other else None)


def keep_in_front(tx: Transaction, user_id: int, posted_id: int, now: float) -> None:
    """Has the board that a person's words go to posted again, if another private board of theirs has landed below it.

    It is called once the board of their table `posted_id` has been posted, which can happen late.
    """
    if not queries.has_others(tx, user_id, posted_id):
        return
    table = table_of(tx, user_id)
    if not table or not table.open:
        return
    front = store.snapshot(tx, table)
    live = front.board_state.live
    if live and _is_covered(tx, user_id, live.message):
        front.board_state.due = front.board_state.due or Due(live.message.channel_id, store.new_id())
        front.board_state.asked = None  # No word is played at it until it has been drawn again.
        store.save_board_state(tx, front, refresh_at=now + store.GRACE)


def _is_covered(tx: Transaction, user_id: int, board: Message) -> bool:
    """Says whether the board of one of a person's open private tables is below this one, in the same channel."""
    for table in store.private_to(tx, user_id):
        other = store.board_state_of(tx, table).live
        if other and other.message.channel_id == board.channel_id and other.message.message_id > board.message_id:
            return True
    return False
