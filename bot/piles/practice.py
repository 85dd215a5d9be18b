"""Defines the mode of a practice run of Piles."""

from collections.abc import Sequence

from bot.db.transaction import Transaction
from bot.games.game import Settings
from bot.games.moves import By, Outcome
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.piles import screens
from bot.screen import Screen
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Table


class PracticeRun(Mode, tag="practice run"):
    """Plays a run that has hints and counts for nothing. Only its table is stored."""

    had_a_hint: bool = False

    @property
    def slot(self) -> str:
        return "practice"

    def afresh(self) -> Mode:
        return PracticeRun()

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Makes the table count in no server."""
        table.guild_id = None

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Notes whether any move was made after a hint."""
        self.had_a_hint = any(move.by is By.HINT for move in table.moves)

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return screens.practice_run(view, say, had_a_hint=self.had_a_hint)
