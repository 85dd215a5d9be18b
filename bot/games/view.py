"""A table as anyone may see it. Screens are made from this alone, so they cannot give away a secret."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from bot import text
from bot.config import DEFAULT_ROUND_SECONDS
from bot.games.moves import By
from bot.i18n import DEFAULT, Translator

State = TypeVar("State")
Rules = TypeVar("Rules")
LONG_WAIT = 600  # Seconds for an idle lobby, and for one person among computers.
LONGEST_DELAY = 1800  # Seconds past its time after which a timed lobby no longer opens or starts.
QUIET_HOST = 180  # Seconds after which anyone seated may take over from a host who has done nothing.


class Phase(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    BETWEEN = "between"  # One of the table's games is over, and the next has not begun.
    OVER = "over"
    # The rest are ways to close that count for no one.
    CANCELLED = "cancelled"
    IDLE = "idle"
    DESERTED = "deserted"
    DECLINED = "declined"
    GAVE_WAY = "gave_way"  # To game night, or as a timed lobby to another game.
    RELEASED = "released"  # The bot could no longer show it.


_OPEN = (Phase.PLAYING, Phase.LOBBY, Phase.BETWEEN)


class InChannel(Struct, frozen=True, tag="channel"):
    """A shared table: it has a lobby and a clock, and a channel has one at a time."""

    channel_id: int


class InPrivate(Struct, frozen=True, tag="private"):
    """One person's table: it starts at once, waits for ever and follows them about."""

    user_id: int


Location = InChannel | InPrivate


class TableOptions(Struct, frozen=True, omit_defaults=True):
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
    chose: bool = False  # Their last move was their own, or repeated it.
    wins: int = 0  # Their tally in this kind of game, as of their last result here.
    losses: int = 0
    counts: Mapping[str, int] = {}  # In a game with no winners, its own figures in their place.
    match_seat: int | None = None
    challenges_won: int = 0  # In a challenge: against this rival, all time.
    host: bool = False
    stands_in: bool = False  # They are host only because whoever opened the lobby has left it.
    moderator: bool = False
    invited: bool = False  # They have been offered a seat, and have not taken it.
    removed: bool = False  # They were kicked, and cannot come back.
    removed_by: int | None = None  # A user's id, if the kick took them out of anything.
    left_at: int = 0  # An id from when they left a game under way.
    cancelled: bool = False  # It was they who cancelled the table.


class Finished(Struct, Generic[State], frozen=True):
    """One of several games at a table."""

    number: int
    state: State
    seed: str


class LastMove(NamedTuple):
    """A move without its draws, which may be secret."""

    seat: int
    action: str
    by: By = By.PLAYER


class Round(NamedTuple):
    """What the players are being asked about."""

    game: int  # Of the table's.
    number: int


class Clock(Struct, frozen=True):
    set_at: int  # The first version of the table to have it.
    seconds: int


class Public(Struct, Generic[State, Rules], kw_only=True, omit_defaults=True):
    """The fields that a stored table and its view both have."""

    id: int
    kind: str
    location: Location
    rules: Rules
    options: TableOptions
    language: str = DEFAULT  # A private table follows its reader's. A shared one keeps the one it began with.
    players: list[Player]  # Those in the lobby, or in the game in hand, by seat.
    unseated: list[Player] = []  # The invited, the removed, those who sit out the game in hand, and whoever cancelled.
    host_until: float = 0  # When the host counts as quiet.
    phase: Phase = Phase.LOBBY
    mode: Any  # A `Mode`, from bot/tables/mode.py.
    number: int = 1  # Which of the table's games is in hand.
    version: int = 0  # Goes up with every change that a board must show.
    turn: int = 0  # The version at which someone was last asked for a move that they were not asked for before.
    resumed: int = 0  # The version at which the bot last came back.
    starts_at: float | None = None  # For a lobby that starts by itself, and a game that did.
    is_game_night: bool = False
    pinged_role: int | None = None  # By game night's lobby.
    put_aside: bool = False  # Its player has quit it for now.
    latest: list[LastMove] = []  # At a shared table, what just happened: one move for each seat that made any.
    clock: Clock | None = None
    deadline: float | None = None  # As the board shows it. The clock really starts once that board is up.

    @property
    def open(self) -> bool:
        return self.phase in _OPEN

    @property
    def private(self) -> bool:
        return isinstance(self.location, InPrivate)

    @property
    def host(self) -> Player | None:
        return next((player for player in self.players if player.host), None)

    @property
    def roster(self) -> list[Player]:
        """Everyone who has a seat. Once a match has begun, they are in the order of its seats."""
        sitting_out = [player for player in self.unseated if player.match_seat is not None]
        return sorted([*self.players, *sitting_out], key=attrgetter("match_seat")) if sitting_out else self.players

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)

    def person(self, user_id: int) -> Player | None:
        """Whether they are seated or not."""
        return next((player for player in (*self.players, *self.unseated) if player.user_id == user_id), None)


class View(Public[State, Rules], kw_only=True):
    state: State  # None until the game starts.
    just_finished: Sequence[Finished[State]]  # The games that the last move ended.
    most_seats: int
    counts_in_a_server: bool
    awaited: Sequence[int]
    is_fresh: bool  # No person has had a move in the game in hand, or missed one.
    step: int
    seed_hash: str  # During a pause, that of the next game.
    seed: str | None  # None while the table is open.

    @property
    def seconds(self) -> int:
        """The whole time allowed."""
        return self.clock.seconds if self.clock else 0

    @property
    def in_match(self) -> bool:
        """Once the match has begun."""
        return any(player.match_seat is not None for player in self.players)


AnyView = View[Any, Any]


def departure(view: AnyView, player: Player, say: Translator) -> str:
    if not player.removed_by:
        return say("{name} left, which counts as a loss.", name=text.name(player, say))
    remover = view.person(player.removed_by) or Player("")
    return say("{remover} removed {name} from the game.", remover=text.name(remover, say), name=text.name(player, say))
