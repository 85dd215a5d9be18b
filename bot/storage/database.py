"""The event loop's door to the database: one thread writes, another reads, and waiting writes share a commit."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from bot.storage.engine import name_of
from bot.storage.errors import explain
from bot.storage.transaction import Transaction

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

MOST_PER_COMMIT = 200
LOCK_TIMEOUT = "55P03"
LINGER = 0.05  # Seconds for which a write that nobody awaits looks for a commit to share.


class Declined(Exception):
    """A use case's answer is no. It has written nothing that needs undoing, so the shared commit goes on."""


@dataclass(slots=True)
class _Job:
    work: Callable[[Transaction], Any]
    future: asyncio.Future[Any] | None
    result: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._faults: tuple[type[Exception], ...] = (DBAPIError, engine.dialect.loaded_dbapi.Error)
        self._writing, self._reading = Transaction(engine), Transaction(engine)
        self._writer, self._reader = ThreadPoolExecutor(1, "writer"), ThreadPoolExecutor(1, "reader")
        self._waiting: list[_Job] = []
        self._busy = False
        self._linger: asyncio.TimerHandle | None = None

    async def write(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns once the work is on disk. Writes run, and return, in the order they were asked for."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(lambda tx: work(tx, *args, **kwargs), future))
        self._flush()
        return await future

    def write_soon(self, work: Callable[Concatenate[Transaction, P], object], *args: P.args, **kw: P.kwargs) -> None:
        """For what is harmless to lose in a crash. It still runs before any later write."""
        self._waiting.append(_Job(lambda tx: work(tx, *args, **kw), None))
        self._linger = self._linger or asyncio.get_running_loop().call_later(LINGER, self._flush)

    async def read(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Reads one consistent state, and never holds up a move."""
        job = _Job(lambda tx: work(tx, *args, **kwargs), None)
        await asyncio.get_running_loop().run_in_executor(self._reader, self._run, self._reading, [job])
        if job.error:
            raise job.error
        result: T = job.result
        return result

    async def close(self) -> None:
        if self._busy or self._waiting:
            await asyncio.gather(self.write(lambda tx: None), return_exceptions=True)
        for thread, tx in ((self._reader, self._reading), (self._writer, self._writing)):
            await asyncio.get_running_loop().run_in_executor(thread, tx.close)
            thread.shutdown()

    def _flush(self) -> None:
        if self._linger:
            self._linger.cancel()
            self._linger = None
        if self._waiting and not self._busy:
            self._busy = True
            jobs, self._waiting = self._waiting[:MOST_PER_COMMIT], self._waiting[MOST_PER_COMMIT:]
            done = asyncio.get_running_loop().run_in_executor(self._writer, self._run, self._writing, jobs)
            done.add_done_callback(lambda _: self._hand_back(jobs))

    def _hand_back(self, jobs: list[_Job]) -> None:
        for job in jobs:
            if job.future is None or job.future.cancelled():
                if job.error:
                    log.warning("%s", job.error)
            elif job.error:
                job.future.set_exception(job.error)
            else:
                job.future.set_result(job.result)
        self._busy = False
        if not self._linger or any(job.future for job in self._waiting):
            self._flush()

    def _run(self, tx: Transaction, jobs: list[_Job]) -> None:
        # PostgreSQL's dropped connections, deadlocks and lost races pass. SQLite has already waited out its locks.
        tries = 1 if self.engine.name == "sqlite" else 4
        while jobs:
            job = None
            try:
                tx.begin(writing=tx is self._writing)
                for job in jobs:
                    try:
                        job.result, job.error = job.work(tx), None
                    except Declined as answer:
                        job.error = answer
                tries, job = 1, None  # A commit that fails may have happened, so it is never repeated.
                tx.commit()
                return
            except Exception as error:
                tx.close()
                row_is_held = getattr(error, "sqlstate", "") == LOCK_TIMEOUT
                if job and (row_is_held or not isinstance(error, self._faults)):  # That must not fail the others.
                    job.error = explain(name_of(self.engine), error) if row_is_held else error
                    jobs = [other for other in jobs if other is not job]
                elif not (tries := tries - 1):
                    for job in jobs:
                        job.error = explain(name_of(self.engine), error)
                    return
