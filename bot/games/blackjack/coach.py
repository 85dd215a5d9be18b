"""Hints and reviews in blackjack."""

from collections.abc import Mapping, Sequence

from bot.core.capabilities import Coach
from bot.core.moves import GameAction
from bot.core.tally import Decision
from bot.games.blackjack import odds, words
from bot.games.blackjack.rules import Action, Hand, Rules
from bot.i18n import Translator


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
            return say("You hit on {total} against the dealer's {shown}", total=total, shown=shown)
        return say("You stayed on {total} against the dealer's {shown}", total=total, shown=shown)

    def place(self, number: int, say: Translator) -> str:
        return say("Hand {number}", number=number)

    def score(self, won: int, played: int, say: Translator) -> str:
        return say.plural(
            "**You won {won} of {number} hand.**", "**You won {won} of {number} hands.**", played, won=won
        )
