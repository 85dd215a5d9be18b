"""Remembers the language that each person was last seen to read. An interaction says it, and a typed word does not."""

import asyncio

from cachetools import TTLCache
from sqlalchemy import bindparam, delete, select

from bot.db.database import Database
from bot.db.schema import people
from bot.db.transaction import Transaction, upsert
from bot.i18n import DEFAULT
from bot.messaging.context import Context

REMEMBERED = 4096  # People whose language is cached.
NOTE_AGAIN = 600  # Seconds until a language is stored again, since another process may have stored a different one.

_them = people.c.user_id == bindparam("user_id")
_LANGUAGE = select(people.c.language).where(_them)
_ERASE = delete(people).where(_them)
_PUT = upsert(people, replacing=["language"])


def language(tx: Transaction, user_id: int) -> str:
    """Returns the language that is stored for a person, or the default if none is."""
    row = tx.row(_LANGUAGE, user_id=user_id)
    return str(row[0]) if row else DEFAULT


def note_language(tx: Transaction, user_id: int, language: str) -> None:
    """Stores a person's language. For the default language it deletes their row instead."""
    tx.run(_ERASE if language == DEFAULT else _PUT, user_id=user_id, language=language)


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes a person's stored language."""
    tx.run(_ERASE, user_id=user_id)


class UserLocales:
    """Stores the language of each person's interactions, so that what they type in a DM is answered in it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._noted: TTLCache[int, str] = TTLCache(REMEMBERED, NOTE_AGAIN)

    async def settle_language(self, ctx: Context) -> None:
        """Stores the person's language if the event is an interaction, or sets `ctx` to the stored one in a DM."""
        request = ctx.request
        if ctx.interaction:
            self._note(request.user_id, request.language)
        elif ctx.in_dm:
            # The read goes through the writer, so that it follows any write of the language that is still queued.
            ctx.set_language(await self._db.write(language, request.user_id))

    def forget(self, user_id: int) -> None:
        """Drops a person from the cache, so that their next interaction stores their language again."""
        self._noted.pop(user_id, None)

    def _note(self, user_id: int, language: str) -> None:
        """Queues a write of a person's language, unless the cache shows that the same one was written lately.

        So most clicks cost no write.
        """
        if self._noted.get(user_id) == language:
            return
        self._noted[user_id] = language

        def try_again_if_it_failed(write: asyncio.Future[None]) -> None:
            if write.cancelled() or write.exception():
                self.forget(user_id)

        self._db.write_soon(note_language, user_id, language).add_done_callback(try_again_if_it_failed)
