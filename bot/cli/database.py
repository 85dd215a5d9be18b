"""The host's commands on the database. Each either finishes or changes nothing."""

import asyncio
import signal
import sys
import time
from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from tqdm import tqdm

from bot import config
from bot.db import backups, locks, replaced
from bot.db.connection import Engine, StorageError, make_engine, name_of
from bot.db.copy import Progress, copy
from bot.db.database import Database
from bot.db.migrate import must_exist, open_records
from bot.db.restore import restore as put_back
from bot.errors import HostError
from bot.privacy import deletion
from bot.privacy.export import export_of
from bot.tables import queries


@asynccontextmanager
async def _opened(engine: Engine) -> AsyncIterator[Database]:
    db = Database(engine, patience=86_400)  # One transaction may have a long history to go through.
    try:
        yield db
    finally:
        await db.close()


def export(args: Namespace) -> None:
    async def run() -> None:
        async with _opened(engine) as db, export_of(db, args.user_id, time.time()) as document:
            document.write(sys.stdout.buffer)
            print()
        if document.unreadable:
            print(f'{document.unreadable:,} of their stored things cannot be read. See "unreadable".', file=sys.stderr)

    open_records(engine := _engine(args))
    asyncio.run(run())


def forget(args: Namespace) -> int:
    who = args.user_id
    open_records(engine := _engine(args))
    with locks.one_command(engine):
        is_known, unreadable = asyncio.run(_forget(engine, who))
    print(f"Deleted {who} from {name_of(engine)}." if is_known else f"No game of {who} was stored. Check the id.")
    _remove_old_copies(engine)
    print("Not reached: backups made before now, and copies made with copy-db. A restore here deletes them again.")
    for file, until in replaced.copies(engine).items():
        print(f"Not reached: {file}, which a restore replaced. It is removed on {until:%Y-%m-%d}.")
    for table_id in unreadable:
        print(_left_unread(table_id), file=sys.stderr)
    return int(bool(unreadable))


def _left_unread(table_id: int) -> str:
    return (
        f"Table {table_id} cannot be read, and others sat there too, so it was left as it is and still names a deleted "
        "person. The bot finishes that deletion once the table can be read, or its row in `tables` is removed."
    )


async def _forget(engine: Engine, user_id: int) -> tuple[bool, list[int]]:
    """Beside a running bot it goes in pieces, so that no player waits. If it is cut short, that bot finishes it."""
    async with _opened(engine) as db:
        is_known = bool(await db.read(queries.of_person, user_id, 1))
        try:
            with locks.bot_stopped(engine):
                await db.write(deletion.at_once, user_id, time.time())
        except locks.InUse:
            await db.write(deletion.begin, user_id, time.time())
            try:
                await deletion.finish(db, user_id, time.time())
            except StorageError as error:
                raise HostError(f"{error} The deletion has begun, and the bot then finishes it by itself.") from None
        return is_known, await db.read(deletion.unreadable_tables, user_id)


def copy_db(args: Namespace) -> None:
    source, target = _engine(args), make_engine(args.target)
    must_exist(source)
    if source.url == target.url:
        raise HostError(f"The target {name_of(target)} is not empty. Name a new or empty database.")
    with locks.one_command(source), locks.bot_stopped(source), _progress() as progress:
        rows = copy(source, target, progress)
    print(f"Copied {rows:,} rows to {name_of(target)}. To play from the copy, point DATABASE_URL at it.")


def backup(args: Namespace) -> None:
    with _progress() as progress:
        file = backups.back_up(engine := _engine(args), args.folder, progress)
    print(f"Backed up and checked: {file}")
    for old in backups.prune(args.folder, args.keep, newest=file) if args.keep else []:
        print(f"Removed {old}")
    _remove_old_copies(engine, args.folder)


def restore(args: Namespace) -> None:
    target, unreadable = _engine(args), list[int]()

    def erase(draft: Engine, people: list[int]) -> None:
        unreadable.extend(asyncio.run(_erase(draft, people)))

    with _progress() as progress:
        restored = put_back(args.file, target, erase, progress)
    print(f"Restored {name_of(target)} from {args.file}.")
    if restored.knows_all or restored.deletions or restored.blocks:
        print(f"Carried over from what it replaced: deletions {restored.deletions:,}, blocks {restored.blocks:,}.")
    if not restored.knows_all:
        print(
            "The database that this backup was made from is lost or unreadable, so the restore went on without "
            "the deletions and blocks made since."
        )
    for table_id in unreadable:
        print(_left_unread(table_id))
    _remove_old_copies(target)
    if restored.kept:
        print(f"For {replaced.KEPT_FOR.days} days, what it replaced is kept in {restored.kept}")


async def _erase(engine: Engine, people: list[int]) -> list[int]:
    async with _opened(engine) as db:
        for user_id in people:
            await db.write(deletion.again, user_id, time.time())
        return await db.write(deletion.retry_unreadable, time.time())


def _remove_old_copies(engine: Engine, *more_folders: Path) -> None:
    for file in replaced.remove_old(engine, time.time(), more_folders):
        print(f"Removed {file}")


def _engine(args: Namespace) -> Engine:
    return make_engine(config.load(args.env_file).database())


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar, at a terminal only: cron would mail it. Meanwhile SIGTERM is Ctrl-C, so that a draft is tidied away."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tqdm(bar_format="{l_bar}{bar}| {remaining}", delay=0.01, disable=None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield progress
    finally:
        signal.signal(signal.SIGTERM, before)
