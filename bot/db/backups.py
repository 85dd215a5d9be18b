"""Makes, finds, checks and prunes backups.

A backup is one SQLite file, even of a PostgreSQL database, and gets its name only once it is whole and checked.
"""

import glob
import sqlite3
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Engine, select

from bot.db import copy, drafts, formats
from bot.db.connection import StorageError, connected, engine_of, explain, explained, name_of
from bot.db.copy import Progress
from bot.db.schema import identity

PREFIX, TIME_FORMAT = "dicejack", "%Y%m%d-%H%M%S-%f"
# SQLite's header has two numbers for an application's own use. Ours say that a file is a backup, and give its checksum.
MARK, HEADER_SIZE = 0xD1CE, 100
MOST_CHANGES = 3  # The highest that SQLite's count of changes can be in the header of a backup that was just made.


class Header(NamedTuple):
    """Holds what a SQLite file's header says about it as a backup. Any other kind of file gets the defaults."""

    mark: int = 0
    checksum: int = 0
    was_played_on: bool = False  # A bot was started on it, so it is a database now and its checksum is out of date.


@dataclass
class Pruned:
    """Lists the files that a clean-up removed, and those that it left."""

    removed: list[Path] = field(default_factory=list)
    left: dict[Path, str] = field(default_factory=dict)  # Files that seemed due to go, each with why it stayed.

    def remove(self, file: Path) -> None:
        """Deletes a file and SQLite's side files from the disk, and lists it in `removed`, or on failure in `left`."""
        try:
            file.unlink(missing_ok=True)
            drafts.remove_side_files(file)
        except OSError as error:
            self.left[file] = f"it cannot be removed ({error.strerror})"
        else:
            self.removed.append(file)


def own_folder(database: Path) -> Path:
    """Returns the folder for the backups that the bot makes by itself."""
    return Path(f"{database}.backups")


def back_up(source: Engine, folder: Path, now: float, progress: Progress, prefix: str = PREFIX) -> Path:
    """Copies a database, which may be in use, into a new file in `folder`, checks the copy, and returns its path."""
    file = new_name(folder.resolve(), prefix, now)
    with drafts.draft_of(file) as draft:
        copy.into_file(source, draft, progress)
        with explained(str(file)):
            set_mark(draft, MARK, _checksum(draft))
            if not _passes_integrity_check(draft):
                raise explain(name_of(source), ValueError("malformed pages"))
    return file


def new_name(folder: Path, prefix: str, now: float, suffix: str = ".db") -> Path:
    """Returns the path for a file that is made now, which sorts after any that is dated within a second of `now`.

    On a machine whose clock is slow, every command is given the same `now`: the last time that the bot stored.
    """
    taken = [at for at in named_in(folder, prefix, suffix).values() if now - 1 < at < now + 1]
    return folder / _name(prefix, max([now, *(at + 0.001 for at in taken)]), suffix)


def named_in(folder: Path, prefix: str = PREFIX, suffix: str = ".db") -> dict[Path, float]:
    """Maps each file in a folder that is named exactly as `new_name` would to the time in its name, oldest first."""
    files = (
        file for file in sorted(folder.glob(f"{glob.escape(prefix)}-*")) if file.is_file() and not file.is_symlink()
    )
    return {file: at for file in files if (at := _time_in(file.name, prefix, suffix)) is not None}


def made_at(file: Path) -> float:
    """Returns when a backup was made: by its name, or if it has been renamed, by when it was last written."""
    return _time_in(file.name, PREFIX, ".db") or file.stat().st_mtime


def all_in(folder: Path) -> list[Path]:
    """Returns the backups in a folder: the files that are named as such, and renamed ones that still have the mark."""
    found = set(named_in(folder))
    for file in folder.glob("[!.]*"):
        with suppress(OSError):  # The file may be another user's.
            # A lock file is never opened here, since closing it again would release this process's lock.
            if file.is_file() and file.suffix != ".lock" and _header(file).mark == MARK:
                found.add(file)
    return sorted(found)


def set_mark(file: Path, mark: int, checksum: int) -> None:
    """Writes a mark and a checksum into a SQLite file's header. Two zeros say that the file is not a backup."""
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(f"BEGIN; PRAGMA application_id={mark}; PRAGMA user_version={checksum}; COMMIT")


def prune(folder: Path, keep: int, newest: Path) -> Pruned:
    """Deletes the oldest backups in a folder, so that `keep` remain, and returns what it removed and what it left.

    Only files that are proved to be backups of the same database as `newest` are counted or deleted. `newest` itself
    always stays, whatever the clock says.
    """
    pruned, ours = Pruned(), []
    for file in named_in(folder.resolve()):
        if file == newest:
            continue
        if why := why_not_a_backup_of(engine_of(newest), file):
            pruned.left[file] = why
        else:
            ours.append(file)
    for file in ours[: max(0, len(ours) - (keep - 1))]:
        pruned.remove(file)
    return pruned


