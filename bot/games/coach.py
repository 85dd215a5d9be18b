"""Judging moves: what a game says in a hint or a review.

Shares of a win are whole millionths, so that the parts add up exactly, over one game or a million.
"""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Generic, NamedTuple

from bot import text
from bot.errors import Reason
from bot.games.moves import By, GameAction, Move
from bot.games.view import Rules, State
from bot.i18n import Translator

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


class Coach(Generic[State, Rules]):
    """Hints, and reviews in the game's own words. This one, which a game has by default, only lists the moves."""

    no_hints: Enum | None = Reason.NO_COACH  # None if it gives them.

    def hint(self, state: State, seat: int, say: Translator) -> str:
        """Needed unless it has a reason for giving none."""
        raise NotImplementedError

    def chances(self, state: State, seat: int) -> Mapping[GameAction, float] | None:
        """The share of the win that each move leads to, where that is known. Reviews grade moves by it."""
        return None

    def par(self, rules: Rules, seats: int, /) -> Sequence[float] | None:
        """The share of the win that best play expects for each seat, where that is known."""
        return None

    def decision(self, decision: Decision[State], say: Translator) -> str:
        """One move of a review."""
        return say(decision.move.action)

    def better(self, decision: Decision[State], say: Translator) -> str:
        """What would have been better than a mistake."""
        assert decision.best
        best, made = text.odds(decision.best.chance, decision.best.chance_of_theirs, say)
        move = say(decision.best.action)
        return say("Better was **{move}**: it wins {best} of the time, not {made}.", move=move, best=best, made=made)

    def place(self, number: int, say: Translator) -> str:
        """The name of one game of several at a table."""
        return say("Game {number}", number=number)

    def score(self, won: int, played: int, say: Translator) -> str:
        return say.plural(
            "**You won {won} of {number} game.**", "**You won {won} of {number} games.**", played, won=won
        )

    def ending(self, state: State, say: Translator) -> str | None:
        """In place of the score, for a game with no winners."""
        return None

    def why_ungraded(self, state: State, say: Translator) -> str | None:
        return None
