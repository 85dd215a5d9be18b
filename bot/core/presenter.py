"""How a game reads."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic

from bot.core.language import Translator
from bot.core.refusals import Reason
from bot.core.screen import Screen
from bot.core.view import Rules, State, View


class Presenter(ABC, Generic[State, Rules]):
    title: str  # Marked with `later`.
    emoji: str
    command: str  # The slash command that opens it.
    colour = "#f08fb4"  # Of its line in a chart.
    refusals: Mapping[Reason, str] = {}  # A sentence, marked with `later`, for each reason that is the game's own.

    @abstractmethod
    def board(self, view: View[State, Rules], say: Translator, typing: bool) -> Screen:
        """A game in play, or played to its end. `typing` says whether the bot can read typed words there."""

    @abstractmethod
    def guide(self, rules: Rules, say: Translator) -> str | None:
        """Its paragraph in `/help`."""

    def name(self, say: Translator) -> str:
        return f"{self.emoji} {say(self.title)}"
