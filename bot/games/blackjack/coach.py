"""Hints and reviews in blackjack."""

from collections.abc import Mapping, Sequence

from bot.core.capabilities import Coach
from bot.core.language import Translator, later
from bot.core.moves import GameAction
from bot.core.tally import Decision, Review
from bot.games.blackjack import odds, words
from bot.games.blackjack.rules import Action, Hand, Rules


class BlackjackCoach(Coach[Hand, Rules]):
    no_hints = None

    def chances(self, state: Hand, seat: int) -> Mapping[GameAction, float]:
        return odds.chances(state.total, state.dealer[0], state.dealer_stands)

    def par(self, chosen: Rules, seats: int) -> Sequence[float]:
        return [odds.before_the_deal(chosen.dealer_stands)]

    def hint(self, state: Hand, seat: int, say: Translator) -> str:
        return words.hint(state.total, state.dealer[0], state.dealer_stands, say)

    def decision(self, decision: Decision[Hand], say: Translator) -> str:
        total, shown = decision.position.total, decision.position.dealer[0]
        if decision.move.action == Action.HIT:
            return say("Hit on {total} against {shown}", total=total, shown=shown)
        return say("Stay on {total} against {shown}", total=total, shown=shown)

    def heading(self, number: int, review: Review[Hand], say: Translator) -> str:
        if review.decisions:
            sentence = later("**Hand {number}: won**") if review.share else later("**Hand {number}: lost**")
        elif review.share:
            sentence = later("**Hand {number}: won** on the deal")
        else:
            sentence = later("**Hand {number}: lost** on the deal")
        return say(sentence, number=number)
