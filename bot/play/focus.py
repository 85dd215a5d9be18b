"""Which of a person's private tables their words go to: the one that they last opened or played."""

from bot.play import store
from bot.play.delivery import Snapshot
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
    if after.id != table.id and request.via is Via.WORD:  # A second word for this table must not be played at that one.
        other = store.snapshot(tx, after)
        other.delivery.asked = None
        store.save_delivery(tx, other, tend_at=now + store.GRACE)
    return snapshot._replace(to_front=after.id)
