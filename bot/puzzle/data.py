"""Lets shared code export, delete and prune the puzzle's entries."""

from datetime import date

from bot.db.transaction import Transaction
from bot.games.game import Json, exported_id
from bot.puzzle import entries
from bot.puzzle.entries import Entry
from bot.results.game_data import GameData


class PuzzleData(GameData):
    export_name = "recent_days"

    def export(self, tx: Transaction, user_id: int) -> list[Json]:
        """Returns each of a person's entries: a day and a server where they opened the puzzle, and any solve."""
        return [_exported(entry) for entry in entries.of_person(tx, user_id)]

    def erase(self, tx: Transaction, user_id: int) -> None:
        entries.erase(tx, user_id)

    def prune(self, tx: Transaction, now: float, most: int) -> int:
        return entries.prune(tx, now, most)


def _exported(entry: Entry) -> Json:
    """Returns one entry as a person's export has it."""
    day = str(date.fromordinal(entry.day))
    solve = {"tries": entry.tries, "seconds": entry.seconds, "streak": entry.streak} if entry.tries else {}
    return {"game": entry.kind, "date": day, "server": exported_id(entry.guild_id), "your_name": entry.name, **solve}
