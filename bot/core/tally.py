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
    cost: int | None  # The share that it threw away. None where the odds are not known.
    best: Best | None  # None where the odds are not known, and for walking out.

    @property
    def graded(self) -> bool:
        return self.best is not None and self.move.by is By.PLAYER


class Review(NamedTuple, Generic[State]):
    decisions: list[Decision[State]]
    share: int
    expected: int

    @property
    def cost(self) -> int:
        return sum(decision.cost or 0 for decision in self.decisions)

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
