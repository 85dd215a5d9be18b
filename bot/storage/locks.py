"""A lock between processes. SQLite's own locking works on every system, and dies with its process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


class Held(Exception):
    """Someone else has the lock."""


@contextmanager
def holding(lock: Path) -> Iterator[None]:
    """`lock` is an empty file, which is made if need be."""
    with closing(sqlite3.connect(lock, timeout=0, isolation_level=None)) as holder:
        try:
            holder.execute("PRAGMA journal_mode=OFF")
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise Held from None
            raise
        yield
