"""Each errand as one request to Discord, and Discord's reply as a report."""

from collections import OrderedDict
from datetime import UTC, datetime

import discord
from msgspec.structs import replace

from bot.chat import render
from bot.chat.boards.knowledge import Ending, Report
from bot.chat.boards.ledger import Job
from bot.chat.boards.plan import AnnounceReturn, Delete, Edit, Errand, PingTurn, Post, RemoveButtons, Search
from bot.chat.call import Call
from bot.chat.wire import TOO_OLD_TO_EDIT, Http, Reply, Wire
from bot.core import clicks, language
from bot.core.game import Json
from bot.core.screen import GREY, Row, Screen
from bot.core.view import AnyView
from bot.play.delivery import Message, Snapshot
from bot.screens import boards, notices

ARCHIVED = 50083
GONE = (10008, TOO_OLD_TO_EDIT, ARCHIVED)  # The message is deleted, or can no longer be edited.
SHUT_OUT = (50007, 50278, 160005)  # Closed DMs and locked threads do not always come as a 403.
REMEMBERED = 1000  # Private boards.


class Errands:
    def __init__(self, wire: Wire, markup: render.Markup, *, typing: bool) -> None:
        self.wire, self._markup, self._typing = wire, markup, typing
        # To lose its buttons, a message must be sent its text again. A DM keeps that as the history of the game.
        self._history: OrderedDict[Message, Screen] = OrderedDict()

    def board(self, snapshot: Snapshot) -> Screen:
        return boards.board(_view(snapshot), language.translator(snapshot.view.language), self._typing)

    async def through_interaction(self, job: Job, call: Call, note: str) -> Report:
        """That is outside the rate limits, and answers the interaction too."""
        screen = self.board(job.snapshot).under(note)
        if call.clicked and not isinstance(job.errand, Post) and call.clicked_table == job.snapshot.view.id:
            reply = await call.replace(screen)
            # Only the time of the click is kept, since its id is personal data.
            report = Report(Ending.DONE, discord_time=call.request.event_id >> 22 << 22)
        else:
            reply = await call.send(screen, public=isinstance(job.errand, Post))
            report = _done(reply.body) if reply.ok else Report(Ending.FAILED)
        if reply.ok:
            self._remember(job, report, screen)
            return report
        # An interaction that has expired says nothing about the channel.
        ending = _ending(reply)
        return Report(Ending.FAILED if ending is Ending.SHUT_OUT else ending, cause=str(reply))

    async def through_channel(self, job: Job, note: str) -> Report:
        method, channel_id = route(job.errand)
        path = f"/channels/{channel_id}/messages"
        if job.flight.message:
            path += f"/{job.flight.message.message_id}"
        elif isinstance(job.errand, Search):
            sent_at = datetime.fromtimestamp(job.errand.lost.sent_at, UTC)
            path += f"?around={discord.utils.time_snowflake(sent_at)}&limit=100"
        screen = self._screen(job, note)
        reply = await self.wire.send(Http(method, path, screen and self._body(job, screen), channel_id=channel_id))
        if method == "POST" and reply.code == ARCHIVED:  # A post wakes a thread, unless the thread is locked.
            return Report(Ending.SHUT_OUT, cause=str(reply))
        if not reply.ok:
            return Report(_ending(reply), cause=str(reply))
        if isinstance(job.errand, Search):
            table_id = job.snapshot.view.id
            return Report(Ending.DONE, [_message(each) for each in reply.body if self._is_board(each, table_id)])
        if not screen:
            return Report(Ending.DONE)
        self._remember(job, report := _done(reply.body), screen)
        return report

    def _screen(self, job: Job, note: str) -> Screen | None:
        say = language.translator(job.snapshot.view.language)
        match job.errand:
            case Edit() | Post():
                return self.board(job.snapshot).under(note)
            case AnnounceReturn():
                return notices.resumed(_view(job.snapshot), say)
            case PingTurn():
                return notices.ping(_view(job.snapshot), say)
            case RemoveButtons(message) if old := self._history.get(message):
                return old._replace(blocks=[block for block in old.blocks if not isinstance(block, Row)], colour=GREY)
            case RemoveButtons():
                return boards.superseded(say)
            case _:
                return None

    def _body(self, job: Job, screen: Screen) -> Json:
        snapshot, flags = job.snapshot, 0
        match job.errand:
            case Post() if snapshot.delivery.due:
                nonce, flags = snapshot.delivery.due.nonce, 0 if snapshot.view.private else render.SILENT
            case AnnounceReturn():
                nonce = hash((snapshot.view.id, 0, snapshot.view.resumed))
            case PingTurn(_, turn):
                nonce = hash((snapshot.view.id, 1, turn))
            case _:
                return render.edit(screen, self._markup)
        return render.new_message(screen, self._markup, flags) | {"nonce": str(nonce), "enforce_nonce": True}

    def _remember(self, job: Job, report: Report, screen: Screen) -> None:
        if job.snapshot.view.private and isinstance(job.errand, Edit | Post):
            message = job.flight.message or next(iter(report.messages))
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


def _view(snapshot: Snapshot) -> AnyView:
    view = snapshot.view
    if not snapshot.delivery.nameless:
        return view
    say = language.translator(view.language)
    nameless = [
        replace(player, name=say("Player {number}", number=1 + (n if player.match_seat is None else player.match_seat)))
        for n, player in enumerate((*view.players, *view.aside))
    ]
    return replace(view, players=nameless[: len(view.players)], aside=nameless[len(view.players) :])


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


def _ending(reply: Reply) -> Ending:
    if reply.status is None:
        return Ending.SILENT
    if reply.code in GONE:
        return Ending.GONE
    if reply.code in SHUT_OUT or (reply.code and reply.status in (403, 404)):
        return Ending.SHUT_OUT
    return Ending.REJECTED if reply.code and reply.status == 400 else Ending.FAILED
