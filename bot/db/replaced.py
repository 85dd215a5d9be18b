"""The copies that `restore` keeps of what it replaces. No deletion reaches them, so they go after 30 days."""

import glob
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, Table, Text, inspect, select
from sqlalchemy.dialects.postgresql import insert

from bot.db import backups, drafts
from bot.db.connection import connected, file_of

KEPT_FOR = timedelta(days=30)
PREFIX = "before-restore"
_NAME = re.compile(rf"{PREFIX}-(\d{{8}}-\d{{6}}-\d{{6}})")

# PostgreSQL's copies lie beside their backups. This list must outlive each restore, so no backup or migration has it.
_folders = Table("restored_from", MetaData(), Column("folder", Text, primary_key=True))


def keep_file(database: Path) -> Path:
    """Byte for byte, since it may be too damaged to read."""
    drafts.make_one_file(database)
    kept = database.with_name(f"{database.stem}-{PREFIX}-{backups.moment()}{database.suffix}")
    for ending in ("", "-wal"):  # Only a damaged file still has its log.
        if (part := Path(f"{database}{ending}")).exists():
            with drafts.draft_of(Path(f"{kept}{ending}")) as draft:
                shutil.copyfile(part, draft)
    return kept


def note_folder(connection: Connection, folder: Path) -> None:
    _folders.create(connection, checkfirst=True)
    connection.execute(insert(_folders).values(folder=str(folder)).on_conflict_do_nothing())


def copies(engine: Engine, more_folders: Iterable[Path] = ()) -> dict[Path, datetime]:
    """Each with the time at which it is to go."""
    folders, found = {*more_folders}, set[Path]()
    if file := file_of(engine):
        found.update(file.parent.glob(f"{glob.escape(file.stem)}-{PREFIX}-*"))
    else:
        with connected(engine) as connection:
            if inspect(connection).has_table(_folders.name):
                folders.update(map(Path, connection.scalars(select(_folders.c.folder))))
    found.update(each for folder in folders for each in folder.glob(f"{PREFIX}-*.db"))
    return {
        each: datetime.strptime(named[1], backups.MOMENT).replace(tzinfo=UTC) + KEPT_FOR
        for each in sorted(found)
        if (named := _NAME.search(each.name))
    }


def remove_old(engine: Engine, now: float, more_folders: Iterable[Path] = ()) -> list[Path]:
    removed = []
    for file, until in copies(engine, more_folders).items():
        if until.timestamp() <= now:
            with suppress(OSError):  # It is another user's, and `forget` goes on naming it.
                file.unlink()
                removed.append(file)
    return removed
