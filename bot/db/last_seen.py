"""The last time that the bot stored. The bot goes by Discord's clock, and a command has only this machine's."""

import time
from contextlib import suppress

from sqlalchemy import Connection, Engine, func, inspect, select

from bot.db import drafts, schema
from bot.db.connection import StorageError, connected, file_of
from bot.db.transaction import Transaction, upsert

NOTED_EVERY = 60  # Seconds.

_NOTE = upsert(schema.last_seen, replacing=["at"])


def note(tx: Transaction, now: float) -> None:
    tx.run(_NOTE, id=0, at=now)


def stored_in(engine: Engine) -> float:
    """Returns the last time that a bot stored in a database of any format, or 0 if none can be read."""
    if (file := file_of(engine)) and not drafts.has_data(file):
        return 0
    with suppress(StorageError), connected(engine) as connection:
        return _latest(connection)
    return 0


def time_for_a_command(*engines: Engine) -> float:
    """Returns this machine's time, unless one of these databases shows that it must be later."""
    return max(time.time(), *map(stored_in, engines))


def newest_id(connection: Connection) -> int:
    """Returns the highest id of a table or a game. An id begins with its time."""
    return max(connection.scalar(select(func.max(each.c.id))) or 0 for each in (schema.tables, schema.games))


def _latest(connection: Connection) -> float:
    last_played = (newest_id(connection) >> 20) / 1000
    is_noted = inspect(connection).has_table(schema.last_seen.name)
    if noted := connection.scalar(select(schema.last_seen.c.at)) if is_noted else None:
        # An id that is much later than the note was made under a wrong clock.
        return float(min(max(noted, last_played), noted + 2 * NOTED_EVERY))
    return max(last_played, connection.scalar(select(func.max(schema.results.c.ended))) or 0)
