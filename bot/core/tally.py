"""How a person played: in one decision, in one game, and in all their games of a kind.

Shares are whole millionths of a win, so that the parts add up exactly, over one game or a million.
"""

from typing import Generic, NamedTuple

from bot.games.coach import Counts, Decision
from bot.games.view import State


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
