"""How a person played: in one decision, in one game, and in all their games of a kind.

Shares are whole millionths of a win, so that the parts add up exactly, over one game or a million.
"""

from collections.abc import Mapping
from typing import Generic, NamedTuple

from bot.core.moves import By, Move
from bot.core.view import State

WIN = 1_000_000

Counts = Mapping[str, int]
"""The figures that a game keeps about a person, by names of its own."""


class Best(NamedTuple):
    action: str
    chance: float
    chance_of_theirs: float  # Of the move that was made.


class Decision(NamedTuple, Generic[State]):
    position: State
    move: Move
    best: Best | None  # None where the odds are not known.

    @property
    def is_own(self) -> bool:
        return self.move.by in (By.PLAYER, By.HINT)

    @property
    def shortfall(self) -> int:
        """The share of the win that the best move has over this one."""
        return round((self.best.chance - self.best.chance_of_theirs) * WIN) if self.best else 0

    @property
    def cost(self) -> int:
        """Only what a player chose can be their mistake."""
        return self.shortfall if self.is_own else 0

    @property
    def graded(self) -> bool:
        """A hint that is followed earns nothing, and one that is ignored is a mistake like any other."""
        return self.best is not None and (self.move.by is By.PLAYER or self.cost > 0)


class Review(NamedTuple, Generic[State]):
    decisions: list[Decision[State]]
    share: int
    par: int | None  # What best play expects. None if the game says nothing about luck.

    @property
    def expected(self) -> int:
        """Without a par, it is whatever leaves no luck."""
        return self.share + self.cost if self.par is None else self.par

    @property
    def cost(self) -> int:
        return sum(decision.cost for decision in self.decisions)

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost

    @property
    def graded(self) -> int:
        return sum(decision.graded for decision in self.decisions)

    @property
    def sound(self) -> int:
        """How many of the graded moves cost nothing."""
        return sum(decision.graded and not decision.cost for decision in self.decisions)


class Tally(NamedTuple):
    wins: int = 0  # Shared ones included.
    shared: int = 0
    losses: int = 0
    share: int = 0
    expected: int = 0
    cost: int = 0
    graded: int = 0
    sound: int = 0
    streak: int = 0
    best_streak: int = 0
    counts: Counts = {}

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost
