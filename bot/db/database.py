"""The event loop's door to the database: one thread writes, another reads, and waiting writes share a commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from bot.db.connection import StorageError, explain, name_of
from bot.db.transaction import Transaction
from bot.errors import Refused

P = ParamSpec("P")
T = TypeVar("T")

MOST_PER_COMMIT = 200
MOST_PREPARATIONS = 100
LOCK_TIMEOUT = "55P03"
LINGER = 0.05  # Seconds for which a write that is in no hurry looks for a commit to share.
PATIENCE = 7  # Seconds after which a transaction is taken to have hung.


class NotReady(Exception):
    """A use case needs something slow done first. It is undone, and run again once that has been done elsewhere."""

    def __init__(self, preparation: Callable[[], object]) -> None:
        self.preparation = preparation


@dataclass(slots=True)
class _Work:
    work: Callable[[Transaction], Any]
    future: asyncio.Future[Any]
    result: object = None
    error: Exception | None = None


class Database:
    def __init__(self, engine: Engine, linger: float = LINGER, patience: float = PATIENCE) -> None:
        self.engine, self._linger = engine, linger
        self._writer, self._reader = _Worker(engine, patience, writing=True), _Worker(engine, patience, writing=False)
        self._slow_thread = ThreadPoolExecutor(1, "slow")

    async def write(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns once the work is on disk. Writes run, and return, in the order they were asked for."""
        return await self._run(self._writer, lambda tx: work(tx, *args, **kwargs))

    def write_soon(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """For what no player waits for. It is queued at once, so it still runs before any later write."""
        queued = self._writer.submit(lambda tx: work(tx, *args, **kwargs), linger=self._linger)

        async def result() -> T:
            try:
                return await queued
            except NotReady:
                return await self.write(work, *args, **kwargs)

        return asyncio.create_task(result())

    async def read(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Reads one consistent state, and never holds up a move."""
        return await self._run(self._reader, lambda tx: work(tx, *args, **kwargs))

    async def slowly(self, work: Callable[[], T]) -> T:
        """For long sums. They take turns on one thread, since each further one would slow the event loop down."""
        return await asyncio.get_running_loop().run_in_executor(self._slow_thread, work)

    async def breathe(self) -> None:
        """For between the pieces of a long job. It lets other threads, and other processes, have the database."""
        await asyncio.sleep(self._linger / 25)

    @property
    def is_busy(self) -> bool:
        return self._reader.is_busy or self._writer.is_busy

    async def close(self) -> None:
        await asyncio.gather(self._reader.close(), self._writer.close())
        self._slow_thread.shutdown(wait=False, cancel_futures=True)

    async def _run(self, worker: "_Worker", work: Callable[[Transaction], T]) -> T:
        for _ in range(MOST_PREPARATIONS):
            try:
                return await worker.submit(work)
            except NotReady as wanted:
                await self.slowly(wanted.preparation)
        raise RuntimeError("a use case asks for something new each time that it is run")


class _Worker:
    """One thread and its connection."""

    def __init__(self, engine: Engine, patience: float, *, writing: bool) -> None:
        self._name, self._patience, self._writing = name_of(engine), patience, writing
        self._tx = Transaction(engine)
        self._thread = ThreadPoolExecutor(1, "writer" if writing else "reader")
        self._watchdog: asyncio.TimerHandle | None = None
        self._began = 0.0
        self._faults: tuple[type[Exception], ...] = (DBAPIError, engine.dialect.loaded_dbapi.Error)
        # PostgreSQL's dropped connections, deadlocks and lost races pass. SQLite has already waited out its locks.
        self._tries = 1 if engine.name == "sqlite" else 4
        self._waiting: list[_Work] = []
        self._running: list[_Work] = []
        self._urgent = self._hung = False
        self._linger: asyncio.TimerHandle | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def submit(self, work: Callable[[Transaction], T], linger: float = 0) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()
        self._waiting.append(_Work(work, future))
        if self._hung:
            self._give_up()
        elif not linger:
            self._hurry()
        elif not self._linger:
            self._linger = loop.call_later(linger, self._hurry)
        return future

    async def close(self) -> None:
        if self._running or self._waiting:
            with suppress(StorageError, TimeoutError):
                await asyncio.wait_for(self.submit(lambda tx: None), 2)
        if self._running:
            self._give_up()
        if self._watchdog:
            self._watchdog.cancel()
        await asyncio.get_running_loop().run_in_executor(self._thread, self._tx.close)
        self._thread.shutdown()

    def _hurry(self) -> None:
        self._urgent = bool(self._waiting)
        if self._linger:
            self._linger.cancel()
            self._linger = None
        if self._running or not self._waiting:
            return
        most = MOST_PER_COMMIT if self._writing else 1
        self._running, self._waiting = self._waiting[:most], self._waiting[most:]
        self._urgent = bool(self._waiting)
        loop = asyncio.get_running_loop()
        self._began = loop.time()
        self._watchdog = self._watchdog or loop.call_later(self._patience, self._check_for_a_hang)
        loop.run_in_executor(self._thread, self._transact, self._running).add_done_callback(lambda _: self._hand_back())

    def _check_for_a_hang(self) -> None:
        """One timer serves all the transactions that begin while it runs."""
        loop, self._watchdog = asyncio.get_running_loop(), None
        if self._running and (left := self._began + self._patience - loop.time()) > 0:
            self._watchdog = loop.call_later(left, self._check_for_a_hang)
        elif self._running:
            self._give_up()

    def _hand_back(self) -> None:
        for job in self._running:
            if job.future.done():  # Its caller has gone, or been told that it hung.
                continue
            if job.error:
                job.future.set_exception(job.error)
            else:
                job.future.set_result(job.result)
        self._running, self._hung = [], False
        if self._urgent:
            self._hurry()

    def _give_up(self) -> None:
        """Tells everyone at once, and goes on doing so until the thread comes back."""
        if not self._hung:
            self._hung = True
            self._tx.interrupt()
        for job in self._running + self._waiting:
            if not job.future.done():
                job.future.set_exception(explain(self._name, TimeoutError(f"no answer in {self._patience} seconds")))
        self._waiting = []

    def _transact(self, jobs: list[_Work]) -> None:
        """Runs on the thread."""
        tx, tries = self._tx, self._tries
        while jobs and not self._hung:
            culprit = None
            try:
                tx.begin(writing=self._writing)
                for job in jobs:
                    culprit = job
                    try:
                        job.result, job.error = job.work(tx), None
                    except Refused as answer:
                        job.error = answer
                tries, culprit = 1, None  # A commit that fails may have happened, so it is never repeated.
                tx.commit()
                return
            except Exception as error:
                tx.roll_back() if isinstance(error, NotReady) else tx.close()
                row_is_held = getattr(error, "sqlstate", "") == LOCK_TIMEOUT
                if culprit and (row_is_held or not isinstance(error, self._faults)):  # That must not fail the others.
                    culprit.error = explain(self._name, error) if row_is_held else error
                    jobs = [job for job in jobs if job is not culprit]
                elif not (tries := tries - 1):
                    for job in jobs:
                        job.error = explain(self._name, error)
                    return
