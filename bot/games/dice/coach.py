"""Words the hints and reviews of the dice games."""

from collections.abc import Mapping, Sequence

from bot.games.coach import Coach, Decision
from bot.games.dice import advice, odds
from bot.games.dice.rules import Action, Dice, GoalStatus, OwnRules, Rules, SoloRules
from bot.games.moves import GameAction
from bot.i18n import Translator, later

_DECISIONS: dict[str, str] = {
    Action.ROLL: later("You had {total} and rolled"),
    Action.STAND: later("You had {total} and stood"),
    Action.LEAVE: later("You had {total} and left"),
}
_ENDINGS = {
    GoalStatus.SHORT: later("**Short of goal.**"),
    GoalStatus.AT_GOAL: later("**At goal.**"),
    GoalStatus.EXCEEDED: later("**Exceeded goal.**"),
}


class DiceCoach(Coach[Dice, OwnRules]):
    no_hints = None

    def hint(self, state: Dice, seat: int, say: Translator) -> str:
        return hint(state, seat, say)

    def decision(self, decision: Decision[Dice], say: Translator) -> str:
        game, move = decision.position, decision.move
        made = say(_DECISIONS[move.action], total=game.totals[move.seat])
        best = max((game.totals[seat] for seat in game.still_in if seat != move.seat), default=0)
        return say("{move}, when your best rival had {total}", move=made, total=best) if best else made


class CompetitionCoach(DiceCoach[Rules]):
    def chances(self, state: Dice, seat: int) -> Mapping[GameAction, float] | None:
        return odds.chances(state, seat)

    def par(self, chosen: Rules, seats: int) -> Sequence[float] | None:
        return None if chosen.for_points and seats > 2 else odds.before_the_start(seats, chosen.goal)

    def why_ungraded(self, state: Dice, say: Translator) -> str | None:
        is_too_big = state.for_points or len(state.seats) > odds.MOST_SOLVED
        return say("With this many players, I can't work out the best moves.") if is_too_big else None


class SoloCoach(DiceCoach[SoloRules]):
    def ending(self, state: Dice, say: Translator) -> str:
        return say(_ENDINGS[state.goal_status(0)])


def hint(game: Dice, seat: int, say: Translator) -> str:
    """Returns advice on whether the seat should roll or stand, with the reason and the risk of going bust."""
    rolls, shares = advice.perfect(game, seat), odds.chances(game, seat)
    if odds.stand_voids(game, seat):
        return say("Roll. If nobody does, there is no game.")
    if shares and not game.nobody_has_rolled:
        return _advice_from_odds(shares[Action.ROLL], shares[Action.STAND], say) + " " + _risk(game, seat, say)
    recommendation = say("Roll is my advice.") if rolls else say("Stand is my advice.")
    return " ".join(filter(None, [recommendation, _reason(game, seat, say), _risk(game, seat, say)]))


def _advice_from_odds(roll: float, stand: float, say: Translator) -> str:
    """Returns advice that compares the exact chances of winning by rolling and by standing."""
    high, low = say.percent(max(roll, stand)), say.percent(min(roll, stand))
    if abs(roll - stand) < 1e-9:
        return say("Either is fine.")
    if high == low:
        return say("Roll, by a hair.") if roll > stand else say("Stand, by a hair.")
    if roll > stand:
        return say("Roll. That wins {high} of games from here, and standing {low}.", high=high, low=low)
    return say("Stand. That wins {high} of games from here, and rolling {low}.", high=high, low=low)


def _reason(game: Dice, seat: int, say: Translator) -> str:
    """Returns the reason for a hint that has no exact odds. It is empty if the roll is safe."""
    if game.cannot_bust(seat):
        return ""
    if len(game.seats) == 1:
        return say("A roll lands on {goal} one time in six.", goal=game.goal)
    if not game.for_points:
        return say("Nobody is ahead of you.") if seat in game.leaders else say("You can't win from behind.")
    roll, stand = (say.number(points, 1) for points in odds.points(game, seat).values())
    if roll == stand:
        return say("It is close.")
    return say("As things are, expect {stand} points by standing and {roll} by rolling.", roll=roll, stand=stand)


def _risk(game: Dice, seat: int, say: Translator) -> str:
    """Returns a sentence on how likely the seat's next roll is to pass the goal."""
    if game.cannot_bust(seat):
        return say("A roll can't take you over {goal}.", goal=game.goal)
    chance = say.percent(odds.bust(game.gap(seat)))
    return say("A roll's risk of passing {goal} is {chance}.", goal=game.goal, chance=chance)
