"""How what we know about a board changes with each thing that happens. Nothing here does I/O.

The rule behind it all: a board is believed to show a version only if the request that drew it worked, and no other
request can have landed after it. Whatever is in doubt is drawn again.
"""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from bot.boards import notices
from bot.boards.plan import (
    LIFETIME,
    AnnounceReturn,
    BoardRequest,
    Delete,
    Draw,
    Edit,
    PingTurn,
    Post,
    PostAsReply,
    RemoveButtons,
    Search,
    ShowEphemeral,
)
from bot.messaging.sender import TIMEOUT
from bot.tables import store
from bot.tables.board_state import BoardState, Due, Leftover, Live, LostPost, Message, PendingRequest, Ping, Snapshot

REFUSALS_PASS_WITHIN = 60  # Seconds, as when the bot is timed out. One that lasts longer is taken for good.
NONCE_LASTS = 100  # Seconds for which Discord surely knows a repeated post for what it is.
LAST_TAPS = 3  # Seconds between an old board losing its buttons and its deletion.


class Status(Enum):
    DONE = auto()
    FAILED = auto()  # It may or may not have taken effect, but it is over.
    SILENT = auto()  # It may yet take effect.
    GONE = auto()  # The message is deleted, or can no longer be edited.
    SHUT_OUT = auto()  # We may not do that in this channel.
    NO_CHANNEL = auto()
    REJECTED = auto()  # Discord will not take this content.
    NOT_NOW = auto()  # It was shut out or rejected, but that may pass.


class RequestResult(NamedTuple):
    status: Status
    messages: Collection[Message] = ()  # The one that was posted, or those that a search found.
    discord_time: int = 0  # When it showed, as a Discord id.


def time_passes(snapshot: Snapshot, now: float) -> None:
    """Gives up on requests whose sender has not come back, and retires the ping of a turn that is over."""
    board_state = snapshot.board_state
    for request in list(board_state.pending):
        if abs(now - request.began) >= LIFETIME:  # One from the future was dated by a wrong clock.
            _land(board_state, request)
            _doubt(board_state, request)
        elif now >= request.began + TIMEOUT and not request.given_up:
            _stop_waiting(board_state, request)
    if tried := board_state.ping_tried:
        if not board_state.ping and now >= tried[1] + NONCE_LASTS:  # Another try could ping twice.
            board_state.ping = Ping(tried[0], None)
        if board_state.ping or tried[0] != notices.turn_to_ping(snapshot.view):
            board_state.ping_tried = None
    if board_state.ping and board_state.ping.turn != notices.turn_to_ping(snapshot.view):
        if board_state.ping.message:
            board_state.leftovers.append(Leftover(board_state.ping.message, delete_at=now))
        board_state.ping = None


def clicked(board_state: BoardState, message: Message, *, stale: bool) -> None:
    """A click proves that a message has buttons, and a `stale` one that they may be the wrong ones."""
    if not board_state.live or board_state.live.message != message:
        _found(board_state, message)
    elif stale:
        board_state.live.shows = None


def deleted(board_state: BoardState, message_ids: Collection[int]) -> None:
    for request in board_state.pending:  # It may be a post whose id we have yet to hear.
        request.spoiled |= request.message is None or request.message.message_id in message_ids
    if board_state.live and board_state.live.message.message_id in message_ids:
        _replace_live(board_state)


def sending(snapshot: Snapshot, step: BoardRequest, now: float) -> PendingRequest:
    board_state, request = snapshot.board_state, PendingRequest(store.new_id(), now)
    match step:
        case Post(channel_id):
            board_state.due = board_state.due or Due(channel_id, store.new_id())
            request.channel_id, request.version = channel_id, snapshot.view.version
            # If an earlier try took effect, Discord hands back that message and ignores this content.
            request.spoiled = board_state.due.tried and not isinstance(step, PostAsReply)
            board_state.due.tried = True
        case Edit(message):
            request.channel_id, request.message, request.version = message.channel_id, message, snapshot.view.version
        case RemoveButtons(message) | Delete(message):
            request.channel_id, request.message = message.channel_id, message
        case Search(lost):
            request.channel_id, request.looks_for = lost.channel_id, lost
            board_state.lost_posts.remove(lost)
        case PingTurn(_, turn):
            board_state.ping_tried = board_state.ping_tried or (turn, now)
            return request
        case ShowEphemeral() | AnnounceReturn():
            return request  # These touch no message that we keep track of.
    board_state.pending.append(request)
    return request


def weigh(snapshot: Snapshot, step: BoardRequest, status: Status, now: float) -> Status:
    """Whether a refusal is to be taken for good. In a DM it is, since the player's next word brings another try."""
    board_state = snapshot.board_state
    if status is Status.DONE and isinstance(step, Draw):
        board_state.refused_since = None
    if status is Status.NO_CHANNEL:
        return Status.SHUT_OUT
    may_pass = status is Status.REJECTED or (status is Status.SHUT_OUT and not snapshot.view.private)
    if not may_pass or isinstance(step, ShowEphemeral):
        return status
    if isinstance(step, Post) and board_state.live and not snapshot.view.private:
        return Status.SHUT_OUT  # The board can stay where it is.
    board_state.refused_since = board_state.refused_since or now
    return Status.NOT_NOW if now - board_state.refused_since < REFUSALS_PASS_WITHIN else status


