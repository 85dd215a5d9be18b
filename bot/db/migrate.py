"""Opening a database: its migrations, and its health."""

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
    """Creates or upgrades the tables in one transaction, and proves that they can be written. True if they are new."""
    if file := file_of(engine):
        _make_private_file(file)
    is_old = _is_old(engine)  # This also refuses what is not ours to change.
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
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        connection.commit()
    return revision is None


def open_records(engine: Engine) -> None:
    """Makes a database ready for a command that may run beside the bot, unless that is an older one."""
    must_exist(engine)
    with connected(engine) as connection:
        must_be_ours(connection)
    with locks.bot_stopped(engine) if _is_old(engine) else nullcontext():
        migrate(engine)


def _is_old(engine: Engine) -> bool:
    """Says whether a database has an earlier release's format. It refuses a newer one's, or another program's."""
    with connected(engine) as connection:
        if is_old := revision_of(connection) in revisions()[1:]:
            must_be_ours(connection)
    return is_old


def _make_private_file(file: Path) -> None:
    try:
        owners.make_folder(file.parent)
        if not file.exists():
            file.touch(mode=0o600)
            owners.give(file, like=file.parent)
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
