"""A move, and what a game comes to."""

from bisect import bisect_left, bisect_right
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


class GameAction(StrEnum):
    """A game lists its moves in a subclass. The values stand in records and button ids, so they never change."""


class By(StrEnum):
    """Who or what chose a move."""

    PLAYER = "player"
    HINT = "hint"  # The player, after a hint.
    AUTO = "auto"
    COMPUTER = "computer"
    TIMEOUT = "timeout"
    DEALER = "dealer"


class Move(Struct, frozen=True, omit_defaults=True):
    seat: int
    action: str
    draws: tuple[int, ...]
    by: By
    removed: bool = False  # It is a resignation that a moderator made for them.


class Outcome(NamedTuple):
    scores: tuple[int | None, ...]  # One for each seat. The highest wins, and None never does.
    void: bool = False  # It counts for no one.

    @property
    def winners(self) -> list[int]:
        best = max((score for score in self.scores if score is not None), default=None)
        return [] if self.void or best is None else [n for n, score in enumerate(self.scores) if score == best]

    @property
    def points(self) -> list[float]:
        """One for each rival below, and a half for each who is level. A bust is below everyone, and scores nothing."""
        ranked = sorted(-1 if score is None else score for score in self.scores)

        def earned(score: int) -> float:
            below = bisect_left(ranked, score)
            level = bisect_right(ranked, score) - below - 1
            return below + level / 2

        return [0.0 if score is None else earned(score) for score in self.scores]

    @property
    def statuses(self) -> str:
        """A letter a seat: Won or Lost."""
        winners = self.winners
        return "".join("W" if seat in winners else "L" for seat in range(len(self.scores)))
