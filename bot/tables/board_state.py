"""What is known about a table's board on Discord. It is stored with the table, so any process can carry on from it.

`live` and `due` make four states:

    live   due
    -      set   a first board, or a replacement for a lost one, is to be posted
    set    -     the board is up, and is edited whenever it shows an old version
    set    set   the board is moving; the old one stays live until the new one is up
    -      -     out of reach: it is ephemeral, or its channel is closed, so only an interaction can draw it

bot/boards/ changes it.
"""

from typing import NamedTuple

from msgspec import Struct

from bot.games.view import AnyView


class Message(Struct, frozen=True):
    channel_id: int
    message_id: int


class Live(Struct):
    message: Message
    shows: int | None  # The version of the table that is on it. None if we cannot be sure.


class Due(Struct):
    channel_id: int
    nonce: int  # Discord posts once for each nonce, however often we or another process try.
    tried: bool = False


class LostPost(Struct, frozen=True):
    """A post that may have made a board whose id we never heard."""

    channel_id: int
    sent_at: float


class PendingRequest(Struct, omit_defaults=True):
    """A request that changes a board. It is written down before it is sent, because it can outlive its sender."""

    id: int
    began: float
    channel_id: int | None = None  # None for an ephemeral board.
    message: Message | None = None  # None for a post or a search, whose message is not yet known.
    version: int | None = None  # What it draws. None if it only tidies, or has been given up on.
    spoiled: bool = False  # Another request may have landed after it.
    given_up: bool = False
    looks_for: LostPost | None = None  # Only for a search.


class Leftover(Struct):
    """A message that is no longer wanted. It loses its buttons first, so that it never vanishes under a finger."""

    message: Message
    delete_at: float | None = None  # None while it has its buttons.


class Asked(Struct, frozen=True):
    """The newest step of the table that was shown, and when: as a Discord id, and by our own clock."""

    discord_time: int
    our_time: float
    step: int | None = None


class Running(Struct, frozen=True):
    """A table's clock, which started when a board first showed it."""

    set_at: int
    runs_out: float


class Ping(Struct, frozen=True):
    turn: int
    message: Message | None


class BoardState(Struct, omit_defaults=True):
    live: Live | None = None
    due: Due | None = None
    pending: list[PendingRequest] = []
    leftovers: list[Leftover] = []
    lost_posts: list[LostPost] = []
    asked: Asked | None = None
    running: Running | None = None
    ping: Ping | None = None  # The latest notice of whose turn it is.
    ping_tried: tuple[int, float] | None = None  # The turn of one that is yet to be sent, and when it was first tried.
    resumed: int = 0  # The table's `resumed`, once a notice has been sent for it.
    refused_since: float | None = None  # Discord has refused our requests from then on.

    @property
    def channel_id(self) -> int | None:
        return self.live.message.channel_id if self.live else self.due.channel_id if self.due else None

    def is_newest(self, message: Message) -> bool:
        """Whether it is the live board, and none can be on its way to replace it."""
        return self.live is not None and self.live.message == message and not self.due


class Snapshot(NamedTuple):
    """What a use case hands back: all that is needed to draw the table."""

    view: AnyView
    board_state: BoardState
    comes_to_front: bool = False  # Its player's words went to another table until now.
    waiting: AnyView | None = None  # Another table of theirs that is open, now that this one is done with.

    @property
    def shown(self) -> bool:
        return self.board_state.live is not None and self.board_state.live.shows == self.view.version

    @property
    def running(self) -> Running | None:
        running, clock = self.board_state.running, self.view.clock
        return running if running and clock and running.set_at == clock.set_at else None

    @property
    def runs_out(self) -> float | None:
        """When the table times out. It cannot while its board is not up to date."""
        return self.running.runs_out if self.running and self.shown else None
