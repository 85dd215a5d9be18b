"""The two dice games, as the rest of the bot sees them."""

from collections.abc import Callable, Mapping, Sequence

from bot.core.chance import Draw
from bot.core.game import Game, Json
from bot.core.match import Match
from bot.core.moves import By, GameAction, Outcome
from bot.core.refusals import IllegalMove, Reason
from bot.core.tally import Counts
from bot.core.view import Player
from bot.games.dice import advice, counts, odds, rules, words
from bot.games.dice.presenter import CompetitionPresenter, SoloPresenter
from bot.games.dice.rules import MOST_SEATS, Action, Dice, OwnRules, Pace, Rules, SoloRules


class DiceGame(Game[Dice, OwnRules]):
    cog = "cogs.dice"
    state_type = Dice
    actions = Action
    on_timeout = Action.STAND

    def play(self, state: Dice, seat: int, action: GameAction, draw: Draw) -> Dice:
        return rules.play(state, seat, action, draw)

    def to_move(self, state: Dice) -> Sequence[int]:
        return state.to_move

    def outcome(self, state: Dice) -> Outcome | None:
        return state.outcome

    def step(self, state: Dice) -> int:
        return state.round

    def is_out(self, state: Dice, seat: int) -> bool:
        return not state.is_in(seat)

    def check_turn(self, state: Dice, seat: int) -> None:
        if reason := rules.objection(state, seat):
            raise IllegalMove(reason)

    def export_seat(self, state: Dice, seat: int) -> Json:
        return {"your_dice": state.seats[seat].dice}


class Competition(DiceGame[Rules]):
    kind = "dice"
    presenter = CompetitionPresenter()
    rules_type = Rules
    series_type = Match
    seats = range(2, MOST_SEATS + 1)
    words = words.IN_COMPETITIONS
    on_quit = Action.LEAVE
    follows = ("goal", "order")
    computers = tuple(advice.ADVISERS)

    def start(self, chosen: Rules, seats: int) -> Dice:
        quick = chosen.pace is Pace.QUICK
        return rules.start(seats, chosen.goal, chosen.order, quick=quick, for_points=chosen.for_points)

    def is_dealing(self, state: Dice) -> bool:
        return state.dealing

    def round(self, state: Dice) -> int:
        return state.round

    def unasked(self, state: Dice, seat: int, player: Player) -> tuple[GameAction, By] | None:
        return advice.unasked(state, seat, player)

    def chances(self, state: Dice, seat: int) -> Mapping[GameAction, float] | None:
        return odds.chances(state, seat)

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        return odds.preparation(seats, chosen.goal)

    def par(self, chosen: Rules, seats: int) -> Sequence[float]:
        if chosen.for_points and seats > 2:
            return [1 / seats] * seats
        return odds.before_the_start(seats, chosen.goal)

    def result(self, state: Dice, outcome: Outcome) -> Json:
        return {"totals": state.totals, "statuses": state.statuses}

    def count(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        return counts.add_faces(so_far, state, seat)

    def export_counts(self, so_far: Counts) -> Json:
        return {"die_faces": counts.faces(so_far)}


class Solo(DiceGame[SoloRules]):
    """All its rolls are one round to the bot, so that they can be typed as fast as one likes."""

    kind = "solo"
    presenter = SoloPresenter()
    rules_type = SoloRules
    seats = range(1, 2)
    words = words.ALONE
    on_quit = Action.STAND
    follows = ("goal",)
    has_winners = False

    def start(self, chosen: SoloRules, seats: int) -> Dice:
        return rules.start(seats, chosen.goal)

    def too_late(self, state: Dice, action: GameAction) -> Reason | None:
        return rules.objection(state, 0) if action is Action.ROLL else None

    def result(self, state: Dice, outcome: Outcome) -> Json:
        return {"totals": state.totals, "outcome": state.standing(0).value}

    def count(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        return counts.add_ending(counts.add_faces(so_far, state, seat), state)

    def export_counts(self, so_far: Counts) -> Json:
        return {**counts.endings(so_far), "die_faces": counts.faces(so_far)}
