"""Opens a database: creates or upgrades its tables, and checks that it can be used."""

import os
import stat
from contextlib import nullcontext, suppress
from pathlib import Path

from sqlalchemy import Engine

from bot import owners
from bot.db import heartbeats, locks
from bot.db.connection import StorageError, connected, explain, file_of, name_of
from bot.db.formats import must_be_ours, revision_of, revisions, upgrade


def migrate(engine: Engine) -> bool:
    """Creates or upgrades the tables in one transaction, and returns whether the database was new.

    It makes a SQLite file that is missing, and proves that the database can be written. It raises `InUse` rather than
    upgrade PostgreSQL under a running bot. On SQLite, the caller holds the lock that keeps a bot away.
    """
    if file := file_of(engine):
        _make_private_file(file)
    is_old = _is_old(engine)  # This also refuses a database whose format is unknown.
    is_in_use = is_old and not file and heartbeats.is_a_bot_running(engine)
    if is_in_use and _is_old(engine):  # If it is no longer old, another process of this version has just upgraded it.
        raise locks.InUse(name_of(engine))
    with connected(engine) as connection:
        if file:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({locks.OURS})")
        if (revision := revision_of(connection)) != revisions()[0]:
            upgrade(connection)
        # This changes nothing, but fails if the database is read-only.
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        connection.commit()
    return revision is None


def prepare_for_a_command(engine: Engine) -> None:
    """Makes an existing database ready for a host's command, upgrading it if its format is old.

    The command may run beside the bot, but an upgrade may not: that raises `InUse` while a bot is running.
    """
    must_exist(engine)
    with connected(engine) as connection:
        must_be_ours(connection)
    with locks.bot_stopped(engine) if _is_old(engine) else nullcontext():
        migrate(engine)


def _is_old(engine: Engine) -> bool:
    """Says whether a database has an earlier release's format.

    Raises `StorageError` if its revision is a newer release's, or was stored by another program.
    """
    with connected(engine) as connection:
        if is_old := revision_of(connection) in revisions()[1:]:
            must_be_ours(connection)
    return is_old


def _make_private_file(file: Path) -> None:
    """Makes a SQLite file and its folder if they are missing, and shuts out all but the file's owner and group."""
    try:
        owners.make_folder(file.parent)
        if not file.exists():
            file.touch(mode=0o600)
            owners.give(file, like=file.parent)
    except OSError as error:
        raise StorageError(f"The database {file} cannot be created ({error.strerror}). Check DATABASE_URL.") from None
    with suppress(OSError):  # Only a file's owner can change its permissions.
        if file.is_file():
            file.chmod(stat.S_IMODE(file.stat().st_mode) & ~stat.S_IRWXO)


def must_exist(engine: Engine) -> None:
    """Raises `StorageError` if a SQLite database's file is missing, since connecting would make an empty one."""
    if (file := file_of(engine)) and not file.exists():
        raise StorageError(f"There is no database at {file}. Check DATABASE_URL.")


def examine(engine: Engine) -> str:
    """Checks a database without changing it, and returns a phrase about it for `dicejack doctor` to show.

    Raises `StorageError` if it cannot be opened, has an unknown format, or is a read-only or corrupt SQLite file.
    """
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
