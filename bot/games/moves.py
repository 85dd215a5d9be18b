"""Defines a move, and the outcome of a finished game."""

from bisect import bisect_left, bisect_right
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


class GameAction(StrEnum):
    """A game lists its moves in a subclass. The values stand in records and button ids, so they never change."""


class By(StrEnum):
    """Says who or what chose a move."""

    PLAYER = "player"
    HINT = "hint"  # The player chose it after a hint.
    AUTO = "auto"
    COMPUTER = "computer"
    TIMEOUT = "timeout"
    DEALER = "dealer"

    @property
    def is_the_player(self) -> bool:
        """Says whether a person chose the move for themselves, with a hint or without."""
        return self in (By.PLAYER, By.HINT)


class Move(Struct, frozen=True, omit_defaults=True):
    """Holds one move as a game's record has it, with the dice or cards that it drew."""

    seat: int
    action: str
    draws: tuple[int, ...]
    by: By
    removed: bool = False  # Only in records up to release 2.0.0: the player was removed, so the game did not count.


class Outcome(NamedTuple):
    """Says how a finished game came out for each seat."""

    scores: tuple[int | None, ...]  # Each seat's score. The highest wins, and None, as for a bust, never does.
    void: bool = False  # The game counts for no one.

    @property
    def winners(self) -> list[int]:
        """Returns the seats that share the highest score. A void game has none."""
        best = max((score for score in self.scores if score is not None), default=None)
        return [] if self.void or best is None else [n for n, score in enumerate(self.scores) if score == best]

    @property
    def points(self) -> list[float]:
        """Returns each seat's match points: one for each rival below it, and a half for each who is level.

        A seat with no score is below everyone who has one, and gets nothing.
        """
        ranked = sorted(score for score in self.scores if score is not None)
        busts = len(self.scores) - len(ranked)

        def earned(score: int) -> float:
            below = bisect_left(ranked, score)
            level = bisect_right(ranked, score) - below - 1
            return busts + below + level / 2

        return [0.0 if score is None else earned(score) for score in self.scores]

    def match_points(self, *, by_score: bool) -> list[float]:
        """Returns what a match gives each seat for this game: its own score if `by_score`, and otherwise `points`."""
        return [float(score or 0) for score in self.scores] if by_score else self.points

    @property
    def statuses(self) -> str:
        """Returns a letter for each seat: W if it won, and L if it lost."""
        winners = self.winners
        return "".join("W" if seat in winners else "L" for seat in range(len(self.scores)))
