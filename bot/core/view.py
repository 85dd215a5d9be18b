"""A table as anyone may see it. Screens are made from this alone, so they cannot give away a secret."""

from collections.abc import Mapping, Sequence
from datetime import date
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from bot.core.match import Match
from bot.core.series import Series

State = TypeVar("State")
Rules = TypeVar("Rules")

DEFAULT_ROUND_SECONDS = 45
ROUND_SECONDS = range(1, 86_401)
LONG_WAIT = 600  # Seconds for an idle lobby, and for one person among computers.
QUIET_HOST = 180  # Seconds after which anyone seated may take over from a host who has done nothing.


class Phase(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    BETWEEN = "between"  # A game of a series is over, and the next has not begun.
    OVER = "over"
    # The rest are ways to close that count for no one.
    CANCELLED = "cancelled"
    IDLE = "idle"
    DESERTED = "deserted"
    DECLINED = "declined"
    RELEASED = "released"  # The bot could no longer show it.

    @property
    def open(self) -> bool:
        return self in _OPEN


_OPEN = (Phase.PLAYING, Phase.LOBBY, Phase.BETWEEN)


class InChannel(Struct, frozen=True, tag="channel"):
    """A shared table: it has a lobby and a clock, and a channel has one at a time."""

    channel_id: int


class InPrivate(Struct, frozen=True, tag="private"):
    """One person's table: it starts at once, waits for ever and follows them about."""

    user_id: int


Venue = InChannel | InPrivate


class House(Struct, frozen=True, omit_defaults=True):
    """The rules of a table that hold whatever its game."""

    round_seconds: int = DEFAULT_ROUND_SECONDS
    hints: bool = True
    host_controls: bool = False  # Even a plain lobby has a host, and nobody can hold the channel by playing slowly.
    lobby_seconds: int = LONG_WAIT
    pings: bool = False  # The clock is a slow one, so whoever is awaited is told.


class Player(Struct, omit_defaults=True):
    name: str  # Empty once forgotten.
    user_id: int | None = None  # None for a computer, and once forgotten.
    computer: str | None = None  # Which of the game's computers it is.
    auto: bool = False
    away: bool = False  # They missed a deadline, and are not waited for.
    hinted: bool = False
    wins: int = 0  # Their tally in this kind of game, as of their last result here.
    losses: int = 0
    counts: Mapping[str, int] = {}  # In a game with no winners, its own figures in their place.
    match_seat: int | None = None
    challenges_won: int = 0  # In a challenge: against this rival, all time.
    host: bool = False
    invited: bool = False  # They have been offered a seat, and have not taken it.
    removed: bool = False  # They were kicked, and cannot come back.
    cancelled: bool = False  # It was they who cancelled the table.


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
    language: str
    players: Sequence[Player]  # Those in the lobby, or in the game in hand, by seat.
    aside: Sequence[Player]  # Everyone else that the table knows of.
    most_seats: int
    day: date | None  # Only for a game that is played once a day.
    asked_in: int | None  # For the same: the server where its player last asked for it.
    ended_late: bool  # For the same: the next day's had come by the time it ended.
    host_until: float  # When the host counts as quiet.
    state: State  # None until the game starts.
    series: Series | None
    number: int  # Which game of the series this is, from 1.
    just_finished: Sequence[Finished[State]]  # The games of the series that the last move ended.
    awaited: Sequence[int]
    latest: Deed | None  # The last move that a person chose, unless they have moved since or the table is closed.
    step: int
    deadline: float | None
    seconds: int | None  # The whole time allowed.
    seed_hash: str  # During a pause, that of the next game.
    seed: str | None  # None while the table is open.

    @property
    def open(self) -> bool:
        return self.phase.open

    @property
    def private(self) -> bool:
        return isinstance(self.venue, InPrivate)

    @property
    def match(self) -> Match | None:
        return self.series if isinstance(self.series, Match) else None

    @property
    def roster(self) -> list[Player]:
        return roster(self.players, self.aside)

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)


def roster(players: Sequence[Player], aside: Sequence[Player]) -> list[Player]:
    """Everyone who has a seat. Once a match has begun, they are in the order of its seats."""
    sitting_out = [player for player in aside if player.match_seat is not None]
    return sorted([*players, *sitting_out], key=lambda player: player.match_seat or 0)


AnyView = View[Any, Any]
