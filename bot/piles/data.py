"""Lets shared code export, delete and show a person's week of Piles, and a server's past champions."""

from datetime import date

from bot.db.transaction import Transaction
from bot.games.game import Json, exported_id
from bot.i18n import Translator
from bot.periods import Period
from bot.piles import champions, day_scores, given_away, screens, week
from bot.results.game_data import GameData
from bot.results.leaderboards import Page
from bot.results.members import Members
from bot.screen import Block, Screen, Text


class PilesData(GameData):
    export_name = "piles_week"

    def export(self, tx: Transaction, user_id: int) -> Json | None:
        """Returns a person's latest week, its servers, and their scores on servers' lists, or None with no week."""
        if not (latest := week.latest(tx, user_id)):
            return None
        return {
            "monday": str(latest.monday),
            "runs": len(latest.played),
            "total": latest.total,
            "servers": [{"server": exported_id(each), "your_name": name} for each, name in latest.servers.items()],
            "each_run": [
                {"date": str(date.fromordinal(run.day)), "score": run.score, "flawless": run.is_flawless}
                for run in latest.played
            ],
            "day_scores": [
                {"server": exported_id(guild_id), "date": str(day), "scores": scores}
                for guild_id, day, scores in day_scores.of_person(tx, user_id)
            ],
        }

    def erase(self, tx: Transaction, user_id: int) -> None:
        week.erase(tx, user_id)
        day_scores.erase(tx, user_id)

    def prune(self, tx: Transaction, now: float, most: int) -> int:
        return day_scores.prune(tx, now, most)

    def in_stats(self, tx: Transaction, user_id: int, now: float, say: Translator) -> list[Block]:
        """Returns the person's total this week if they have finished a run, and the points that they gave away."""
        so_far = week.progress(tx, user_id, week.this_week(tx, user_id, now), now)
        this_week: list[Block] = [Text("🗼 " + screens.total(so_far, say))] if so_far.runs else []
        return this_week + given_away.blocks(given_away.of_person(tx, user_id), say)

    def own_leaderboard(
        self, tx: Transaction, members: Members, guild_id: int, asked: Page, now: float, say: Translator
    ) -> Screen | None:
        """Returns the list of past champions for a month or for all time, since totals are kept only by the week."""
        if asked.period in (Period.MONTH, Period.ALL):
            return champions.screen(champions.past(tx, members, guild_id, asked, now), now, say)
        return None
