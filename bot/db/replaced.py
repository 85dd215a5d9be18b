"""Looks after the copies that a restore keeps of what it replaces.

Deleting a person's data does not reach these copies, so they are removed after 30 days.
"""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Column, Connection, Engine, MetaData, Table, Text, inspect, select
from sqlalchemy.dialects.postgresql import insert

from bot.db import backups, drafts
from bot.db.backups import Pruned
from bot.db.connection import StorageError, connected, engine_of, file_of
from bot.periods import DAY

KEPT_DAYS = 30
PREFIX = "before-restore"

# Lists where the copies of a PostgreSQL database are: each row is a file, or as 2.0.0 wrote it, the file's folder.
# This table must outlive each restore, so no backup or migration has it.
_places = Table("restored_from", MetaData(), Column("folder", Text, primary_key=True, key="path"))


class Copy(NamedTuple):
    """Describes a file that a restore kept."""

    file: Path
    until: float  # When the copy is due to be deleted.
    is_ours: bool  # Whether it is known to be a copy of this database.


def keep_file(database: Path, now: float) -> Path | None:
    """Copies a SQLite file and any log that it still has, beside it and byte for byte, since they may be damaged.

    Returns the database's copy, or a log's if there was only that, or None if there was nothing to copy.
    """
    kept = backups.new_name(database.parent, f"{database.stem}-{PREFIX}", now, database.suffix)
    parts = [*([database] if drafts.has_data(database) else []), *drafts.logs_of(database)]
    copies = [kept.with_name(kept.name + part.name.removeprefix(database.name)) for part in parts]
    for part, copy in zip(parts, copies, strict=True):
        with drafts.draft_of(copy, owned_like=part) as draft:
            shutil.copyfile(part, draft)
    return copies[0] if copies else None


def note(connection: Connection, kept: Path) -> None:
    """Saves in PostgreSQL the path of a copy that a restore kept, so that it can be removed when it is due."""
    _places.create(connection, checkfirst=True)
    connection.execute(insert(_places).values(path=str(kept)).on_conflict_do_nothing())


def copies(engine: Engine, more_folders: Iterable[Path] = ()) -> list[Copy]:
    """Returns the copies that restores have kept, and that nobody has renamed.

    It looks beside a SQLite file, in the folders that PostgreSQL has noted, and in `more_folders`. Bots can share a
    folder, so it may find another database's copies, whose `is_ours` is False.
    """
    places, found = [folder.resolve() for folder in more_folders], []
    if file := file_of(engine):
        for ending in ("", *drafts.LOGS):
            beside = backups.named_in(file.parent, f"{file.stem}-{PREFIX}", file.suffix + ending)
            found += [Copy(each, at + KEPT_DAYS * DAY, is_ours=True) for each, at in beside.items()]
    else:
        with connected(engine) as connection:
            if inspect(connection).has_table(_places.name):
                places += map(Path, connection.scalars(select(_places.c.path)))
    for folder in {place.parent if os.path.isfile(place) else place for place in places}:
        for each, at in backups.named_in(folder, PREFIX).items():
            is_ours = each in places or backups.are_of_one_database(engine, engine_of(each))  # Bots can share a folder.
            found.append(Copy(each, at + KEPT_DAYS * DAY, is_ours))
    return sorted(found)


def remove_old(engine: Engine, now: float, more_folders: Iterable[Path] = ()) -> Pruned:
    """Deletes the copies whose 30 days are over, and returns what it removed and what it left.

    A copy is left if it may be another bot's, has been played on, or cannot be read.
    """
    pruned = Pruned()
    for file, until, is_ours in copies(engine, more_folders):
        if until > now or not file.exists():
            continue
        why = why_it_stays(file) if is_ours else "it may be another bot's"
        if why:
            pruned.left[file] = f"its {KEPT_DAYS} days are over, but {why}. Remove it once you do not need it"
        else:
            pruned.remove(file)
    return pruned


def why_it_stays(file: Path) -> str | None:
    """Returns why a kept copy must not be deleted, or None if it is a whole database of ours that no bot has run on."""
    try:
        if Path(f"{file}.lock").exists():
            return "a bot has been started on it"
        if drafts.logs_of(file):  # Only a damaged file was kept with its log, and reading it could change both.
            return "it cannot be read"
        backups.must_be_whole(file)
    except (StorageError, OSError):
        return "it cannot be read"
    return None
