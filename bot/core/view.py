"""A table as anyone may see it. Screens are made from this alone, so they cannot give away a secret."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from bot.core.series import Series

State = TypeVar("State")
Rules = TypeVar("Rules")

DEFAULT_ROUND_SECONDS = 45
ROUND_SECONDS = range(1, 86_401)


class Phase(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    OVER = "over"
    # The rest are ways to close that count for no one.
    CANCELLED = "cancelled"
    IDLE = "idle"
    DESERTED = "deserted"
    RELEASED = "released"  # The bot could no longer show it.

    @property
    def open(self) -> bool:
        return self is Phase.LOBBY or self is Phase.PLAYING


class InChannel(Struct, frozen=True, tag="channel"):
    """A shared table: it has a lobby and a clock, and a channel has one at a time."""

    channel_id: int


class InPrivate(Struct, frozen=True, tag="private"):
    """One person's table: it starts at once, waits for ever and follows them about."""

    user_id: int


Venue = InChannel | InPrivate


class House(Struct, frozen=True):
    """The rules of a table that hold whatever its game."""

    round_seconds: int = DEFAULT_ROUND_SECONDS
    hints: bool = True


class Player(Struct, omit_defaults=True):
    name: str  # Empty once forgotten.
    user_id: int | None = None  # None for a computer, and once forgotten.
    computer: str | None = None  # Which of the game's computers it is.
    auto: bool = False
    away: bool = False  # They missed a deadline, and are not waited for.
    hinted: bool = False
    wins: int = 0  # Their tally in this kind of game, as of their last result here.
    losses: int = 0


class Finished(Struct, Generic[State], frozen=True):
    """One finished game of a series."""

    number: int
    state: State
    seed: str


class Deed(NamedTuple):
    """A move without its draws, which may be secret."""

    seat: int
    action: str


class View(Struct, Generic[State, Rules], frozen=True, kw_only=True):
    table_id: int
    kind: str
    venue: Venue
    phase: Phase
    rules: Rules
    house: House
    players: Sequence[Player]
    state: State  # None until the game starts.
    series: Series | None
    number: int  # Which game of the series this is, from 1.
    just_finished: Sequence[Finished[State]]  # The games of the series that the last move ended.
    awaited: Sequence[int]
    latest: Deed | None  # The last move that a person chose, unless they have moved since or the table is closed.
    step: int
    deadline: float | None
    seconds: int | None  # The whole time allowed.
    seed_hash: str
    seed: str | None  # None while the table is open.

    @property
    def open(self) -> bool:
        return self.phase.open

    @property
    def private(self) -> bool:
        return isinstance(self.venue, InPrivate)

    def seat_of(self, user_id: int) -> int:
        """Of someone who is known to have one."""
        return [player.user_id for player in self.players].index(user_id)


AnyView = View[Any, Any]
