"""Copies one database into another."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, func, insert, select

from bot.db import drafts, formats, locks
from bot.db.connection import StorageError, connected, engine_of, explained, file_of, name_of
from bot.db.formats import revision_of, upgrade
from bot.db.migrate import must_exist
from bot.db.schema import heartbeats, identity, last_seen

BATCH = 2000  # Rows that are copied at once.
PAGES_AT_ONCE = 500  # Pages of a SQLite file that are copied in one step, which is 2 MB.
# The tables that can have rows in a database on which nobody has played.
FILLED_BY_A_START = (formats.VERSION_TABLE, identity.name, heartbeats.name, last_seen.name)

Progress = Callable[[int, int], None]
"""Is called during a copy with the number of rows or pages that are done, and the number in all."""


def copy(source: Engine, target: Engine, progress: Progress) -> int:
    """Copies Dicejack's tables into an empty database or a new file, and returns the number of rows copied.

    A target that holds only what a bot's start leaves counts as empty, and is replaced. Any other raises
    `StorageError`.
    """
    if not (file := file_of(target)):
        with locks.bot_stopped(target), connected(target) as writing:
            _must_be_empty(writing).drop_all(writing)
            rows = copy_rows(source, writing, progress)
            writing.commit()
        return rows
    if not drafts.has_data(file) and (logs := drafts.logs_of(file)):
        raise StorageError(f"{logs[0]} is the log of a database that was there. Move it away, or name another file.")
    if not file.exists():
        with drafts.draft_of(file, owned_like=file) as draft:
            return _rows_into_file(source, draft, progress)
    with locks.bot_stopped(target), drafts.draft_of(file, owned_like=file) as draft:
        with connected(target) as connection:
            _must_be_empty(connection)
        rows = _rows_into_file(source, draft, progress)
        drafts.make_one_file(file)
    return rows


def into_file(source: Engine, draft: Path, progress: Progress) -> None:
    """Copies one moment of a database, which may be in use, into the empty SQLite file `draft`.

    A SQLite database is copied whole, page by page. From PostgreSQL, only Dicejack's tables are copied.
    """
    if not file_of(source):
        _rows_into_file(source, draft, progress)
        return
    with (
        _one_moment(source) as (reading, _),
        draft.open("rb+") as written,
        closing(sqlite3.connect(draft)) as writing,
    ):

        def after_each_step(_: int, left: int, total: int) -> None:
            os.fsync(written.fileno())  # One large sync at the end would keep every move's own sync waiting.
            progress(total - left, total)

        writing.execute("PRAGMA journal_mode=OFF")  # A draft is never rolled back.
        driver = reading.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        with explained(str(draft)):
            driver.backup(writing, pages=PAGES_AT_ONCE, progress=after_each_step)
        writing.execute("PRAGMA journal_mode=OFF")  # The copy has taken on its source's journal mode.


def _rows_into_file(source: Engine, draft: Path, progress: Progress) -> int:
    """Copies Dicejack's tables into the empty SQLite file `draft`, commits, and returns the number of rows."""
    with connected(engine_of(draft)) as writing:
        writing.exec_driver_sql("PRAGMA journal_mode=MEMORY")
        writing.exec_driver_sql("BEGIN IMMEDIATE")
        rows = copy_rows(source, writing, progress)
        writing.commit()
    return rows


def copy_rows(source: Engine, writing: Connection, progress: Progress) -> int:
    """Creates Dicejack's tables through `writing`, fills them from `source`, and returns the number of rows.

    The tables keep the source's format, so that the release that wrote them can still open the copy. The caller
    commits.
    """
    with _one_moment(source) as (reading, revision):
        ours = formats.columns_in(revision).keys() - {formats.VERSION_TABLE}
        tables = [each for each in tables_of(reading).sorted_tables if each.name in ours]
        total = sum(reading.scalar(select(func.count()).select_from(each)) or 0 for each in tables)
        with explained(name_of(writing.engine)):  # Otherwise a full disk would be blamed on the source.
            upgrade(writing, revision)
        copies, done = tables_of(writing).tables, 0
        for each in tables:
            # The source has its own version of any row that a migration made.
            writing.execute(copies[each.name].delete())
            for rows in reading.execute(select(each).execution_options(yield_per=BATCH)).mappings().partitions():
                with explained(name_of(writing.engine)):
                    writing.execute(insert(copies[each.name]), [dict(row) for row in rows])
                progress(done := done + len(rows), total)
        if total != sum(writing.scalar(select(func.count()).select_from(copies[each.name])) or 0 for each in tables):
            raise StorageError(f"The copy in {name_of(writing.engine)} came out short, and was not kept.")
    return total


@contextmanager
def _one_moment(source: Engine) -> Iterator[tuple[Connection, str]]:
    """Yields a connection that sees one moment of a database, and the revision of its format."""
    must_exist(source)
    with connected(source) as reading:
        reading.exec_driver_sql("BEGIN" if file_of(source) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if not (revision := revision_of(reading)):
            raise StorageError(f"The database {name_of(source)} is empty, so there is nothing to copy.")
        yield reading, revision


def tables_of(connection: Connection) -> MetaData:
    """Returns SQLAlchemy's description of every table that is in a database, as read from the database itself."""
    found = MetaData()
    found.reflect(connection)
    return found


def _must_be_empty(connection: Connection) -> MetaData:
    """Raises `StorageError` if a database holds more than a bot's start leaves there, or else returns our tables in it.

    On PostgreSQL it locks those tables until the transaction ends, so that they stay empty.
    """
    not_empty = StorageError(f"The target {name_of(connection.engine)} is not empty. Name a new or empty database.")
    if formats.other_tables(connection):
        raise not_empty
    found = MetaData()
    found.reflect(connection, only=sorted(formats.own_tables(connection)))
    for name, table in found.tables.items():
        if connection.engine.name == "postgresql":
            connection.exec_driver_sql(f"LOCK TABLE {name}")
        if name not in FILLED_BY_A_START and connection.execute(select(table).limit(1)).first():
            raise not_empty
    return found
