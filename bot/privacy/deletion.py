"""Removes a person from everything that is stored, and leaves everyone else's games whole.

A long history goes in small pieces, so that nobody's move waits for it. A row in `deletions` stands until the last
piece has gone, so that the work survives a crash, and until then they can take no seat. A hash of their id stays, by
which a restore deletes them again. So does a server's block, or deleting would be a way around it.

A shared table that cannot be read is other people's too. It is left as it is, and listed in `unerased` until it can.
"""

from contextlib import suppress

from sqlalchemy import bindparam, delete, func, select

from bot.db.database import Database
from bot.db.schema import deletions, forgotten, id_hash, results, seats, unerased
from bot.db.transaction import Transaction, upsert
from bot.errors import Refused
from bot.games import GAMES
from bot.games.view import InPrivate, Phase
from bot.matches import queries as match_queries
from bot.messaging import locales
from bot.modes import GAME_DATA
from bot.results import champions, history
from bot.tables import focus, lobby, queries, store, turns
from bot.tables.table import Table

TABLES_AT_ONCE = 25
RESULTS_AT_ONCE = 100
LEFT_UNREAD = (
    "Table {} cannot be read, and others sat there too, so it was left as it is and still names a deleted person. "
    "The bot finishes that deletion once the table can be read, or its row in `tables` is removed."
)

_ADD = upsert(deletions, replacing=["before_id"])
_REMOVE = delete(deletions).where(deletions.c.user_id == bindparam("user_id"))
_ALL = select(deletions.c.user_id)
_HIGHEST_IDS = [
    select(func.max(column)).where(column.table.c.user_id == bindparam("user_id"))
    for column in (seats.c.table_id, results.c.game_id)
]
_RECORD = upsert(forgotten)
_ADD_UNERASED = upsert(unerased)
_REMOVE_UNERASED = delete(unerased).where(*(column == bindparam(column.name) for column in unerased.c))
_UNERASED = select(unerased).order_by(unerased.c.table_id)
_THEIR_UNERASED = _UNERASED.where(unerased.c.user_id == bindparam("user_id"))


def _record(tx: Transaction, user_id: int, now: float) -> None:
    """Stores a hash of the person's id with the time, by which a restore deletes them again.

    Each deletion gets a row.
    """
    at = int(now * 1000)
    while not tx.run(_RECORD, id_hash=id_hash(user_id), at=at):
        at += 1


def _mark_the_rest(tx: Transaction, user_id: int) -> None:
    """Marks all of a person's present tables and games for deletion.

    It goes by their ids, since clocks can be wrong.
    """
    highest = max(tx.row(query, user_id=user_id)[0] or 0 for query in _HIGHEST_IDS)
    tx.run(_ADD, user_id=user_id, before_id=highest + 1)


def _mark_as_done(tx: Transaction, user_id: int) -> None:
    """Deletes the row that says that a person's deletion is under way."""
    tx.checkpoint_at = 0  # A checkpoint at this commit leaves no copy of their data in SQLite's log.
    tx.run(_REMOVE, user_id=user_id)


def unfinished(tx: Transaction) -> list[int]:
    """Returns the ids of the people whose deletion has begun and not finished."""
    return [user_id for (user_id,) in tx.rows(_ALL)]


def unreadable_tables(tx: Transaction, user_id: int) -> list[int]:
    """Returns the shared tables that a deletion could not take this person out of."""
    return [table_id for _, table_id in tx.rows(_THEIR_UNERASED, user_id=user_id)]


def retry_unreadable(tx: Transaction, now: float) -> list[int]:
    """Tries again each table that a deletion could not read, and returns those that still cannot be."""
    still_unreadable = set()
    for user_id, table_id in tx.rows(_UNERASED):
        if _take_out_of(tx, user_id, table_id, now):
            tx.run(_REMOVE_UNERASED, user_id=user_id, table_id=table_id)
        else:
            still_unreadable.add(table_id)
    return sorted(still_unreadable)


def begin(tx: Transaction, user_id: int, now: float) -> list[int]:
    """Records a deletion and does its first part, which `finish` must follow. Returns the open tables to redraw."""
    _record(tx, user_id, now)
    return _begin(tx, user_id, now)


