"""Writes a file so that it is whole or absent, even after a kill, and never readable by other users."""

import os
import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot import owners
from bot.db import locks
from bot.db.connection import StorageError, explain

LOGS = ("-wal", "-journal")  # The endings of the files in which SQLite keeps changes beside a database.
SIDE_FILES = (*LOGS, "-shm")
_SCRATCH_NAME = re.compile(r"(\.dicejack-[0-9a-f]{16})\.(part|lock)")


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """Yields a new, empty, hidden file in `folder`, and deletes it afterwards.

    It first deletes the scratch files that a kill has left there, to free the disk.
    """
    remove_abandoned(folder)
    name = f".dicejack-{secrets.token_hex(8)}"
    try:
        with locks.holding(folder / f"{name}.lock", wait=True):
            (file := folder / f"{name}.part").touch(mode=0o600)
            yield file
    except OSError as error:
        raise StorageError(f"A file in {folder} cannot be written ({error.strerror}). Check that folder.") from None
    finally:
        try:
            _remove(folder, name)
        except KeyboardInterrupt:  # Ctrl-C cut the removal short, so it is done again.
            _remove(folder, name)
            raise


@contextmanager
def draft_of(file: Path, *, owned_like: Path | None = None) -> Iterator[Path]:
    """Yields an empty file to write, which takes the place of `file` if the block ends without an error.

    Any old `file` is lost, with SQLite's logs beside it, so the caller must have kept what it needs. The new file gets
    the owner of `owned_like`, if that is given.
    """
    with scratch_file(file.parent) as draft:
        yield draft
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        if owned_like:
            owners.give(draft, like=owned_like)
        remove_side_files(file)  # SQLite would read the old file's logs into the new file.
        os.replace(draft, file)
    with suppress(OSError):  # Windows cannot open a folder, and needs no such step to keep a new name.
        os.fsync(folder := os.open(file.parent, os.O_RDONLY))
        os.close(folder)


def make_one_file(database: Path) -> None:
    """Moves a SQLite database's log into its main file, and takes it out of WAL mode.

    Raises `StorageError` if SQLite refuses, as it does while another program has the file open. A damaged file is left
    as it is.
    """
    try:
        with closing(sqlite3.connect(database, timeout=1.5)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE").fetchall()
    except sqlite3.OperationalError as error:
        raise explain(str(database), error) from None
    except sqlite3.DatabaseError:
        pass  # The file is damaged, so its log cannot be moved.


def has_data(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def logs_of(database: Path) -> list[Path]:
    """Returns the files beside a SQLite database in which it logs changes, leaving out any that are empty."""
    return [log for ending in LOGS if has_data(log := Path(f"{database}{ending}"))]


def remove_side_files(database: Path) -> None:
    """Deletes the logs and the shared-memory file that SQLite keeps beside a database."""
    for ending in SIDE_FILES:
        Path(f"{database}{ending}").unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Deletes the scratch files that a kill has left in a folder, which are those whose lock nobody holds."""
    for name in {found[1] for file in folder.glob(".dicejack-*") if (found := _SCRATCH_NAME.fullmatch(file.name))}:
        with suppress(StorageError):  # The file is still being written, or is another user's.
            with locks.holding(folder / f"{name}.lock"):
                pass
            _remove(folder, name)


def _remove(folder: Path, name: str) -> None:
    """Deletes a scratch file, its lock and their side files, skipping what cannot be deleted."""
    for file in (folder / f"{name}.part", folder / f"{name}.lock"):
        with suppress(OSError):
            remove_side_files(file)
            file.unlink()
