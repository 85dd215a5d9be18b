"""Each errand as one request to Discord, and Discord's reply as a report."""

from collections import OrderedDict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import discord

from bot import clicks, i18n
from bot.chat import render
from bot.chat.boards.knowledge import Ending, Report
from bot.chat.boards.ledger import Attempt
from bot.chat.boards.plan import AnnounceReturn, Delete, Edit, Errand, PingTurn, Post, RemoveButtons, Search
from bot.chat.call import Call, Send, in_some_form, now
from bot.chat.reply import (
    ARCHIVED,
    AUTOMOD,
    CLOSED_DMS,
    CLOUDFLARE,
    EDITS_USED_UP,
    LOCKED,
    UNKNOWN_CHANNEL,
    UNKNOWN_MESSAGE,
    Reply,
)
from bot.chat.wire import Http, Wire
from bot.games.game import Json
from bot.games.view import AnyView
from bot.screen import GREY, Row, Screen
from bot.screens import boards, notices, plainer
from bot.tables.board_state import Message

REMEMBERED = 1000  # Private boards.
NAMES_SUSPECTED_AFTER = 5  # Seconds of refusals that do not say what is wrong.
DOINGS = {
    Post: "post a board",
    Edit: "update a board",
    Search: "look for a lost board",
    AnnounceReturn: "say that a game has resumed",
    PingTurn: "ping a player",
    RemoveButtons: "take the buttons off an old board",
    Delete: "delete an old message",
}


class Errands:
    def __init__(self, wire: Wire, markup: render.Markup, can_type: Callable[[AnyView], bool]) -> None:
        """`can_type` says whether a table's players may be told to type."""
        self.wire, self._markup, self._can_type = wire, markup, can_type
        # To lose its buttons, a message must be sent its text again. A DM keeps that as the history of the game.
        self._history: OrderedDict[Message, Screen] = OrderedDict()

    def board(self, view: AnyView) -> Screen:
        return boards.board(view, i18n.translator(view.language), self._can_type(view))

    async def through_interaction(self, attempt: Attempt, call: Call, note: str) -> Report:
        """That is outside the rate limits, and answers the interaction too."""
        screen = self.board(attempt.snapshot.view).under(note)
        in_place = (
            call.clicked and not isinstance(attempt.errand, Post) and call.clicked_table == attempt.snapshot.view.id
        )
        send = call.replace if in_place else partial(call.send, public=isinstance(attempt.errand, Post))
        if not (reply := await self._show(attempt, screen, note, send)).ok:
            ending = _ending(reply, "PATCH")  # A refused interaction says nothing about the channel.
            return Report(Ending.FAILED if ending in (Ending.SHUT_OUT, Ending.NO_CHANNEL) else ending)
        # Only the time of a click is kept, since its id is personal data.
        report = Report(Ending.DONE, discord_time=call.request.event_id >> 22 << 22) if in_place else _done(reply.body)
        self._remember(attempt, report, screen)
        return report

    async def through_channel(self, attempt: Attempt, note: str) -> Report:
        method, channel_id = route(attempt.errand)
        path = f"/channels/{channel_id}/messages"
        if attempt.request.message:
            path += f"/{attempt.request.message.message_id}"
        elif isinstance(attempt.errand, Search):
            sent_at = datetime.fromtimestamp(attempt.errand.lost.sent_at, UTC)
            path += f"?around={discord.utils.time_snowflake(sent_at)}&limit=100"
        what = f"{DOINGS[type(attempt.errand)]} in channel {channel_id} (table {attempt.snapshot.view.id})"

        async def send(form: Screen | None) -> Reply:
            return await self.wire.send(Http(what, method, path, form and self._body(attempt, form), (), channel_id))

        screen = self._screen(attempt.errand, attempt.snapshot.view, note)
        if not (reply := await (self._show(attempt, screen, note, send) if screen else send(None))).ok:
            return Report(_ending(reply, method))
        if isinstance(attempt.errand, Search):
            table_id = attempt.snapshot.view.id
            return Report(Ending.DONE, [_message(each) for each in reply.body if self._is_board(each, table_id)])
        if not screen:
            return Report(Ending.DONE)
        self._remember(attempt, report := _done(reply.body), screen)
        return report

    async def _show(self, attempt: Attempt, screen: Screen, note: str, send: Send) -> Reply:
        """Each draw begins with the fine form, so a refusal that has passed leaves no mark."""
        view, since = attempt.snapshot.view, attempt.snapshot.board_state.refused_since
        say = i18n.translator(view.language)

        def nameless(refusal: Reply) -> Screen | None:
            suspected = refusal.code in AUTOMOD or (since and now() - since > NAMES_SUSPECTED_AFTER)
            return self._screen(attempt.errand, plainer.by_seat(view, say), note) if suspected else None

        return await in_some_form(screen, say, send, nameless)

    def _screen(self, errand: Errand, view: AnyView, note: str) -> Screen | None:
        say = i18n.translator(view.language)
        match errand:
            case AnnounceReturn():
                return notices.resumed(view, say)
            case PingTurn():
                return notices.ping(view, say)
            case RemoveButtons(message) if old := self._history.get(message):
                return old._replace(blocks=[block for block in old.blocks if not isinstance(block, Row)], colour=GREY)
            case RemoveButtons():
                return boards.superseded(say)
            case Search() | Delete():
                return None
            case _:
                return self.board(view).under(note)

    def _body(self, attempt: Attempt, screen: Screen) -> Json:
        snapshot, flags = attempt.snapshot, 0
        match attempt.errand:
            case Post() if snapshot.board_state.due:
                nonce, flags = snapshot.board_state.due.nonce, 0 if snapshot.view.private else render.SILENT
            case AnnounceReturn():
                nonce = hash((snapshot.view.id, 0, snapshot.view.resumed))
            case PingTurn(_, turn):
                nonce = hash((snapshot.view.id, 1, turn))
            case _:
                return render.edit(screen, self._markup)
        return render.new_message(screen, self._markup, flags) | {"nonce": str(nonce), "enforce_nonce": True}

    def _remember(self, attempt: Attempt, report: Report, screen: Screen) -> None:
        if attempt.snapshot.view.private and isinstance(attempt.errand, Edit | Post):
            message = attempt.request.message or next(iter(report.messages))
            self._history[message] = screen
            self._history.move_to_end(message)
            if len(self._history) > REMEMBERED:
                self._history.popitem(last=False)

    def _is_board(self, message: Json, table_id: int) -> bool:
        return int(message["author"]["id"]) == self._markup.bot_id and table_on(message) == table_id


