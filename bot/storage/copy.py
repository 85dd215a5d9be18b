"""Copying one database into another, while the bot runs."""

from collections.abc import Callable

from sqlalchemy import Connection, Engine, MetaData, func, insert, select

from bot.storage.engine import connected, file_of, make_file, must_exist, name_of, revision_of, upgrade
from bot.storage.errors import StorageError
from bot.storage.schema import metadata

BATCH = 2000


def copy(source: Engine, target: Engine, progress: Callable[[int, int], None]) -> int:
    """Reads one snapshot and writes one transaction, so a copy is whole or absent. Returns the number of rows.

    The copy keeps the source's format, so the release that wrote the one can still open the other.
    """
    must_exist(source)
    with connected(source) as reading:
        reading.exec_driver_sql("BEGIN" if file_of(source) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if not (revision := revision_of(reading)):
            raise StorageError(f"The database {name_of(source)} is empty, so there is nothing to copy.")
        tables = [each for each in _tables_of(reading).sorted_tables if each.name in metadata.tables]
        total = sum(reading.scalar(select(func.count()).select_from(each)) or 0 for each in tables)
        make_file(target)
        with connected(target) as writing:
            if file_of(target):
                writing.exec_driver_sql("BEGIN IMMEDIATE")
            _clear_if_empty(writing)
            upgrade(writing, revision)
            copies, done = _tables_of(writing).tables, 0
            for each in tables:
                for rows in reading.execute(select(each).execution_options(yield_per=BATCH)).mappings().partitions():
                    writing.execute(insert(copies[each.name]), [dict(row) for row in rows])
                    progress(done := done + len(rows), total)
            writing.commit()
    return total


def _tables_of(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection)
    return found


def _clear_if_empty(connection: Connection) -> None:
    """A bot that was started on the target has left empty tables there, perhaps in another format."""
    found = _tables_of(connection)
    for name, table in found.tables.items():
        if connection.engine.name == "postgresql" and name in metadata.tables:
            connection.exec_driver_sql(f"LOCK TABLE {name}")
        if name != "alembic_version" and (
            name not in metadata.tables or connection.execute(select(table).limit(1)).first()
        ):
            raise StorageError(f"The target {name_of(connection.engine)} is not empty. Name a new or empty database.")
    found.drop_all(connection)
