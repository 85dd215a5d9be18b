"""Where a table's board is, and what it has shown."""

from typing import NamedTuple

from msgspec import Struct

from bot.core.view import AnyView
from bot.play.table import Question


class Posted(Struct, frozen=True):
    channel_id: int
    message_id: int


class Board(Struct, frozen=True):
    format: int = 2
    channel_id: int | None = None  # None where only an interaction can reach it.
    message_id: int | None = None
    posts: int = 0  # Makes each new message's nonce.
    asked: Question | None = None  # The newest question shown, then when: as a Discord id, and by our own clock.
    asked_id: int = 0
    asked_time: float = 0.0
    turn: int = 0  # The last turn, and the last return after downtime, that a notice was sent for.
    resumed: int = 0
    old: tuple[Posted, ...] = ()  # Earlier boards that still have their buttons.

    @property
    def posted(self) -> Posted | None:
        return Posted(self.channel_id, self.message_id) if self.channel_id and self.message_id else None


class Snapshot(NamedTuple):
    """What a use case hands back: all that is needed to draw the table."""

    view: AnyView
    version: int
    question: Question | None
    resumed: int
    board: Board
    behind: float | None  # Since when the board has been older than the table.
    missed: bool  # It was behind even before this use case.
