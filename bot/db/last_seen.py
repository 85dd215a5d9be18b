"""Stores when the bot last ran, by Discord's clock, since a host's command has only this machine's to go by."""

import time
from contextlib import suppress

from sqlalchemy import Connection, Engine, func, inspect, select

from bot.db import drafts, schema
from bot.db.connection import StorageError, connected, file_of
from bot.db.transaction import Transaction, upsert

NOTED_EVERY = 60  # Seconds between the running bot's notes of the time.

_NOTE = upsert(schema.last_seen, replacing=["at"])


def note(tx: Transaction, now: float) -> None:
    """Saves `now` as the last time that the bot was running."""
    tx.run(_NOTE, id=0, at=now)


def stored_in(engine: Engine) -> float:
    """Returns the last time that a bot stored in a database of any format, or 0 if none can be read."""
    if (file := file_of(engine)) and not drafts.has_data(file):
        return 0
    with suppress(StorageError), connected(engine) as connection:
        return _last_time_in(connection)
    return 0


def time_for_a_command(*engines: Engine) -> float:
    """Returns this machine's time, or the last time that a bot stored in one of these databases if that is later."""
    return max(time.time(), *map(stored_in, engines))


def newest_id(connection: Connection) -> int:
    """Returns the highest id of a table or a game, or 0 if there is none. Ids rise with time."""
    return max(connection.scalar(select(func.max(each.c.id))) or 0 for each in (schema.tables, schema.games))


def _last_time_in(connection: Connection) -> float:
    """Returns the last time at which a database shows that a bot was running, or 0 if it shows none.

    That is the noted time, or up to two minutes later if the newest id says so. With no note, it is the time of the
    newest id or result.
    """
    last_played = (newest_id(connection) >> 20) / 1000  # Above its lowest 20 bits, an id is a time in milliseconds.
    can_have_a_note = inspect(connection).has_table(schema.last_seen.name)
    noted = connection.scalar(select(schema.last_seen.c.at)) if can_have_a_note else None
    if noted:
        # An id that is much later than the note was made under a wrong clock.
        return float(min(max(noted, last_played), noted + 2 * NOTED_EVERY))
    return max(last_played, connection.scalar(select(func.max(schema.results.c.ended))) or 0)
