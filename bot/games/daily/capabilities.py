"""The daily puzzle beyond its boards: sharing, reviews and figures."""

import datetime
from enum import Enum

from bot.core.capabilities import Daily, Figures
from bot.games.coach import Coach, Counts, Decision
from bot.games.daily import screens, tries
from bot.games.daily.rules import Action, Rules, Try
from bot.games.daily.screens import DailyView
from bot.games.daily.tries import Tries
from bot.games.game import Json
from bot.i18n import Translator, later

FIRST_DAY = datetime.date(2026, 1, 1)  # Puzzles are numbered from it, since a date reads differently in each country.


class Sharing(Daily[Try, Rules]):
    def share(self, view: DailyView, say: Translator) -> str:
        series = view.series
        assert isinstance(series, Tries)
        heading = say("🧩 Dicejack puzzle {number}", number=(series.date - FIRST_DAY).days + 1)
        result = [say("Not solved")]
        if series.solved:
            solved = say.plural("Solved in {number} try", "Solved in {number} tries", view.number)
            result = [solved, screens.time_and_streak(view, say)]
        hands = view.state.hands  # A row for each try says which hands were won, and nothing of how.
        grid = ["✅" * (hands - short) + ("❌" if short else "") for short in series.short_by]
        return "\n".join([heading, " · ".join(filter(None, result)), *grid])


class NoPuzzle(Enum):
    HINTS = later("The puzzle has no hints: all there is to know is on the board.")


class DailyCoach(Coach[Try, Rules]):
    no_hints = NoPuzzle.HINTS

    def decision(self, decision: Decision[Try], say: Translator) -> str:
        attempt = decision.position
        sentence = later("Hand {number}: hit on {total}")
        if decision.move.action == Action.STAY:
            sentence = later("Hand {number}: stay on {total}")
        return say(sentence, number=attempt.won + 1, total=attempt.hand and attempt.hand.total)

    def place(self, number: int, say: Translator) -> str:
        return say("Try {number}", number=number)

    def ending(self, state: Try, say: Translator) -> str:
        return say("**You solved the puzzle.**") if state.solved else say("**The puzzle is not solved.**")


class DailyFigures(Figures[Try]):
    def add(self, so_far: Counts, state: Try, seat: int) -> Counts:
        return tries.count(so_far, state)

    def exported(self, counts: Counts, today: datetime.date) -> Json:
        last = counts.get("last_solved")
        figures = {name: counts.get(name, 0) for name in ("solved", "tries", "streak", "longest_streak")}
        figures["streak"] = tries.streak(counts, today)
        return figures | {"last_solved": datetime.date.fromordinal(last).isoformat() if last else None}

    def described(self, counts: Counts, today: datetime.date, say: Translator) -> str:
        solved, streak = counts.get("solved", 0), tries.streak(counts, today)
        told = say.plural("Solved on {number} day", "Solved on {number} days", solved)
        told += " · " + say.plural("{number} try in all", "{number} tries in all", counts["tries"])
        in_a_row = say(
            "Days in a row: {streak} (best {longest})", streak=streak, longest=counts.get("longest_streak", 0)
        )
        return f"{told}\n{in_a_row}" if solved else told
