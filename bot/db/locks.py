"""Keeping bots and the host's commands out of each other's way. Each lock dies with its process."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import ReadWriteLock, Timeout
from sqlalchemy import Connection, Engine

from bot.db.connection import PLAYING, StorageError, connected, explain, file_of, is_pooled, name_of

log = logging.getLogger(__name__)

OURS = 0xD1CE  # The first half of each key in PostgreSQL. The second is a shard's number, or one of these:
ALL_SHARDS, COMMANDS = -1, -2

TryLock = Callable[[int, bool], bool]
"""Takes a key, and whether others may hold it too. Returns whether it is now held."""


class InUse(StorageError):
    """Another process has the lock."""


@contextmanager
def holding(lock: Path, *, wait: bool = False) -> Iterator[None]:
    """`lock` is an empty file, which is made if need be."""
    with ExitStack() as stack:
        try:
            lock.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(closing(holder := ReadWriteLock(lock, is_singleton=False)))
            stack.enter_context(holder.write_lock(blocking=wait))
        except Timeout:
            raise InUse(f"Dicejack is already running on {lock.with_suffix('')}. Stop it first.") from None
        except OSError as error:
            raise StorageError(f"{lock} cannot be written ({error.strerror}). Check its folder.") from None
        except sqlite3.Error as error:
            raise explain(str(lock), error) from None
        yield


@contextmanager
def for_the_bot(engine: Engine, shard_ids: Sequence[int] | None) -> Iterator[None]:
    """On PostgreSQL it waits for whoever has one of its shards: hosts start a new process before the old ends."""
    if file := file_of(engine):
        with holding(Path(f"{file}.lock")):
            yield
        return
    wanted = [(ALL_SHARDS, bool(shard_ids)), *((shard, False) for shard in shard_ids or ())]
    with _advisory_locks(engine) as try_lock:
        for key, is_shared in wanted:
            if not try_lock(key, is_shared):
                log.warning("Another Dicejack has these shards on %s. This one waits until it stops.", name_of(engine))
                while not try_lock(key, is_shared):
                    time.sleep(1)
        yield


@contextmanager
def bot_stopped(engine: Engine) -> Iterator[None]:
    """Raises `InUse` if a bot is running, and otherwise keeps one from starting."""
    if file := file_of(engine):
        with holding(Path(f"{file}.lock")):
            yield
        return
    with connected(engine) as connection:
        refuse_if_a_bot_is_asking(connection)
    with _advisory_locks(engine) as try_lock:
        if not try_lock(ALL_SHARDS, False):
            raise InUse(f"Dicejack is already running on {name_of(engine)}. Stop it first.")
        yield


def refuse_if_a_bot_is_asking(connection: Connection) -> None:
    """For PostgreSQL, where a bot behind a pooler holds no lock. It asks something every second."""
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    is_a_bot = f"application_name = '{PLAYING}' AND coalesce(state_change, now()) > now() - interval '10 s'"
    if connection.exec_driver_sql(f"{others} AND {is_a_bot}").first():
        raise InUse(f"Dicejack is already running on {name_of(connection.engine)}. Stop it first.")


@contextmanager
def one_command(engine: Engine) -> Iterator[None]:
    """Waits for the one before, so that no deletion is made in a database that is being copied or replaced."""
    if file := file_of(engine):
        with holding(Path(f"{file}.commands.lock"), wait=True):
            yield
        return
    with _advisory_locks(engine) as try_lock:
        while not try_lock(COMMANDS, False):
            time.sleep(0.2)
        yield


@contextmanager
def _advisory_locks(engine: Engine) -> Iterator[TryLock]:
    """A pooler would keep a lock after its process had gone, so behind one none is taken."""
    with ExitStack() as stack:
        connection = stack.enter_context(connected(engine)).execution_options(isolation_level="AUTOCOMMIT")
        stack.callback(connection.invalidate)  # It may have been cut meanwhile, which is no fault of the work's.
        if is_pooled(connection.connection.driver_connection):
            yield lambda key, is_shared: True
            return
        # Or the server would take two hours to notice that this machine has lost its power.
        connection.exec_driver_sql("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2")

        def try_lock(key: int, is_shared: bool) -> bool:
            function = "pg_try_advisory_lock_shared" if is_shared else "pg_try_advisory_lock"
            return bool(connection.exec_driver_sql(f"SELECT {function}({OURS}, {key})").scalar())

        yield try_lock
