"""Opening a database: its migrations, its health, and the one-bot lock."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect
from sqlalchemy.exc import DBAPIError

from bot.storage import locks
from bot.storage.address import PLAYING, file_of, name_of
from bot.storage.errors import StorageError, explain
from bot.storage.schema import metadata

REVISIONS = ("0001", "0002", "0003")  # Listed here because asking Alembic would put the bot over its target for memory.
_MIGRATION_LOCK = 0xD1CE


@contextmanager
def connected(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.connect() as connection:
            yield connection
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise explain(name_of(engine), error) from None


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision and revision not in REVISIONS:
        raise StorageError(
            f"The database {name_of(connection.engine)} was written by a newer version of Dicejack, "
            "and was left as it is. Upgrade Dicejack."
        )
    return revision


def migrate(engine: Engine) -> bool:
    """Creates or upgrades the tables in one transaction, and proves that they can be written. True if they are new."""
    if file := file_of(engine):
        _make_file(file)
    with connected(engine) as connection:
        if file:
            revision_of(connection)  # Refuse a newer file before touching it.
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        if not (revision := revision_of(connection)):
            _create(connection)
        elif revision != REVISIONS[-1]:
            upgrade(connection, REVISIONS[-1])
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        connection.commit()
    return revision is None


def _create(connection: Connection) -> None:
    """Today's tables, marked as Alembic would mark them. A first start need not load it, or replay the past."""
    metadata.create_all(connection, checkfirst=False)
    column = "version_num VARCHAR(32) NOT NULL, CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)"
    connection.exec_driver_sql(f"CREATE TABLE IF NOT EXISTS alembic_version ({column})")
    connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{REVISIONS[-1]}')")


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.storage:migrations")
    command.upgrade(config, revision)


def open_records(engine: Engine) -> None:
    """For a command that may run beside the bot. An older bot could not play on after an upgrade, so it must be off."""
    must_exist(engine)
    with connected(engine) as connection:
        is_old = revision_of(connection) in REVISIONS[:-1]
    if is_old and not file_of(engine):
        must_be_stopped(engine)
    with only_bot(engine) if is_old else nullcontext():
        migrate(engine)


def _make_file(file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"The database {file} cannot be created ({error.strerror}). Check DATABASE_URL.") from None


def must_exist(engine: Engine) -> None:
    if (file := file_of(engine)) and not file.exists():
        raise StorageError(f"There is no database at {file}. Check DATABASE_URL.")


def examine(engine: Engine) -> str:
    """Check all that can be checked without changing anything."""
    if file := file_of(engine):
        nearest = next(path for path in (file, *file.parents) if path.exists())
        if not os.access(nearest, os.W_OK) or (nearest != file and not nearest.is_dir()):
            raise explain(str(file), ValueError("read-only" if nearest == file else "unable to open"))
        if nearest != file:
            return f"there is none yet, so a new, empty one will be made at {file}"
    with connected(engine) as connection:
        revision = revision_of(connection)
        if file and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise explain(str(file), ValueError("malformed pages"))
    return name_of(engine) + ("" if revision == REVISIONS[-1] else " will be set up at the next start")


def must_be_stopped(engine: Engine) -> None:
    """For PostgreSQL. A bot asks something every second, while a pooler's connections may linger after it."""
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with connected(engine) as connection:
        if revision_of(connection) == "0001":
            # Release 1.0.0 does not give its name, so we listen for any program that keeps asking.
            connection.exec_driver_sql("SELECT pg_sleep(2.5)")
            is_a_bot = "backend_type = 'client backend' AND state_change > now()"  # `now()` is from before the sleep.
        else:
            is_a_bot = f"application_name = '{PLAYING}' AND coalesce(state_change, now()) > now() - interval '10 s'"
        if connection.exec_driver_sql(f"{others} AND {is_a_bot}").first():
            raise StorageError(f"Dicejack is running on {name_of(engine)}. Stop it first.")


@contextmanager
def only_bot(engine: Engine) -> Iterator[None]:
    """Holds a lock beside a SQLite file."""
    with ExitStack() as stack:
        if file := file_of(engine):
            _make_file(lock := file.with_name(file.name + ".lock"))
            try:
                stack.enter_context(locks.holding(lock))
            except locks.Held:
                raise StorageError(f"Another Dicejack is already running on {file}. Stop that one first.") from None
            except sqlite3.Error as error:
                raise explain(str(file), error) from None
        yield
