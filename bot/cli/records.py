"""The host's commands on the database. All but `restore` are safe while the bot runs."""

import asyncio
import signal
import sys
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from tqdm import tqdm

from bot import config
from bot import export as exports
from bot.play import forgetting
from bot.storage import backups, tables
from bot.storage.address import Engine, make_engine, name_of
from bot.storage.copy import Progress, copy
from bot.storage.database import Database
from bot.storage.engine import open_records


@asynccontextmanager
async def _database(args: Namespace) -> AsyncIterator[Database]:
    engine = _engine(args)
    open_records(engine)
    db = Database(engine)
    try:
        yield db
    finally:
        await db.close()


def export(args: Namespace) -> None:
    async def run() -> None:
        async with _database(args) as db, exports.of(db, args.user_id, time.time()) as document:
            document.write(sys.stdout.buffer)
            print()

    asyncio.run(run())


def forget(args: Namespace) -> None:
    async def run() -> None:
        async with _database(args) as db:
            known = await db.read(tables.of_person, args.user_id, 1)
            await db.write(forgetting.begin, args.user_id, time.time())
            await forgetting.finish(db, args.user_id, time.time())
        who = args.user_id
        print(f"Deleted everything stored about {who}." if known else f"No game of {who} was stored. Check the id.")

    asyncio.run(run())


def copy_db(args: Namespace) -> None:
    source, target = _engine(args), make_engine(args.target)
    with _progress() as progress:
        rows = copy(source, target, progress)
    print(f"Copied {rows:,} rows to {name_of(target)}. To play from the copy, point DATABASE_URL at it.")


def backup(args: Namespace) -> None:
    with _progress() as progress:
        file = backups.back_up(_engine(args), args.folder, progress)
    print(f"Backed up and checked: {file}")
    for old in backups.prune(args.folder, args.keep, newest=file) if args.keep else []:
        print(f"Removed {old}")


def restore(args: Namespace) -> None:
    target = _engine(args)
    with _progress() as progress:
        kept = backups.restore(args.file, target, progress)
    print(f"Restored {name_of(target)} from {args.file}.")
    if kept:
        print(f"What it replaced is kept in {kept}")


def _engine(args: Namespace) -> Engine:
    return make_engine(config.load(args.env_file).database_url)


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar, at a terminal only: cron would mail it. Meanwhile SIGTERM is Ctrl-C, so that a draft is tidied away."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tqdm(unit=" rows", delay=0.01, disable=None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield progress
    finally:
        signal.signal(signal.SIGTERM, before)
