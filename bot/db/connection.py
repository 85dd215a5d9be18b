"""Turns a database's address, as people paste it, into a connection, and its faults into words for the host."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, event, make_url
from sqlalchemy import Engine as Engine
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.errors import HostError, install_line

_CORRUPT = "is corrupt, and was left as it is. Restore a backup"
_NO_DATABASE = "is corrupt or not a database, and was left as it is. Restore a backup or fix DATABASE_URL"
_UNREACHABLE = "cannot be reached. Check that it is running, and DATABASE_URL"
# Matches a failure to connect that waiting will not mend, unlike a server that is starting or is full.
_LASTING_REFUSAL = re.compile(r"FATAL: +(?! |the database system is|sorry, too many)|support SSL|certificate")
# Maps words in a driver's error to what the host is told. The first that is found counts.
_ADVICE = {
    "locked": "is locked by another program. Close that program",
    "lock timeout": "has a row locked by another program. If this lasts, close that program",
    "no space": "is on a full disk. Free some space",
    "full": "is on a full disk. Free some space",
    "disk i/o": "could not be written: the disk may be full or failing. Check the disk",
    "readonly": "is read-only. Let this user write to the file and its folder",
    "read-only": "is read-only. Let this user write to it",
    "unable to open": "cannot be opened. Check DATABASE_URL, and that this user may write to that folder",
    "malformed": _CORRUPT,
    "not a database": _NO_DATABASE,
    "authentication": "refused the user name or password. Check DATABASE_URL",
    "does not exist": "lacks something, or does not exist. Check DATABASE_URL",
    " value: ": "was given a wrong option. Check what follows the ? in DATABASE_URL",
    "no answer": "has hung. Check that it is running, and not overloaded",
    "connect": _UNREACHABLE,
    "resolve host": _UNREACHABLE,
}


class StorageError(HostError):
    """The database cannot be used."""


class Corrupt(StorageError):
    """The database's file is damaged."""


class Unreachable(StorageError):
    """The database's server does not answer, which may pass."""


def explain(name: str, error: BaseException) -> StorageError:
    """Returns a `StorageError` that tells the host what a driver's error means for the named database, and what to do.

    It is a `Corrupt` or an `Unreachable` where that fits. The caller raises it.
    """
    error = getattr(error, "orig", None) or error
    # Only the error's first line is shown, since the others can quote a row.
    cause = str(error).partition("\n")[0]
    advice = next((advice for sign, advice in _ADVICE.items() if sign in cause.lower()), "failed")
    if advice == _UNREACHABLE and _LASTING_REFUSAL.search(cause):
        advice = "refused the connection. Check DATABASE_URL"
    kind = {_CORRUPT: Corrupt, _NO_DATABASE: Corrupt, _UNREACHABLE: Unreachable}.get(advice, StorageError)
    return kind(f"The database {name} {advice} ({cause}).")


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turns a driver's error or an `OSError` inside the block into a `StorageError` about the named database."""
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise explain(name, error) from None


PLAYING, COMMAND = "dicejack run", "dicejack"  # The names under which our connections show in PostgreSQL.
# Options in an address that are meant for other programs, and that PostgreSQL's driver would refuse.
_FOR_OTHER_PROGRAMS = ("pgbouncer", "connection_limit", "pool_timeout", "statement_cache_size", "supa")
_THE_ADDRESS = "the database's address (DATABASE_URL, or a TARGET_URL)"


def make_engine(address: str, *, playing: bool = False) -> Engine:
    """Returns an engine for a database's address. `playing` is for the running bot, as opposed to a command.

    A driver that the address names, as in `postgresql+asyncpg`, was meant for another program and is ignored.
    """
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() == "sqlite" and not url.host and url.database not in (None, "", ":memory:"):
        return _sqlite(url, playing)
    if url and url.get_backend_name() in ("postgres", "postgresql") and "@" not in (url.host or ""):
        return _postgresql(url, playing)
    raise StorageError(
        "A database address (DATABASE_URL, or a TARGET_URL) is sqlite:///path/to/file.db or "
        "postgresql://user:password@host/name, with any @ in the password written as %40."
    )


