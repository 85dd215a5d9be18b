"""Shows whether a bot is running on PostgreSQL, even behind a pooler, which hides its locks and may rename it.

Each bot writes the server's time into a row every second. A bot is running for as long as its row keeps changing.
"""

import logging
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, Double, Engine, bindparam, cast, delete, func, inspect, select
from sqlalchemy.dialects.postgresql import insert

from bot.db.connection import COMMAND, PLAYING, connected, is_pooled, name_of
from bot.db.schema import heartbeats
from bot.db.transaction import Transaction, parameters

log = logging.getLogger(__name__)

BEAT = 1  # Seconds between heartbeats.
STALE = 5  # Seconds without a beat, after which a bot is taken to have stopped.
LOOK_EVERY = 0.25  # Seconds between looks for a sign of a running bot.
STATISTICS_LAG = 3  # Seconds within which PostgreSQL's statistics show a query that is made every second.
SHARDS_TAKEN = "Another Dicejack has these shards on %s. This one waits until it stops."

_server_time = cast(func.date_part("epoch", func.clock_timestamp()), Double)
_is_fresh = func.abs(_server_time - heartbeats.c.at) < STALE
_row = insert(heartbeats).values(**parameters("id", "shards"), at=_server_time)
_BEAT = _row.on_conflict_do_update(index_elements=heartbeats.primary_key, set_={"at": _row.excluded.at})
_STOP = delete(heartbeats).where(heartbeats.c.id == bindparam("id"))


class Beat(NamedTuple):
    """Holds one bot's row of the `heartbeats` table."""

    id: int  # Each process picks its own at random.
    shards: str  # Such as "0,1", or "" for all.
    at: float  # The time of the beat, by the server's clock.


@contextmanager
def beating(engine: Engine, shard_ids: Sequence[int] | None) -> Iterator[None]:
    """Waits until no other bot has any of these shards, and then writes this bot's heartbeat until the block ends.

    The heartbeat is written each second, by a thread of its own. On SQLite this does nothing.
    """
    if engine.name == "sqlite":  # On SQLite, the lock on a file shows that a bot is running.
        yield
        return
    bot_id, shards, stopping = secrets.randbits(62), ",".join(map(str, shard_ids or ())), threading.Event()
    # The warning waits, since at first the heartbeat in the way may be that of our own last process, which crashed.
    warn_at: float | None = time.monotonic() + STALE
    while not _claim(engine, bot_id, shards):
        if warn_at and time.monotonic() > warn_at:
            log.warning(SHARDS_TAKEN, name_of(engine))
            warn_at = None
        time.sleep(BEAT)
    thread = threading.Thread(
        target=_beat_until_stopped, args=(engine, bot_id, shards, stopping), name="heartbeat", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=1)  # The database may have hung.


def fresh(connection: Connection) -> set[Beat]:
    """Returns the latest beat of each bot that has written one in the last `STALE` seconds."""
    return {Beat(*row) for row in connection.execute(select(heartbeats).where(_is_fresh))}


def is_a_bot_running(engine: Engine) -> bool:
    """Says whether a bot of any release is using a PostgreSQL database.

    It watches until a heartbeat changes or all are stale, so it blocks for a few seconds if a bot has just crashed.
    """
    with connected(engine) as connection:
        first = fresh(connection) if inspect(connection).has_table(heartbeats.name) else None
    if first is None:
        return _is_an_older_bot_running(engine)
    latest = first
    while latest and latest <= first:  # Some beats are still fresh, and none of them is new.
        time.sleep(LOOK_EVERY)
        with connected(engine) as connection:
            latest = fresh(connection)
    return bool(latest)


def _claim(engine: Engine, bot_id: int, shards: str) -> bool:
    """Writes this bot's first heartbeat and deletes stale ones, unless a running bot has one of these shards.

    Returns whether it wrote the heartbeat.
    """
    with connected(engine) as connection:
        connection.exec_driver_sql(f"LOCK TABLE {heartbeats.name} IN EXCLUSIVE MODE")
        if any(_overlap(shards, beat.shards) for beat in fresh(connection)):
            return False
        connection.execute(delete(heartbeats).where(~_is_fresh))  # A bot that was only cut off writes its row again.
        connection.execute(_BEAT, {"id": bot_id, "shards": shards})
        connection.commit()
    return True


def _overlap(ours: str, theirs: str) -> bool:
    """Says whether two bots have a shard in common. A bot that names none has them all."""
    return not ours or not theirs or not set(ours.split(",")).isdisjoint(theirs.split(","))


def _beat_until_stopped(engine: Engine, bot_id: int, shards: str, stopping: threading.Event) -> None:
    """Writes this bot's heartbeat each second until `stopping` is set, and then deletes its row. It ignores faults."""
    tx, is_last = Transaction(engine), False
    while not is_last:
        is_last = stopping.wait(BEAT)
        try:
            tx.begin(writing=True)
            tx.run(_STOP if is_last else _BEAT, id=bot_id, shards=shards)
            tx.commit()
        except Exception:  # The database cannot be used just now, which bot/boards/clock.py logs.
            tx.close()
    tx.close()


def _is_an_older_bot_running(engine: Engine) -> bool:
    """Says whether a bot from before 2.1.0, which writes no heartbeat, is using the database.

    Such a bot shows by its connection's name, or else by reading `tables` every second as it looks for deadlines.
    """
    others = (
        "SELECT application_name FROM pg_stat_activity WHERE datname = current_database() AND usename IS NOT NULL "
        "AND pid <> pg_backend_pid() AND coalesce(state_change, now()) > now() - interval '10 s'"
    )
    with connected(engine) as connection:
        names = set(connection.exec_driver_sql(others).scalars()) - {COMMAND}
        is_hidden = is_pooled(connection.connection.driver_connection)
    if PLAYING in names:
        return True
    # Statistics can come late, so a single rise may be from a bot that has stopped, or from this command.
    return bool(names or is_hidden) and all(_is_tables_being_read(engine) for _ in range(3))


def _is_tables_being_read(engine: Engine) -> bool:
    """Says whether PostgreSQL's count of the reads of `tables` rises, waiting up to a few seconds for it to."""

    def reads() -> object:
        query = "SELECT seq_scan + coalesce(idx_scan, 0) FROM pg_stat_user_tables WHERE relid = to_regclass('tables')"
        with connected(engine) as connection:
            return connection.exec_driver_sql(query).scalar()

    if (before := reads()) is None:
        return False
    for _ in range(round(STATISTICS_LAG / LOOK_EVERY)):
        time.sleep(LOOK_EVERY)
        if reads() != before:
            return True
    return False
