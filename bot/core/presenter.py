"""How a game reads: its boards and its part of the shared pages."""

from abc import ABC, abstractmethod
from datetime import date
from typing import Generic

from bot.core.language import Translator
from bot.core.refusals import Reason
from bot.core.screen import Block, Screen
from bot.core.tally import Decision, Review, Tally
from bot.core.view import Deed, Rules, State, View


class Presenter(ABC, Generic[State, Rules]):
    """A game must define all down to `guide`; the rest has defaults."""

    title: str  # Marked with `later`.
    emoji: str
    command: str  # The slash command that opens it.
    colour = "#f08fb4"  # Of its line in a chart.

    @abstractmethod
    def board(self, view: View[State, Rules], say: Translator, typing: bool) -> Screen:
        """A game in play, or played to its end. `typing` says whether the bot can read typed words there."""

    @abstractmethod
    def guide(self, rules: Rules, say: Translator) -> str | None:
        """Its paragraph in `/help`."""

    def name(self, say: Translator) -> str:
        return f"{self.emoji} {say(self.title)}"

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        """A lobby's heading and first line."""
        return self.name(say), say("Who wants to play?")

    def details(self, view: View[State, Rules], seat: int | None, say: Translator) -> list[Block]:
        """What its board has no room for. It stands above the proof, for whoever taps `buttons.PROOF`."""
        return []

    def recap(self, view: View[State, Rules], say: Translator) -> list[str]:
        """A line for each seat of a finished duel, to stand above a match's score."""
        return []

    def refusal(self, reason: Reason, say: Translator) -> str:
        """The sentence for one of the game's own reasons."""
        return say("The rules don't allow that move.")

    def receipt(self, view: View[State, Rules], deed: Deed, say: Translator) -> str:
        """The private answer to a slash command whose result is on a shared board."""
        return say("Done.")

    def farewell(self, view: View[State, Rules], say: Translator) -> str:
        """The private answer to leaving a shared game that has started."""
        return say("You left.")

    def turn_notice(self, view: View[State, Rules], say: Translator) -> str | None:
        """A message to ping the one player who is awaited, since edits notify nobody."""
        return None

    def hint(self, state: State, seat: int, say: Translator) -> str:
        return say("This game has no hints.")

    def decision(self, decision: Decision[State], say: Translator) -> str:
        """One move, for a review."""
        return say(decision.move.action)

    def share(self, view: View[State, Rules], say: Translator) -> str:
        """For a game that is played once a day: the result, in a form that spoils nothing."""
        return self.name(say)

    def standing(self, view: View[State, Rules], say: Translator) -> tuple[int, str]:
        """For the same: a number to sort a server's results by, lowest first, and this one in a few words."""
        return 0, ""

    def review_heading(self, number: int, review: Review[State], say: Translator) -> str | None:
        """A line above the moves of each game in a series."""
        return None

    def review_footnote(self, state: State, say: Translator) -> str | None:
        return None

    def counts(self, tally: Tally, today: date, say: Translator) -> str | None:
        """The game's own figures, for `/stats`."""
        return None
