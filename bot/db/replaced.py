"""The copies that `restore` keeps of what it replaces. No deletion reaches them, so they go after 30 days."""

import shutil
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, Table, Text, inspect, select
from sqlalchemy.dialects.postgresql import insert

from bot.db import backups, drafts
from bot.db.backups import Pruned
from bot.db.connection import StorageError, connected, engine_of, file_of

KEPT_FOR = timedelta(days=30)
PREFIX = "before-restore"

# Where PostgreSQL's copies are: each row is a file, or as 2.0.0 wrote it, its folder. This list must outlive each
# restore, so no backup or migration has it.
_places = Table("restored_from", MetaData(), Column("folder", Text, primary_key=True, key="path"))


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


def copies(engine: Engine, more_folders: Iterable[Path] = ()) -> dict[Path, datetime]:
    """Returns this database's copies that have the names they were given, each with the time at which it is to go."""
    places, made = [folder.resolve() for folder in more_folders], dict[Path, float]()
    if file := file_of(engine):
        for ending in ("", *drafts.LOGS):
            made |= backups.named_in(file.parent, f"{file.stem}-{PREFIX}", file.suffix + ending)
    else:
        with connected(engine) as connection:
            if inspect(connection).has_table(_places.name):
                places += map(Path, connection.scalars(select(_places.c.path)))
    for folder in {place.parent if place.name.startswith(PREFIX) else place for place in places}:
        for each, at in backups.named_in(folder, PREFIX).items():
            if each in places or backups.are_of_one_database(engine, engine_of(each)):  # Bots can share a folder.
                made[each] = at
    return {each: datetime.fromtimestamp(at, UTC) + KEPT_FOR for each, at in sorted(made.items())}


def remove_old(engine: Engine, now: float, more_folders: Iterable[Path] = ()) -> Pruned:
    pruned = Pruned()
    for file, until in copies(engine, more_folders).items():
        if until.timestamp() > now or not file.exists():
            continue
        if why := why_it_stays(file):
            pruned.left[file] = f"its {KEPT_FOR.days} days are over, but {why}. Remove it once you do not need it"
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
