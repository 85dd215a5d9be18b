"""Defines the mode of a practice run of Piles."""

from collections.abc import Sequence

from bot.db.transaction import Transaction
from bot.games.game import Settings
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.piles import screens
from bot.screen import Screen
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Table


class PracticeRun(Mode, tag="practice run"):
    """Plays a run that has hints and counts for nothing. Only its table is stored."""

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

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return screens.practice_run(view, say)
