"""Opening a database: its migrations, and its health."""

import os
import stat
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, inspect

from bot.db import locks
from bot.db.connection import StorageError, connected, explain, file_of, name_of


def _alembic(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.db:migrations")
    return config


@cache
def revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions()]


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision and revision not in revisions():
        raise StorageError(
            f"The database {name_of(connection.engine)} was written by a newer version of Dicejack, "
            "and was left as it is. Upgrade Dicejack."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(_alembic(connection), revision)


def migrate(engine: Engine) -> bool:
    """Creates or upgrades the tables in one transaction, and proves that they can be written. True if they are new."""
    if file := file_of(engine):
        _make_private_file(file)
    with connected(engine) as connection:
        if file:
            revision_of(connection)  # Refuse a newer file before touching it.
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({locks.OURS})")
        if (revision := revision_of(connection)) != revisions()[0]:
            if revision and not file:  # An older bot could not play on.
                locks.refuse_if_a_bot_is_asking(connection)
            upgrade(connection)
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        connection.commit()
    return revision is None


def open_records(engine: Engine) -> None:
    """For a command that may run beside the bot, unless that is an older one."""
    must_exist(engine)
    with connected(engine) as connection:
        is_old = revision_of(connection) in revisions()[1:]
    with locks.bot_stopped(engine) if is_old else nullcontext():
        migrate(engine)


def _make_private_file(file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"The database {file} cannot be created ({error.strerror}). Check DATABASE_URL.") from None
    with suppress(OSError):  # Only its owner can.
        if file.is_file():
            file.chmod(stat.S_IMODE(file.stat().st_mode) & ~stat.S_IRWXO)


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
    return name_of(engine) + ("" if revision == revisions()[0] else " will be set up at the next start")
