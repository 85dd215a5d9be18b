"""Defines a table as anyone may see it. Screens are made from this alone, so they cannot give away a secret."""

from collections.abc import Mapping, Sequence, Set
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
LONG_WAIT = 600  # Seconds that a lobby waits for a start, and that one person among computers has for a move.
LONGEST_DELAY = 1800  # Seconds past its time after which a timed lobby no longer opens or starts.
QUIET_HOST = 180  # Seconds after which anyone seated may take over from a host who has done nothing.


class Phase(StrEnum):
    """Says how far a table has come. In the first three it is open, and in the rest it has closed."""

    LOBBY = "lobby"
    PLAYING = "playing"
    BETWEEN = "between"  # One of the table's games is over, and the next has not begun.
    OVER = "over"
    # The rest are ways to close early, which count for no one.
    CANCELLED = "cancelled"
    IDLE = "idle"  # Nobody started the lobby in time.
    DESERTED = "deserted"
    DECLINED = "declined"
    GAVE_WAY = "gave_way"  # It made room for game night or, as a timed lobby, for another game.
    RELEASED = "released"  # The bot could no longer show it.


_OPEN = (Phase.PLAYING, Phase.LOBBY, Phase.BETWEEN)


class InChannel(Struct, frozen=True, tag="channel"):
    """Places a table in a channel, where it has a lobby and a clock. A channel has one open table at a time."""

    channel_id: int


class InPrivate(Struct, frozen=True, tag="private"):
    """Makes a table one person's. It starts at once, has no clock, and is shown wherever they ask for it."""

    user_id: int


Location = InChannel | InPrivate


class TableOptions(Struct, frozen=True, omit_defaults=True):
    """Holds the rules of a table that are the same in every game."""

    round_seconds: int = DEFAULT_ROUND_SECONDS
    hints: bool = True
    host_controls: bool = False  # Even a plain lobby has a host, and nobody can hold the channel by playing slowly.
    lobby_seconds: int = LONG_WAIT
    pings: bool = False  # The clock is a slow one, so whoever is awaited is pinged.


class Player(Struct, omit_defaults=True):
    """Holds a person or a computer whom a table knows of, seated or not."""

    name: str  # It is empty once the person has deleted their data.
    user_id: int | None = None  # It is None for a computer, and once the person has deleted their data.
    computer: str | None = None  # Which of the game's computers this is.
    auto: bool = False
    away: bool = False  # The player missed a deadline in the game in hand, and is not waited for.
    hinted: bool = False  # The player has asked for a hint since their last move.
    chose: bool = False  # The player chose their last move, or it repeated one that they chose.
    wins: int = 0  # Their tally in this kind of game, as of their last result at this table.
    losses: int = 0
    counts: Mapping[str, int] = {}  # A game with no winners keeps its own figures here, in place of that tally.
    match_seat: int | None = None  # Their seat in the whole match. Each game numbers its own seats afresh.
    challenges_won: int = 0  # In a challenge, how many they have ever won against this rival.
    host: bool = False
    stands_in: bool = False  # The player is host only because whoever opened the lobby has left it.
    moderator: bool = False
    invited: bool = False  # The person has been offered a seat, and has not taken it.
    is_late: bool = False  # The person has joined a match under way, and gets a seat when its next game is dealt.
    removed: bool = False  # The person was kicked or blocked, and cannot come back.
    removed_by: int | None = None  # The id of whoever removed them, if that took them out of anything.
    left_at: int = 0  # If they left a game under way, a new id from that moment, which orders it among their results.
    cancelled: bool = False  # This is the person who cancelled the table.


class Finished(Struct, Generic[State], frozen=True):
    """Holds one finished game of a table that plays several."""

    number: int
    state: State
    seed: str


class LastMove(NamedTuple):
    """Holds what a seat has just done, without its draws, which may be secret."""

    seat: int
    action: str
    by: By = By.PLAYER
    times: int = 1  # How often the seat made this move between one board and the next.


class Round(NamedTuple):
    """Names one round of one of a table's games."""

    game: int  # The game's number at its table.
    number: int


class Clock(Struct, frozen=True):
    """Says how long a table now allows for what it is waiting for."""

    set_at: int  # The first version of the table to have this clock.
    seconds: int


