"""Stores each person's *focus*: the private table at which their typed words and commands are played.

That is the one that they last touched, by any word, command or click, even once it has ended. In a DM, its board is
kept the newest there.
"""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import focus
from bot.db.transaction import Transaction, upsert
from bot.games.view import InPrivate
from bot.tables import store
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


def touch(tx: Transaction, request: Request, table: Table) -> None:
    """Saves a table as the one at which a person's words are played, if it is a private table of theirs.

    If they have clicked an older board in their DM, it also saves that a new board is due below the others.
    """
    if table.location != InPrivate(request.user_id) or _is_the_focus(tx, request.user_id, table.id):
        return
    tx.run(_PUT, user_id=request.user_id, table_id=table.id)
    if request.in_dm and request.click and request.click.subject == table.id:
        _post_again(tx, store.snapshot(tx, table), request.channel_id, request.now)


def erase(tx: Transaction, user_id: int) -> None:
    """Forgets which table a person last touched."""
    tx.run(_ERASE, user_id=user_id)


def save_private(tx: Transaction, table: Table, request: Request, *, put_aside: bool = False) -> Snapshot:
    """Saves a private table that its player has just used, in their language, as the one that their words go to."""
    touch(tx, request, table)
    table.mode.note_the_time(request.now)
    table.language, table.put_aside, table.is_in_a_server = request.language, put_aside, bool(request.guild_id)
    return store.save(tx, table, request.now)


def keep_in_front(tx: Transaction, user_id: int, table_id: int, posted: Message, now: float) -> None:
    """Has the board that a person's words go to posted again, if another table's board has landed below it.

    It is called once a board of their table `table_id` has been posted, which can happen late.
    """
    if _is_the_focus(tx, user_id, table_id) or not (table := table_of(tx, user_id)):
        return
    front = store.snapshot(tx, table)
    live = front.board_state.live
    if live and live.message.channel_id == posted.channel_id and live.message.message_id < posted.message_id:
        front.board_state.asked = None  # No word is played at it until it has been drawn again.
        _post_again(tx, front, posted.channel_id, now)


def _is_the_focus(tx: Transaction, user_id: int, table_id: int) -> bool:
    return bool(tx.row(_GET, user_id=user_id) == (table_id,))


def _post_again(tx: Transaction, snapshot: Snapshot, channel_id: int, now: float) -> None:
    """Saves that a new board of a table is due in a channel."""
    snapshot.board_state.due = snapshot.board_state.due or Due(channel_id, store.new_id())
    store.save_board_state(tx, snapshot, refresh_at=now + store.GRACE)
