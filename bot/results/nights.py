"""Remembers which table was a server's latest finished game night, for its daily post. It names nobody."""

from sqlalchemy import bindparam, select

from bot.db.schema import nights
from bot.db.transaction import Transaction, upsert

_PUT = upsert(nights, replacing=["table_id", "ended"])
_SINCE = select(nights.c.table_id).where(
    nights.c.guild_id == bindparam("guild_id"), nights.c.ended > bindparam("since")
)


def put(tx: Transaction, guild_id: int, table_id: int, now: float) -> None:
    """Saves that a server's game night has just been played to its end, at this table."""
    tx.run(_PUT, guild_id=guild_id, table_id=table_id, ended=now)


def table_id_since(tx: Transaction, guild_id: int, since: float) -> int | None:
    """Returns the table of a server's latest game night if that ended after this time, or else None."""
    row = tx.row(_SINCE, guild_id=guild_id, since=since)
    return row[0] if row else None
