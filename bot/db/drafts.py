"""Writing a file so that it is whole or absent, even after a kill, and never readable by other users."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.db import locks
from bot.db.connection import StorageError, explain

SIDE_FILES = ("-wal", "-shm", "-journal")


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A hidden file that is gone afterwards. Those that a kill has left go first, since they may fill the disk."""
    _remove_abandoned(folder)
    name = f".dicejack-{secrets.token_hex(8)}"
    try:
        with locks.holding(folder / f"{name}.lock", wait=True):
            (file := folder / f"{name}.part").touch(mode=0o600)
            yield file
    except OSError as error:
        raise StorageError(f"A file in {folder} cannot be written ({error.strerror}). Check that folder.") from None
    finally:
        _remove(folder, name)


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """A file to write, which becomes `file` if all goes well."""
    with scratch_file(file.parent) as draft:
        yield draft
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        for ending in SIDE_FILES:  # SQLite would read them into the new file.
            Path(f"{file}{ending}").unlink(missing_ok=True)
        os.replace(draft, file)
    with suppress(OSError):  # Windows cannot open a folder, and needs no such step to keep a new name.
        os.fsync(folder := os.open(file.parent, os.O_RDONLY))
        os.close(folder)


def make_one_file(database: Path) -> None:
    """Before it is replaced: its log goes into it. SQLite refuses that while another program has it open."""
    try:
        with closing(sqlite3.connect(database, timeout=1.5)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE").fetchall()
    except sqlite3.OperationalError as error:
        raise explain(str(database), error) from None
    except sqlite3.DatabaseError:
        pass  # It is damaged.


def _remove_abandoned(folder: Path) -> None:
    for name in {file.stem for file in folder.glob(".dicejack-*") if file.suffix in (".part", ".lock")}:
        with suppress(StorageError):  # It is still being written, or is another user's.
            with locks.holding(folder / f"{name}.lock"):
                pass
            _remove(folder, name)


def _remove(folder: Path, name: str) -> None:
    for file in sorted(folder.glob(f"{name}.*"), reverse=True):  # The lock last.
        with suppress(OSError):
            file.unlink()
