"""Does a running bot's chores for its host: daily backups, removing old copies, and watching the machine's clock."""

import asyncio
import logging
import threading
from datetime import date
from pathlib import Path

from bot import discord_time
from bot.client import Dicejack
from bot.db import daily_backups, last_seen, replaced
from bot.db.connection import StorageError, file_of
from bot.discord_time import now
from bot.periods import today

log = logging.getLogger(__name__)

HOUR = 3600


class Upkeep:
    def __init__(self, bot: Dicejack) -> None:
        self._bot, self._engine = bot, bot.db.engine
        self._backed_up_on: date | None = None
        self._warned_about: set[Path] = set()
        self._clock_was_wrong = False

    def start(self) -> None:
        """Begins each task, which ends with the bot. Call it after the login, when Discord's time is known."""
        self._bot.every(5, self._watch_the_clock)
        self._bot.every(last_seen.NOTED_EVERY, self._note_the_time)
        self._bot.every(HOUR, self._remove_old_copies)
        if file_of(self._engine):
            self._bot.every(HOUR, self._back_up)

    async def _watch_the_clock(self) -> None:
        """Logs a warning when this machine's clock begins to differ from Discord's, once for each time that it does."""
        if (wrong := discord_time.clock_warning()) and not self._clock_was_wrong:
            log.warning("%s", wrong)
        self._clock_was_wrong = bool(wrong)

    async def _note_the_time(self) -> None:
        """Stores Discord's time in the database, for the host's commands, which have only this machine's clock."""
        await self._bot.db.write(last_seen.note, now())

    async def _back_up(self) -> None:
        """Makes the daily backup on another thread, unless this process has done so today. Logs a storage failure."""
        if self._backed_up_on == today(began := now()):
            return
        is_stopping = threading.Event()
        try:
            await asyncio.to_thread(daily_backups.make, self._engine, began, is_stopping)
            self._backed_up_on = today(began)
        except StorageError as problem:
            log.warning("Today's backup could not be made, and is tried again in an hour. Play goes on. %s", problem)
        finally:
            is_stopping.set()  # Cancelling this task does not stop the thread.

    async def _remove_old_copies(self) -> None:
        """Deletes the databases that restores replaced, once their time is up. Warns once of each that must stay."""
        pruned = await asyncio.to_thread(replaced.remove_old, self._engine, now())
        for file in pruned.removed:
            log.info("Removed %s, which a restore replaced %d days ago", file, replaced.KEPT_DAYS)
        for file in pruned.left.keys() - self._warned_about:
            log.warning("Left %s: %s.", file, pruned.left[file])
        self._warned_about.update(pruned.left)
