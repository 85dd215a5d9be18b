"""What happens to tables without a player: time-outs, catching up after a fault, and release."""

from bot.play import store, turns
from bot.play.view import View, view
from bot.storage import servers, tables
from bot.storage.transaction import Transaction


def time_out(tx: Transaction, table_id: int, now: float) -> View | None:
    """Does nothing unless the deadline still stands, so it may race a move or run twice."""
    table = store.by_id(tx, table_id)
    if not table or table.deadline is None or table.deadline > now:
        return None
    if table.phase == "lobby":
        table.phase = "idle"
    else:
        with turns.playing(tx, table, now):
            for seat in table.awaited:
                table.players[seat].away = True
    return store.save(tx, table, now)


def catch_up(tx: Transaction, table_id: int, now: float, *, deaf: bool = False) -> View | None:
    """The table, for a redraw after a fault. Its clock starts afresh; if the bot was `deaf`, it is to say so."""
    table = store.by_id(tx, table_id)
    if not table or not table.open or table.private:
        return view(table) if table else None
    turns.start_clock(table, now)
    if deaf:
        table.resumed = table.version
    return store.save(tx, table, now)


def touch(tx: Transaction, table_id: int, now: float) -> View | None:
    """The table, for a redraw though nothing has changed."""
    table = store.by_id(tx, table_id)
    return store.save(tx, table, now) if table else None


def release(tx: Transaction, table_id: int, now: float) -> None:
    """End a competition that can no longer be shown. It counts for no one."""
    if table := store.by_id(tx, table_id):
        if table.open and not table.private:
            table.phase = "released"
            store.save(tx, table, now)
        store.drawn(tx, table.id, table.board, table.version, now)


def lose_channel(tx: Transaction, channel_id: int, now: float) -> None:
    if table := store.in_channel(tx, channel_id):
        release(tx, table.id, now)


def lose_server(tx: Transaction, guild_id: int, now: float) -> list[int]:
    """Returns the channels whose games were released."""
    servers.remove(tx, guild_id)
    lost = [store.by_id(tx, table_id) for table_id, its_guild in tables.competitions(tx) if its_guild == guild_id]
    for table in filter(None, lost):
        release(tx, table.id, now)
    return [table.place for table in lost if table]