def at_once(tx: Transaction, user_id: int, now: float) -> None:
    """Records and makes a whole deletion in one transaction, for when nobody is playing."""
    _record(tx, user_id, now)
    again(tx, user_id, now)


def again(tx: Transaction, user_id: int, now: float) -> None:
    """Makes a whole deletion that is on record already, as in a backup from before it."""
    _begin(tx, user_id, now)
    while erase_a_piece(tx, user_id, now):
        pass


def _begin(tx: Transaction, user_id: int, now: float) -> list[int]:
    """Takes a person out of their open tables, deletes all but their history, and marks that for `erase_a_piece`.

    Returns the ids of the open tables that they were taken out of.
    """
    retry_unreadable(tx, now)
    open_tables = queries.open_to(tx, user_id)
    for table_id in open_tables:
        _leave(tx, user_id, table_id, now)
    champions.erase(tx, user_id)
    history.erase_tallies_standings_and_events(tx, user_id)
    match_queries.erase(tx, user_id)
    match_queries.erase_rivals(tx, user_id)
    locales.erase(tx, user_id)
    for data in GAME_DATA.values():
        data.erase(tx, user_id)
    focus.erase(tx, user_id)
    _mark_the_rest(tx, user_id)
    return sorted(set(open_tables) - set(unreadable_tables(tx, user_id)))


async def finish(db: Database, user_id: int, now: float) -> None:
    """Deletes the rest of a person's history after `begin`, in many small transactions."""
    while await db.write(erase_a_piece, user_id, now):
        await db.breathe()


def erase_a_piece(tx: Transaction, user_id: int, now: float) -> bool:
    """Deletes some of a marked person's tables, or else of their results. Returns False once the deletion is done."""
    if (before := queries.deletion_bound(tx, user_id)) is None:
        return False
    if table_ids := queries.of_person(tx, user_id, TABLES_AT_ONCE, before):
        for table_id in table_ids:
            _leave(tx, user_id, table_id, now)
    elif theirs := history.newest(tx, user_id, RESULTS_AT_ONCE, before=before):
        for result in theirs:
            # A record names nobody. One that others played in stays, so that their results can still be proved.
            is_theirs_alone = result.kind in GAMES and not GAMES[result.kind].multiplayer
            history.erase(tx, user_id, result.game_id, with_record=is_theirs_alone)
    else:
        _mark_as_done(tx, user_id)
        return False
    return True


def _leave(tx: Transaction, user_id: int, table_id: int, now: float) -> None:
    """Gives up a person's seat. A table that cannot be read goes only if it is nobody else's."""
    queries.unseat(tx, user_id, table_id)
    if _take_out_of(tx, user_id, table_id, now):
        return
    if queries.is_shared_with_anyone(tx, table_id):
        tx.run(_ADD_UNERASED, user_id=user_id, table_id=table_id)
    else:
        queries.remove(tx, table_id)


def _take_out_of(tx: Transaction, user_id: int, table_id: int, now: float) -> bool:
    """Removes a person's own table, or their name from a shared one. Returns False if it cannot be read."""
    try:
        table = store.by_id(tx, table_id)
        if table and table.location == InPrivate(user_id):
            queries.remove(tx, table_id)
        elif table:
            with tx.undone_after(*store.DAMAGE):
                _make_anonymous(tx, table, user_id, now)
    except store.DAMAGE:
        return False
    return True


def _make_anonymous(tx: Transaction, table: Table, user_id: int, now: float) -> None:
    """Leaves a person's seat with nothing that says whose it was. If the game is under way, that seat leaves it."""
    if not (player := table.person(user_id)):
        return
    was_open, in_lobby = table.open, table.phase is Phase.LOBBY
    if in_lobby:
        lobby.leave(tx, table, player, now)
    player.name, player.user_id, player.away, player.auto = "", None, True, False
    player.wins = player.losses = 0
    table.forget_remover(user_id)
    for each in (*table.players, *table.unseated):
        each.challenges_won = 0
    if was_open and not in_lobby:  # They leave only now, so that any result is not stored as theirs.
        with suppress(Refused):  # They may be out already.
            lobby.leave(tx, table, player, now)
        turns.take(tx, table, None, now)
    if was_open:
        store.save_new_version(tx, table, now)
    else:
        store.save_quietly(tx, table)
