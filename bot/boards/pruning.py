"""Removes what is no longer needed, a piece at a time, so that no move waits for it however much there is."""

import logging
from datetime import UTC, datetime, timedelta

import discord

from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.modes import GAME_DATA
from bot.periods import DAY
from bot.tables import limits, queries, store

log = logging.getLogger(__name__)

EVENTS_KEPT = timedelta(days=1)
ROWS_AT_ONCE, TABLES_AT_ONCE = 1000, 25


async def prune(db: Database, now: float) -> None:
    """Deletes ended cooldowns, old events, games' outdated data, and old practices and unstarted lobbies."""
    await db.write(limits.prune, now)
    while await db.write(prune_a_piece, now):
        await db.breathe()


def prune_a_piece(tx: Transaction, now: float) -> bool:
    """Deletes one batch of whatever is first due for pruning, and returns whether more may be left."""
    oldest_event_id = discord.utils.time_snowflake(datetime.fromtimestamp(now, UTC) - EVENTS_KEPT)
    return bool(
        queries.prune_events(tx, oldest_event_id, ROWS_AT_ONCE)
        or any(data.prune(tx, now, ROWS_AT_ONCE) for data in GAME_DATA.values())
        or _remove_tables(tx, now)
    )


def _remove_tables(tx: Transaction, now: float) -> int:
    """Removes some of the tables whose time is up, and returns how many it looked at."""
    expired = queries.expired(tx, now, TABLES_AT_ONCE)
    for table_id, row in expired.items():
        if not _remove_table(tx, table_id, row):
            log.warning(
                "Table %d is marked for removal, but cannot be read as a practice or a lobby. It stays.", table_id
            )
            queries.put_off_removal(tx, table_id, until=now + DAY)
    return len(expired)


def _remove_table(tx: Transaction, table_id: int, row: queries.Row) -> bool:
    """Removes a table and its seats if reading it shows that it holds no result, and returns whether it did."""
    try:
        table = store.read(row)
    except store.Unreadable:
        return False
    if not table.leaves_no_result:
        return False
    for player in (*table.players, *table.unseated):
        if player.user_id:
            queries.unseat(tx, player.user_id, table_id)
    queries.remove(tx, table_id)
    return True
