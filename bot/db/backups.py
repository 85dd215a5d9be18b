"""Backups. Each is one SQLite file, whatever it is a backup of, and gets its name once it is whole and checked."""

import re
import sqlite3
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, Engine, create_engine, inspect, select

from bot.db import copy, drafts
from bot.db.connection import StorageError, connected, engine_of, explain, explained, name_of
from bot.db.copy import Progress
from bot.db.migrate import revision_of, upgrade
from bot.db.schema import identity

NAME = re.compile(r"dicejack-\d{8}-\d{6}-\d{6}\.db")
MOMENT = "%Y%m%d-%H%M%S-%f"
# SQLite's header has two numbers for an application's own use. Ours say that a file is a backup, and give its checksum.
MARK, HEADER = 0xD1CE, 100
CHANGES = 3  # The most that SQLite has counted in a backup's header once it is made.


class Header(NamedTuple):
    mark: int = 0
    checksum: int = 0
    was_played_on: bool = False  # A bot was started on it, so it is a database now and its checksum is out of date.


def back_up(source: Engine, folder: Path, progress: Progress, prefix: str = "dicejack") -> Path:
    file = folder.resolve() / f"{prefix}-{moment()}.db"
    with drafts.draft_of(file) as draft:
        copy.into_file(source, draft, progress)
        with explained(str(file)):
            set_mark(draft, MARK, _checksum(draft))
            if not _is_sound(draft):
                raise explain(name_of(source), ValueError("malformed pages"))
    return file


def set_mark(file: Path, mark: int, checksum: int) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(f"BEGIN; PRAGMA application_id={mark}; PRAGMA user_version={checksum}; COMMIT")


def prune(folder: Path, keep: int, newest: Path) -> list[Path]:
    """Returns those that it removed. Another database's stay, and so does `newest`, whatever the clock says."""
    ours = (None, identity_of(engine_of(newest)))  # A backup in an older format has none.
    others = (file for file in folder.resolve().iterdir() if file != newest and _is_a_backup(file))
    older = sorted(file for file in others if identity_of(engine_of(file)) in ours)
    for file in (removed := older[: max(0, len(older) - (keep - 1))]):
        file.unlink(missing_ok=True)
    return removed


def identity_of(engine: Engine) -> str | None:
    """None if it has none that can be read."""
    try:
        with connected(engine) as connection:
            found: str | None = connection.scalar(select(identity.c.id))
            return found
    except StorageError:
        return None


def check(file: Path) -> None:
    """Any sound database of Dicejack's will do. One that `back_up` made must also be the same to the byte."""
    if not file.is_file():
        raise StorageError(f"There is no backup at {file}. Name one of the files that `dicejack backup` made.")
    header = _header(file)
    is_unchanged = header.mark == MARK and (header.was_played_on or header.checksum == _checksum(file))
    if (header.mark or header.checksum) and not is_unchanged:
        raise StorageError(f"{file} is damaged: it has changed since it was made. Try another backup.")
    try:
        if not _is_sound(file):
            raise StorageError(f"{file} is damaged. Try another backup.")
    except sqlite3.DatabaseError as error:
        raise StorageError(f"{file} cannot be read as a backup ({error}). Try another backup.") from None
    with connected(engine_of(file)) as connection:
        if not (revision := revision_of(connection)):
            raise StorageError(f"{file} is empty, or not a database of Dicejack's. Try another backup.")
        found = _columns(connection)
    with create_engine("sqlite://").connect() as model:
        upgrade(model, revision)
        if missing := sorted(_columns(model) - found):
            raise StorageError(f"{file} is not whole: it lacks {missing[0]}. Try another backup.")


def moment() -> str:
    return datetime.now(UTC).strftime(MOMENT)


def _is_sound(file: Path) -> bool:
    with closing(sqlite3.connect(file)) as connection:
        return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))


def _columns(connection: Connection) -> set[str]:
    tables = inspect(connection).get_multi_columns()
    return {f"{table}.{column['name']}" for (_, table), columns in tables.items() for column in columns}


def _is_a_backup(file: Path) -> bool:
    if not (NAME.fullmatch(file.name) and file.is_file()):
        return False
    header = _header(file)
    return header.mark == MARK and not header.was_played_on


def _header(file: Path) -> Header:
    with file.open("rb") as stream:
        data = stream.read(HEADER)
    if len(data) < HEADER or not data.startswith(b"SQLite"):
        return Header()
    has_a_log, changes = data[18:20] == b"\2\2", int.from_bytes(data[24:28])
    return Header(int.from_bytes(data[68:72]), int.from_bytes(data[60:64]), has_a_log and changes > CHANGES)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        stream.seek(HEADER)
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum >> 1  # SQLite takes it as a signed number.
