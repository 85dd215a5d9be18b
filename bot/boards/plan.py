"""What to do next about a board: a pure function of what is stored and what this process sees."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from bot.boards import notices
from bot.messaging.sender import TIMEOUT
from bot.tables.board_state import LostPost, Message, PendingRequest, Snapshot

LIFETIME = 30  # Seconds after which we take it that a request with no reply will never land.


class Chat(Enum):
    """How far a board has scrolled up its channel."""

    QUIET = auto()
    BURIED = auto()  # It moves to the bottom if it has to be drawn anyway.
    OUT_OF_SIGHT = auto()  # It moves in any case.


class Seen(NamedTuple):
    """What is not stored."""

    clicked: Message | None = None  # The message of a click that we can answer with an edit.
    ephemeral: bool = False  # An interaction is to be answered with a board that only its sender sees.
    reply_in: int | None = None  # An interaction is to be answered with a new board in this channel.
    post_in: int | None = None  # Someone else asked for a new board in this channel.
    chat: Chat = Chat.QUIET


class Rest(Struct, frozen=True):
    pass


class Wait(Struct, frozen=True):
    until: float


class ShowEphemeral(Struct, frozen=True):
    pass


class Post(Struct, frozen=True):
    channel_id: int


class PostAsReply(Post, frozen=True):
    pass


class Edit(Struct, frozen=True):
    message: Message


class Search(Struct, frozen=True):
    """Look for boards of this table among the messages around a lost post, however far its channel has moved on."""

    lost: LostPost


class AnnounceReturn(Struct, frozen=True):
    channel_id: int


class PingTurn(Struct, frozen=True):
    channel_id: int
    turn: int


class RemoveButtons(Struct, frozen=True):
    message: Message


class Delete(Struct, frozen=True):
    message: Message


Draw = ShowEphemeral | Post | Edit
BoardRequest = Draw | Search | AnnounceReturn | PingTurn | RemoveButtons | Delete
"""A step that takes one request."""
Step = Rest | Wait | BoardRequest


def decide(snapshot: Snapshot, seen: Seen, now: float) -> Step:
    """The board comes first, then its notices, then tidying."""
    step = _board(snapshot, seen) or _notice(snapshot) or _tidying(snapshot, now)
    if step:
        return step
    board_state = snapshot.board_state
    times = [_next_look(request) for request in board_state.pending]
    times += [leftover.delete_at for leftover in board_state.leftovers if leftover.delete_at is not None]
    return Wait(min(times)) if times else Rest()


def _board(snapshot: Snapshot, seen: Seen) -> Step | None:
    board_state = snapshot.board_state
    live, due = board_state.live, board_state.due
    if seen.ephemeral:
        return ShowEphemeral()
    if seen.reply_in:
        return PostAsReply(seen.reply_in)
    if seen.post_in:
        return Post(seen.post_in)
    for request in board_state.pending:
        if request.version == snapshot.view.version and not request.spoiled:  # Someone is drawing just this.
            return Wait(_next_look(request))
    # A click is answered at once, and so is a board whose move is having trouble.
    if live and not snapshot.shown and (seen.clicked == live.message or (due and due.tried)):
        return Edit(live.message)
    if due:
        must_search = board_state.lost_posts and not board_state.refused_since  # A refused search holds up no board.
        return Search(board_state.lost_posts[0]) if must_search else Post(due.channel_id)
    if not live:
        return None
    if seen.chat is Chat.OUT_OF_SIGHT or (seen.chat is Chat.BURIED and not snapshot.shown):
        return Post(live.message.channel_id)
    return None if snapshot.shown else Edit(live.message)


def _notice(snapshot: Snapshot) -> Step | None:
    board_state = snapshot.board_state
    if not board_state.live or not snapshot.view.open:
        return None
    channel_id = board_state.live.message.channel_id
    if board_state.resumed != snapshot.view.resumed:
        return AnnounceReturn(channel_id)
    if not board_state.ping and (turn := notices.turn_to_ping(snapshot.view)) is not None:
        return PingTurn(channel_id, turn)
    return None


def _tidying(snapshot: Snapshot, now: float) -> Step | None:
    board_state = snapshot.board_state
    for leftover in board_state.leftovers:
        if leftover.delete_at is None:
            return RemoveButtons(leftover.message)
    for leftover in board_state.leftovers:
        if leftover.delete_at is not None and leftover.delete_at <= now:
            return Delete(leftover.message)
    return Search(board_state.lost_posts[0]) if board_state.lost_posts else None


def _next_look(request: PendingRequest) -> float:
    return request.began + (LIFETIME if request.given_up else TIMEOUT)
