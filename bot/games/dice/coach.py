"""Hints and reviews in the dice games."""

from collections.abc import Mapping, Sequence

from bot.core.capabilities import Coach
from bot.core.language import Translator, later
from bot.core.moves import GameAction
from bot.core.tally import Decision
from bot.games.dice import hints, odds
from bot.games.dice.rules import Action, Dice, OwnRules, Rules, SoloRules, Standing

_DECISIONS: dict[str, str] = {
    Action.ROLL: later("Round {round}: roll on {total}"),
    Action.STAND: later("Round {round}: stand on {total}"),
    Action.LEAVE: later("Round {round}: leave on {total}"),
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
        return say(_DECISIONS[move.action], round=game.round, total=game.totals[move.seat])


class CompetitionCoach(DiceCoach[Rules]):
    def chances(self, state: Dice, seat: int) -> Mapping[GameAction, float] | None:
        return odds.chances(state, seat)

    def par(self, chosen: Rules, seats: int) -> Sequence[float] | None:
        return None if chosen.for_points and seats > 2 else odds.before_the_start(seats, chosen.goal)

    def footnote(self, state: Dice, say: Translator) -> str:
        if state.for_points:
            return say("Moves are not graded in a match of three or more, where every place counts.")
        return say(
            "A shared win is split between its winners. Moves are graded only while three players or fewer are in."
        )


class SoloCoach(DiceCoach[SoloRules]):
    def footnote(self, state: Dice, say: Translator) -> str:
        return say(_ENDINGS[state.standing(0)])
