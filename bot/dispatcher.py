"""Does what comes before and after every word, click and command of ours, so that each interaction gets an answer."""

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
from bot.tables.refusals import RefusedAtTable

log = logging.getLogger(__name__)

PATIENCE = 1.2  # Seconds before a slow answer is deferred. Discord allows three, with travel and one retry.
REMEMBERED = 4096  # How many events' ids are kept, by which to know one that arrives twice.
# A word that is refused for one of these reasons was most likely chat, and gets no answer.
UNANSWERED = (Reason.DUPLICATE, Reason.NO_GAME, Reason.NO_COMPETITION, Reason.NOT_SEATED, Reason.NO_CHALLENGE)
QUIET = 3  # Seconds between answers to typed words in a channel, which share its rate limit with the board.
BURST, PER_SECOND = 30, 5  # One person may send this many events at once, and after that this many each second.


class Dispatcher:
    """Makes each event's `Context`, turns away what must not be handled, and answers refusals and errors."""

    def __init__(self, db: Database, sender: Sender, markup: Markup, boards: BoardUpdater, spawn: Spawn) -> None:
        self.open = True  # The bot sets this to False when it is stopping.
        self.locales = UserLocales(db)
        self.under_way: dict[Context, asyncio.TimerHandle] = {}  # Each event, with the timer that defers its answer.
        self.on_response: Callable[[float], None] | None = None  # It is told how many seconds each response took.
        self._db, self._sender, self._markup, self._boards, self._spawn = db, sender, markup, boards, spawn
        self._seen: LRUCache[int, None] = LRUCache(REMEMBERED)
        self._full_burst_at: dict[int, float] = {}  # By person: when they may again send a whole burst of events.
        self._told_to_slow_down: set[int] = set()
        self._answered_at: dict[int, float] = {}  # By channel: when a typed word was last answered there.

    async def run(
        self, event: discord.Interaction | discord.Message, handler: Callable[[Context], Awaitable[None]]
    ) -> None:
        """Handles a click or a word, by `begin`, the handler and `end`. Commands go through bot/command_tree.py."""
        if ctx := await self.begin(event):
            try:
                await handler(ctx)
            except Exception as error:
                await self.end(ctx, error)
            else:
                await self.end(ctx)

    async def begin(self, event: discord.Interaction | discord.Message) -> Context | None:
        """Returns an event's context, and starts the timer that defers its answer. `end` must follow.

        Returns None if the event is not to be handled, in which case it has had whatever answer it needs.
        """
        # The database would refuse a repeated event too, but that answer could overtake the first one's.
        if event.id in self._seen:
            return None
        self._seen[event.id] = None
        try:
            ctx = Context(event, self._sender, self._markup)
        except (AttributeError, TypeError, ValueError) as error:
            log.warning("Skipped event %d, which is not whole (%s)", event.id, type(error).__name__)
            return None
        self.under_way[ctx] = asyncio.get_running_loop().call_later(PATIENCE, self._defer_a_slow_answer, ctx)
        try:
            if await self._admit(ctx):
                return ctx
        except Exception as error:
            await self.end(ctx, error)
        else:
            await self.end(ctx)
        return None

    async def end(self, ctx: Context, error: BaseException | None = None) -> None:
        """Finishes an event, and acknowledges a click that has had no answer. `error` is what its handler raised.

        For a `Refused`, it redraws the table's board if that is stale, and tells the person why. Any other error is
        logged, and they get an apology.
        """
        try:
            if isinstance(error, Refused):
                await self._answer_a_refusal(ctx, error)
            elif error:
                raise error
            await self._explain_a_missing_board(ctx)
        except StorageError as trouble:
            log.error("%s", trouble)
            # The limit on a person's public answers is in the database, so only the channel's own can be kept.
            if _is_answered_in_private(ctx) or (self._channel_has_a_game(ctx) and self._claim_the_channel(ctx)):
                await ctx.tell("I can't reach my records just now. Your game is safe: try `/board` in a moment.")
        except Exception:
            log.exception("Event %d could not be handled", ctx.request.event_id)
            bug = ctx.say("Something went wrong on my side. Your game is safe: `/board` shows where it stands.")
            await self._answer_if_allowed(ctx, plain(bug))
        finally:
            timer = self.under_way[ctx]
            timer.cancel()
            if ctx.clicked:
                await ctx.defer()  # This does nothing if the click has had an answer.
            del self.under_way[ctx]
        if self.on_response and ctx.responder and ctx.responder.responded_at is not None:
            began_at = timer.when() - PATIENCE
            self.on_response(ctx.responder.responded_at - began_at)

    def end_soon(self, ctx: Context, error: BaseException | None) -> None:
        """Calls `end` in the background, for a caller that cannot wait."""
        self._spawn(self.end(ctx, error))

    async def claim_a_public_answer(self, ctx: Context) -> bool:
        """Says whether a word typed in a channel may be answered there, and if so counts that against its limits."""
        if not self._channel_is_quiet(ctx):
            return False
        if not await self._db.write(limits.claim_a_post, ctx.request, limits.ANSWERS):
            return False
        return self._claim_the_channel(ctx)

    def tidy(self) -> None:
        """Forgets the people and channels whose limits have run out."""
        now = _time()
        self._full_burst_at = {user_id: when for user_id, when in self._full_burst_at.items() if when > now}
        self._answered_at = {channel_id: when for channel_id, when in self._answered_at.items() if now - when < QUIET}
        self._told_to_slow_down &= self._full_burst_at.keys()

    # Before the handler

    def _defer_a_slow_answer(self, ctx: Context) -> None:
        """Defers an interaction. A command that never asks for its context is left to respond in its own way."""
        ctx.once_in_use(lambda: self._spawn(ctx.defer()))

    async def _admit(self, ctx: Context) -> bool:
        """Says whether an event is to be handled, and if so sets its language. If not, tells the person why."""
        if self._sender.ban_left:  # No answer could be sent, and no deadline passes meanwhile.
            return False
        if ctx.interaction and not checks.options_fit(ctx.interaction):
            log.warning("Skipped event %d, whose options are not those of its command", ctx.request.event_id)
            await ctx.tell(checks.COMMAND_FAILED)
            return False
        if not self.open:
            restarting = ctx.say("I'm restarting, and your game is safe. Try that again in a moment.")
            await self._answer_if_allowed(ctx, plain(restarting))
            return False
        if not self._count_an_event(ctx.request.user_id):
            await self._tell_to_slow_down(ctx)
            return False
        await self._settle_language(ctx)
        return True

    def _count_an_event(self, user_id: int) -> bool:
        """Counts an event against a person's rate. Returns False, and counts nothing, if they are sending too fast."""
        now = _time()
        full_burst_at = max(self._full_burst_at.get(user_id, 0), now)
        used = (full_burst_at - now) * PER_SECOND
        if used >= BURST - 0.5:
            return False
        self._full_burst_at[user_id] = full_burst_at + 1 / PER_SECOND
        return True

    async def _tell_to_slow_down(self, ctx: Context) -> None:
        """Tells someone who is sending too fast that events are skipped. It says so once, however many follow."""
        if ctx.request.user_id not in self._told_to_slow_down:
            self._told_to_slow_down.add(ctx.request.user_id)
            await self._settle_language(ctx)
            warning = ctx.say("That's faster than I can deal, so I'm skipping some. Wait a few seconds, then carry on.")
            await self._answer_if_allowed(ctx, plain(warning))
        elif ctx.is_command:
            await ctx.answer(plain("⏳"))  # A command cannot be answered with nothing.

    async def _settle_language(self, ctx: Context) -> None:
        """Sets the language of an event's answers: the person's own, or the table's if a whole channel will read it."""
        if _is_answered_in_private(ctx):
            await self.locales.settle_language(ctx)
        elif position := self._boards.channels.get(ctx.request.channel_id):
            ctx.set_language(position.language)

    # After the handler

    async def _answer_a_refusal(self, ctx: Context, refused: Refused) -> None:
        """Tells the person why they were refused, after putting right any stale board that may have misled them."""
        if isinstance(refused, RefusedAtTable):
            await self._put_the_board_right(ctx, refused.snapshot, refused.reason is Reason.UNSEEN)
        if refused.reason is Reason.BLOCKED and not _is_answered_in_private(ctx):
            return await self._tell_the_blocked_in_a_dm(ctx)
        was_chat = not ctx.interaction and refused.reason in UNANSWERED
        is_lost_in_a_dm = ctx.in_dm and refused.reason is Reason.NO_GAME
        if is_lost_in_a_dm or not was_chat:
            invite = application.invite_link(self._sender.client.application_id or 0)
            screen = screens.refusal(refused, ctx.say, invite, in_a_server=bool(ctx.request.guild_id))
            await self._answer_if_allowed(ctx, screen)

    async def _tell_the_blocked_in_a_dm(self, ctx: Context) -> None:
        """Tells a blocked person why their typed word did nothing, once a day. They cannot make the bot post there."""
        request = ctx.request
        if await self._db.write(limits.ANSWERS_IF_BLOCKED.spend, request.now, request.guild_id, request.user_id):
            where = f"<#{request.channel_id}>"
            await ctx.answer_in_a_dm(plain(f"{where} · {ctx.say(Reason.BLOCKED.value)}"))

    async def _put_the_board_right(self, ctx: Context, snapshot: Snapshot, moved_unseen: bool) -> None:
        """Redraws a refused player's board if it is stale, or posts a private one again if they cannot see it."""
        view = snapshot.view
        is_someone_elses = view.private and view.location != InPrivate(ctx.request.user_id)
        if is_someone_elses:
            return
        if moved_unseen and view.private and not _is_in_sight(snapshot, ctx):
            await self._boards.show_anew(ctx, view.id, ctx.dm_id)
        else:
            await self._boards.redraw_if_stale(ctx, snapshot)

    async def _explain_a_missing_board(self, ctx: Context) -> None:
        """Tells the person where the board is, or that it cannot be shown, if it was to be their answer and was not."""
        if not ctx.unshown or not ctx.responder or ctx.responder.has_sent or ctx.responder.has_expired:
            return
        if not await self._boards.retry_and_check_shown(ctx.unshown):
            await ctx.tell("Discord wouldn't let me show the board. Your game is safe: try `/board` in a moment.")
        elif ctx.is_command:
            await ctx.tell(BOARD_IS_BELOW)

    async def _answer_if_allowed(self, ctx: Context, screen: Screen) -> None:
        """Answers an event. A word typed in a channel is answered only where there is a game, and only now and then."""
        if _is_answered_in_private(ctx) or (self._channel_has_a_game(ctx) and await self.claim_a_public_answer(ctx)):
            await ctx.answer(screen)

    def _channel_has_a_game(self, ctx: Context) -> bool:
        return ctx.request.channel_id in self._boards.channels

    def _channel_is_quiet(self, ctx: Context) -> bool:
        """Says whether some seconds have passed since a typed word was last answered in this channel."""
        return _time() - self._answered_at.get(ctx.request.channel_id, -QUIET) >= QUIET

    def _claim_the_channel(self, ctx: Context) -> bool:
        """Notes that a typed word is being answered in this channel now. Returns False if another just was."""
        if not self._channel_is_quiet(ctx):
            return False
        self._answered_at[ctx.request.channel_id] = _time()
        return True


def _is_answered_in_private(ctx: Context) -> bool:
    """Says whether only the person would see an answer, which holds for all but a word typed in a channel."""
    return ctx.interaction is not None or ctx.in_dm


def _is_in_sight(snapshot: Snapshot, ctx: Context) -> bool:
    """Says whether a board has shown the table's step, and for a typed word, shown it where that was typed."""
    asked = snapshot.board_state.asked
    is_here = ctx.interaction is not None or snapshot.board_state.channel_id == ctx.request.channel_id
    return asked is not None and asked.step == snapshot.view.step and is_here


def _time() -> float:
    """Returns the event loop's time, in seconds. It never steps, so it is good for measuring intervals."""
    return asyncio.get_running_loop().time()
