"""The daily puzzle, as the rest of the bot sees it."""

import datetime
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum

from bot.games.chance import Draw
from bot.games.coach import Coach, Counts, Decision
from bot.games.daily import rules, screens, shoes
from bot.games.daily.rules import TRIES, Action, Rules, Try
from bot.games.daily.screens import DailyView
from bot.games.game import Game, Json
from bot.games.moves import GameAction, Outcome
from bot.i18n import Translator, later
from bot.screen import Screen


class NoPuzzle(Enum):
    HINTS = later("The puzzle has no hints: all there is to know is on the board.")


class DailyCoach(Coach[Try, Rules]):
    no_hints = NoPuzzle.HINTS

    def decision(self, decision: Decision[Try], say: Translator) -> str:
        attempt = decision.position
        sentence = later("Hand {number}: you had {total} and hit")
        if decision.move.action == Action.STAY:
            sentence = later("Hand {number}: you had {total} and stayed")
        return say(sentence, number=attempt.won + 1, total=attempt.hand and attempt.hand.total)

    def place(self, number: int, say: Translator) -> str:
        return say("Try {number}", number=number)

    def ending(self, state: Try, say: Translator) -> str:
        return say("**You solved the puzzle.**") if state.solved else say("**The puzzle is not solved.**")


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
        """The score is minus the hands that were not won, which its table's mode reads back."""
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

    def step(self, state: Try) -> int:
        return state.moves

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        return None if shoes.is_made(chosen.date) else lambda: shoes.shoe(chosen.date)

    def result(self, state: Try, outcome: Outcome) -> Json:
        return {"shoe": list(state.shoe), "hands": state.hands, "hands_won": state.won, "solved": state.solved}

    def holding(self, state: Try, seat: int) -> Json:
        return {"date": state.date.isoformat(), "hands_won": state.won, "your_cards": state.hand and state.hand.cards}


class DailyPuzzle(Puzzle):
    kind = "daily"
    title = later("Daily puzzle")

    @property
    def is_ranked(self) -> bool:
        return True

    def count(self, so_far: Counts, state: Try, seat: int) -> Counts:
        return _count(so_far, state)

    def export_counts(self, counts: Counts, today: datetime.date) -> Json:
        last = counts.get("last_solved")
        figures = {name: counts.get(name, 0) for name in ("solved", "tries", "streak", "longest_streak")}
        figures["streak"] = _streak(counts, today)
        return figures | {"last_solved": datetime.date.fromordinal(last).isoformat() if last else None}

    def describe_counts(self, counts: Counts, today: datetime.date, say: Translator) -> str:
        solved, streak = counts.get("solved", 0), _streak(counts, today)
        told = say("Puzzles solved: {number}", number=solved)
        told += " · " + say.plural("{number} try in all", "{number} tries in all", counts["tries"])
        in_a_row = say(
            "Days in a row: {streak} (best {longest})", streak=streak, longest=counts.get("longest_streak", 0)
        )
        return f"{told}\n{in_a_row}" if solved else told


class PracticePuzzle(Puzzle):
    kind = "practice"
    title = later("Puzzle practice")
    is_listed = is_counted = False

    def way_back(self, chosen: Rules) -> str:
        return f"{self.command} date:{chosen.date}"


def _count(so_far: Counts, attempt: Try) -> Counts:
    """Days are kept as ordinals. The run before the streak is kept too, since yesterday can be solved after today."""
    counts, day = Counter(so_far), attempt.date.toordinal()
    counts["tries"] += 1
    if not attempt.solved:
        if day >= counts["last_lost"]:
            counts["lost_that_day"] = counts["lost_that_day"] + 1 if day == counts["last_lost"] else 1
            counts["last_lost"] = day
            if counts["lost_that_day"] == TRIES:
                counts["last_finished"] = max(day, counts["last_finished"])
        return counts
    counts["last_finished"] = max(day, counts["last_finished"])
    counts["solved"] += 1
    if day < counts["last_solved"]:
        counts["streak"] += 1 + (counts["earlier_streak"] if counts["earlier_solved"] == day - 1 else 0)
    elif day == counts["last_solved"] + 1:
        counts["streak"] += 1
    else:
        counts["earlier_streak"], counts["earlier_solved"] = counts["streak"], counts["last_solved"]
        counts["streak"] = 1
    counts["last_solved"] = max(day, counts["last_solved"])
    counts["longest_streak"] = max(counts["streak"], counts["longest_streak"])
    return counts


def _streak(counts: Counts, today: datetime.date) -> int:
    """It holds for as long as the next date can still be solved."""
    last_solved = counts.get("last_solved", 0)
    is_broken = counts.get("last_finished", 0) > last_solved or last_solved < today.toordinal() - 2
    return 0 if is_broken else counts["streak"]
