"""Finds out which release's format a database has, and which of its tables can be shown to be Dicejack's."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, create_engine, inspect

from bot.db import schema
from bot.db.connection import StorageError, name_of

VERSION_TABLE = "alembic_version"
_MIGRATIONS = Path(__file__).with_name("migrations") / "versions"  # Each is named for its revision: v0001_….py.
_NEWEST_COLUMNS = {
    VERSION_TABLE: {"version_num"},
    **{name: set(table.columns.keys()) for name, table in schema.metadata.tables.items()},
}
_TABLES_OF_EXTENSIONS = (
    "SELECT relname FROM pg_class JOIN pg_depend ON objid = pg_class.oid "
    "WHERE classid = 'pg_class'::regclass AND deptype = 'e' AND pg_table_is_visible(pg_class.oid)"
)


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Runs the migrations that bring a database up to a revision, by default the newest. The caller commits."""
    # Alembic takes about 11 MB, so it is imported only when there is a migration to run.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.db:migrations")
    command.upgrade(config, revision)


@cache
def revisions() -> list[str]:
    """Returns the revision of each format that this version knows, the newest first."""
    return sorted((file.name.removeprefix("v").partition("_")[0] for file in _MIGRATIONS.glob("v*.py")), reverse=True)


def revision_of(connection: Connection) -> str | None:
    """Returns the revision of a database's format, or None if it has none.

    Raises `StorageError` for a revision that this version does not know: a newer Dicejack's, or another program's.
    """
    revision = stored_revision(connection)
    if revision and revision not in revisions():
        if not revision.isdigit():  # Dicejack's revisions are all numbers, so this may be another program's.
            must_be_ours(connection)
        raise StorageError(
            f"The database {name_of(connection.engine)} was written by a newer version of Dicejack, "
            "and was left as it is. Upgrade Dicejack."
        )
    return revision


def stored_revision(connection: Connection) -> str | None:
    """Returns the revision that Alembic has stored in a database, known to us or not, or None if there is none."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
    return revision


def columns_of(connection: Connection) -> dict[str, set[str]]:
    """Maps the name of each table in a database to the names of its columns."""
    tables = inspect(connection).get_multi_columns()
    return {table: {column["name"] for column in columns} for (_, table), columns in tables.items()}


@cache
def columns_in(revision: str) -> dict[str, set[str]]:
    """Maps the name of each table that a revision's format has to the names of its columns.

    An older format's are found by running its migrations on an empty database in memory.
    """
    if revision == revisions()[0]:
        return _NEWEST_COLUMNS
    with create_engine("sqlite://").connect() as model:
        upgrade(model, revision)
        return columns_of(model)


def own_tables(connection: Connection) -> set[str]:
    """Returns the names of Dicejack's tables: those with exactly the columns that the database's format gives them.

    A name proves nothing, since other programs have `events` too, and number their migrations as we do. So unless most
    of our tables are there, none is taken for ours.
    """
    if not (revision := stored_revision(connection)):
        return set()
    expected = columns_in(revision if revision in revisions() else revisions()[0])
    ours = {name for name, columns in columns_of(connection).items() if expected.get(name) == columns}
    return ours if len(ours) > len(expected) / 2 else set()


def other_tables(connection: Connection) -> list[str]:
    """Returns the names of the tables and views that are neither provably Dicejack's nor a PostgreSQL extension's."""
    there = inspect(connection)
    names = {*there.get_table_names(), *there.get_view_names()} - own_tables(connection)
    if connection.engine.name == "postgresql":
        names -= set(connection.exec_driver_sql(_TABLES_OF_EXTENSIONS).scalars())
    return sorted(names)


def must_be_ours(connection: Connection) -> None:
    """Raises `StorageError` if a database has tables and none of them is Dicejack's. An empty database passes."""
    if not own_tables(connection) and (others := other_tables(connection)):
        raise StorageError(
            f"The database {name_of(connection.engine)} is another program's, and was left as it is: it has a table "
            f"{others[-1]!a}, and not those of Dicejack. Check DATABASE_URL."
        )
