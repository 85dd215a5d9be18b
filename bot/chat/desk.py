"""The front desk: every word, click and command passes here, and every interaction leaves with an answer."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec

import discord

from bot.chat.call import DISCORD_FAULTS, Call, describe
from bot.chat.flood import Flood
from bot.chat.publisher import Publisher
from bot.play.request import Refused
from bot.screens import replies
from bot.screens.screen import Screen
from bot.storage.errors import StorageError

P = ParamSpec("P")
log = logging.getLogger(__name__)

PATIENCE = 1.5  # Seconds before a slow answer is acknowledged. Discord allows three, travel included.
REMEMBERED = 4096
QUIET = 3  # Seconds between refusals of typed words in a channel, which share its rate limit with the board.


class Desk:
    def __init__(self, boards: Publisher, spawn: Callable[[Coroutine[Any, Any, Any]], object]) -> None:
        self.flood = Flood()
        self.open = True
        self.serving = 0
        self.on_served: Callable[[Call], None] | None = None
        self._boards, self._spawn = boards, spawn
        self._seen: OrderedDict[int, None] = OrderedDict()

    async def serve(
        self,
        source: discord.Interaction | discord.Message,
        handler: Callable[Concatenate[Call, P], Awaitable[None]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        # The database would refuse a repeated event too, but its answer could overtake the first one's.
        if source.id in self._seen:
            return
        self._seen[source.id] = None
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        call = Call(source)
        timer = asyncio.get_running_loop().call_later(PATIENCE, lambda: self._spawn(call.acknowledge()))
        self.serving += 1
        try:
            if await self._admit(call):
                await handler(call, *args, **kwargs)
                if call.interaction and not call.clicked and not call.told:  # It was too late to answer with a board.
                    await call.say(replies.BOARD_IS_BELOW)
        except Refused as refused:
            await self._refuse(call, refused)
        except StorageError as error:
            log.error("%s", error, exc_info=True)
            await self._apologise(call, replies.DATABASE_TROUBLE)
        except DISCORD_FAULTS as fault:
            log.warning("An answer was not delivered (%s)", describe(fault))
        except Exception:
            log.exception("Event %d could not be handled", source.id)
            await self._apologise(call, replies.BUG)
        finally:
            timer.cancel()
            if call.clicked:
                await call.acknowledge()
            self.serving -= 1
        if self.on_served:
            self.on_served(call)

    async def _admit(self, call: Call) -> bool:
        if not self.open:
            await self._apologise(call, replies.RESTARTING)
            return False
        verdict = self.flood.admit(call.user.id, call.request.now)
        if verdict == "tell":
            await self._apologise(call, replies.SLOW_DOWN)
        elif verdict == "no" and call.interaction and not call.clicked:
            await call.say(replies.SKIPPED)  # A command cannot be answered with nothing.
        return verdict == "yes"

    async def _apologise(self, call: Call, screen: Screen) -> None:
        """In a channel, only where there is a game, and only now and then."""
        if call.interaction or call.in_dm or self._boards.channels.may_speak(call.request.channel_id, QUIET):
            await call.say(screen)

    async def _refuse(self, call: Call, refused: Refused) -> None:
        view, reason, typed = refused.view, refused.reason, not call.interaction
        # The board comes first: by the time an answer has gone out, this view may be stale.
        if view and not view.table.private and view.table.behind:
            self._spawn(self._boards.show(view))
        elif view and view.table.private and view.table.place == call.user.id:
            if reason == "unseen" and view.table.board.scene != view.table.scene:
                await self._boards.show(view, call, anew=call.private_place)
            else:
                await self._boards.mend(view, call)
        if typed and call.in_dm and reason == "no game":
            await call.say(replies.NO_GAME_IN_DM)
        elif not typed or reason not in ("duplicate", "no game", "no competition", "not seated"):
            await self._apologise(call, replies.refusal(refused))
