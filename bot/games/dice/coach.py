"""Hints and reviews in the dice games."""

from collections.abc import Mapping, Sequence

from bot.core.capabilities import Coach
from bot.core.moves import GameAction
from bot.core.tally import Decision
from bot.games.dice import hints, odds
from bot.games.dice.rules import Action, Dice, OwnRules, Rules, SoloRules, Standing
from bot.i18n import Translator, later

_DECISIONS: dict[str, str] = {
    Action.ROLL: later("You rolled on {total}"),
    Action.STAND: later("You stood on {total}"),
    Action.LEAVE: later("You left on {total}"),
}
_ENDINGS = {
    Standing.SHORT: later("**Short of goal.**"),
    Standing.AT_GOAL: later("**At goal.**"),
    Standing.EXCEEDED: later("**Exceeded goal.**"),
}


class DiceCoach(Coach[Dice, OwnRules]):
    no_hints = None

    def hint(self, state: Dice, seat: int, say: Translator) -> str:
        return hints.hint(state, seat, say)

    def decision(self, decision: Decision[Dice], say: Translator) -> str:
        game, move = decision.position, decision.move
        made = say(_DECISIONS[move.action], total=game.totals[move.seat])
        best = max((game.totals[seat] for seat in game.still_in if seat != move.seat), default=0)
        return say("{move}, against {total}", move=made, total=best) if best else made


class CompetitionCoach(DiceCoach[Rules]):
    def chances(self, state: Dice, seat: int) -> Mapping[GameAction, float] | None:
        return odds.chances(state, seat)

    def par(self, chosen: Rules, seats: int) -> Sequence[float] | None:
        return None if chosen.for_points and seats > 2 else odds.before_the_start(seats, chosen.goal)

    def why_ungraded(self, state: Dice, say: Translator) -> str | None:
        is_too_big = state.for_points or len(state.seats) > odds.MOST_SOLVED
        return say("With this many players, I can't tell skill from luck.") if is_too_big else None


class SoloCoach(DiceCoach[SoloRules]):
    def ending(self, state: Dice, say: Translator) -> str:
        return say(_ENDINGS[state.standing(0)])
