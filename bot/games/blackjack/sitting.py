"""A sitting: the series of hands that a player asked for."""

from enum import Enum

from msgspec.structs import replace

from bot.core.series import Series
from bot.games.blackjack.rules import ROUNDS
from bot.games.moves import Outcome
from bot.i18n import later


class NoSitting(Enum):
    ROUNDS = later("You can play 1 to 100 hands. Try `blackjack 10`.")


class Sitting(Series, frozen=True):
    rounds: int
    won: int = 0
    quitting: bool = False  # A dealt hand is never thrown away, so quitting makes it the last.

    def objection(self) -> Enum | None:
        return None if self.rounds in ROUNDS else NoSitting.ROUNDS

    def after(self, outcome: Outcome) -> "Sitting":
        return replace(self, won=self.won + bool(outcome.winners))

    def goes_on(self, played: int) -> bool:
        return played < self.rounds and not self.quitting

    def quit(self) -> "Sitting":
        return replace(self, quitting=True)

    def afresh(self) -> "Sitting":
        return Sitting(self.rounds)
