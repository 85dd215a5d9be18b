"""A table: the people, the game in hand, and where its board is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.games.blackjack import DEFAULT_DEALER_STANDS, Hand
from bot.games.dice import DEFAULT_GOAL, Dice, Order
from bot.games.record import Game, Move

Kind = Literal["dice", "solo", "blackjack"]
Phase = Literal["lobby", "playing", "over", "cancelled", "idle", "deserted", "released"]

DEFAULT_ROUND_SECONDS = 45
ROUND_SECONDS = range(1, 86_401)
LONG_WAIT = 600  # Seconds for an idle lobby, and for one person among computers.


class House(NamedTuple):
    """The settings of a server, and those that a table began with."""

    goal: int = DEFAULT_GOAL
    order: Order = "free"
    round_seconds: int = DEFAULT_ROUND_SECONDS
    dealer_stands: int = DEFAULT_DEALER_STANDS
    hints: bool = True


class Board(NamedTuple):
    channel_id: int = 0  # 0 for an ephemeral board, which only an interaction can reach.
    message_id: int = 0
    posts: int = 0  # Makes each new message's nonce.
    scene: int = 0  # The newest scene shown, then when: as a Discord id, and by our own clock.
    scene_id: int = 0
    scene_time: float = 0.0
    turn: int = 0  # The last turn, and the last return after downtime, that a notice was sent for.
    resumed: int = 0
    old: Sequence[Sequence[int]] = ()  # The channel and message of each earlier board that still has its buttons.


class PastHand(NamedTuple):
    number: int
    hand: Hand
    seed: str


@dataclass(slots=True)
class Player:
    name: str  # Empty once forgotten.
    user_id: int | None = None
    computer: str = ""
    auto: bool = False
    away: bool = False
    hinted: bool = False
    wins: int = 0  # Overall, in this kind of game.
    losses: int = 0


@dataclass(slots=True)
class Table:
    id: int
    kind: Kind
    guild_id: int  # Where its results count; 0 outside any server.
    place: int  # The channel of a competition, or the person of a private game.
    house: House
    players: list[Player]
    board: Board
    seed: str = ""
    phase: Phase = "playing"
    game: Game | None = None
    moves: list[Move] = field(default_factory=list)
    rounds: int = 1  # From here to `past`: a sitting of blackjack.
    hand_number: int = 0
    hands_won: int = 0
    past: list[PastHand] = field(default_factory=list)  # The hands that the last move ended.
    resumed: int = 0  # The version at which the bot last came back.
    version: int = 0
    deadline: float | None = None
    behind: float | None = None

    @property
    def open(self) -> bool:
        return self.phase in ("lobby", "playing")

    @property
    def private(self) -> bool:
        return self.kind != "dice"

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.computer]

    @property
    def dice(self) -> Dice:
        assert isinstance(self.game, Dice)
        return self.game

    @property
    def hand(self) -> Hand:
        assert isinstance(self.game, Hand)
        return self.game

    @property
    def awaited(self) -> list[int]:
        return [seat for seat in self.dice.to_move if not self.players[seat].away] if self.phase == "playing" else []

    @property
    def step(self) -> int:
        """What a button was made for. A player's second click finds it changed; other players' clicks do not."""
        if isinstance(self.game, Hand):
            return self.hand_number * 100 + len(self.game.cards)
        return self.game.round if self.game else len(self.players) - len(self.people)

    @property
    def autos(self) -> int:
        """The Auto button's step, a bit for each seat. A click flips what its board showed, so two clicks are one."""
        return sum(player.auto << seat for seat, player in enumerate(self.players))

    @property
    def scene(self) -> int:
        """What a player must have been shown before a word of theirs can count: a round, a hand or a solo game."""
        if self.kind == "solo":
            return 1
        return self.game.round if isinstance(self.game, Dice) else self.hand_number

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)
