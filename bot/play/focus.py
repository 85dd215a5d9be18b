"""Which of a person's private tables their words go to: the one that they last opened or played."""

from bot.play import store
from bot.play.delivery import Due, Snapshot
from bot.play.request import Request, Via
from bot.play.table import Table
from bot.storage import tables
from bot.storage.transaction import Transaction


def table_of(tx: Transaction, user_id: int) -> Table | None:
    at_hand = (table for table in store.private_to(tx, user_id) if not table.put_aside)
    return max(at_hand, key=lambda table: table.touched, default=None)


def save(tx: Transaction, table: Table, request: Request, *, put_aside: bool = False) -> Snapshot:
    """Saves a table that someone has just opened or played, and says which board must now be the newest."""
    user_id, now = request.user_id, request.now
    if not table.private:
        return store.save(tx, table, now)
    has_others = tables.has_others(tx, user_id, table.id)
    before = table_of(tx, user_id) if has_others else None
    table.touched, table.put_aside, table.language = store.new_id(), put_aside, request.language
    snapshot = store.save(tx, table, now)
    after = table_of(tx, user_id) if has_others else None
    if not after or (after.id == table.id and before and before.id == table.id):
        return snapshot
    if after.id != table.id:  # A second move for this table must not be played at that one.
        other = store.snapshot(tx, after)
        if request.via is Via.WORD or other.delivery.channel_id == request.channel_id:
            _hold_until_shown(tx, other, now)
    return snapshot._replace(to_front=after.id)


def keep_in_front(tx: Transaction, user_id: int, posted_id: int, now: float) -> None:
    """After a table's board was posted. One that lands late can cover the board that words go to, which then moves."""
    if not tables.has_others(tx, user_id, posted_id) or not (table := table_of(tx, user_id)):
        return
    front = store.snapshot(tx, table)
    if not (live := front.delivery.live):
        return
    channel_id = live.message.channel_id
    boards = [other.message for each in store.private_to(tx, user_id) if (other := store.delivery_of(tx, each).live)]
    if any(board.channel_id == channel_id and board.message_id > live.message.message_id for board in boards):
        front.delivery.due = front.delivery.due or Due(channel_id, store.new_id())
        _hold_until_shown(tx, front, now)


def _hold_until_shown(tx: Transaction, snapshot: Snapshot, now: float) -> None:
    """No word or command is played at the table until its board has been drawn again."""
    snapshot.delivery.asked = None
    store.save_delivery(tx, snapshot, tend_at=now + store.GRACE)
