"""Keeps bots and the host's commands out of each other's way. Each lock is released when its process dies."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import ReadWriteLock, Timeout
from sqlalchemy import Engine

from bot import owners
from bot.db import heartbeats
from bot.db.connection import StorageError, connected, explain, file_of, is_pooled, name_of

log = logging.getLogger(__name__)

OURS = 0xD1CE  # The first half of each advisory lock's key. The second is a shard's number, or one of these:
ALL_SHARDS, COMMANDS = -1, -2

TryLock = Callable[[int, bool], bool]
"""Tries to take a lock, given its key and whether others may share it. Returns whether it got the lock."""


class InUse(StorageError):
    """Another process has the lock."""

    def __init__(self, database: object) -> None:
        super().__init__(f"Dicejack is already running on {database}. Stop it first.")


@contextmanager
def holding(lock: Path, *, wait: bool = False, database: Path | None = None) -> Iterator[None]:
    """Holds a lock on the file `lock` during the block. If it is taken, this waits or raises `InUse`, as `wait` says.

    The file and its folder are made if they are missing. If a `database` is given, the file is given to its owner.
    """
    with ExitStack() as stack:
        try:
            owners.make_folder(lock.parent)
            stack.enter_context(closing(holder := ReadWriteLock(lock, is_singleton=False)))
            stack.enter_context(holder.write_lock(blocking=wait))
            if database:
                owners.give(lock, like=database)
        except Timeout:
            raise InUse(database or lock) from None
        except OSError as error:
            raise StorageError(f"{lock} cannot be written ({error.strerror}). Check its folder.") from None
        except sqlite3.Error as error:
            raise explain(str(lock), error) from None
        yield


@contextmanager
def for_the_bot(engine: Engine, shard_ids: Sequence[int] | None) -> Iterator[None]:
    """Holds the lock that keeps other bots off these shards, or off all of them if none is named.

    If another bot has it, SQLite raises `InUse`. On PostgreSQL this waits, since hosting services start a new process
    before the old one ends.
    """
    if file := file_of(engine):
        with holding(Path(f"{file}.lock"), database=file):
            yield
        return
    # A bot with some of the shards shares the ALL_SHARDS lock, and a bot with all of them holds it alone.
    wanted = [(ALL_SHARDS, bool(shard_ids)), *((shard, False) for shard in shard_ids or ())]
    with _advisory_locks(engine) as try_lock:
        for key, is_shared in wanted:
            if not try_lock(key, is_shared):
                log.warning(heartbeats.SHARDS_TAKEN, name_of(engine))
                while not try_lock(key, is_shared):
                    time.sleep(1)
        yield


@contextmanager
def bot_stopped(engine: Engine) -> Iterator[None]:
    """Raises `InUse` if a bot is running, and otherwise keeps one from starting until the block ends."""
    if file := file_of(engine):
        with holding(Path(f"{file}.lock"), database=file):
            yield
        return
    with _advisory_locks(engine) as try_lock:
        if not try_lock(ALL_SHARDS, False) or heartbeats.is_a_bot_running(engine):
            raise InUse(name_of(engine))
        yield


@contextmanager
def one_command(engine: Engine) -> Iterator[None]:
    """Holds the lock that the host's commands take in turn, and waits for it if another command has it.

    That way no deletion is made in a database that is being copied or replaced.
    """
    if file := file_of(engine):
        with holding(Path(f"{file}.commands.lock"), wait=True, database=file):
            yield
        return
    with _advisory_locks(engine) as try_lock:
        while not try_lock(COMMANDS, False):
            time.sleep(0.2)
        yield


@contextmanager
def _advisory_locks(engine: Engine) -> Iterator[TryLock]:
    """Yields a function that tries to take one of PostgreSQL's advisory locks, which is held until the block ends.

    A pooler would keep a lock after its process had gone, so behind one the function takes nothing and returns True.
    """
    with ExitStack() as stack:
        connection = stack.enter_context(connected(engine)).execution_options(isolation_level="AUTOCOMMIT")
        stack.callback(connection.invalidate)  # A plain close would raise if the connection had been cut meanwhile.
        if is_pooled(connection.connection.driver_connection):
            yield lambda key, is_shared: True
            return
        # Without keepalives, the server would hold the locks for two hours after this machine lost its power.
        connection.exec_driver_sql("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2")

        def try_lock(key: int, is_shared: bool) -> bool:
            function = "pg_try_advisory_lock_shared" if is_shared else "pg_try_advisory_lock"
            return bool(connection.exec_driver_sql(f"SELECT {function}({OURS}, {key})").scalar())

        yield try_lock
