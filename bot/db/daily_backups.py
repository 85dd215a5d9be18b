"""Makes the backups that the bot takes of a SQLite database by itself: one each day, of which it keeps two."""

import logging
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine

from bot import owners
from bot.db import backups, drafts
from bot.db.connection import StorageError, explained, file_of
from bot.periods import today

log = logging.getLogger(__name__)

KEPT = 2
ROOM_TO_PLAY = 20 << 20  # Bytes that a backup must leave free, so that it never fills the disk under a move.


class _Stopping(Exception):
    """The bot is stopping, so the copy is given up."""


def make(engine: Engine, now: float, is_stopping: threading.Event) -> None:
    """Makes today's backup unless there is one, and then deletes all but the newest `KEPT` backups.

    It takes a while, so run it on a thread. If `is_stopping` is set during the copy, it gives up and deletes nothing.
    """

    def progress(done: int, total: int) -> None:
        if is_stopping.is_set():
            raise _Stopping

    database = file_of(engine)
    assert database
    folder = backups.own_folder(database)
    with suppress(_Stopping):
        if not (newest := _todays_backup(engine, folder, now)):
            _must_have_room(database, folder)
            owners.give(newest := backups.back_up(engine, folder, now, progress), like=database)
            log.info("Backed up and checked: %s", newest)
        pruned = backups.prune(folder, KEPT, newest)
        for file in pruned.removed:
            log.info("Removed %s, since there are %d newer backups", file, KEPT)
        for file, why in pruned.left.items():
            log.warning("Left %s: %s. Restore it, or remove it once you do not need it.", file, why)


def newest_intact(database: Path) -> Path | None:
    """Returns the newest of the bot's own backups that is not damaged, or None if there is none."""
    return next(filter(backups.is_intact, reversed(backups.named_in(backups.own_folder(database)))), None)


def _todays_backup(engine: Engine, folder: Path, now: float) -> Path | None:
    """Returns the newest file in `folder` that is dated today and is proved to be this database's backup, or None."""
    dated_today = [file for file, at in backups.named_in(folder.resolve()).items() if today(at) == today(now)]
    return next((file for file in reversed(dated_today) if not backups.why_not_a_backup_of(engine, file)), None)


def _must_have_room(database: Path, folder: Path) -> None:
    """Deletes the abandoned drafts in `folder`, and then raises `StorageError` if its disk has no room for a backup."""
    drafts.remove_abandoned(folder)
    with explained(str(database)):
        needed = sum(part.stat().st_size for part in (database, *drafts.logs_of(database))) + ROOM_TO_PLAY
        free = shutil.disk_usage(folder if folder.exists() else folder.parent).free
    if free < needed:
        raise StorageError(
            f"There is no room in {folder}: it takes {needed >> 20:,} MB, and {free >> 20:,} MB is free."
        )
