"""The two dice games, as the rest of the bot sees them."""

from collections.abc import Callable, Sequence

from bot.core import match
from bot.games.chance import Draw
from bot.games.dice import advice, counts, odds, rules, screens
from bot.games.dice.announcer import DiceAnnouncer
from bot.games.dice.coach import CompetitionCoach, SoloCoach
from bot.games.dice.rules import Action, Dice, OwnRules, Pace, Rules, SoloRules
from bot.games.dice.standings import DiceView
from bot.games.game import Game, Json
from bot.games.moves import GameAction, Outcome
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import Screen


class DiceGame(Game[Dice, OwnRules]):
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

    def holding(self, state: Dice, seat: int) -> Json:
        return {"your_dice": state.seats[seat].dice}


class Competition(DiceGame[Rules]):
    kind = "dice"
    title = later("Dice")
    emoji = "🎲"
    command = "/dice new"
    colour = "#ffc857"
    rules_type = Rules
    series_type = match.Match
    seats = match.SEATS
    symbols = screens.SYMBOLS
    words = screens.IN_COMPETITIONS
    on_quit = Action.LEAVE
    follows = ("goal", "order")
    coach = CompetitionCoach()
    announcer = DiceAnnouncer()
    autoplay = advice.Computers()
    figures = counts.Faces()

    def start(self, chosen: Rules, seats: int) -> Dice:
        quick = chosen.pace is Pace.QUICK
        return rules.start(seats, chosen.goal, chosen.order, quick=quick, for_points=chosen.for_points)

    def board(self, view: DiceView, say: Translator, typing: bool) -> Screen:
        return screens.result(view, say) if view.state.over else screens.in_play(view, say, typing)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Closest to {goal} wins; over it is bust.\n"
            "**Roll** adds a die; **Stand** skips a round.\n"
            "It ends when nobody rolls.",
            goal=rules.goal,
        )

    def round(self, state: Dice) -> int:
        return state.round

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        return odds.preparation(seats, chosen.goal)

    def result(self, state: Dice, outcome: Outcome) -> Json:
        return {"totals": state.totals, "statuses": state.statuses}


class Solo(DiceGame[SoloRules]):
    """All its rolls are one round to the bot, so that they can be typed as fast as one likes."""

    kind = "solo"
    title = later("Solo dice")
    emoji = "🎯"
    command = "/dice solo"
    rules_type = SoloRules
    seats = range(1, 2)
    words = screens.ALONE
    on_quit = Action.STAND
    follows = ("goal",)
    has_winners = is_listed = False
    coach = SoloCoach()
    figures = counts.FacesAndEndings()

    def start(self, chosen: SoloRules, seats: int) -> Dice:
        return rules.start(seats, chosen.goal)

    def board(self, view: View[Dice, SoloRules], say: Translator, typing: bool) -> Screen:
        return screens.solo(view, say)

    def guide(self, rules: SoloRules, say: Translator) -> str:
        return say(
            "Get as close to {goal} as you can, without going over.\n**Roll** adds a die. **Stand** ends the game.",
            goal=rules.goal,
        )

    def result(self, state: Dice, outcome: Outcome) -> Json:
        return {"totals": state.totals, "outcome": state.goal_status(0).value}
