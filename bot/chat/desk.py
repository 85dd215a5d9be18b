"""The front desk: every word, click and command passes here, and every interaction leaves with an answer."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import discord

from bot.chat import registration
from bot.chat.call import Answer, Call, now
from bot.chat.flood import Flood
from bot.core.refusals import Refusal
from bot.core.screen import Screen, plain
from bot.core.view import InPrivate
from bot.play.delivery import Snapshot
from bot.play.request import Refused
from bot.screens import refusals, replies
from bot.storage.errors import StorageError

if TYPE_CHECKING:
    from bot.chat.client import Dicejack

P = ParamSpec("P")
log = logging.getLogger(__name__)

PATIENCE = 1.5  # Seconds before a slow answer is acknowledged. Discord allows three, travel included.
REMEMBERED = 4096
# A word that is refused for one of these was most likely chat, and gets no answer.
UNANSWERED = (Refusal.DUPLICATE, Refusal.NO_GAME, Refusal.NO_COMPETITION, Refusal.NOT_SEATED)
QUIET = 3  # Seconds between refusals of typed words in a channel, which share its rate limit with the board.


class Desk:
    def __init__(self, bot: "Dicejack") -> None:
        self.flood = Flood()
        self.open = True
        self.serving = 0
        self.on_served: Callable[[Call], None] | None = None
        self._bot = bot
        self._seen: OrderedDict[int, None] = OrderedDict()

    async def serve(
        self,
        event: discord.Interaction | discord.Message,
        action: Callable[Concatenate[Call, "Dicejack", P], Awaitable[None]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        # The database would refuse a repeated event too, but its answer could overtake the first one's.
        if event.id in self._seen:
            return
        self._seen[event.id] = None
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        call = Call(event, self._bot.wire, self._bot.markup)
        timer = asyncio.get_running_loop().call_later(PATIENCE, lambda: self._bot.spawn(call.acknowledge()))
        self.serving += 1
        try:
            if await self._admit(call):
                try:
                    await action(call, self._bot, *args, **kwargs)
                except Refused as refused:
                    await self._refuse(call, refused)
                if call.is_command and call.state not in (Answer.GIVEN, Answer.EXPIRED):
                    # It was too late to answer with a board.
                    await call.tell(replies.BOARD_IS_BELOW)
        except StorageError as error:
            log.error("%s", error)
            await self._apologise(call, plain(call.say(replies.DATABASE_TROUBLE)))
        except Exception:
            log.exception("Event %d could not be handled", event.id)
            await self._apologise(call, plain(call.say(replies.BUG)))
        finally:
            timer.cancel()
            if call.clicked:
                await call.acknowledge()
            self.serving -= 1
        if self.on_served:
            self.on_served(call)

    async def _admit(self, call: Call) -> bool:
        if not self.open:
            await self._apologise(call, plain(call.say(replies.RESTARTING)))
            return False
        verdict = self.flood.admit(call.request.user_id, call.request.now)
        if verdict != "no":
            await self._bot.readers.settle_language(call)
        if verdict == "tell":
            await self._apologise(call, plain(call.say(replies.SLOW_DOWN)))
        elif verdict == "no" and call.is_command:
            await call.answer(plain(replies.SKIPPED))  # A command cannot be answered with nothing.
        return verdict == "yes"

    async def _apologise(self, call: Call, screen: Screen) -> None:
        """In a channel, only where there is a game, and only now and then."""
        if call.interaction or call.in_dm or self._bot.boards.channels.may_speak(call.request.channel_id, QUIET, now()):
            await call.answer(screen)

    async def _refuse(self, call: Call, refused: Refused) -> None:
        snapshot, reason, typed = refused.snapshot, refused.reason, not call.interaction
        if snapshot and (not snapshot.view.private or snapshot.view.venue == InPrivate(call.request.user_id)):
            if reason is Refusal.UNSEEN and snapshot.view.private and not _is_in_sight(snapshot, call):
                await self._bot.boards.show_anew(call, snapshot.view.id, call.dm_id)
            else:
                await self._bot.boards.mend(call, snapshot)
        if typed and call.in_dm and reason is Refusal.NO_GAME:
            await call.tell(replies.NO_GAME_IN_DM)
        elif not typed or reason not in UNANSWERED:
            invite = registration.invite_link(self._bot.application_id or 0)
            await self._apologise(call, refusals.refusal(refused, call.say, invite))


def _is_in_sight(snapshot: Snapshot, call: Call) -> bool:
    """Whether a board has shown the table's round, and for a typed word, shown it where that was typed."""
    asked = snapshot.delivery.asked
    is_here = call.interaction is not None or snapshot.delivery.channel_id == call.request.channel_id
    return asked is not None and asked.round == snapshot.view.round and is_here
