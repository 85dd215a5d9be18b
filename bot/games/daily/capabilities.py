"""The daily puzzle beyond its boards: sharing, reviews and figures."""

import datetime

from bot.core.capabilities import Coach, Daily, Figures
from bot.core.game import Json
from bot.core.language import Translator, later
from bot.core.refusals import Reason
from bot.core.tally import Counts, Decision, Review
from bot.games.daily import boards, tries
from bot.games.daily.boards import DailyView, tries_of
from bot.games.daily.rules import Action, Rules, Try
from bot.games.daily.tries import TRIES


class Sharing(Daily[Try, Rules]):
    def share(self, view: DailyView, say: Translator) -> str:
        tries_taken = view.number if tries_of(view).solved else "✗"
        heading = say("🧩 Dicejack {date} · {score}", date=view.state.date, score=f"{tries_taken}/{TRIES}")
        return "\n".join([heading, *boards.grid(view)])

    def standing(self, view: DailyView, say: Translator) -> tuple[int, str]:
        if tries_of(view).solved:
            return view.number, say.plural("✅ {number} try", "✅ {number} tries", view.number)
        return (TRIES + 1, say("⏳ still at it")) if view.open else (TRIES + 2, say("❌ missed"))


class NoPuzzle(Reason):
    HINTS = later("The puzzle has no hints: all there is to know is on the board.")


class DailyCoach(Coach[Try, Rules]):
    no_hints = NoPuzzle.HINTS

    def decision(self, decision: Decision[Try], say: Translator) -> str:
        attempt = decision.position
        sentence = later("Hand {number}: hit on {total}")
        if decision.move.action == Action.STAY:
            sentence = later("Hand {number}: stay on {total}")
        return say(sentence, number=attempt.won + 1, total=attempt.hand and attempt.hand.total)

    def heading(self, number: int, review: Review[Try], say: Translator) -> str:
        return say("**Try {number}**", number=number)


class DailyFigures(Figures[Try]):
    def add(self, so_far: Counts, state: Try, seat: int) -> Counts:
        return tries.count(so_far, state)

    def exported(self, counts: Counts, today: datetime.date) -> Json:
        last = counts.get("last_solved")
        figures = {name: counts.get(name, 0) for name in ("solved", "tries", "streak", "longest_streak")}
        figures["streak"] = tries.streak(counts, today)
        return figures | {"last_solved": datetime.date.fromordinal(last).isoformat() if last else None}

    def described(self, counts: Counts, today: datetime.date, say: Translator) -> str:
        solved = say("Days solved: {solved} · tries: {tries}", solved=counts.get("solved", 0), tries=counts["tries"])
        streak = tries.streak(counts, today)
        return (
            solved
            + "\n"
            + say("Streak {streak} · longest {longest}", streak=streak, longest=counts.get("longest_streak", 0))
        )
