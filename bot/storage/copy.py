"""Copying one database into another, while the bot runs."""

import os
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, func, insert, select

from bot.storage import locks
from bot.storage.address import engine_of, file_of, name_of
from bot.storage.engine import connected, must_exist, revision_of, upgrade
from bot.storage.errors import StorageError
from bot.storage.schema import metadata

BATCH = 2000
DRAFT = ".part"  # How the name of a draft ends.
Progress = Callable[[int, int], None]
"""Hears of the rows copied so far, and of how many there are."""


def copy(source: Engine, target: Engine, progress: Progress) -> int:
    """Into an empty database, or a new file. Returns the number of rows."""
    if (file := file_of(target)) and not file.exists():
        with draft_of(file) as draft:
            return copy_rows(source, engine_of(draft), progress)
    return copy_rows(source, target, progress)


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """A hidden file to write, which becomes `file` if all goes well. That is whole or absent, even after a kill."""
    draft = file.with_name(f".dicejack-{secrets.token_hex(8)}{DRAFT}")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        _lock_of(draft).touch(mode=0o600)
        with locks.holding(_lock_of(draft)):
            draft.touch(mode=0o600)
            yield draft
            os.replace(draft, file)
    except OSError as error:
        raise StorageError(f"{file} cannot be written ({error.strerror}). Check its folder.") from None
    finally:
        _discard(draft)
    with suppress(OSError):  # Windows cannot open a folder, and needs no such step to keep a new name.
        os.fsync(folder := os.open(file.parent, os.O_RDONLY))
        os.close(folder)
    _remove_abandoned_drafts(file.parent)


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f".dicejack-*{DRAFT}"):
        try:
            with locks.holding(_lock_of(draft)):
                pass
        except (locks.Held, sqlite3.Error):  # It is still being written, or is another user's.
            continue
        _discard(draft)


def _lock_of(draft: Path) -> Path:
    return draft.with_suffix(".lock")


def _discard(draft: Path) -> None:
    for file in (draft, _lock_of(draft)):
        with suppress(OSError):
            file.unlink()


def copy_rows(source: Engine, target: Engine, progress: Progress, *, replace: bool = False) -> int:
    """Reads one snapshot and writes one transaction. With `replace`, our tables in the target need not be empty.

    The copy keeps the source's format, so the release that wrote the one can still open the other.
    """
    must_exist(source)
    with connected(source) as reading:
        reading.exec_driver_sql("BEGIN" if file_of(source) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if not (revision := revision_of(reading)):
            raise StorageError(f"The database {name_of(source)} is empty, so there is nothing to copy.")
        tables = [each for each in _tables_of(reading).sorted_tables if each.name in metadata.tables]
        total = sum(reading.scalar(select(func.count()).select_from(each)) or 0 for each in tables)
        with connected(target) as writing:
            if file := file_of(target):
                if file.suffix == DRAFT:  # A draft is never rolled back, so it needs no second file for that.
                    writing.exec_driver_sql("PRAGMA journal_mode=MEMORY")
                writing.exec_driver_sql("BEGIN IMMEDIATE")
            _clear(writing, replace)
            upgrade(writing, revision)
            copies, done = _tables_of(writing).tables, 0
            for each in tables:
                writing.execute(copies[each.name].delete())  # What a migration put there, the source has too.
                for rows in reading.execute(select(each).execution_options(yield_per=BATCH)).mappings().partitions():
                    writing.execute(insert(copies[each.name]), [dict(row) for row in rows])
                    progress(done := done + len(rows), total)
            if total != sum(
                writing.scalar(select(func.count()).select_from(copies[each.name])) or 0 for each in tables
            ):
                raise StorageError(f"The copy in {name_of(target)} came out short, and was not kept.")
            writing.commit()
    return total


def _tables_of(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection)
    return found


def _clear(connection: Connection, replace: bool) -> None:
    """A bot that was started on the target has left empty tables there, perhaps in another format."""
    found = _tables_of(connection)
    if replace:
        found.drop_all(
            connection, [each for name, each in found.tables.items() if name in (*metadata.tables, "alembic_version")]
        )
        return
    for name, table in found.tables.items():
        if connection.engine.name == "postgresql" and name in metadata.tables:
            connection.exec_driver_sql(f"LOCK TABLE {name}")
        if name != "alembic_version" and (
            name not in metadata.tables or connection.execute(select(table).limit(1)).first()
        ):
            raise StorageError(f"The target {name_of(connection.engine)} is not empty. Name a new or empty database.")
    found.drop_all(connection)
