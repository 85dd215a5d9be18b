"""Removing a person from everything that is stored, and leaving everyone else's games whole."""

from contextlib import suppress

from bot.core.refusals import IllegalMove
from bot.core.view import Phase, Player
from bot.games import GAMES
from bot.play import lobby, store, turns
from bot.play.board import Snapshot
from bot.storage import results, tables
from bot.storage.transaction import Transaction


def forget(tx: Transaction, user_id: int, now: float) -> list[Snapshot]:
    """Returns the tables that carry on without the person, which need a redraw."""
    changed = []
    for table_id in tables.of_person(tx, user_id):
        table = store.by_id(tx, table_id)
        tables.unseat(tx, user_id, table_id)  # One by one, so that a seat taken meanwhile can still be found.
        if not table or table.private:
            tables.remove(tx, table_id)
        elif (seat := table.seat_of(user_id)) is not None:
            table.players[seat] = Player("", away=True)
            if not table.open:
                store.save_quietly(tx, table)
                continue
            with suppress(IllegalMove):  # They may be out already.
                lobby.leave(tx, table, seat, now)
            if table.phase is Phase.PLAYING:
                turns.stop_waiting(tx, table, now)
            changed.append(store.save(tx, table, now))
    # A record names nobody. One that others played in stays, so that their results can still be proved.
    results.erase(tx, user_id, records_of=[kind for kind, game in GAMES.items() if not game.multiplayer])
    return changed