def answered(snapshot: Snapshot, step: BoardRequest, sent: PendingRequest, result: RequestResult, now: float) -> None:
    board_state, status = snapshot.board_state, result.status
    request = next((each for each in board_state.pending if each.id == sent.id), None)
    if status is Status.SILENT:
        if request:
            _stop_waiting(board_state, request)
        return
    trusted = request is not None and not request.spoiled and not request.given_up
    if request:
        _land(board_state, request)
    match step:
        case _ if status is Status.FAILED:
            _doubt(board_state, sent)
        case _ if status is Status.NOT_NOW:
            if sent.looks_for:
                _doubt(board_state, sent)
        case ShowEphemeral() if status is Status.DONE:
            out_of_reach(board_state)
        case Post() if status is Status.DONE:
            [message] = result.messages
            _found(board_state, message, sent.version if trusted else None)
        case Post() if status is Status.GONE and board_state.due:  # The nonce belongs to a message since deleted.
            board_state.due = Due(board_state.due.channel_id, store.new_id())
        case Post() if status is Status.SHUT_OUT and not snapshot.view.private:
            board_state.due = None  # Where it may no longer post, it may still edit.
        case Post() if status is Status.SHUT_OUT:
            out_of_reach(board_state)
        case Edit() if status is Status.SHUT_OUT:
            board_state.live = board_state.due = None
        case Edit(message) if (
            status is Status.DONE and trusted and board_state.live and board_state.live.message == message
        ):
            board_state.live.shows = sent.version
        case Edit(message) if status is Status.GONE:
            if board_state.live and board_state.live.message == message:
                _replace_live(board_state)
                board_state.leftovers.append(Leftover(message, delete_at=now + LAST_TAPS))
        case Edit():
            _doubt(board_state, sent)
        case Search():
            for message in sorted(result.messages, key=lambda message: message.message_id):
                if not board_state.live or board_state.live.message != message:
                    _found(board_state, message)
        case RemoveButtons(message) | Delete(message):
            is_settled = trusted or (isinstance(step, Delete) and status is Status.DONE)  # Nothing undoes a deletion.
            if not is_settled or (board_state.live and board_state.live.message == message):
                _doubt(board_state, sent)
            else:
                _drop_leftover(board_state, message)
                # A channel stays tidy. A DM keeps its history, unless the buttons would not come off.
                delete = status is Status.GONE or (not snapshot.view.private and status is not Status.SHUT_OUT)
                if delete and isinstance(step, RemoveButtons):
                    board_state.leftovers.append(Leftover(message, delete_at=now + LAST_TAPS))
        case AnnounceReturn():
            board_state.resumed = snapshot.view.resumed
        case PingTurn(_, turn):
            board_state.ping = Ping(turn, next(iter(result.messages), None))


def out_of_reach(board_state: BoardState) -> None:
    if board_state.live:
        _retire(board_state, board_state.live.message)
    board_state.live = board_state.due = None


def _found(board_state: BoardState, message: Message, shows: int | None = None) -> None:
    """A message turns out to be a board of this table. The newest is the live one."""
    live = board_state.live
    if live and live.message.message_id > message.message_id:
        _retire(board_state, message)
        return
    if live and live.message != message:
        _retire(board_state, live.message)
    _drop_leftover(board_state, message)
    board_state.live, board_state.due = Live(message, shows), None


def _replace_live(board_state: BoardState) -> None:
    assert board_state.live
    board_state.due = board_state.due or Due(board_state.live.message.channel_id, store.new_id())
    board_state.live = None


def _retire(board_state: BoardState, message: Message) -> None:
    _drop_leftover(board_state, message)
    board_state.leftovers.append(Leftover(message))


def _drop_leftover(board_state: BoardState, message: Message) -> None:
    board_state.leftovers = [leftover for leftover in board_state.leftovers if leftover.message != message]


def _land(board_state: BoardState, request: PendingRequest) -> None:
    """The request is over. Any other that is still out for the same message may have been overtaken by it."""
    board_state.pending.remove(request)
    for other in board_state.pending:
        same_content = request.message == other.message and request.version == other.version and not request.given_up
        may_be_same_message = other.message in (None, request.message)  # A post has no message until it is answered.
        other.spoiled |= may_be_same_message and not same_content


def _stop_waiting(board_state: BoardState, request: PendingRequest) -> None:
    """It stays on the list: it may still land, so all is checked again at the end of its life."""
    request.given_up, request.version = True, None
    _doubt(board_state, request)


def _doubt(board_state: BoardState, request: PendingRequest) -> None:
    """We do not know what this request did."""
    if not request.channel_id:  # It touched no message that we keep track of.
        return
    if not request.message:
        lost = request.looks_for or LostPost(request.channel_id, request.began)
        if lost not in board_state.lost_posts:
            board_state.lost_posts.append(lost)
    elif board_state.live and board_state.live.message == request.message:
        board_state.live.shows = None
    else:
        _retire(board_state, request.message)
