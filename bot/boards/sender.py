"""Each board request as one request to Discord, and Discord's reply as its result."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

import discord
from cachetools import LRUCache

from bot import clicks, i18n
from bot.boards import notices, screens
from bot.boards.plan import AnnounceReturn, BoardRequest, Delete, Edit, PingTurn, Post, RemoveButtons, Search
from bot.boards.state import RequestResult, Status
from bot.boards.transactions import Attempt
from bot.discord_time import now
from bot.games import listed
from bot.games.game import Json
from bot.games.view import AnyView
from bot.messaging import fallback, layout
from bot.messaging.context import Context
from bot.messaging.reply import (
    ARCHIVED,
    AUTOMOD,
    CLOSED_DMS,
    CLOUDFLARE,
    EDITS_USED_UP,
    LOCKED,
    UNKNOWN_CHANNEL,
    UNKNOWN_MESSAGE,
    Reply,
    RequestFailed,
)
from bot.messaging.sender import HttpRequest, Sender
from bot.screen import GREY, Row, Screen
from bot.tables.board_state import LostPost, Message

T = TypeVar("T")
REMEMBERED = 1000  # Private boards.
NAMES_SUSPECTED_AFTER = 5  # Seconds of refusals that do not say what is wrong.
DOINGS = {
    Post: "post a board",
    Edit: "update a board",
    AnnounceReturn: "say that a game has resumed",
    PingTurn: "ping a player",
    RemoveButtons: "take the buttons off an old board",
    Delete: "delete an old message",
}


class BoardSender:
    def __init__(self, sender: Sender, markup: layout.Markup, can_type: Callable[[AnyView], bool]) -> None:
        """`can_type` says whether a table's players may be told to type."""
        self.sender, self._markup, self._can_type = sender, markup, can_type
        # To lose its buttons, a message must be sent its text again. A DM keeps that as the history of the game.
        self._history = LRUCache[Message, Screen](REMEMBERED)

    def board(self, view: AnyView) -> Screen:
        return screens.board(view, i18n.translator(view.language), self._can_type(view))

    async def through_interaction(self, attempt: Attempt, ctx: Context, note: str) -> RequestResult:
        """Draws a board as the answer to an interaction, which is outside the rate limits."""
        assert ctx.responder
        screen, is_a_post = self.board(attempt.snapshot.view).under(note), isinstance(attempt.step, Post)
        try:
            if ctx.clicked and not is_a_post and ctx.clicked_table == attempt.snapshot.view.id:
                edited = await self._show(attempt, screen, note, ctx.responder.replace)
                result = RequestResult(Status.DONE, discord_time=_answered_at(ctx, edited))
            else:
                sent = await self._show(attempt, screen, note, partial(ctx.responder.send, public=is_a_post))
                shown_at = _answered_at(ctx, sent) if ctx.responder.was_deferred else sent.id
                result = RequestResult(Status.DONE, [Message(sent.channel.id, sent.id)], shown_at)
        except RequestFailed as failure:
            status = _status(failure.reply, "PATCH")  # A refused interaction says nothing about the channel.
            return RequestResult(Status.FAILED if status in (Status.SHUT_OUT, Status.NO_CHANNEL) else status)
        self._remember(attempt, result, screen)
        return result

    async def through_channel(self, attempt: Attempt, note: str) -> RequestResult:
        try:
            if isinstance(attempt.step, Search):
                return await self._search(attempt.step.lost, attempt.snapshot.view.id)
            return await self._send(attempt, note)
        except RequestFailed as failure:
            return RequestResult(_status(failure.reply, route(attempt.step)[0]))

    async def _search(self, lost: LostPost, table_id: int) -> RequestResult:
        what = f"look for a lost board in channel {lost.channel_id} (table {table_id})"
        found = await self.sender.history(what, lost.channel_id, around=datetime.fromtimestamp(lost.sent_at, UTC))
        boards = [each for each in found if each.author.id == self._markup.bot_id and table_on(each) == table_id]
        return RequestResult(Status.DONE, [Message(lost.channel_id, each.id) for each in boards])

    async def _send(self, attempt: Attempt, note: str) -> RequestResult:
        method, channel_id = route(attempt.step)
        path = f"/channels/{channel_id}/messages"
        if attempt.request.message:
            path += f"/{attempt.request.message.message_id}"
        what = f"{DOINGS[type(attempt.step)]} in channel {channel_id} (table {attempt.snapshot.view.id})"

        async def send(form: Screen | None) -> Json:
            request = HttpRequest(what, method, path, form and self._body(attempt, form), (), channel_id)
            message: Json = await self.sender.send(request)
            return message

        if not (screen := self._screen(attempt.step, attempt.snapshot.view, note)):
            await send(None)
            return RequestResult(Status.DONE)
        sent = await self._show(attempt, screen, note, send)
        result = _done(int(sent["channel_id"]), int(sent["id"]), discord.utils.parse_time(sent.get("edited_timestamp")))
        self._remember(attempt, result, screen)
        return result

    async def _show(self, attempt: Attempt, screen: Screen, note: str, send: Callable[[Screen], Awaitable[T]]) -> T:
        """Each draw begins with the fine form, so a refusal that has passed leaves no mark."""
        view, since = attempt.snapshot.view, attempt.snapshot.board_state.refused_since
        say = i18n.translator(view.language)

        def nameless(refusal: Reply) -> Screen | None:
            suspected = refusal.code in AUTOMOD or (since and now() - since > NAMES_SUSPECTED_AFTER)
            return self._screen(attempt.step, fallback.by_seat(view, say), note) if suspected else None

        return await fallback.in_some_form(screen, say, send, nameless)

    def _screen(self, step: BoardRequest, view: AnyView, note: str) -> Screen | None:
        say = i18n.translator(view.language)
        match step:
            case AnnounceReturn():
                return notices.resumed(view, say)
            case PingTurn():
                return notices.ping(view, say)
            case RemoveButtons(message) if old := self._history.get(message):
                return old._replace(blocks=[block for block in old.blocks if not isinstance(block, Row)], colour=GREY)
            case RemoveButtons():
                return screens.superseded(say)
            case Delete():
                return None
            case _:
                return self.board(view).under(note)

    def _body(self, attempt: Attempt, screen: Screen) -> Json:
        snapshot, silent = attempt.snapshot, False
        match attempt.step:
            case Post() if snapshot.board_state.due:
                nonce, silent = snapshot.board_state.due.nonce, not snapshot.view.private
            case AnnounceReturn():
                nonce = hash((snapshot.view.id, 0, snapshot.view.resumed))
            case PingTurn(_, turn):
                nonce = hash((snapshot.view.id, 1, turn))
            case _:
                return layout.as_json(layout.edit(screen, self._markup))
        return layout.as_json(layout.new_message(screen, self._markup), silent=silent, nonce=nonce)

    def _remember(self, attempt: Attempt, result: RequestResult, screen: Screen) -> None:
        if attempt.snapshot.view.private and isinstance(attempt.step, Edit | Post):
            message = attempt.request.message or next(iter(result.messages))
            self._history[message] = screen


