"""Removing what is no longer needed, a piece at a time, so that no move waits for it however much there is."""

from datetime import UTC, datetime, timedelta

import discord
import msgspec

from bot.days import entries
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.tables import limits, queries

EVENTS_KEPT = timedelta(days=1)
ROWS_AT_ONCE, TABLES_AT_ONCE = 1000, 25


async def prune(db: Database, now: float) -> None:
    await db.write(limits.prune, now)
    while await db.write(prune_a_piece, now):
        await db.breathe()


def prune_a_piece(tx: Transaction, now: float) -> bool:
    """Returns whether more may be left."""
    oldest_event_id = discord.utils.time_snowflake(datetime.fromtimestamp(now, UTC) - EVENTS_KEPT)
    return bool(
        queries.prune_events(tx, oldest_event_id, ROWS_AT_ONCE)
        or entries.prune(tx, now, ROWS_AT_ONCE)
        or _remove_tables(tx, now)
    )


def _remove_tables(tx: Transaction, now: float) -> int:
    """They are not loaded whole, which for a practice would mean making its shoe."""
    expired = queries.expired(tx, now, TABLES_AT_ONCE)
    for table_id, state in expired:
        table = msgspec.json.decode(state)
        for player in (*table["players"], *table.get("unseated", ())):
            queries.unseat(tx, player.get("user_id") or 0, table_id)
        queries.remove(tx, table_id)
    return len(expired)
