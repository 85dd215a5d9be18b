"""The copies that `restore` keeps of what it replaces. No deletion reaches them, so they go after 30 days."""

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

# Where PostgreSQL's copies are: each row is a file, or as 2.0.0 wrote it, its folder. This list must outlive each
# restore, so no backup or migration has it.
_places = Table("restored_from", MetaData(), Column("folder", Text, primary_key=True, key="path"))


class Copy(NamedTuple):
    file: Path
    until: float  # When it is due to go.
    is_ours: bool


def keep_file(database: Path, now: float) -> Path | None:
    """Copies a SQLite file and any log that it still has, byte for byte, since they may be too damaged to read."""
    kept = backups.new_name(database.parent, f"{database.stem}-{PREFIX}", now, database.suffix)
    parts = [*([database] if drafts.has_data(database) else []), *drafts.logs_of(database)]
    copies = [kept.with_name(kept.name + part.name.removeprefix(database.name)) for part in parts]
    for part, copy in zip(parts, copies, strict=True):
        with drafts.draft_of(copy, owned_like=part) as draft:
            shutil.copyfile(part, draft)
    return copies[0] if copies else None


def note(connection: Connection, kept: Path) -> None:
    _places.create(connection, checkfirst=True)
    connection.execute(insert(_places).values(path=str(kept)).on_conflict_do_nothing())


def copies(engine: Engine, more_folders: Iterable[Path] = ()) -> list[Copy]:
    """Returns the copies that have the names they were given: this database's, and any others in the same folders."""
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
    pruned = Pruned()
    for file, until, is_ours in copies(engine, more_folders):
        if until > now or not file.exists():
            continue
        if why := why_it_stays(file) if is_ours else "it may be another bot's":
            pruned.left[file] = f"its {KEPT_DAYS} days are over, but {why}. Remove it once you do not need it"
        else:
            pruned.remove(file)
    return pruned


def why_it_stays(file: Path) -> str | None:
    """Says why a copy cannot be shown to be a whole database of Dicejack's that nobody has used since."""
    try:
        if Path(f"{file}.lock").exists():
            return "a bot has been started on it"
        if drafts.logs_of(file):  # Only a damaged file was kept with its log, and reading it could change both.
            return "it cannot be read"
        backups.must_be_whole(file)
    except (StorageError, OSError):
        return "it cannot be read"
    return None