def route(step: BoardRequest) -> tuple[str, int]:
    """The method and the channel, which are what Discord's rate limits go by."""
    match step:
        case Post(channel_id) | AnnounceReturn(channel_id) | PingTurn(channel_id):
            return "POST", channel_id
        case Search(lost):
            return "GET", lost.channel_id
        case Edit(message) | RemoveButtons(message):
            return "PATCH", message.channel_id
        case Delete(message):
            return "DELETE", message.channel_id
        case _:
            raise ValueError("only an interaction can show an ephemeral board")


def table_on(message: discord.Message) -> int | None:
    """The table whose board a message is, going by its first button."""
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    click = clicks.parse(next((button.custom_id for row in rows for button in row.children if button.custom_id), ""))
    return click.subject if click and listed.is_on_a_board(click) else None


def _answered_at(ctx: Context, edited: discord.Message | None) -> int:
    """Returns when an edit that answers an interaction appeared, as a Discord id.

    If Discord has not dated it, that is taken to be the interaction's own time plus all the time that we took.
    """
    asked_at = discord.utils.snowflake_time(ctx.request.event_id)
    if edited and edited.edited_at and edited.edited_at >= asked_at:
        return discord.utils.time_snowflake(edited.edited_at)
    return discord.utils.time_snowflake(asked_at + timedelta(seconds=now() - ctx.request.now))


def _done(channel_id: int, message_id: int, edited_at: datetime | None) -> RequestResult:
    when = discord.utils.time_snowflake(edited_at) if edited_at else message_id
    return RequestResult(Status.DONE, [Message(channel_id, message_id)], when)


def _status(reply: Reply, method: str) -> Status:
    if reply.status is None:
        return Status.SILENT
    if reply.code == UNKNOWN_CHANNEL:
        return Status.NO_CHANNEL
    # A post wakes an archived thread, unless the thread is locked.
    if reply.code == UNKNOWN_MESSAGE or (method != "POST" and reply.code in (ARCHIVED, *EDITS_USED_UP)):
        return Status.GONE
    if reply.refuses_the_content:
        return Status.REJECTED
    is_forbidden = reply.status in (403, 404) and reply.code not in (0, CLOUDFLARE)
    return Status.SHUT_OUT if is_forbidden or reply.code in (ARCHIVED, LOCKED, *CLOSED_DMS) else Status.FAILED
