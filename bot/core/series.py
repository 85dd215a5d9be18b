"""What follows a finished game. A table with no series plays one game and closes."""

from typing import ClassVar, Self

from msgspec import Struct

from bot.core.moves import Outcome
from bot.core.refusals import Reason


class Series(Struct, frozen=True):
    """Each game in it has its own seed, record and result. A series must define all down to `afresh`."""

    def after(self, outcome: Outcome) -> Self:
        """The series with one more finished game."""
        raise NotImplementedError

    def goes_on(self, played: int) -> bool:
        """Whether another game follows, now that this many are over."""
        raise NotImplementedError

    def afresh(self) -> Self:
        """What Play again opens."""
        raise NotImplementedError

    pauses: ClassVar[bool] = False  # Whether a result stays up before the next game begins.

    def objection(self) -> Reason | None:
        """Why a series like this cannot be opened, if it cannot."""
        return None

    def quit(self) -> Self:
        """The series once its one player has asked to stop."""
        return self
