"""Backups. Each is one SQLite file, whatever it is a backup of, and gets its name once it is whole and checked."""

import os
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, inspect

from bot.storage import copy
from bot.storage.address import engine_of, file_of
from bot.storage.copy import Progress
from bot.storage.engine import connected, must_be_stopped, only_bot, revision_of, upgrade
from bot.storage.errors import StorageError

NAME = re.compile(r"dicejack-\d{8}-\d{6}-\d{6}\.db")
# SQLite's header has two numbers for an application's own use. Ours say that a file is a backup, and give its checksum.
MARK, HEADER = 0xD1CE, 100
WRITE_AHEAD = 2


def back_up(source: Engine, folder: Path, progress: Progress, prefix: str = "dicejack") -> Path:
    file = folder.resolve() / f"{prefix}-{_moment()}.db"
    with copy.draft_of(file) as draft:
        copy.copy_rows(source, engine_of(draft), progress)
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(f"PRAGMA application_id={MARK}; PRAGMA user_version={_checksum(draft)}")
        check(draft)
    return file


def prune(folder: Path, keep: int, newest: Path) -> list[Path]:
    """Returns those that it removed. `newest` stays even if the clock has been put back."""
    older = sorted(file for file in folder.resolve().iterdir() if file != newest and _is_ours(file))
    for file in (removed := older[: max(0, len(older) - (keep - 1))]):
        file.unlink(missing_ok=True)
    return removed


def check(file: Path) -> None:
    """Any sound database of Dicejack's will do. One that `back_up` made must also be the same to the byte."""
    if not file.is_file():
        raise StorageError(f"There is no backup at {file}. Name one of the files that `dicejack backup` made.")
    mark, stored, journal = _header(file)
    # Once a bot has been started on a backup, it is in write-ahead mode, and its checksum is out of date.
    if (mark, stored) != (0, 0) and not (mark == MARK and (journal == WRITE_AHEAD or stored == _checksum(file))):
        raise StorageError(f"{file} is damaged: it has changed since it was made. Try another backup.")
    try:
        with closing(sqlite3.connect(file)) as raw:
            is_sound = raw.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        raise StorageError(f"{file} cannot be read as a backup ({error}). Try another backup.") from None
    if not is_sound:
        raise StorageError(f"{file} is damaged. Try another backup.")
    with connected(engine_of(file)) as connection:
        if not (revision := revision_of(connection)):
            raise StorageError(f"{file} is empty, or not a database of Dicejack's. Try another backup.")
        found = _columns(connection)
    with create_engine("sqlite://").connect() as model:
        upgrade(model, revision)
        if missing := sorted(_columns(model) - found):
            raise StorageError(f"{file} is not whole: it lacks {missing[0]}. Try another backup.")


def _columns(connection: Connection) -> set[str]:
    tables = inspect(connection).get_multi_columns()
    return {f"{table}.{column['name']}" for (_, table), columns in tables.items() for column in columns}


def restore(file: Path, target: Engine, progress: Progress) -> Path | None:
    """Returns where the database that it replaced now is, if there was one."""
    if (database := file_of(target)) == file.resolve():
        raise StorageError(f"{file} is the database itself. Name a backup.")
    check(file)
    if database:
        with only_bot(target), copy.draft_of(database) as draft:
            copy.copy_rows(engine_of(file), engine_of(draft), progress)
            return _set_aside(database)
    must_be_stopped(target)
    with connected(target) as connection:
        has_tables = revision_of(connection) is not None
    kept = back_up(target, file.parent, progress, prefix="before-restore") if has_tables else None
    copy.copy_rows(engine_of(file), target, progress, replace=True)
    return kept


def _set_aside(database: Path) -> Path | None:
    """Byte for byte, since it may be too damaged to read. The file itself stays until the new one takes its place."""
    if not database.exists():
        return None
    with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    kept = database.with_name(f"{database.stem}-before-restore-{_moment()}{database.suffix}")
    shutil.copy2(database, kept)
    with kept.open("rb+") as stream:
        os.fsync(stream.fileno())
    for ending in ("-wal", "-shm", "-journal"):  # Left beside the new file, these would be read into it.
        with suppress(FileNotFoundError):
            os.replace(f"{database}{ending}", f"{kept}{ending}")
    return kept


def _moment() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def _is_ours(file: Path) -> bool:
    if not (NAME.fullmatch(file.name) and file.is_file()):
        return False
    mark, _, journal = _header(file)
    return mark == MARK and journal != WRITE_AHEAD


def _header(file: Path) -> tuple[int, int, int]:
    """Its mark, its checksum and its mode of journal. A file that is not SQLite's has none."""
    with file.open("rb") as stream:
        header = stream.read(HEADER)
    if len(header) < HEADER or not header.startswith(b"SQLite"):
        return 0, 0, 0
    return int.from_bytes(header[68:72]), int.from_bytes(header[60:64]), header[18]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        stream.seek(HEADER)
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum >> 1  # SQLite takes it as a signed number.
