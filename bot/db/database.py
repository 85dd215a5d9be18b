"""Runs use cases for the event loop. One thread writes and another reads, and waiting writes share a commit."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from bot.db.connection import StorageError, explain, name_of
from bot.db.slow import NotReady
from bot.db.transaction import Transaction
from bot.errors import Refused

P = ParamSpec("P")
T = TypeVar("T")

MOST_PER_COMMIT = 200  # How many waiting writes may share one transaction.
MOST_RUNS = 100  # How many times one use case may be run again after asking for slow work.
LOCK_TIMEOUT = "55P03"  # PostgreSQL's code for a row that someone else has held for too long.
LINGER = 0.05  # Seconds for which a write that is in no hurry waits for a commit to share.
PATIENCE = 7  # Seconds after which a transaction is taken to have hung.


@dataclass(slots=True)
class _Job:
    """Holds one use case on its way through a worker, and then what it returned or raised."""

    work: Callable[[Transaction], Any]
    slow_results: Mapping[Hashable, object]
    future: asyncio.Future[Any]
    result: object = None
    error: Exception | None = None


class Database:
    """Runs a function that takes a `Transaction` on a thread, so that the event loop never waits for the disk."""

    def __init__(self, engine: Engine, linger: float = LINGER, patience: float = PATIENCE) -> None:
        self.engine, self._linger = engine, linger
        self._writer, self._reader = _Worker(engine, patience, writing=True), _Worker(engine, patience, writing=False)
        self._slow_thread = ThreadPoolExecutor(1, "slow")

    async def write(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `work(tx, ...)` in a transaction, and returns its result once that is on disk.

        If the work raises `Refused`, what it wrote until then is kept. Any other exception undoes it. Writes run, and
        return, in the order that they were asked for, except that one which needs slow work queues again after that.
        """
        return await self._run(self._writer, lambda tx: work(tx, *args, **kwargs))

    def write_soon(
        self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Queues a write that no player waits for, and returns a future of its result.

        It may wait a moment for a commit to share, but it still runs before any write that is asked for later.
        """
        queued = self._writer.submit(lambda tx: work(tx, *args, **kwargs), {}, linger=self._linger)

        async def result() -> T:
            try:
                return await queued
            except NotReady:
                return await self.write(work, *args, **kwargs)

        return asyncio.create_task(result())

    async def read(self, work: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `work(tx, ...)` on one consistent state of the database, and returns its result. It holds up no move."""
        return await self._run(self._reader, lambda tx: work(tx, *args, **kwargs))

    async def slowly(self, work: Callable[[], T]) -> T:
        """Runs a long calculation on a thread.

        They all share one, since each further thread would slow the loop down.
        """
        return await asyncio.get_running_loop().run_in_executor(self._slow_thread, work)

    async def breathe(self) -> None:
        """Sleeps a moment between the pieces of a long job, so that other threads and processes get the database."""
        await asyncio.sleep(self._linger / 25)

    @property
    def is_busy(self) -> bool:
        """Says whether a transaction is running on either thread."""
        return self._reader.is_busy or self._writer.is_busy

    async def close(self) -> None:
        """Lets the waiting work finish, if it does so soon, and then closes the connections and ends the threads."""
        await asyncio.gather(self._reader.close(), self._writer.close())
        self._slow_thread.shutdown(wait=False, cancel_futures=True)

    async def _run(self, worker: "_Worker", work: Callable[[Transaction], T]) -> T:
        """Has a worker run a use case. Each time that it raises `NotReady`, does its slow work and runs it again."""
        slow_results: dict[Hashable, object] = {}
        for _ in range(MOST_RUNS):
            try:
                return await worker.submit(work, slow_results)
            except NotReady as wanted:
                slow_results[wanted.key] = await self.slowly(wanted.work)
        raise RuntimeError("a use case asks for something new each time that it is run")


class _Worker:
    """Owns one thread and its connection, and the queue of jobs for them. Only `_transact` runs on that thread."""

    def __init__(self, engine: Engine, patience: float, *, writing: bool) -> None:
        self._name, self._patience, self._writing = name_of(engine), patience, writing
        self._tx = Transaction(engine)
        self._thread = ThreadPoolExecutor(1, "writer" if writing else "reader")
        self._watchdog: asyncio.TimerHandle | None = None
        self._began = 0.0
        self._faults: tuple[type[Exception], ...] = (DBAPIError, engine.dialect.loaded_dbapi.Error)
        # On PostgreSQL a dropped connection, a deadlock or a lost race may pass. SQLite has waited out its locks.
        self._tries = 1 if engine.name == "sqlite" else 4
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._urgent = False  # Some waiting job is to start as soon as the running ones are done.
        self._hung = False
        self._linger: asyncio.TimerHandle | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def submit(
        self, work: Callable[[Transaction], T], slow_results: Mapping[Hashable, object], linger: float = 0
    ) -> asyncio.Future[T]:
        """Queues a use case and returns a future of its result.

        It starts at once, or after at most `linger` seconds.
        """
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T] = loop.create_future()
        self._waiting.append(_Job(work, slow_results, future))
        if self._hung:
            self._give_up()
        elif not linger:
            self._start_waiting_jobs()
        elif not self._linger:
            self._linger = loop.call_later(linger, self._start_waiting_jobs)
        return future

    async def close(self) -> None:
        """Waits up to two seconds for the queue to empty, fails what is left, and closes the connection and thread."""
        if self._running or self._waiting:
            with suppress(StorageError, TimeoutError):
                await asyncio.wait_for(self.submit(lambda tx: None, {}), 2)
        if self._running:
            self._give_up()
        if self._watchdog:
            self._watchdog.cancel()
        await asyncio.get_running_loop().run_in_executor(self._thread, self._tx.close)
        self._thread.shutdown()

    def _start_waiting_jobs(self) -> None:
        """Hands the waiting jobs to the thread as one transaction. If it is busy, they start when it is done."""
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
        """Gives up on the running transaction if it has taken too long, or else sets the timer for when it will have.

        So one timer serves all the transactions that begin while it runs.
        """
        loop, self._watchdog = asyncio.get_running_loop(), None
        if not self._running:
            return
        seconds_left = self._began + self._patience - loop.time()
        if seconds_left > 0:
            self._watchdog = loop.call_later(seconds_left, self._check_for_a_hang)
        else:
            self._give_up()

    def _hand_back(self) -> None:
        """Gives each job of the finished transaction its result or error, and starts any jobs that are waiting."""
        for job in self._running:
            if job.future.done():  # Its caller has gone, or has been told that the database hung.
                continue
            if job.error:
                job.future.set_exception(job.error)
            else:
                job.future.set_result(job.result)
        self._running, self._hung = [], False
        if self._urgent:
            self._start_waiting_jobs()

    def _give_up(self) -> None:
        """Interrupts a hung transaction, and fails every job with a `StorageError`.

        New ones fail too, until it ends.
        """
        if not self._hung:
            self._hung = True
            self._tx.interrupt()
        for job in self._running + self._waiting:
            if not job.future.done():
                job.future.set_exception(explain(self._name, TimeoutError(f"no answer in {self._patience} seconds")))
        self._waiting = []

    def _transact(self, jobs: list[_Job]) -> None:
        """Runs some jobs in one transaction and commits it, leaving each job's result or error on it.

        A job that raises `Refused` has not failed, and its writes are committed with the rest. If one job fails by
        itself, the others are run again without it. After a fault of the database, all are tried a few times more.
        """
        tx, tries = self._tx, self._tries
        while jobs and not self._hung:
            running: _Job | None = None  # If there is an error, this is the job that raised it.
            try:
                tx.begin(writing=self._writing)
                for job in jobs:
                    running = job
                    _run_job(tx, job)
                running = None
                tries = 1  # A commit that fails may have happened, so it is never tried again.
                tx.commit()
                return
            except Exception as error:
                if isinstance(error, NotReady):
                    tx.roll_back()
                else:
                    tx.close()
                row_is_held = getattr(error, "sqlstate", "") == LOCK_TIMEOUT
                is_the_jobs_own = row_is_held or not isinstance(error, self._faults)
                if running and is_the_jobs_own:
                    running.error = explain(self._name, error) if row_is_held else error
                    jobs = [job for job in jobs if job is not running]
                    continue
                tries -= 1
                if not tries:
                    for job in jobs:
                        job.error = explain(self._name, error)
                    return


def _run_job(tx: Transaction, job: _Job) -> None:
    """Runs a job's use case, and leaves its result or its `Refused` on the job. Any other exception is raised."""
    tx.slow_results = job.slow_results
    try:
        job.result, job.error = job.work(tx), None
    except Refused as answer:
        job.error = answer
