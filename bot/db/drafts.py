"""Writing a file so that it is whole or absent, even after a kill, and never readable by other users."""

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
    """Yields a hidden file that is gone afterwards. Those that a kill has left go first, to free the disk."""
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
        except KeyboardInterrupt:  # It came in the middle of that.
            _remove(folder, name)
            raise


@contextmanager
def draft_of(file: Path, *, owned_like: Path | None = None) -> Iterator[Path]:
    """Yields a file to write, which becomes `file` if all goes well. The caller has kept whatever that replaces."""
    with scratch_file(file.parent) as draft:
        yield draft
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        if owned_like:
            owners.give(draft, like=owned_like)
        remove_side_files(file)  # SQLite would read them into the new file.
        os.replace(draft, file)
    with suppress(OSError):  # Windows cannot open a folder, and needs no such step to keep a new name.
        os.fsync(folder := os.open(file.parent, os.O_RDONLY))
        os.close(folder)


def make_one_file(database: Path) -> None:
    """Moves a database's log into its main file. SQLite refuses that while another program has it open."""
    try:
        with closing(sqlite3.connect(database, timeout=1.5)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE").fetchall()
    except sqlite3.OperationalError as error:
        raise explain(str(database), error) from None
    except sqlite3.DatabaseError:
        pass  # It is damaged.


def has_data(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def logs_of(database: Path) -> list[Path]:
    """Returns those of SQLite's logs beside a database that have anything in them."""
    return [log for ending in LOGS if has_data(log := Path(f"{database}{ending}"))]


def remove_side_files(database: Path) -> None:
    for ending in SIDE_FILES:
        Path(f"{database}{ending}").unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Removes the scratch files that a kill has left in a folder."""
    for name in {found[1] for file in folder.glob(".dicejack-*") if (found := _SCRATCH_NAME.fullmatch(file.name))}:
        with suppress(StorageError):  # It is still being written, or is another user's.
            with locks.holding(folder / f"{name}.lock"):
                pass
            _remove(folder, name)


def _remove(folder: Path, name: str) -> None:
    for file in (folder / f"{name}.part", folder / f"{name}.lock"):
        with suppress(OSError):
            remove_side_files(file)
            file.unlink()
