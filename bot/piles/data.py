"""Lets shared code export, delete and show a person's week of Piles, and a server's past champions."""

from bot.db.transaction import Transaction
from bot.games.game import Json, exported_id
from bot.i18n import Translator
from bot.periods import Period
from bot.piles import champions, screens, week
from bot.results.game_data import GameData
from bot.results.leaderboards import Page
from bot.screen import Block, Screen, Text


class PilesData(GameData):
    export_name = "piles_week"

    def export(self, tx: Transaction, user_id: int) -> Json | None:
        """Returns a person's latest week, with their name in each of its servers, or None if they have no week."""
        if not (latest := week.latest(tx, user_id)):
            return None
        servers = [{"server": exported_id(guild_id), "your_name": name} for guild_id, name in latest.servers.items()]
        return {"monday": str(latest.monday), "runs": latest.runs, "total": latest.total, "servers": servers}

    def erase(self, tx: Transaction, user_id: int) -> None:
        week.erase(tx, user_id)

    def in_stats(self, tx: Transaction, user_id: int, now: float, say: Translator) -> list[Block]:
        """Returns a line with the person's total this week, if they have finished a run."""
        so_far = week.progress(tx, user_id, None, now)
        return [Text("🗼 " + screens.total(so_far, say))] if so_far.runs else []

    def own_leaderboard(
        self, tx: Transaction, guild_id: int, asked: Page, now: float, say: Translator
    ) -> Screen | None:
        """Returns the list of past champions for a month or for all time, since totals are kept only by the week."""
        if asked.period in (Period.MONTH, Period.ALL):
            return champions.screen(champions.past(tx, guild_id, asked, now), say)
        return None
