"""All that is stored about a person, as JSON. docs/fairness.md describes its public format."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from bot.db import schema
from bot.db.database import Database
from bot.export import contents
from bot.export.document import Document
from bot.periods import today


@asynccontextmanager
async def of(db: Database, user_id: int, now: float) -> AsyncIterator[Document]:
    """It is read a little at a time and waits on disk, so a long history takes little memory and holds nobody up."""
    head, short_lists, last_game = await db.read(contents.summary, user_id, today(now))
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        document = Document(head, spool)
        for name, items in short_lists.items():
            document.add(name, items)
        for name, read, position in (
            ("tables", contents.some_tables, schema.NEWEST),
            ("matches", contents.some_matches, 0),
            # Games that end meanwhile are left out, since the tallies do not count them.
            ("games", partial(contents.some_games, last=last_game), 0),
        ):
            while True:
                items, position = await db.read(read, user_id, position)
                document.add(name, items)
                if not items:
                    break
                await db.breathe()
        yield document