def route(errand: Errand) -> tuple[str, int]:
    """The method and the channel, which are what Discord's rate limits go by."""
    match errand:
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


def table_on(message: Json) -> int | None:
    """The table whose board a message is, going by its buttons."""
    click = clicks.parse(_first_button(message.get("components", [])) or "")
    return click.table_id if isinstance(click, clicks.TableClick | clicks.AutoClick) else None


def _first_button(components: list[Json]) -> str | None:
    ids = (each.get("custom_id") or _first_button(each.get("components", [])) for each in components)
    return next(filter(None, ids), None)


def _message(json: Json) -> Message:
    return Message(int(json["channel_id"]), int(json["id"]))


def _done(json: Json) -> Report:
    edited = json.get("edited_timestamp")
    when = discord.utils.time_snowflake(datetime.fromisoformat(edited)) if edited else int(json["id"])
    return Report(Ending.DONE, [_message(json)], when)


def _ending(reply: Reply, method: str) -> Ending:
    if reply.status is None:
        return Ending.SILENT
    if reply.code == UNKNOWN_CHANNEL:
        return Ending.NO_CHANNEL
    # A post wakes an archived thread, unless the thread is locked.
    if reply.code == UNKNOWN_MESSAGE or (method != "POST" and reply.code in (ARCHIVED, *EDITS_USED_UP)):
        return Ending.GONE
    if reply.refuses_the_content:
        return Ending.REJECTED
    is_forbidden = reply.status in (403, 404) and reply.code not in (0, CLOUDFLARE)
    return Ending.SHUT_OUT if is_forbidden or reply.code in (ARCHIVED, LOCKED, *CLOSED_DMS) else Ending.FAILED
