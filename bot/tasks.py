"""Runs work in the background, so that its faults are logged and it can all be stopped together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from bot.db.connection import StorageError

log = logging.getLogger(__name__)


class BackgroundTasks:
    """Holds the tasks of one owner, which is the bot or a cog.

    A `StorageError` is never logged here: the clock in bot/boards/clock.py reports a database that is away, and takes
    up whatever that cut short.
    """

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Starts a task, and logs the exception that it ends with, if any."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._forget_and_log)
        return task

    def every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        """Starts a task that calls `work` now, and again every so many seconds, even after it has failed.

        discord.py's `tasks.loop` would stop while the machine's clock is set back, and end at its first exception.
        """

        async def repeat() -> None:
            loop = asyncio.get_running_loop()
            while True:
                due = loop.time() + seconds
                try:
                    await work()
                except StorageError:
                    pass
                except Exception:
                    log.exception("%s failed, and is tried again in %d s", getattr(work, "__qualname__", work), seconds)
                await asyncio.sleep(due - loop.time())

        return self.spawn(repeat())

    def cancel(self) -> None:
        """Cancels every task that is still running."""
        for task in self._running:
            task.cancel()

    def _forget_and_log(self, finished: asyncio.Task[Any]) -> None:
        self._running.discard(finished)
        error = None if finished.cancelled() else finished.exception()
        if error and not isinstance(error, StorageError):
            log.error("Background work could not be handled", exc_info=error)
