"""Removing a person from everything that is stored, and leaving everyone else's games whole.

A long history goes in small pieces, so that nobody's move waits for it. A row in `deletions` stands until the last
piece has gone, so that the work survives a crash. A server's block stays, or deleting would be a way around it.
"""

from contextlib import suppress

from bot.core.refusals import IllegalMove
from bot.core.view import Phase
from bot.games import GAMES
from bot.play import lobby, store, turns
from bot.play.series import ORGANISERS, organiser_of
from bot.storage import deletions, people, results, schedules, tables
from bot.storage.database import Database
from bot.storage.transaction import Transaction

TABLES_AT_ONCE = 25
RESULTS_AT_ONCE = 100


def begin(tx: Transaction, user_id: int, now: float) -> list[int]:
    """Takes them out of open games and off every tally. Returns the tables that carry on, which need a redraw."""
    open_tables = tables.open_to(tx, user_id)
    for table_id in open_tables:
        _leave(tx, user_id, table_id, now)
    results.erase_sums(tx, user_id)
    for organiser in ORGANISERS:
        organiser.forget(tx, user_id)
    people.erase(tx, user_id)
    schedules.erase_champion(tx, user_id)
    deletions.add(tx, user_id, before=store.new_id())  # Whatever they play from now on is a fresh start.
    return open_tables


async def finish(db: Database, user_id: int, now: float) -> None:
    while await db.write(erase_a_piece, user_id, now):
        await db.breathe()


def erase_a_piece(tx: Transaction, user_id: int, now: float) -> bool:
    """Returns whether more may be left."""
    if (before := deletions.bound(tx, user_id)) is None:
        return False
    if table_ids := tables.of_person(tx, user_id, TABLES_AT_ONCE, before):
        for table_id in table_ids:
            _leave(tx, user_id, table_id, now)
    elif theirs := results.newest(tx, user_id, RESULTS_AT_ONCE, before=before):
        for result in theirs:
            # A record names nobody. One that others played in stays, so that their results can still be proved.
            results.erase(tx, user_id, result.game_id, with_record=not GAMES[result.kind].multiplayer)
    else:
        deletions.remove(tx, user_id)
        return False
    return True


def _leave(tx: Transaction, user_id: int, table_id: int, now: float) -> None:
    table = store.by_id(tx, table_id)
    tables.unseat(tx, user_id, table_id)
    if not table or table.private:
        tables.remove(tx, table_id)
    elif player := table.person(user_id):
        was_open, in_lobby = table.open, table.phase is Phase.LOBBY
        if in_lobby:
            lobby.leave(tx, table, player, now)
        player.name, player.user_id, player.away, player.auto = "", None, True, False
        player.wins = player.losses = 0
        table.forget_remover(user_id)
        organiser_of(table.series).forget_at(table)
        if was_open and not in_lobby:  # Only now, so that the result which this may bring is not stored as theirs.
            with suppress(IllegalMove):  # They may be out already.
                lobby.leave(tx, table, player, now)
            turns.take(tx, table, None, now)
        if was_open:
            store.save(tx, table, now)
        else:
            store.save_quietly(tx, table)
