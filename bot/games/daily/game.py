"""The daily puzzle, as the rest of the bot sees it."""

from collections.abc import Callable, Sequence

from bot.games.chance import Draw
from bot.games.daily import rules, screens, shoes
from bot.games.daily.capabilities import DailyCoach, DailyFigures, Sharing
from bot.games.daily.practice import EndlessTries
from bot.games.daily.rules import Action, Rules, Try
from bot.games.daily.screens import DailyView
from bot.games.daily.tries import Tries
from bot.games.game import AnyGame, Asking, Game, Json, Setup
from bot.games.moves import GameAction, Outcome
from bot.i18n import Translator, later
from bot.screen import Screen


def _asked_for(game: AnyGame, typed: Sequence[str]) -> Setup | None:
    return Setup(game, series=Tries()) if list(typed) == ["daily"] else None


class Puzzle(Game[Try, Rules]):
    emoji = "🧩"
    command = "/daily"
    state_type = Try
    rules_type = Rules
    seats = range(1, 2)
    actions = Action
    words = screens.MOVES
    on_timeout = on_quit = Action.STAY
    has_winners = has_luck = False
    coach = DailyCoach()

    def start(self, chosen: Rules, seats: int) -> Try:
        return rules.start(chosen.date, shoes.shoe(chosen.date))

    def play(self, state: Try, seat: int, action: GameAction, draw: Draw) -> Try:
        return rules.play(state, action)

    def to_move(self, state: Try) -> Sequence[int]:
        return [0] if state.hand else []

    def outcome(self, state: Try) -> Outcome | None:
        """The score is minus the hands that were not won, which `Tries.after` reads back."""
        return None if state.hand else Outcome((state.won - state.hands,))

    def board(self, view: DailyView, say: Translator, typing: bool) -> Screen:
        return screens.board(view, say)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Blackjack with every card face up.\n"
            "Find the one way to win every hand.\n"
            "**Hit** takes the yellow card; grey ones are used. After **Stay**, the dealer draws until it has 15 "
            "or more, and wins a tie. The next two cards are then yours, and two more the dealer's."
        )

    def round(self, state: Try) -> int:
        return len(state.finished) + 1

    def step(self, state: Try) -> int:
        return state.moves

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        return None if shoes.is_made(chosen.date) else lambda: shoes.shoe(chosen.date)

    def result(self, state: Try, outcome: Outcome) -> Json:
        return {"shoe": list(state.shoe), "hands": state.hands, "hands_won": state.won, "solved": state.solved}

    def holding(self, state: Try, seat: int) -> Json:
        return {"date": state.date.isoformat(), "hands_won": state.won, "your_cards": state.hand and state.hand.cards}


class Daily(Puzzle):
    kind = "daily"
    title = later("Daily puzzle")
    series_type = Tries
    figures = DailyFigures()
    daily = Sharing()
    asking = Asking(["daily"], _asked_for)


class Practice(Puzzle):
    kind = "practice"
    title = later("Practice")
    series_type = EndlessTries
    is_listed = False

    def way_back(self, chosen: Rules) -> str:
        return f"{self.command} date:{chosen.date}"
