"""Decides what to do next about a board, as a pure function of what is stored and what this process sees."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from bot.boards import notices
from bot.messaging.sender import TIMEOUT
from bot.tables.board_state import LostPost, Message, PendingRequest, Snapshot

LIFETIME = 30  # Seconds after which we take it that a request with no reply will never land.


class Chat(Enum):
    """Says how far chat has pushed a board up its channel."""

    QUIET = auto()  # The board stays where it is.
    BURIED = auto()  # The board moves to the bottom if it has to be drawn anyway.
    OUT_OF_SIGHT = auto()  # The board moves to the bottom in any case.


class Seen(NamedTuple):
    """Holds what `decide` needs to know that is not stored, because only this process has seen it."""

    clicked: Message | None = None  # The message of a click that we can answer with an edit.
    ephemeral: bool = False  # An interaction is to be answered with a board that only its sender sees.
    reply_in: int | None = None  # An interaction is to be answered with a new board in this channel.
    post_in: int | None = None  # A new board is wanted in this channel, and not as the answer to an interaction.
    chat: Chat = Chat.QUIET


class Rest(Struct, frozen=True):
    """Does nothing, since the board needs nothing more."""


class Wait(Struct, frozen=True):
    """Does nothing until a time at which a pending request expires or a leftover is to be deleted."""

    until: float


class ShowEphemeral(Struct, frozen=True):
    """Answers an interaction with a board that only its sender sees."""


class Post(Struct, frozen=True):
    """Posts a new board, which takes the place of the live one if there is one."""

    channel_id: int


class PostAsReply(Post, frozen=True):
    """Posts a new board as the public answer to an interaction."""


class Edit(Struct, frozen=True):
    """Edits the live board to show the table as it is now."""

    message: Message


class Search(Struct, frozen=True):
    """Looks for boards of this table among the messages around a lost post, however far its channel has moved on."""

    lost: LostPost


class AnnounceReturn(Struct, frozen=True):
    """Posts a notice that the bot was away, and that the game has resumed."""

    channel_id: int


class PingTurn(Struct, frozen=True):
    """Posts a notice that mentions whoever is awaited. `turn` is the number that `notices.turn_to_ping` gives."""

    channel_id: int
    turn: int


class RemoveButtons(Struct, frozen=True):
    """Takes the buttons off an old board."""

    message: Message


class Delete(Struct, frozen=True):
    """Deletes an old board or an old ping."""

    message: Message


Draw = ShowEphemeral | Post | Edit
"""A draw is an action that shows the table."""
BoardRequest = Draw | Search | AnnounceReturn | PingTurn | RemoveButtons | Delete
"""A board request is an action that takes a request to Discord."""
Action = Rest | Wait | BoardRequest
"""An action is the one thing to do next about a board."""


def decide(snapshot: Snapshot, seen: Seen, now: float) -> Action:
    """Returns the next action for a table's board. The board itself comes first, then its notices, then tidying."""
    action = _action_for_board(snapshot, seen) or _action_for_notices(snapshot) or _action_for_tidying(snapshot, now)
    if action:
        return action
    board_state = snapshot.board_state
    times = [_expires_at(request) for request in board_state.pending]
    times += [leftover.delete_at for leftover in board_state.leftovers if leftover.delete_at is not None]
    return Wait(min(times)) if times else Rest()


def _action_for_board(snapshot: Snapshot, seen: Seen) -> Action | None:
    """Returns the next action towards a board that is up to date and in sight, or None if there is none to take."""
    board_state = snapshot.board_state
    live, due = board_state.live, board_state.due
    if seen.ephemeral:
        return ShowEphemeral()
    if seen.reply_in:
        return PostAsReply(seen.reply_in)
    if seen.post_in:
        return Post(seen.post_in)
    for request in board_state.pending:
        is_drawing_this_version = request.version == snapshot.view.version and not request.spoiled
        if is_drawing_this_version:
            return Wait(_expires_at(request))
    if live and not snapshot.shown:
        # A click is answered at once, and a board whose replacement is slow to come is kept up to date meanwhile.
        was_clicked = seen.clicked == live.message
        replacement_was_tried = due is not None and due.tried
        if was_clicked or replacement_was_tried:
            return Edit(live.message)
    if due:
        must_search = board_state.lost_posts and not board_state.refused_since  # A refused search holds up no board.
        return Search(board_state.lost_posts[0]) if must_search else Post(due.channel_id)
    if not live:
        return None
    if seen.chat is Chat.OUT_OF_SIGHT:
        return Post(live.message.channel_id)
    if snapshot.shown:
        return None
    return Post(live.message.channel_id) if seen.chat is Chat.BURIED else Edit(live.message)


def _action_for_notices(snapshot: Snapshot) -> Action | None:
    """Returns the action that sends the next notice that an open table's live board lacks, or None if it lacks none."""
    board_state = snapshot.board_state
    if not board_state.live or not snapshot.view.open:
        return None
    channel_id = board_state.live.message.channel_id
    if board_state.resumed != snapshot.view.resumed:
        return AnnounceReturn(channel_id)
    if board_state.ping:
        return None
    turn = notices.turn_to_ping(snapshot.view)
    return None if turn is None else PingTurn(channel_id, turn)


def _action_for_tidying(snapshot: Snapshot, now: float) -> Action | None:
    """Returns the next tidying that is due, or None: first buttons to take off, then deletions, then searches."""
    board_state = snapshot.board_state
    for leftover in board_state.leftovers:
        if leftover.delete_at is None:
            return RemoveButtons(leftover.message)
    for leftover in board_state.leftovers:
        if leftover.delete_at is not None and leftover.delete_at <= now:
            return Delete(leftover.message)
    return Search(board_state.lost_posts[0]) if board_state.lost_posts else None


def _expires_at(request: PendingRequest) -> float:
    """Returns when a pending request is to be given up on or, if it has been already, when it can no longer land."""
    return request.began + (LIFETIME if request.given_up else TIMEOUT)