def engine_of(file: Path) -> Engine:
    """Returns an engine for a SQLite file. Unlike in an address, `?` and `%` mean nothing special in its path."""
    return _sqlite(URL.create("sqlite", database=str(file)), playing=False)


def _sqlite(url: URL, playing: bool) -> Engine:
    """Returns an engine for a SQLite file, whose path it makes absolute. It does not open the file."""
    # Seconds to wait for a lock. A player must be answered soon, but a command can sit out a bot's rush of moves.
    timeout = 1.5 if playing else 6
    try:
        url = url.set(drivername="sqlite", database=str(Path(str(url.database)).expanduser().resolve()))
    except (RuntimeError, OSError, ValueError):
        raise StorageError(
            f"The path {url.database!r} in {_THE_ADDRESS} leads nowhere. Write it out in full."
        ) from None
    try:
        engine = create_engine(url, poolclass=NullPool, paramstyle="named", connect_args={"timeout": timeout})
    except (ArgumentError, ValueError, TypeError):
        raise StorageError(f"Remove `?{'&'.join(url.query)}` and what follows from {_THE_ADDRESS}.") from None
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    """Sets up a new SQLite connection, so that each commit reaches the disk and deleted rows are overwritten."""
    connection.isolation_level = None  # Transactions are begun by hand, so that they cover reads and DDL.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")  # A damaged row must not fail a query.
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA fullfsync=ON")  # Otherwise macOS leaves a commit in the drive's cache.
    connection.execute("PRAGMA secure_delete=ON")


def _postgresql(url: URL, playing: bool) -> Engine:
    """Returns an engine for PostgreSQL, through psycopg. It does not connect.

    Options that hosting services add for other programs are dropped. Any other unknown option raises `StorageError`.
    """
    try:
        from psycopg.pq import Conninfo
    except ImportError:
        raise StorageError(f"PostgreSQL needs its driver. Run: {install_line('postgres')}") from None

    url = url.set(drivername="postgresql+psycopg").difference_update_query(_FOR_OTHER_PROGRAMS)
    if unknown := sorted(url.query.keys() - {option.keyword.decode() for option in Conninfo.get_defaults()}):
        raise StorageError(f"PostgreSQL has no option named {unknown[0][:40]!r}. Remove it from {_THE_ADDRESS}.")
    # A server that vanishes without closing its sockets must not hang the bot.
    patience = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
    arguments = patience | {"client_encoding": "utf8", "prepare_threshold": None}
    arguments["application_name"] = PLAYING if playing else COMMAND
    try:
        engine = create_engine(url, poolclass=NullPool, connect_args=arguments)
    except (ArgumentError, ValueError):
        raise StorageError(f"The host or port in {_THE_ADDRESS} cannot be read. Write it as host:5432.") from None
    event.listen(engine, "connect", _set_up_postgresql)
    return engine


def _set_up_postgresql(connection: Any, _: object) -> None:
    """Switches prepared statements on, except behind a pooler, where the next transaction may not find them."""
    if not is_pooled(connection):
        connection.prepare_threshold = 5
    connection.rollback()


def is_pooled(connection: Any) -> bool:
    """Says whether a psycopg connection goes through a pooler, which gives it a pid that is not the server's."""
    return bool(connection.execute("SELECT pg_backend_pid()").fetchone()[0] != connection.info.backend_pid)


def file_of(engine: Engine) -> Path | None:
    """Returns the path of a SQLite database, or None for PostgreSQL."""
    return Path(str(engine.url.database)) if engine.name == "sqlite" else None


def name_of(engine: Engine) -> str:
    """Returns what to call a database in a message: its file, or its name and host, and never its password."""
    return str(file_of(engine) or f"{engine.url.database} on {engine.url.host or 'this machine'}")


@contextmanager
def connected(engine: Engine) -> Iterator[Connection]:
    """Yields a new connection, and turns its faults into `StorageError`. What is not committed is rolled back."""
    with explained(name_of(engine)), engine.connect() as connection:
        yield connection
