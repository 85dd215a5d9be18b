"""What follows a finished game. A table with no series plays one game and closes."""

from typing import Protocol, Self

from bot.core.moves import Outcome
from bot.core.refusals import Reason


class Series(Protocol):
    """A frozen `msgspec.Struct` with these methods. Each game in it has its own seed, record and result."""

    def objection(self) -> Reason | None:
        """Why a series like this cannot be opened, if it cannot."""

    def after(self, outcome: Outcome) -> Self:
        """The series with one more finished game."""

    def goes_on(self, played: int) -> bool:
        """Whether another game follows, now that this many are over."""

    def quit(self) -> Self:
        """The series once its player has asked to stop."""

    def afresh(self) -> Self:
        """What Play again opens."""
