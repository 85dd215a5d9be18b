"""Defines the mode of a table of blackjack."""

from bot.games.blackjack import screens
from bot.games.moves import Outcome
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.screen import Screen
from bot.tables.table import Mode, Table


class Sitting(Mode, tag="sitting"):
    """Plays the hands of blackjack that a player asked for, one straight after another."""

    rounds: int
    won: int = 0
    quitting: bool = False  # A dealt hand is never thrown away, so quitting makes it the last.

    def goes_on(self, played: int) -> bool:
        return played < self.rounds and not self.quitting

    def afresh(self) -> Mode:
        return Sitting(self.rounds)

    def on_quit(self) -> None:
        """Makes the open hand the last."""
        self.quitting = True

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Counts the hand if the player won it."""
        self.won += bool(outcome.winners)

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return screens.board(view, self, say)

    def why_options_went_unused(self, view: AnyView, say: Translator) -> str:
        """Returns advice to quit, if more hands are to come after the open one."""
        if not self.goes_on(view.number):
            return super().why_options_went_unused(view, say)
        return say(
            "You have a hand to finish, so I didn't use your options. Tap Quit to make it your last, then ask again."
        )
