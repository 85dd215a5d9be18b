"""Presents the daily puzzle to the rest of the bot."""

import datetime
from collections.abc import Callable, Sequence
from enum import Enum

from bot.games.chance import Draw
from bot.games.coach import Coach, Counts, Decision
from bot.games.daily import rules, screens, shoes, streaks
from bot.games.daily.rules import Action, Rules, Try
from bot.games.game import Game, Json
from bot.games.moves import GameAction, Outcome
from bot.games.ranking import A_WIN, Ranking, Standing
from bot.i18n import Translator, later


class NoPuzzle(Enum):
    """Lists the puzzle's own reasons to refuse a player."""

    HINTS = later("The puzzle has no hints: all there is to know is on the board.")


class DailyCoach(Coach[Try, Rules]):
    """Lists a try's moves for a review. It grades none, and gives no hints."""

    no_hints = NoPuzzle.HINTS

    def decision(self, decision: Decision[Try], say: Translator) -> str:
        attempt = decision.position
        sentence = later("Hand {number}: you had {total} and hit")
        if decision.move.action == Action.STAY:
            sentence = later("Hand {number}: you had {total} and stayed")
        return say(sentence, number=attempt.won + 1, total=attempt.hand and attempt.hand.total)

    def game_name(self, number: int, say: Translator) -> str:
        return say("Try {number}", number=number)

    def ending(self, state: Try, say: Translator) -> str:
        return say("**You solved the puzzle.**") if state.solved else say("**The puzzle is not solved.**")


class PuzzleRanking(Ranking[Try]):
    """Ranks people by the days that they solved, which a row keeps as wins, and then by the fewest tries at those."""

    order = later("Most puzzles solved first, then fewest tries.")
    export_name = "puzzle_standings"

    def earned(self, state: Try, outcome: Outcome, seat: int) -> None:
        """Returns nothing, since one try earns nothing by itself. The day's mode adds `for_a_solve` instead."""

    def for_a_solve(self, name: str, tries: int) -> Standing:
        """Returns what a solved day adds to a person's row: a win, and its tries, each of which counts as a game."""
        return Standing(name, wins=1, played=tries, score=A_WIN - tries)

    def figures(self, standing: Standing, say: Translator) -> str:
        solved = say.plural("{number} puzzle", "{number} puzzles", standing.wins)
        return say.plural("{puzzles} in {number} try", "{puzzles} in {number} tries", standing.played, puzzles=solved)

    def export(self, standing: Standing) -> Json:
        return {"days_solved": standing.wins, "tries": standing.played}


class Puzzle(Game[Try, Rules]):
    """Plays one try at a date's puzzle. Its board is drawn by its modes, which are in bot/puzzle/days.py."""

    emoji = "🧩"
    command = "/daily"
    state_type = Try
    rules_type = Rules
    seats = range(1, 2)
    actions = Action
    words = screens.MOVES
    synonyms = {"puzzle": "daily"}
    what_to_type = later("Type `hit` or `stay`.")
    on_timeout = on_quit = Action.STAY
    has_winners = has_luck = False
    coach = DailyCoach()
    practice_button = screens.PRACTISE

    def start(self, chosen: Rules, seats: int) -> Try:
        return rules.start(chosen.date, shoes.shoe(chosen.date))

    def play(self, state: Try, seat: int, action: GameAction, draw: Draw) -> Try:
        return rules.play(state, action)

    def to_move(self, state: Try) -> Sequence[int]:
        return [0] if state.hand else []

    def outcome(self, state: Try) -> Outcome | None:
        """Returns, once the try is over, minus the number of hands that it did not win. So a solve scores 0."""
        return None if state.hand else Outcome((state.won - state.hands,))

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
        """Returns the work of making this date's shoe, or None if it has been made."""
        return None if shoes.is_made(chosen.date) else lambda: shoes.shoe(chosen.date)

    def result(self, state: Try, outcome: Outcome) -> Json:
        return {"shoe": list(state.shoe), "hands": state.hands, "hands_won": state.won, "solved": state.solved}

    def holding(self, state: Try, seat: int) -> Json:
        return {"date": state.date.isoformat(), "hands_won": state.won, "your_cards": state.hand and state.hand.cards}


class DailyPuzzle(Puzzle):
    """Plays the puzzle as it counts, with a leaderboard and a streak."""

    kind = "daily"
    title = later("Daily puzzle")
    ranking: PuzzleRanking = PuzzleRanking()
    has_share = True
    play_button = screens.PLAY

    def count(self, so_far: Counts, state: Try, seat: int) -> Counts:
        """Returns a person's counts with this try added, and with their streak moved on if it solved the puzzle."""
        counts = {**so_far, "tries": so_far.get("tries", 0) + 1}
        return streaks.with_solved(counts, state.date) if state.solved else counts

    def export_counts(self, counts: Counts, today: datetime.date) -> Json:
        last = counts.get("last_solved")
        figures = {name: counts.get(name, 0) for name in ("solved", "tries", "streak", "longest_streak")}
        figures["streak"] = streaks.present(counts, today)
        return figures | {"last_solved": datetime.date.fromordinal(last).isoformat() if last else None}

    def describe_counts(self, counts: Counts, today: datetime.date, say: Translator) -> str:
        """Returns a person's solves and tries in words and, once they have solved one, their streak."""
        solved, streak = counts.get("solved", 0), streaks.present(counts, today)
        told = say("Puzzles solved: {number}", number=solved)
        told += " · " + say.plural("{number} try in all", "{number} tries in all", counts["tries"])
        in_a_row = say(
            "Days in a row: {streak} (best {longest})", streak=streak, longest=counts.get("longest_streak", 0)
        )
        return f"{told}\n{in_a_row}" if solved else told


class PracticePuzzle(Puzzle):
    """Plays the puzzle as practice, which counts for nothing."""

    kind = "practice"
    title = later("Puzzle practice")
    is_listed = is_counted = False
