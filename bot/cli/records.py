"""The host's commands on the database. All are safe while the bot runs."""

import asyncio
import sys
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tqdm import tqdm

from bot import config
from bot.play import export as exports
from bot.play import forgetting
from bot.storage import tables
from bot.storage.copy import copy
from bot.storage.database import Database
from bot.storage.engine import make_engine, name_of, open_records


@asynccontextmanager
async def _database(args: Namespace) -> AsyncIterator[Database]:
    engine = make_engine(config.load(args.env_file).database_url)
    open_records(engine)
    db = Database(engine)
    try:
        yield db
    finally:
        await db.close()


def export(args: Namespace) -> None:
    async def run() -> None:
        async with _database(args) as db:
            await exports.write(db, args.user_id, sys.stdout)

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
    source, target = make_engine(config.load(args.env_file).database_url), make_engine(args.target)
    with tqdm(unit=" rows", delay=0.01) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        rows = copy(source, target, progress)
    print(f"Copied {rows:,} rows to {name_of(target)}. To play from the copy, point DATABASE_URL at it.")
