"""The daily puzzle, as the rest of the bot sees it."""

import datetime
from collections.abc import Callable, Sequence

from bot.core.chance import Draw
from bot.core.game import Game, Json, Setup
from bot.core.moves import GameAction, Outcome
from bot.core.refusals import IllegalMove
from bot.core.tally import Counts
from bot.games.daily import rules, shoes, tries, words
from bot.games.daily.presenter import DailyPresenter
from bot.games.daily.rules import Action, Rules, Try
from bot.games.daily.tries import Tries


class Daily(Game[Try, Rules]):
    kind = "daily"
    cog = "cogs.daily"
    presenter = DailyPresenter()
    state_type = Try
    rules_type = Rules
    series_type = Tries
    seats = range(1, 2)
    actions = Action
    asking_words = (words.DAILY,)
    words = words.MOVES
    on_timeout = on_quit = Action.STAY
    has_winners = False
    once_a_day = True

    def start(self, chosen: Rules, seats: int) -> Try:
        return rules.start(chosen.date, shoes.shoe(chosen.date))

    def play(self, state: Try, seat: int, action: GameAction, draw: Draw) -> Try:
        return rules.play(state, action)

    def to_move(self, state: Try) -> Sequence[int]:
        return [0] if state.hand else []

    def outcome(self, state: Try) -> Outcome | None:
        """The score is minus the hands that were not won, which `Tries.after` reads back."""
        return None if state.hand else Outcome((state.won - state.hands,))

    def asked_for(self, typed: Sequence[str]) -> Setup | None:
        return Setup(self, series=Tries()) if list(typed) == [words.DAILY] else None

    def round(self, state: Try) -> int:
        return len(state.finished) + 1

    def step(self, state: Try) -> int:
        return state.moves

    def check_turn(self, state: Try, seat: int) -> None:
        raise IllegalMove(words.NoPuzzle.HINTS)

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        return None if shoes.is_made(chosen.date) else lambda: shoes.shoe(chosen.date)

    def result(self, state: Try, outcome: Outcome) -> Json:
        return {"shoe": list(state.shoe), "hands": state.hands, "hands_won": state.won, "solved": state.solved}

    def count(self, so_far: Counts, state: Try, seat: int) -> Counts:
        return tries.count(so_far, state)

    def export_counts(self, so_far: Counts) -> Json:
        last = so_far.get("last_solved")
        figures = {name: so_far.get(name, 0) for name in ("solved", "tries", "streak", "longest_streak")}
        return figures | {"last_solved": datetime.date.fromordinal(last).isoformat() if last else None}

    def export_seat(self, state: Try, seat: int) -> Json:
        return {"date": state.date.isoformat(), "hands_won": state.won, "your_cards": state.hand and state.hand.cards}
