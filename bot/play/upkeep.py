"""What happens to tables without a player: time-outs, catching up after a fault, and release."""

from bot.core.view import InChannel, Phase
from bot.play import store, turns
from bot.play.board import Snapshot
from bot.storage import servers, tables
from bot.storage.transaction import Transaction


def time_out(tx: Transaction, table_id: int, now: float) -> Snapshot | None:
    """Does nothing unless the deadline still stands, so it may race a move or run twice."""
    table = store.by_id(tx, table_id)
    if not table or table.deadline is None or table.deadline > now:
        return None
    if table.phase is Phase.LOBBY:
        table.phase = Phase.IDLE
    else:
        for seat in table.awaited:
            table.players[seat].away = True
        turns.stop_waiting(tx, table, now)
    return store.save(tx, table, now)


def catch_up(tx: Transaction, table_id: int, now: float, *, deaf: bool = False) -> Snapshot | None:
    """The table, for a redraw after a fault. Its clock starts afresh; if the bot was `deaf`, it is to say so."""
    table = store.by_id(tx, table_id)
    if not table or not table.open or table.private:
        return store.snapshot(tx, table) if table else None
    turns.start_clock(table, now)
    if deaf:
        table.resumed = table.version
    return store.save(tx, table, now)


def redraw(tx: Transaction, table_id: int, now: float) -> Snapshot | None:
    """The table, for a redraw though nothing has changed."""
    table = store.by_id(tx, table_id)
    return store.save(tx, table, now) if table else None


def release(tx: Transaction, table_id: int, now: float) -> None:
    """End a channel's game that can no longer be shown. It counts for no one."""
    if table := store.by_id(tx, table_id):
        if table.open and not table.private:
            table.phase = Phase.RELEASED
            store.save(tx, table, now)
        store.mark_drawn(tx, table.id, store.snapshot(tx, table).board, table.version, now)


def lose_channel(tx: Transaction, channel_id: int, now: float) -> None:
    if table := store.open_at(tx, InChannel(channel_id)):
        release(tx, table.id, now)


def lose_server(tx: Transaction, guild_id: int, now: float) -> list[int]:
    """Returns the channels whose games were released."""
    servers.remove(tx, guild_id)
    channels = tables.busy_channels(tx, guild_id)
    for channel_id in channels:
        lose_channel(tx, channel_id, now)
    return channels
