"""Which language a call is answered in. An interaction says what its sender reads; a typed word does not."""

import asyncio
from collections import OrderedDict

from bot.chat.boards.channels import Channels
from bot.chat.call import Call
from bot.db.database import Database
from bot.storage import people

REMEMBERED = 4096  # People.
NOTE_AGAIN = 600  # Seconds. Meanwhile another process may have stored something else.


class Readers:
    def __init__(self, db: Database, channels: Channels) -> None:
        self._db, self._channels = db, channels
        self._noted: OrderedDict[int, tuple[str, float]] = OrderedDict()

    async def settle_language(self, call: Call) -> None:
        request = call.request
        if call.interaction:
            self._note(request.user_id, request.language, request.now)
        elif call.in_dm:
            # Through the writer, so that it comes after a note that is still on its way.
            call.speak(await self._db.write(people.language, request.user_id))
        elif watch := self._channels.get(request.channel_id):  # The whole channel reads that answer.
            call.speak(watch.language)

    def forget(self, user_id: int) -> None:
        self._noted.pop(user_id, None)

    def _note(self, user_id: int, language: str, now: float) -> None:
        """Most clicks bring no news, and cost no write."""
        noted, when = self._noted.get(user_id, ("", 0.0))
        if noted == language and now - when < NOTE_AGAIN:
            return
        self._noted[user_id] = language, now
        self._noted.move_to_end(user_id)
        if len(self._noted) > REMEMBERED:
            self._noted.popitem(last=False)

        def try_again_if_it_failed(write: asyncio.Future[None]) -> None:
            if write.cancelled() or write.exception():
                self.forget(user_id)

        self._db.write_soon(people.note_language, user_id, language).add_done_callback(try_again_if_it_failed)