def why_not_a_backup_of(engine: Engine, file: Path) -> str | None:
    """Reads a whole file, and returns why it cannot be shown to be a backup of this database, or None if it can."""
    if not is_intact(file):
        return "it cannot be read as a backup"
    if _header(file).was_played_on:
        return "it has been used as a database since it was made"
    if not identity_of(engine_of(file)):
        return "it is from before 2.0.0, so it does not say which database it is of"
    if not are_of_one_database(engine, engine_of(file)):
        return "it is a backup of another database, or of one that was lost"
    return None


def is_intact(file: Path) -> bool:
    """Says whether a file is marked as a backup and still matches its checksum.

    A backup that a bot has been started on passes by its mark alone, since its checksum is out of date.
    """
    try:
        header = _header(file)
        return header.mark == MARK and (header.was_played_on or header.checksum == _checksum(file))
    except OSError:
        return False


def are_of_one_database(one: Engine, other: Engine) -> bool:
    """Says whether two databases or backups have the same random id. If either has none, they do not."""
    return (found := identity_of(one)) is not None and found == identity_of(other)


def identity_of(engine: Engine) -> str | None:
    """Returns the random id of a database, which its backups have too, or None if none can be read."""
    try:
        with connected(engine) as connection:
            found: str | None = connection.scalar(select(identity.c.id))
            return found
    except StorageError:
        return None


def check(file: Path) -> None:
    """Raises `StorageError` unless a file can be restored from.

    It must be a whole database of Dicejack's. If it was made as a backup, it must also pass `is_intact`.
    """
    if not file.is_file():
        raise StorageError(f"There is no backup at {file}. Name one of the files that `dicejack backup` made.")
    header = _header(file)
    if (header.mark or header.checksum) and not is_intact(file):
        raise StorageError(f"{file} is damaged: it has changed since it was made. Try another backup.")
    must_be_whole(file)


def must_be_whole(file: Path) -> None:
    """Reads every page of a file, and raises `StorageError` if one is damaged or a column of its format is missing."""
    try:
        if not _passes_integrity_check(file):
            raise StorageError(f"{file} is damaged. Try another backup.")
    except sqlite3.DatabaseError as error:
        raise StorageError(f"{file} cannot be read as a backup ({error}). Try another backup.") from None
    with connected(engine_of(file)) as connection:
        if not formats.own_tables(connection) or not (revision := formats.revision_of(connection)):
            raise StorageError(f"{file} is empty, or not a database of Dicejack's. Try another backup.")
        found = formats.columns_of(connection)
    for table, columns in sorted(formats.columns_in(revision).items()):
        if missing := sorted(columns - found.get(table, set())):
            raise StorageError(f"{file} is not whole: it lacks {table}.{missing[0]}. Try another backup.")


def _name(prefix: str, at: float, suffix: str) -> str:
    return f"{prefix}-{datetime.fromtimestamp(at, UTC):{TIME_FORMAT}}{suffix}"


def _time_in(name: str, prefix: str, suffix: str) -> float | None:
    """Returns the time in a name that is exactly as `_name` gives it, and otherwise None."""
    try:
        moment = datetime.strptime(name.removeprefix(f"{prefix}-").removesuffix(suffix), TIME_FORMAT)
    except ValueError:
        return None
    at = moment.replace(tzinfo=UTC).timestamp()
    return at if name == _name(prefix, at, suffix) else None


def _passes_integrity_check(file: Path) -> bool:
    """Says whether SQLite finds no fault in a file. Raises `sqlite3.DatabaseError` if it cannot read it at all."""
    with closing(sqlite3.connect(file)) as connection:
        return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))


def _header(file: Path) -> Header:
    """Reads the mark and the checksum from a file's first bytes, and whether it has been used as a database."""
    with file.open("rb") as stream:
        data = stream.read(HEADER_SIZE)
    if len(data) < HEADER_SIZE or not data.startswith(b"SQLite"):
        return Header()
    is_in_wal_mode = data[18:20] == b"\2\2"  # A bot puts its database in this mode.
    changes = int.from_bytes(data[24:28])
    return Header(
        mark=int.from_bytes(data[68:72]),  # SQLite's `application_id`.
        checksum=int.from_bytes(data[60:64]),  # SQLite's `user_version`.
        was_played_on=is_in_wal_mode and changes > MOST_CHANGES,
    )


def _checksum(file: Path) -> int:
    """Returns a 31-bit checksum of all of a file but its header, which is where the checksum is stored."""
    checksum = 0
    with file.open("rb") as stream:
        stream.seek(HEADER_SIZE)
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum >> 1  # SQLite stores `user_version` as a signed 32-bit number.
