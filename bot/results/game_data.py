"""Defines the interface for a game that stores something of its own, beside its tables, results and standings."""

from abc import ABC, abstractmethod

from bot.db.transaction import Transaction
from bot.games.game import Json
from bot.i18n import Translator
from bot.results.leaderboards import Page
from bot.results.members import Members
from bot.screen import Block, Screen


class GameData(ABC):
    """Lets shared code export, delete, prune and show what one game stores. Each is listed in bot/modes.py."""

    export_name: str  # The key, in a person's export, under which this data goes.

    @abstractmethod
    def export(self, tx: Transaction, user_id: int) -> Json | list[Json] | None:
        """Returns all that the game stores about a person, or None to leave the key out of their export."""

    @abstractmethod
    def erase(self, tx: Transaction, user_id: int) -> None:
        """Deletes all that the game stores about a person."""

    def prune(self, tx: Transaction, now: float, most: int) -> int:
        """Deletes up to `most` rows that are no longer needed, and returns how many it deleted."""
        return 0

    def in_stats(self, tx: Transaction, user_id: int, now: float, say: Translator) -> list[Block]:
        """Returns blocks to add to a person's `/stats`."""
        return []

    def own_leaderboard(
        self, tx: Transaction, members: Members, guild_id: int, asked: Page, now: float, say: Translator
    ) -> Screen | None:
        """Returns a screen to show in place of this page of the game's leaderboard, or None for the usual one."""
        return None
