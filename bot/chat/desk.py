"""The front desk: every word, click and command passes here, and every interaction leaves with an answer."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import discord

from bot.chat import checks, registration
from bot.chat.call import Answer, Call, now
from bot.db.connection import StorageError
from bot.errors import Reason, Refused
from bot.games.view import InPrivate
from bot.screen import Screen, plain
from bot.screens import refusals, replies
from bot.tables import limits
from bot.tables.board_state import Snapshot

if TYPE_CHECKING:
    from bot.chat.client import Dicejack

P = ParamSpec("P")
log = logging.getLogger(__name__)

PATIENCE = 1.5  # Seconds before a slow answer is acknowledged. Discord allows three, travel included.
REMEMBERED = 4096
# A word that is refused for one of these was most likely chat, and gets no answer.
UNANSWERED = (Reason.DUPLICATE, Reason.NO_GAME, Reason.NO_COMPETITION, Reason.NOT_SEATED, Reason.NO_CHALLENGE)
QUIET = 3  # Seconds between refusals of typed words in a channel, which share its rate limit with the board.
BURST, PER_SECOND = 30, 5  # Of one person's words, clicks and commands.


class Desk:
    def __init__(self, bot: "Dicejack") -> None:
        self.open = True
        self.serving = 0
        self.on_served: Callable[[Call], None] | None = None
        self._bot = bot
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._debts: dict[int, float] = {}  # By person: when time will have paid off what they have asked for.
        self._told_to_slow_down: set[int] = set()
        self._spoke_at: dict[int, float] = {}  # By channel.

    async def may_speak(self, call: Call) -> bool:
        """For an answer to something typed in a channel, which all there can see."""
        if now() - self._spoke_at.get(call.request.channel_id, 0) < QUIET:
            return False
        if not await self._bot.db.write(limits.may_post, call.request, limits.ANSWERS):
            return False
        return self._takes_its_turn(call)

    def _takes_its_turn(self, call: Call) -> bool:
        is_quiet = now() - self._spoke_at.get(call.request.channel_id, 0) >= QUIET
        if is_quiet:
            self._spoke_at[call.request.channel_id] = now()
        return is_quiet

    def tidy(self) -> None:
        self._debts = {user_id: paid_at for user_id, paid_at in self._debts.items() if paid_at > now()}
        self._spoke_at = {channel_id: when for channel_id, when in self._spoke_at.items() if now() - when < QUIET}
        self._told_to_slow_down &= self._debts.keys()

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
        try:
            call = Call(event, self._bot.wire, self._bot.markup)
        except (AttributeError, TypeError, ValueError) as error:
            log.warning("Skipped event %d, which is not whole (%s)", event.id, type(error).__name__)
            return
        timer = asyncio.get_running_loop().call_later(PATIENCE, lambda: self._bot.spawn(call.acknowledge()))
        self.serving += 1
        try:
            if await self._admit(call):
                try:
                    await action(call, self._bot, *args, **kwargs)
                except Refused as refused:
                    await self._refuse(call, refused)
                await self._account_for_the_board(call)
        except StorageError as error:
            log.error("%s", error)
            if call.interaction or call.in_dm or (self._has_a_game(call) and self._takes_its_turn(call)):
                await call.tell(replies.DATABASE_TROUBLE)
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
        if self._bot.wire.ban_left:  # No answer could be sent, and no deadline passes meanwhile.
            return False
        if call.interaction and not checks.options_fit(call.interaction):
            log.warning("Skipped event %d, whose options are not those of its command", call.request.event_id)
            await call.tell(replies.COMMAND_FAILED)
            return False
        if not self.open:
            await self._apologise(call, plain(call.say(replies.RESTARTING)))
            return False
        user_id, asked_at = call.request.user_id, call.request.now
        paid_at = max(self._debts.get(user_id, 0), asked_at)
        if (paid_at - asked_at) * PER_SECOND < BURST - 0.5:
            self._debts[user_id] = paid_at + 1 / PER_SECOND
            await self._bot.readers.settle_language(call)
            return True
        if user_id not in self._told_to_slow_down:
            self._told_to_slow_down.add(user_id)
            await self._bot.readers.settle_language(call)
            await self._apologise(call, plain(call.say(replies.SLOW_DOWN)))
        elif call.is_command:
            await call.answer(plain(replies.SKIPPED))  # A command cannot be answered with nothing.
        return False

    async def _account_for_the_board(self, call: Call) -> None:
        """For an interaction that was to be answered with one."""
        if call.state in (Answer.GIVEN, Answer.EXPIRED):
            return
        if call.unshown and not await self._bot.boards.is_shown(call.unshown):
            await call.tell(replies.NOT_SHOWN)
        elif call.unshown and call.is_command:
            await call.tell(replies.BOARD_IS_BELOW)

    async def _apologise(self, call: Call, screen: Screen) -> None:
        """In a channel, only where there is a game, and only now and then."""
        if call.interaction or call.in_dm or (self._has_a_game(call) and await self.may_speak(call)):
            await call.answer(screen)

    def _has_a_game(self, call: Call) -> bool:
        return call.request.channel_id in self._bot.boards.channels

    async def _refuse(self, call: Call, refused: Refused) -> None:
        snapshot, reason, typed = refused.snapshot, refused.reason, not call.interaction
        if snapshot and (not snapshot.view.private or snapshot.view.location == InPrivate(call.request.user_id)):
            if reason is Reason.UNSEEN and snapshot.view.private and not _is_in_sight(snapshot, call):
                await self._bot.boards.show_anew(call, snapshot.view.id, call.dm_id)
            else:
                await self._bot.boards.mend(call, snapshot)
        if typed and call.in_dm and reason is Reason.NO_GAME:
            await call.tell(replies.NO_GAME_IN_DM)
        elif not typed or reason not in UNANSWERED:
            invite = registration.invite_link(self._bot.application_id or 0)
            await self._apologise(call, refusals.refusal(refused, call.say, invite))


def _is_in_sight(snapshot: Snapshot, call: Call) -> bool:
    """Whether a board has shown the table's round, and for a typed word, shown it where that was typed."""
    asked = snapshot.board_state.asked
    is_here = call.interaction is not None or snapshot.board_state.channel_id == call.request.channel_id
    return asked is not None and asked.round == snapshot.view.round and is_here
