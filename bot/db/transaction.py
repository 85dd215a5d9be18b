"""Running Core statements. Each is compiled once and then goes straight to the driver.

That skips Core's per-call work, which costs more than SQLite's. It is safe because every column is a plain
number or text, and needs no conversion.
"""

import socket
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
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

CHECKPOINT_EVERY = 1  # Seconds.

Insert = Callable[[Table], sqlite.Insert]
"""A dialect's own `insert`. PostgreSQL's has the same methods."""

Statement = Executable | Callable[[Insert], Executable]
"""An upsert is given as a function of `Insert`."""


def parameters(*names: str) -> dict[str, BindParameter[object]]:
    return {name: bindparam(name) for name in names}


def upsert(table: Table, *, replacing: Sequence[str] = (), adding: Sequence[str] = ()) -> Statement:
    """Inserts a row. If its key is there already, it changes only these columns."""

    def statement(insert: Insert) -> Executable:
        add = insert(table).values(parameters(*table.c.keys()))
        changes = {name: add.excluded[name] for name in replacing}
        sums = {name: table.c[name] + add.excluded[name] for name in adding}
        if not changes and not sums:
            return add.on_conflict_do_nothing()
        return add.on_conflict_do_update(index_elements=table.primary_key, set_={**changes, **sums})

    return statement


class Transaction:
    """One thread's connection, opened on first use and again after a fault."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Any = None
        self._cursor: Any = None
        self.writing = False
        self.checkpoint_at = 0.0
        self._compiled: dict[Statement, tuple[str, dict[str, object]]] = {}

    def begin(self, *, writing: bool) -> None:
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
        self._connection.commit()
        if self.writing and self._engine.name == "sqlite" and time.monotonic() >= self.checkpoint_at:
            self.checkpoint_at = time.monotonic() + CHECKPOINT_EVERY
            self._checkpoint()

    def _checkpoint(self) -> None:
        """Moves SQLite's log into the main file, so that the one keeps nothing deleted and the other is whole.

        It waits for no reader, such as a backup. If one is in the way, or the disk is full, the next try will do it.
        """
        [(patience,)] = self._cursor.execute("PRAGMA busy_timeout").fetchall()
        self._cursor.execute("PRAGMA busy_timeout=0").fetchall()
        with suppress(sqlite3.OperationalError):
            self._cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._cursor.execute(f"PRAGMA busy_timeout={patience}").fetchall()

    @contextmanager
    def undone_after(self, *errors: type[Exception]) -> Iterator[None]:
        """Undoes what is written inside it if one of these is raised, so that the transaction can go on without it."""
        self._cursor.execute("SAVEPOINT part")
        try:
            yield
        except errors:
            self._cursor.execute("ROLLBACK TO SAVEPOINT part")
            self._cursor.execute("RELEASE SAVEPOINT part")
            raise
        self._cursor.execute("RELEASE SAVEPOINT part")

    def roll_back(self) -> None:
        try:
            self._connection.rollback()
        except Exception:
            self.close()

    def close(self) -> None:
        """Anything uncommitted is rolled back."""
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                self._cursor.close()
            connection.invalidate()

    def interrupt(self) -> None:
        """Called from another thread, to make a statement that has hung fail."""
        with suppress(Exception):  # It may have ended or closed this very moment.
            driver = self._connection.driver_connection
            if self._engine.name == "sqlite":
                driver.interrupt()
            else:
                with socket.fromfd(driver.fileno(), socket.AF_INET, socket.SOCK_STREAM) as duplicate:
                    duplicate.shutdown(socket.SHUT_RDWR)

    def run(self, statement: Statement, **values: object) -> int:
        """Returns the number of rows changed."""
        return int(self._execute(statement, values).rowcount)

    def rows(self, statement: Statement, **values: object) -> list[Any]:
        found: list[Any] = self._execute(statement, values).fetchall()
        return found

    def row(self, statement: Statement, **values: object) -> Any:
        found = self._execute(statement, values).fetchall()
        return found[0] if found else None

    def _execute(self, statement: Statement, values: dict[str, object]) -> Any:
        if statement not in self._compiled:
            insert = import_module(f"sqlalchemy.dialects.{self._engine.name}").insert
            clause: Any = statement if isinstance(statement, Executable) else statement(insert)
            compiled = clause.compile(self._engine)
            constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
            self._compiled[statement] = compiled.string, constants
        sql, constants = self._compiled[statement]
        return self._cursor.execute(sql, constants | values)


def delete_some(table: Table, *conditions: ColumnElement[bool]) -> Delete:
    """It takes `most`, the number of rows at which to stop, so that no move waits long for it."""
    some = select(*table.primary_key).where(*conditions).limit(bindparam("most"))
    return delete(table).where(tuple_(*table.primary_key).in_(some.correlate(None)))