class Public(Struct, Generic[State, Rules], kw_only=True, omit_defaults=True):
    """Holds the fields that a stored table and its view both have."""

    id: int
    kind: str  # The table's game, as a key of `GAMES`.
    location: Location
    rules: Rules
    options: TableOptions
    language: str = DEFAULT  # A private table follows its player's. A shared one keeps the one that it began with.
    players: list[Player]  # The people in the lobby, or in the game in hand, by seat.
    # The invited, latecomers, the removed, those who sit out the game in hand, and whoever cancelled.
    unseated: list[Player] = []
    host_until: float = 0  # From this time on, the host counts as quiet.
    phase: Phase = Phase.LOBBY
    number: int = 1  # Which of the table's games is in hand.
    version: int = 0  # It goes up with every change that a board must show.
    turn: int = 0  # The version at which someone new was last asked for a move. Each turn gets at most one ping.
    resumed: int = 0  # The version at which the bot last came back after missing what was typed.
    starts_at: float | None = None  # When a timed lobby starts by itself. It stays set if the game did start so.
    is_game_night: bool = False
    pinged_role: int | None = None  # The role that game night's lobby pings.
    is_in_a_server: bool = False  # A private table's player last moved there, where they could open a shared one.
    put_aside: bool = False  # Its player has quit it for now, and can come back to it.
    latest: list[LastMove] = []  # At a shared table, what just happened: one move for each seat that made any.
    just_timed_out: list[int] = []  # The seats whose time ran out, if that is what just happened.
    clock: Clock | None = None
    deadline: float | None = None  # The time that the board shows. The clock really starts once that board is up.

    @property
    def open(self) -> bool:
        """Says whether the table is a lobby, or has a game in play or to come."""
        return self.phase in _OPEN

    @property
    def private(self) -> bool:
        """Says whether the table is one person's, and not a channel's."""
        return isinstance(self.location, InPrivate)

    @property
    def host(self) -> Player | None:
        """Returns the player who runs the lobby, or None if everyone who is seated does."""
        return next((player for player in self.players if player.host), None)

    @property
    def roster(self) -> list[Player]:
        """Returns everyone who has a seat, with those who sit out the game in hand.

        A match's are in its seats' order.
        """
        sitting_out = [player for player in self.unseated if player.match_seat is not None]
        return sorted([*self.players, *sitting_out], key=attrgetter("match_seat")) if sitting_out else self.players

    @property
    def latecomers(self) -> list[Player]:
        """Returns those who have joined since the game in hand was dealt, in the order of their joining."""
        return [player for player in self.unseated if player.is_late]

    def seat_of(self, user_id: int) -> int | None:
        """Returns a person's seat in the lobby or the game in hand, or None if they have none there."""
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)

    def person(self, user_id: int) -> Player | None:
        """Returns the table's entry for a person, seated or not, or None if it does not know of them."""
        return next((player for player in (*self.players, *self.unseated) if player.user_id == user_id), None)

    def remover_of(self, player: Player) -> Player:
        """Returns whoever removed a player, or a nameless stand-in if the table no longer knows of them."""
        return self.person(player.removed_by or 0) or Player("")


class View(Public[State, Rules], kw_only=True):
    """Holds all that a game's screens may know of a table."""

    state: State  # The game in hand, without its secrets. It is None until the table starts.
    just_finished: Sequence[Finished[State]]  # The games that the last move ended.
    most_seats: int
    takes_latecomers: bool  # The table has started, and someone new could still join it.
    counts_in_a_server: bool
    awaited: Sequence[int]  # The seats that the game is waiting for.
    missed: Set[int]  # The seats that have missed a move in the game in hand.
    is_fresh: bool  # No person has had a move in the game in hand, or missed one.
    step: int  # The number that goes into the ids of the board's buttons.
    seed_hash: str  # During a pause, it is the hash of the next game's seed.
    seed: str | None  # It is None while the table is open.
    about_the_server: Sequence[str] = ()  # Lines that compare a result with others', added as its board is drawn.

    @property
    def seconds(self) -> int:
        """Returns the whole time that the table's clock allows, or 0 if it has no clock."""
        return self.clock.seconds if self.clock else 0

    @property
    def should_teach(self) -> bool:
        """Says whether a table's first game waits for someone who has made no move yet, or missed their last."""
        return self.number == 1 and any(not self.players[seat].chose for seat in self.awaited)

    @property
    def in_match(self) -> bool:
        """Says whether the table is playing a match that has begun."""
        return any(player.match_seat is not None for player in self.players)


AnyView = View[Any, Any]


def departure(view: AnyView, player: Player, say: Translator) -> str:
    """Returns the sentence that says that a player left the game, or who removed them from it."""
    if not player.removed_by:
        return say("{name} left, which counts as a loss.", name=text.name(player, say))
    remover = text.name(view.remover_of(player), say)
    return say("{remover} removed {name} from the game.", remover=remover, name=text.name(player, say))
