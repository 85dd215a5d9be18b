"""What follows a finished game. A table with no series plays one game and closes."""

import datetime
from enum import Enum
from typing import ClassVar, Self

from msgspec import Struct

from bot.games.moves import Outcome

MOST_SEATS = 25  # At a table that plays one game.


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

    @property
    def most_seats(self) -> int:
        """However many its game allows."""
        return MOST_SEATS

    @property
    def slot(self) -> str:
        """A person has one private table open for each slot of each game, and one in all that has none."""
        return ""

    def objection(self) -> Enum | None:
        """Why a series like this cannot be opened, if it cannot."""
        return None

    def quit(self) -> Self:
        """The series once its one player has asked to stop."""
        return self


class Day(Series, frozen=True, kw_only=True):
    """The series of a game that each person plays once for each date. That date is also the game's rule `date`."""

    date: datetime.date = datetime.date.min  # It is set as its table opens.
    opened_at: float = 0
    seconds: int = 0  # From then to its end.
    asked_in: int | None = None  # The server where its player last asked for it.
    ended_late: bool = False  # The next day's had come by the time it ended.

    @property
    def slot(self) -> str:
        return self.date.isoformat()

    @property
    def solved(self) -> bool:
        raise NotImplementedError


class Practice(Series, frozen=True, kw_only=True):
    """An earlier date of such a game, which counts for nothing. A person has one at a time."""

    date: datetime.date
    pauses: ClassVar[bool] = True

    @property
    def slot(self) -> str:
        return "any date"
