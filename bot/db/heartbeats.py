"""Knowing that a bot is running on PostgreSQL, even behind a pooler, which hides its locks and may rename it.

Each bot writes the server's time into a row every second. A bot is running for as long as its row keeps changing.
"""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, Double, Engine, bindparam, cast, delete, func, insert, inspect, select, update

from bot.db.connection import COMMAND, PLAYING, connected, is_pooled, name_of
from bot.db.schema import heartbeats
from bot.db.transaction import Transaction

log = logging.getLogger(__name__)

BEAT = 1  # Seconds.
STALE = 5  # Seconds without a beat, after which a bot is taken to have stopped.
LOOK_EVERY = 0.25  # Seconds.
STATISTICS_LAG = 3  # Seconds within which PostgreSQL's statistics show a query that is made every second.
SHARDS_TAKEN = "Another Dicejack has these shards on %s. This one waits until it stops."

_server_time = cast(func.date_part("epoch", func.clock_timestamp()), Double)
_FRESH = select(heartbeats).where(func.abs(_server_time - heartbeats.c.at) < STALE)
_ours = heartbeats.c.shards == bindparam("ours")
_BEAT, _STOP = update(heartbeats).where(_ours).values(at=_server_time), delete(heartbeats).where(_ours)


@contextmanager
def beating(engine: Engine, shard_ids: Sequence[int] | None) -> Iterator[None]:
    """Waits until no other bot has any of these shards, and then shows that this one has them."""
    if engine.name == "sqlite":  # Its file's lock does that.
        yield
        return
    shards, stopping = ",".join(map(str, shard_ids or ())), threading.Event()
    warn_at: float | None = time.monotonic() + STALE  # Until then, it may be our own last process that crashed.
    while not _claim(engine, shards):
        if warn_at and time.monotonic() > warn_at:
            log.warning(SHARDS_TAKEN, name_of(engine))
            warn_at = None
        time.sleep(BEAT)
    (thread := threading.Thread(target=_beat, args=(engine, shards, stopping), name="heartbeat", daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=1)  # The database may have hung.


def fresh(connection: Connection) -> dict[str, float]:
    """Returns the beats of the last few seconds, by the shards of their bots."""
    return dict(connection.execute(_FRESH).tuples().all())


def is_a_bot_running(engine: Engine) -> bool:
    """Says whether a bot of any release is using a database. It takes a few seconds if one has just crashed."""
    with connected(engine) as connection:
        first = fresh(connection) if inspect(connection).has_table(heartbeats.name) else None
    if first is None:
        return _is_an_older_bot_running(engine)
    latest = first
    while latest and latest.items() <= first.items():
        time.sleep(LOOK_EVERY)
        with connected(engine) as connection:
            latest = fresh(connection)
    return bool(latest)


def _claim(engine: Engine, shards: str) -> bool:
    """Makes the row for these shards, unless a running bot has one of them. Returns whether it did."""
    with connected(engine) as connection:
        connection.exec_driver_sql(f"LOCK TABLE {heartbeats.name} IN EXCLUSIVE MODE")
        if any(_overlap(shards, theirs) for theirs in fresh(connection)):
            return False
        connection.execute(_STOP, {"ours": shards})
        connection.execute(insert(heartbeats).values(shards=shards, at=_server_time))
        connection.commit()
    return True


def _overlap(ours: str, theirs: str) -> bool:
    """Says whether two bots have a shard in common. A bot that names none has them all."""
    return not ours or not theirs or not set(ours.split(",")).isdisjoint(theirs.split(","))


def _beat(engine: Engine, shards: str, stopping: threading.Event) -> None:
    tx, is_last = Transaction(engine), False
    while not is_last:
        is_last = stopping.wait(BEAT)
        try:
            tx.begin(writing=True)
            tx.run(_STOP if is_last else _BEAT, ours=shards)
            tx.commit()
        except Exception:  # The database is away. The bot's clock logs that.
            tx.close()
    tx.close()


def _is_an_older_bot_running(engine: Engine) -> bool:
    """Looks for a bot from before 2.1.0. It has no heartbeat, but it looks for deadlines in `tables` every second."""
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
    return bool(names or is_hidden) and all(_is_read_soon(engine) for _ in range(3))


def _is_read_soon(engine: Engine) -> bool:
    """Says whether PostgreSQL's count of the reads of `tables` rises within a few seconds."""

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
