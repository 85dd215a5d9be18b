"""What happens before and after every word, click and command of ours. Each interaction leaves with an answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import discord
from cachetools import LRUCache

from bot.boards import screens
from bot.boards.updater import BoardUpdater, Spawn
from bot.db.connection import StorageError
from bot.db.database import Database
from bot.errors import Reason, Refused
from bot.games.view import InPrivate
from bot.messaging import application, checks
from bot.messaging.context import BOARD_IS_BELOW, Context
from bot.messaging.layout import Markup
from bot.messaging.locales import UserLocales
from bot.messaging.sender import Sender
from bot.screen import Screen, plain
from bot.tables import limits
from bot.tables.board_state import Snapshot

log = logging.getLogger(__name__)

PATIENCE = 1.2  # Seconds before a slow answer is deferred. Discord allows three, with travel and one retry.
REMEMBERED = 4096  # Events.
# A word that is refused for one of these was most likely chat, and gets no answer.
UNANSWERED = (Reason.DUPLICATE, Reason.NO_GAME, Reason.NO_COMPETITION, Reason.NOT_SEATED, Reason.NO_CHALLENGE)
QUIET = 3  # Seconds between refusals of typed words in a channel, which share its rate limit with the board.
BURST, PER_SECOND = 30, 5  # Of one person's words, clicks and commands.


class Dispatcher:
    def __init__(self, db: Database, sender: Sender, markup: Markup, boards: BoardUpdater, spawn: Spawn) -> None:
        self.open = True
        self.locales = UserLocales(db)
        self.under_way: dict[Context, asyncio.TimerHandle] = {}  # Each with the timer that defers its answer.
        self.on_response: Callable[[float], None] | None = None  # It is told how many seconds each one took.
        self._db, self._sender, self._markup, self._boards, self._spawn = db, sender, markup, boards, spawn
        self._seen: LRUCache[int, None] = LRUCache(REMEMBERED)
        self._debts: dict[int, float] = {}  # By person: when time will have paid off what they have asked for.
        self._told_to_slow_down: set[int] = set()
        self._spoke_at: dict[int, float] = {}  # By channel.

    async def run(
        self, event: discord.Interaction | discord.Message, handler: Callable[[Context], Awaitable[None]]
    ) -> None:
        """For a click or a word. For a slash command, discord.py calls `begin`, the command and then `end`."""
        if ctx := await self.begin(event):
            try:
                await handler(ctx)
            except Exception as error:
                await self.end(ctx, error)
            else:
                await self.end(ctx)

    async def begin(self, event: discord.Interaction | discord.Message) -> Context | None:
        """None if it is not to be handled. Otherwise `end` must follow."""
        # The database would refuse a repeated event too, but its answer could overtake the first one's.
        if event.id in self._seen:
            return None
        self._seen[event.id] = None
        try:
            ctx = Context(event, self._sender, self._markup)
        except (AttributeError, TypeError, ValueError) as error:
            log.warning("Skipped event %d, which is not whole (%s)", event.id, type(error).__name__)
            return None
        self.under_way[ctx] = asyncio.get_running_loop().call_later(PATIENCE, lambda: self._spawn(ctx.defer()))
        try:
            if await self._admit(ctx):
                return ctx
        except Exception as error:
            await self.end(ctx, error)
        else:
            await self.end(ctx)
        return None

    async def end(self, ctx: Context, error: BaseException | None = None) -> None:
        """`error` is what its handler raised."""
        try:
            if isinstance(error, Refused):
                await self._refuse(ctx, error)
            elif error:
                raise error
            await self._account_for_the_board(ctx)
        except StorageError as trouble:
            log.error("%s", trouble)
            if ctx.interaction or ctx.in_dm or (self._has_a_game(ctx) and self._takes_its_turn(ctx)):
                await ctx.tell("I can't reach my records just now. Your game is safe: try `/board` in a moment.")
        except Exception:
            log.exception("Event %d could not be handled", ctx.request.event_id)
            bug = ctx.say("Something went wrong on my side. Your game is safe: `/board` shows where it stands.")
            await self._apologise(ctx, plain(bug))
        finally:
            (timer := self.under_way[ctx]).cancel()
            if ctx.clicked:
                await ctx.defer()
            del self.under_way[ctx]
        if self.on_response and ctx.responder and ctx.responder.responded_at is not None:
            self.on_response(ctx.responder.responded_at - (timer.when() - PATIENCE))

    async def may_speak(self, ctx: Context) -> bool:
        """For an answer to something typed in a channel, which all there can see."""
        if not self._is_quiet(ctx) or not await self._db.write(limits.may_post, ctx.request, limits.ANSWERS):
            return False
        return self._takes_its_turn(ctx)

    def tidy(self) -> None:
        now = _time()
        self._debts = {user_id: paid_at for user_id, paid_at in self._debts.items() if paid_at > now}
        self._spoke_at = {channel_id: when for channel_id, when in self._spoke_at.items() if now - when < QUIET}
        self._told_to_slow_down &= self._debts.keys()

    def _is_quiet(self, ctx: Context) -> bool:
        return _time() - self._spoke_at.get(ctx.request.channel_id, -QUIET) >= QUIET

    def _takes_its_turn(self, ctx: Context) -> bool:
        if is_quiet := self._is_quiet(ctx):
            self._spoke_at[ctx.request.channel_id] = _time()
        return is_quiet

    async def _admit(self, ctx: Context) -> bool:
        if self._sender.ban_left:  # No answer could be sent, and no deadline passes meanwhile.
            return False
        if ctx.interaction and not checks.options_fit(ctx.interaction):
            log.warning("Skipped event %d, whose options are not those of its command", ctx.request.event_id)
            await ctx.tell(checks.COMMAND_FAILED)
            return False
        if not self.open:
            await self._apologise(
                ctx, plain(ctx.say("I'm restarting, and your game is safe. Try that again in a moment."))
            )
            return False
        user_id, asked_at = ctx.request.user_id, _time()
        paid_at = max(self._debts.get(user_id, 0), asked_at)
        if (paid_at - asked_at) * PER_SECOND < BURST - 0.5:
            self._debts[user_id] = paid_at + 1 / PER_SECOND
            await self._settle_language(ctx)
            return True
        if user_id not in self._told_to_slow_down:
            self._told_to_slow_down.add(user_id)
            await self._settle_language(ctx)
            slow_down = ctx.say(
                "That's faster than I can deal, so I'm skipping some. Wait a few seconds, then carry on."
            )
            await self._apologise(ctx, plain(slow_down))
        elif ctx.is_command:
            await ctx.answer(plain("⏳"))  # A command cannot be answered with nothing.
        return False

    async def _settle_language(self, ctx: Context) -> None:
        if ctx.interaction or ctx.in_dm:
            await self.locales.settle_language(ctx)
        elif position := self._boards.channels.get(ctx.request.channel_id):  # The whole channel reads that answer.
            ctx.speak(position.language)

    async def _account_for_the_board(self, ctx: Context) -> None:
        """For an interaction that was to be answered with one."""
        if not ctx.unshown or not ctx.responder or ctx.responder.has_sent or ctx.responder.has_expired:
            return
        if not await self._boards.is_shown(ctx.unshown):
            await ctx.tell("Discord wouldn't let me show the board. Your game is safe: try `/board` in a moment.")
        elif ctx.is_command:
            await ctx.tell(BOARD_IS_BELOW)

    async def _apologise(self, ctx: Context, screen: Screen) -> None:
        """In a channel, only where there is a game, and only now and then."""
        if ctx.interaction or ctx.in_dm or (self._has_a_game(ctx) and await self.may_speak(ctx)):
            await ctx.answer(screen)

    def _has_a_game(self, ctx: Context) -> bool:
        return ctx.request.channel_id in self._boards.channels

    async def _refuse(self, ctx: Context, refused: Refused) -> None:
        snapshot, reason, typed = refused.snapshot, refused.reason, not ctx.interaction
        if snapshot and (not snapshot.view.private or snapshot.view.location == InPrivate(ctx.request.user_id)):
            if reason is Reason.UNSEEN and snapshot.view.private and not _is_in_sight(snapshot, ctx):
                await self._boards.show_anew(ctx, snapshot.view.id, ctx.dm_id)
            else:
                await self._boards.redraw_if_stale(ctx, snapshot)
        if not typed or reason not in UNANSWERED or (ctx.in_dm and reason is Reason.NO_GAME):
            invite = application.invite_link(self._sender.client.application_id or 0)
            await self._apologise(
                ctx, screens.refusal(refused, ctx.say, invite, in_a_server=bool(ctx.request.guild_id))
            )


def _is_in_sight(snapshot: Snapshot, ctx: Context) -> bool:
    """Says whether a board has shown the table's step, and for a typed word, shown it where that was typed."""
    asked = snapshot.board_state.asked
    is_here = ctx.interaction is not None or snapshot.board_state.channel_id == ctx.request.channel_id
    return asked is not None and asked.step == snapshot.view.step and is_here


def _time() -> float:
    return asyncio.get_running_loop().time()
