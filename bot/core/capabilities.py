"""What a game may have beyond its rules and its board. Each is an attribute of `Game`, and none is needed."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from enum import Enum
from typing import Any, Generic

from bot.core.moves import By, GameAction
from bot.core.tally import Counts, Decision
from bot.core.view import Deed, Player, Rules, State, View
from bot.errors import Reason
from bot.i18n import Translator
from bot.screen import Block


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

    def place(self, number: int, say: Translator) -> str:
        """The name of one game of a series."""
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


class Announcer(Generic[State, Rules]):
    """What is said around a table that a channel shares. This one, which a game has by default, suits any game."""

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str] | None:
        """A lobby's heading and first line."""
        return None

    def details(self, view: View[State, Rules], seat: int | None, say: Translator) -> list[Block]:
        """What its board has no room for. It is for whoever taps `buttons.MY_PLACE`."""
        return []

    def notes(self, view: View[State, Rules], say: Translator) -> list[str]:
        """Lines to stand under the key to the board's symbols, behind Rules."""
        return []

    def recap(self, view: View[State, Rules], say: Translator) -> list[str]:
        """A line for each seat of a finished duel, to stand above a match's score."""
        return []

    def receipt(self, view: View[State, Rules], deed: Deed, say: Translator) -> str:
        """The private answer to a move that was made by a slash command."""
        return say("Done.")

    def farewell(self, view: View[State, Rules], say: Translator) -> str:
        """The private answer to leaving a game that has started."""
        return say("You left.")

    def turn_notice(self, view: View[State, Rules], say: Translator) -> str | None:
        """A message to ping the one player who is awaited, since edits notify nobody."""
        return None


class Autoplay(ABC, Generic[State]):
    """The moves that nobody is asked for: a computer's, Auto's or a dealer's."""

    computers: Sequence[str] = ()  # In the order that Add computer seats them. Mark their capitalised names `later`.

    @abstractmethod
    def move(self, state: State, seat: int, player: Player) -> tuple[GameAction, By] | None:
        """None if the seat's player must choose."""

    def is_dealing(self, state: State) -> bool:
        """Whether moves are being made for everyone alike. They are nobody's choice, so reviews leave them out."""
        return False


class Figures(ABC, Generic[State]):
    """What a game counts about a person, beside wins and losses."""

    @abstractmethod
    def add(self, so_far: Counts, state: State, seat: int) -> Counts:
        """With one more finished game."""

    @abstractmethod
    def exported(self, counts: Counts, today: date) -> dict[str, Any]: ...

    def described(self, counts: Counts, today: date, say: Translator) -> str | None:
        """For `/stats`."""
        return None


class Daily(ABC, Generic[State, Rules]):
    """Comparing results, for a game whose series is a `Day`."""

    @abstractmethod
    def share(self, view: View[State, Rules], say: Translator) -> str:
        """The result, in a form that spoils nothing."""
