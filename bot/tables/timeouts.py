"""What happens to tables without a player: time-outs, fresh clocks after an outage, and release."""

from bot.db.transaction import Transaction
from bot.games.view import LONGEST_DELAY, InChannel, Phase
from bot.tables import lobby, store, turns
from bot.tables.board_state import BoardState, Snapshot
from bot.tables.table import Table


def time_out(tx: Transaction, table_id: int, now: float) -> bool:
    """Does nothing unless the deadline still stands, so it may race a move or run twice."""
    table = store.by_id(tx, table_id)
    if not table or (runs_out := store.snapshot(tx, table).runs_out) is None or runs_out > now:
        return False
    if table.phase is Phase.LOBBY and len(table.people) > 1 and now < (table.starts_at or 0) + LONGEST_DELAY:
        lobby.start(tx, table, now)
    elif table.phase is Phase.LOBBY:
        turns.close(tx, table, Phase.IDLE, now)
    elif table.phase is Phase.BETWEEN:
        turns.begin(tx, table, now)
    else:
        for seat in table.awaited:
            table.players[seat].away = True
        turns.take(tx, table, None, now)
    store.save(tx, table, now)
    return True


def restart_clock(tx: Transaction, table_id: int, now: float, *, announce: bool) -> None:
    """After a time in which players could not be heard. If their words were lost, that is to be announced."""
    if (table := store.by_id(tx, table_id)) and table.open:
        turns.start_clock(table, now)
        if announce:
            table.resumed = table.version
        store.save_board_state(tx, store.save(tx, table, now), refresh_at=now)


def release(tx: Transaction, table: Table, now: float) -> None:
    """Ends a channel's game that can no longer be shown. It counts for no one."""
    if table.open and not table.private:
        turns.close(tx, table, Phase.RELEASED, now)
        store.save(tx, table, now)


def lose_channel(tx: Transaction, channel_id: int, now: float) -> None:
    if table := store.open_at(tx, InChannel(channel_id)):
        release(tx, table, now)
        store.save_board_state(tx, Snapshot(table.view(), BoardState()), refresh_at=None)
