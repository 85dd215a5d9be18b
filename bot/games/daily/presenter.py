"""How the daily puzzle reads, beyond its boards."""

import datetime

from bot.core.language import Translator, later
from bot.core.presenter import Presenter
from bot.core.refusals import Reason
from bot.core.screen import Screen
from bot.core.tally import Decision, Review, Tally
from bot.games.daily import boards, tries
from bot.games.daily.boards import DailyView, tries_of
from bot.games.daily.rules import Action, Rules, Try
from bot.games.daily.tries import TRIES


class DailyPresenter(Presenter[Try, Rules]):
    title = later("Daily puzzle")
    emoji = "🧩"
    command = "/daily"

    def board(self, view: DailyView, say: Translator, typing: bool) -> Screen:
        return boards.board(view, say)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say("**🧩 Daily puzzle** `/daily`\nBlackjack with every card face up. Win every hand, in three tries.")

    def refusal(self, reason: Reason, say: Translator) -> str:
        return say("The puzzle has no hints: all there is to know is on the board.")

    def share(self, view: DailyView, say: Translator) -> str:
        tries_taken = view.number if tries_of(view).solved else "✗"
        heading = say("🧩 Dicejack {date} · {score}", date=view.state.date, score=f"{tries_taken}/{TRIES}")
        return "\n".join([heading, *boards.grid(view)])

    def standing(self, view: DailyView, say: Translator) -> tuple[int, str]:
        if tries_of(view).solved:
            return view.number, say.plural("✅ {number} try", "✅ {number} tries", view.number)
        return (TRIES + 1, say("⏳ still at it")) if view.open else (TRIES + 2, say("❌ missed"))

    def decision(self, decision: Decision[Try], say: Translator) -> str:
        attempt = decision.position
        sentence = later("Hand {number}: hit on {total}")
        if decision.move.action == Action.STAY:
            sentence = later("Hand {number}: stay on {total}")
        return say(sentence, number=attempt.won + 1, total=attempt.hand and attempt.hand.total)

    def review_heading(self, number: int, review: Review[Try], say: Translator) -> str:
        return say("**Try {number}**", number=number)

    def counts(self, tally: Tally, today: datetime.date, say: Translator) -> str:
        counts = tally.counts
        solved = say("Days solved: {solved} · tries: {tries}", solved=counts.get("solved", 0), tries=counts["tries"])
        streak = tries.streak(counts, today)
        return (
            solved
            + "\n"
            + say("Streak {streak} · longest {longest}", streak=streak, longest=counts.get("longest_streak", 0))
        )
