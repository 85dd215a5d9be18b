"""Runs SQLAlchemy Core statements. Each is compiled once and then goes straight to the driver.

That skips Core's per-call work, which costs more than SQLite's. It is safe because every column is a plain number or
text, and needs no conversion.
"""

import socket
import sqlite3
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Delete,
    Engine,
    Executable,
    Table,
    bindparam,
    delete,
    select,
    tuple_,
)
from sqlalchemy.dialects import sqlite

CHECKPOINT_EVERY = 1  # The fewest seconds between moves of SQLite's log into its main file.

Insert = Callable[[Table], sqlite.Insert]
"""Stands for either dialect's `insert`. It is typed as SQLite's, and PostgreSQL's has the same methods."""

Statement = Executable | Callable[[Insert], Executable]
"""A statement is one of Core's, or for an upsert, a function that builds one from the dialect's `insert`."""


def parameters(*names: str) -> dict[str, BindParameter[object]]:
    """Maps each column's name to a bound parameter of the same name, for a statement's `values`."""
    return {name: bindparam(name) for name in names}


def upsert(table: Table, *, replacing: Sequence[str] = (), adding: Sequence[str] = ()) -> Statement:
    """Returns a statement that inserts a row, and takes a parameter for each of the table's columns.

    If the row's key is there already, the statement overwrites the `replacing` columns, adds to the `adding` columns,
    and leaves the rest.
    """

    def statement(insert: Insert) -> Executable:
        add = insert(table).values(parameters(*table.c.keys()))
        changes = {name: add.excluded[name] for name in replacing}
        sums = {name: table.c[name] + add.excluded[name] for name in adding}
        if not changes and not sums:
            return add.on_conflict_do_nothing()
        return add.on_conflict_do_update(index_elements=table.primary_key, set_={**changes, **sums})

    return statement


class Transaction:
    """Runs one thread's transactions in turn, on a connection that is opened on first use and again after a fault."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Any = None
        self._cursor: Any = None
        self.writing = False
        self.slow_results: Mapping[Hashable, Any] = {}  # The running use case's slow work: see bot/db/slow.py.
        self.checkpoint_at = 0.0
        self._compiled: dict[Statement, tuple[str, dict[str, object]]] = {}

    def begin(self, *, writing: bool) -> None:
        """Starts a transaction, connecting first if need be.

        One that is `writing` takes SQLite's write lock at once. Any other sees a single moment of the database.
        """
        self.writing = writing
        if self._connection is None:
            self._connection = self._engine.raw_connection()
            self._cursor = self._connection.cursor()
        if self._engine.name == "sqlite":
            self._cursor.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        elif writing:
            # One held row must not stop every game, and a process that vanishes must let go of its rows.
            self._cursor.execute("SET LOCAL lock_timeout = '2s'; SET LOCAL idle_in_transaction_session_timeout = '10s'")
        else:
            self._cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def commit(self) -> None:
        """Commits the transaction. At most once a second, it then moves SQLite's log into the main file."""
        self._connection.commit()
        if self.writing and self._engine.name == "sqlite" and time.monotonic() >= self.checkpoint_at:
            self.checkpoint_at = time.monotonic() + CHECKPOINT_EVERY
            self._checkpoint()

    def _checkpoint(self) -> None:
        """Moves SQLite's log into the main file, so that the log keeps no deleted data and the main file is whole.

        It waits for no reader, such as a backup. If a reader is in the way, or the disk is full, the next try will do
        it.
        """
        [(patience,)] = self._cursor.execute("PRAGMA busy_timeout").fetchall()
        self._cursor.execute("PRAGMA busy_timeout=0").fetchall()
        with suppress(sqlite3.OperationalError):
            self._cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._cursor.execute(f"PRAGMA busy_timeout={patience}").fetchall()

    @contextmanager
    def undone_after(self, *errors: type[Exception]) -> Iterator[None]:
        """Undoes the block's writes if it raises one of `errors`, and raises that again. The transaction can go on."""
        self._cursor.execute("SAVEPOINT part")
        try:
            yield
        except errors:
            self._cursor.execute("ROLLBACK TO SAVEPOINT part")
            self._cursor.execute("RELEASE SAVEPOINT part")
            raise
        self._cursor.execute("RELEASE SAVEPOINT part")

    def roll_back(self) -> None:
        """Rolls the transaction back, or closes the connection if that fails."""
        try:
            self._connection.rollback()
        except Exception:
            self.close()

    def close(self) -> None:
        """Closes the connection, which rolls back anything uncommitted. The next `begin` opens another."""
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                self._cursor.close()
            connection.invalidate()

    def interrupt(self) -> None:
        """Makes a statement that has hung fail, on PostgreSQL by cutting the socket. Call it from another thread."""
        with suppress(Exception):  # The statement may have ended, or the connection closed, this very moment.
            driver = self._connection.driver_connection
            if self._engine.name == "sqlite":
                driver.interrupt()
            else:
                with socket.fromfd(driver.fileno(), socket.AF_INET, socket.SOCK_STREAM) as duplicate:
                    duplicate.shutdown(socket.SHUT_RDWR)

    def run(self, statement: Statement, **values: object) -> int:
        """Runs a statement with these parameters, and returns the number of rows that it changed."""
        return int(self._execute(statement, values).rowcount)

    def rows(self, statement: Statement, **values: object) -> list[Any]:
        """Runs a statement with these parameters, and returns all its rows, as plain tuples."""
        found: list[Any] = self._execute(statement, values).fetchall()
        return found

    def row(self, statement: Statement, **values: object) -> Any:
        """Runs a statement with these parameters, and returns its first row, or None if it has none."""
        found = self._execute(statement, values).fetchall()
        return found[0] if found else None

    def _execute(self, statement: Statement, values: dict[str, object]) -> Any:
        """Runs a statement on the driver's cursor, and returns the cursor.

        Each statement is compiled on first use and remembered for good, so pass a constant, not one built for each
        call.
        """
        if statement not in self._compiled:
            insert = import_module(f"sqlalchemy.dialects.{self._engine.name}").insert
            clause: Any = statement if isinstance(statement, Executable) else statement(insert)
            compiled = clause.compile(self._engine)
            constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
            self._compiled[statement] = compiled.string, constants
        sql, constants = self._compiled[statement]
        return self._cursor.execute(sql, constants | values)


def delete_some(table: Table, *conditions: ColumnElement[bool]) -> Delete:
    """Returns a statement that deletes a limited number of the rows that meet the conditions.

    The statement's parameter `most` is the limit, which keeps a move from waiting long behind it.
    """
    some = select(*table.primary_key).where(*conditions).limit(bindparam("most"))
    return delete(table).where(tuple_(*table.primary_key).in_(some.correlate(None)))
