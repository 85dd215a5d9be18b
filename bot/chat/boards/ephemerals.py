"""Where each private table's newest ephemeral board is. Only a short-lived token reaches one, so none is stored."""

from collections import OrderedDict
from typing import NamedTuple

from bot.chat import render
from bot.chat.call import Call, now
from bot.chat.wire import Http, Wire
from bot.games.view import AnyView
from bot.screens import boards

TOKEN_LASTS = 14 * 60  # Seconds.
REMEMBERED = 4096  # People.


class Shown(NamedTuple):
    channel_id: int
    message_id: int
    path: str  # To edit it by.
    at: float


class Ephemerals:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._by_person: OrderedDict[int, dict[int, Shown]] = OrderedDict()

    def note(self, call: Call, view: AnyView) -> None:
        theirs = self._by_person.pop(call.request.user_id, {})
        if view.open and call.last_shown:
            theirs[view.id] = Shown(call.request.channel_id, *call.last_shown, now())
        else:
            theirs.pop(view.id, None)
        if theirs:
            self._by_person[call.request.user_id] = theirs
        if len(self._by_person) > REMEMBERED:
            self._by_person.popitem(last=False)

    def has_one_in(self, user_id: int, channel_id: int) -> bool:
        theirs = self._by_person.get(user_id, {}).values()
        return any(shown.channel_id == channel_id and now() - shown.at < TOKEN_LASTS for shown in theirs)

    def of(self, call: Call, table_id: int) -> Shown | None:
        return self._by_person.get(call.request.user_id, {}).get(table_id)

    async def retire(self, call: Call, table_id: int, old: Shown) -> None:
        """Once a newer board is up."""
        if self.of(call, table_id) is old:
            del self._by_person[call.request.user_id][table_id]
        if now() - old.at < TOKEN_LASTS and not (call.clicked and call.clicked.id == old.message_id):
            body = render.edit(boards.superseded(call.say), render.Markup())
            await self._wire.insist(Http("take the buttons off an old private board", "PATCH", old.path, body))
