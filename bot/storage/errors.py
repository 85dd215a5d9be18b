"""Database faults, in words that tell the host what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from bot.problem import Problem

_ADVICE = {
    "locked": "is locked by another program. Close that program",
    "lock timeout": "has a row locked by another program. If this lasts, close that program",
    "no space": "is on a full disk. Free some space",
    "full": "is on a full disk. Free some space",
    "disk i/o": "could not be written: the disk may be full or failing. Check the disk",
    "readonly": "is read-only. Let this user write to the file and its folder",
    "read-only": "is read-only. Let this user write to it",
    "unable to open": "cannot be opened. Check DATABASE_URL, and that this user may write to that folder",
    "malformed": "is corrupt, and was left as it is. Restore a backup",
    "not a database": "is corrupt or not a database, and was left as it is. Restore a backup or fix DATABASE_URL",
    "authentication": "refused the user name or password. Check DATABASE_URL",
    "does not exist": "lacks something, or does not exist. Check DATABASE_URL",
    " value: ": "was given a wrong option. Check what follows the ? in DATABASE_URL",
    "no answer": "has hung. Check that it is running, and not overloaded",
    "connect": "cannot be reached. Check that it is running, and DATABASE_URL",
}


class StorageError(Problem):
    """The database cannot be used."""


def explain(name: str, error: BaseException) -> StorageError:
    error = getattr(error, "orig", None) or error
    # Only the first line: the others can quote a row.
    cause = str(error).partition("\n")[0]
    advice = next((advice for sign, advice in _ADVICE.items() if sign in cause.lower()), "failed")
    return StorageError(f"The database {name} {advice} ({cause}).")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        raise explain(name, error) from None
