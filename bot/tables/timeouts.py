"""Holds what happens to a table with no player asking: a time-out, a fresh clock after an outage, and release."""

from bot.db.transaction import Transaction
from bot.games.view import LONGEST_DELAY, InChannel, Phase
from bot.tables import lobby, store, turns
from bot.tables.board_state import BoardState, Snapshot
from bot.tables.table import Table


def time_out(tx: Transaction, table_id: int, now: float) -> bool:
    """Moves a table on past its deadline and saves it, and returns whether it did.

    A lobby starts or closes, a pause ends, or those awaited are marked as away. One person alone in a timed lobby
    gets a computer to play. If the deadline no longer stands it does nothing, so it may race a move or run twice.
    """
    table = store.by_id(tx, table_id)
    runs_out = store.snapshot(tx, table).runs_out if table else None
    if not table or runs_out is None or runs_out > now:
        return False
    if table.phase is Phase.LOBBY and _starts_by_itself(table, now):
        while len(table.players) < table.game.seats[0]:
            lobby.seat_computer(table)
        lobby.start(tx, table, now)
    elif table.phase is Phase.LOBBY:
        turns.close(tx, table, Phase.IDLE, now)
    elif table.phase is Phase.BETWEEN:
        turns.begin(tx, table, now)
    else:
        turns.take(tx, table, None, now, timed_out=table.awaited)
    store.save(tx, table, now)
    return True


def _starts_by_itself(table: Table, now: float) -> bool:
    """Says whether a lobby whose time is up starts: it is a timed one, someone came, and it is not far too late."""
    return table.starts_at is not None and bool(table.people) and now < table.starts_at + LONGEST_DELAY


def restart_clock(tx: Transaction, table_id: int, now: float, *, announce: bool) -> None:
    """Gives an open table its full time again, after an outage in which the bot could not get its players' moves.

    With `announce` it also changes `table.resumed`, which makes the board's loop post a notice in the channel.
    """
    table = store.by_id(tx, table_id)
    if table and table.open:
        turns.start_clock(table, now)
        if announce:
            table.resumed = table.version
        snapshot = store.save(tx, table, now)
        store.save_board_state(tx, snapshot, refresh_at=now)  # The board is to be redrawn at once.


def release(tx: Transaction, table: Table, now: float) -> None:
    """Closes and saves a channel's open table that can no longer be shown. Its game counts for no one."""
    if table.open and not table.private:
        turns.close(tx, table, Phase.RELEASED, now)
        store.save(tx, table, now)


def lose_channel(tx: Transaction, channel_id: int, now: float) -> None:
    """Releases the open table of a channel that is gone, if it has one, and forgets that table's board."""
    if table := store.open_at(tx, InChannel(channel_id)):
        release(tx, table, now)
        store.save_board_state(tx, Snapshot(table.view(), BoardState()), refresh_at=None)
