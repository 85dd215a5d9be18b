"""Defines how a game judges moves, and what it says in a hint or a review.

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

WIN = 1_000_000  # One whole win, in millionths.

Counts = Mapping[str, int]
"""The figures that a game keeps about a person, by names of its own."""


class Best(NamedTuple):
    """Holds the best move in a position, and how its chance compares with that of the move that was made."""

    action: str
    chance: float
    chance_of_theirs: float  # The chance of the move that was made.


class Decision(NamedTuple, Generic[State]):
    """Holds one move, the position in which it was made, and what would have been best there."""

    position: State
    move: Move
    best: Best | None  # None where the odds are not known.

    @property
    def shortfall(self) -> int:
        """Returns the millionths of a win by which the best move beats this one, or 0 if the odds are not known."""
        return round((self.best.chance - self.best.chance_of_theirs) * WIN) if self.best else 0

    @property
    def cost(self) -> int:
        """Returns the move's shortfall if the player chose it, and otherwise 0, since it was not their mistake."""
        return self.shortfall if self.move.by.is_the_player else 0

    @property
    def graded(self) -> bool:
        """Says whether the move counts towards the player's share of best moves, which needs its odds to be known.

        A hint that is followed earns nothing, and one that is ignored is a mistake like any other.
        """
        return self.best is not None and (self.move.by is By.PLAYER or self.cost > 0)


class Coach(Generic[State, Rules]):
    """A coach gives hints, and words a game's reviews. This one, which is the default, only lists the moves."""

    no_hints: Enum | None = Reason.NO_COACH  # Why a hint is refused, or None if this coach gives hints.
    grades_in_points = False  # If so, `chances` gives points to expect, and so a mistake's cost is in points too.

    def hint(self, state: State, seat: int, say: Translator) -> str:
        """Returns advice on the seat's next move. A coach that sets `no_hints` to None must define this."""
        raise NotImplementedError

    def chances(self, state: State, seat: int) -> Mapping[GameAction, float] | None:
        """Returns the share of the win that each move leads to, or None if unknown. Reviews grade moves by it."""
        return None

    def par(self, rules: Rules, seats: int, /) -> Sequence[float] | None:
        """Returns the share of the win that best play expects for each seat at the start, or None if unknown."""
        return None

    def decision(self, decision: Decision[State], say: Translator) -> str:
        """Returns the words that describe one move in a review."""
        return say(decision.move.action)

    def better(self, decision: Decision[State], say: Translator) -> str:
        """Returns a sentence that names the move that would have beaten a mistake, with the chances of both."""
        assert decision.best
        best, made = text.odds(decision.best.chance, decision.best.chance_of_theirs, say)
        move = say(decision.best.action)
        return say("Better was **{move}**: it wins {best} of the time, not {made}.", move=move, best=best, made=made)

    def game_name(self, number: int, say: Translator) -> str:
        """Returns what a review calls one game of several at a table."""
        return say("Game {number}", number=number)

    def score(self, won: int, played: int, say: Translator) -> str:
        """Returns the line of a review that says how many of the table's games the player won."""
        return say.plural(
            "**You won {won} of {number} game.**", "**You won {won} of {number} games.**", played, won=won
        )

    def ending(self, state: State, say: Translator) -> str | None:
        """Returns the line that replaces `score` in the review of a game with no winners, or None to keep `score`."""
        return None

    def why_ungraded(self, state: State, say: Translator) -> str | None:
        """Returns a sentence on why a review cannot grade this game's moves, or None if there is nothing to explain."""
        return None
