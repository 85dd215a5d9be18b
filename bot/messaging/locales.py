"""The language that each person was last seen to read. An interaction says it, and a typed word does not."""

import asyncio

from cachetools import TTLCache
from sqlalchemy import bindparam, delete, select

from bot.db.database import Database
from bot.db.schema import people
from bot.db.transaction import Transaction, upsert
from bot.i18n import DEFAULT
from bot.messaging.context import Context

REMEMBERED = 4096  # People.
NOTE_AGAIN = 600  # Seconds. Meanwhile another process may have stored something else.

_them = people.c.user_id == bindparam("user_id")
_LANGUAGE = select(people.c.language).where(_them)
_ERASE = delete(people).where(_them)
_PUT = upsert(people, replacing=["language"])


def language(tx: Transaction, user_id: int) -> str:
    row = tx.row(_LANGUAGE, user_id=user_id)
    return str(row[0]) if row else DEFAULT


def note_language(tx: Transaction, user_id: int, language: str) -> None:
    tx.run(_ERASE if language == DEFAULT else _PUT, user_id=user_id, language=language)


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)


class UserLocales:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._noted: TTLCache[int, str] = TTLCache(REMEMBERED, NOTE_AGAIN)

    async def settle_language(self, ctx: Context) -> None:
        request = ctx.request
        if ctx.interaction:
            self._note(request.user_id, request.language)
        elif ctx.in_dm:
            # Through the writer, so that it comes after a note that is still on its way.
            ctx.speak(await self._db.write(language, request.user_id))

    def forget(self, user_id: int) -> None:
        self._noted.pop(user_id, None)

    def _note(self, user_id: int, language: str) -> None:
        """Most clicks bring no news, and cost no write."""
        if self._noted.get(user_id) == language:
            return
        self._noted[user_id] = language

        def try_again_if_it_failed(write: asyncio.Future[None]) -> None:
            if write.cancelled() or write.exception():
                self.forget(user_id)

        self._db.write_soon(note_language, user_id, language).add_done_callback(try_again_if_it_failed)
