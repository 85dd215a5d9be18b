"""What a game may have beyond its rules and its board. Each is an attribute of `Game`, and none is needed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date
from typing import Any, Generic

from bot.games.coach import Counts
from bot.games.moves import By, GameAction
from bot.games.view import LastMove, Player, Rules, State, View
from bot.i18n import Translator
from bot.screen import Block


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

    def receipt(self, view: View[State, Rules], move: LastMove, say: Translator) -> str:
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
