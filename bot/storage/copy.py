"""Copying one database into another, while the bot runs."""

from collections.abc import Callable

from sqlalchemy import Connection, Engine, func, insert, inspect, literal_column, select, table

from bot.storage.engine import REVISIONS, connected, file_of, migrate, must_exist, name_of, revision_of
from bot.storage.errors import StorageError
from bot.storage.schema import metadata

BATCH = 2000


def copy(source: Engine, target: Engine, progress: Callable[[int, int], None]) -> int:
    """Reads one snapshot and writes one transaction, so a copy is whole or absent. Returns the number of rows."""
    must_exist(source)
    if not (file := file_of(target)) or file.exists():
        with connected(target) as writing:
            _must_be_empty(writing)
    with connected(source) as reading:
        reading.exec_driver_sql("BEGIN" if file_of(source) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if revision_of(reading) != REVISIONS[-1]:
            raise StorageError(f"The database {name_of(source)} is empty or out of date. Run the bot on it once first.")
        total = sum(reading.scalar(select(func.count()).select_from(each)) or 0 for each in metadata.sorted_tables)
        migrate(target)
        with connected(target) as writing:
            writing.exec_driver_sql("BEGIN IMMEDIATE" if file else f"LOCK TABLE {', '.join(metadata.tables)}")
            _must_be_empty(writing)
            done = 0
            for each in metadata.sorted_tables:
                for rows in reading.execute(select(each).execution_options(yield_per=BATCH)).mappings().partitions():
                    writing.execute(insert(each), [dict(row) for row in rows])
                    progress(done := done + len(rows), total)
            writing.commit()
    return total


def _must_be_empty(connection: Connection) -> None:
    for name in set(inspect(connection).get_table_names()) - {"alembic_version"}:
        if name not in metadata.tables or connection.scalar(
            select(literal_column("1")).select_from(table(name)).limit(1)
        ):
            raise StorageError(f"The target {name_of(connection.engine)} is not empty. Name a new or empty database.")
