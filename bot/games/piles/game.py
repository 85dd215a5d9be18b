"""Presents Piles to the rest of the bot."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from bot import text
from bot.games.chance import Draw
from bot.games.coach import Coach, Counts, Decision
from bot.games.game import Game, Json
from bot.games.moves import By, GameAction, Outcome
from bot.games.piles import advice, odds, rules, screens
from bot.games.piles.rules import RUNS_THAT_COUNT, Action, Rules, Run
from bot.games.piles.screens import PilesView
from bot.games.ranking import Ranking, Standing
from bot.games.view import Player
from bot.i18n import Translator, later
from bot.periods import Period


class PilesCoach(Coach[Run, Rules]):
    """Gives hints and grades moves by the points that best play expects."""

    no_hints = None
    grades_in_points = True

    def hint(self, state: Run, seat: int, say: Translator) -> str:
        return advice.hint(state, say)

    def chances(self, state: Run, seat: int) -> Mapping[GameAction, float]:
        """Returns the points to expect from each move. Piles has no win to have a share of."""
        return odds.choices(state)

    def decision(self, decision: Decision[Run], say: Translator) -> str:
        return advice.decision(decision.position, decision.move.action, say)

    def better(self, decision: Decision[Run], say: Translator) -> str:
        return advice.better(advice.as_mistake(decision, decision.position), say)

    def ending(self, state: Run, say: Translator) -> str:
        return "**" + say("You scored {points}", points=text.whole_points(state.score, say)) + "**"


class PilesRanking(Ranking[Run]):
    """Ranks people by their week's total. It has rows only for weeks, which bot/piles/week.py keeps."""

    order = later("Everyone's best five runs of seven count. The highest total is champion.")
    default_period = Period.WEEK
    export_name = "piles_standings"
    note_on_reset = later("Piles stays as it is, and so does everyone's own `/stats`.")

    def earned(self, state: Run, outcome: Outcome, seat: int) -> None:
        """Returns nothing, since a run counts through its player's week."""

    def figures(self, standing: Standing, say: Translator) -> str:
        points = text.whole_points(standing.score, say)
        if standing.played > RUNS_THAT_COUNT:
            return say("{points}, best 5 of {number} runs", points=points, number=standing.played)
        return say.plural("{points} in {number} run", "{points} in {number} runs", standing.played, points=points)

    def export(self, standing: Standing) -> Json:
        return {"runs": standing.played, "total": standing.score}

    def period_to_open(self, asked: Period) -> Period:
        return Period.WEEK


class Piles(Game[Run, Rules]):
    """Plays one run of Piles. Its board is drawn by its modes, which are in bot/piles/."""

    emoji = "🗼"
    command = "/piles"
    state_type = Run
    rules_type = Rules
    seats = range(1, 2)
    actions = Action
    words = screens.MOVES
    synonyms = {f"pile {action}": action.value for action in rules.ONTO}  # They serve Piles together too.
    what_to_type = later("Type a pile's letter, `roll` or `stand`.")
    on_timeout = on_quit = Action.STAND  # Neither is ever made: a run has no clock, and Quit puts it aside.
    has_winners = False
    coach = PilesCoach()
    practice_button = screens.PRACTISE

    def start(self, chosen: Rules, seats: int) -> Run:
        return Run()

    def play(self, state: Run, seat: int, action: GameAction, draw: Draw) -> Run:
        return rules.play(state, action, draw)

    def to_move(self, state: Run) -> Sequence[int]:
        return [] if state.over else [0]

    def outcome(self, state: Run) -> Outcome | None:
        return Outcome((state.score,)) if state.over else None

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Put each die on one of four piles, and get them all to 21.\n"
            "Your best five runs of the week can make you this server's champion.\n"
            "A pile closes at 21, and scores nothing above it. Once every pile has 18 or more, you may stand."
        )

    def notes(self, view: PilesView, say: Translator) -> list[str]:
        start = say("Each pile starts at 10 plus a die of its own. With only one open, the die goes there for you.")
        return [start, say(screens.SCORING), say("A run opens each day, and keeps until the week ends.")]

    def step(self, state: Run) -> int:
        """Returns a number that rises as each die is rolled and placed, so that nobody places a die unseen."""
        return 2 * len(state.placed) + bool(state.die)

    def unasked_move(self, state: Run, seat: int, player: Player) -> tuple[GameAction, By] | None:
        """Returns the deal, a roll that can cost nothing, or the only open pile.

        It returns None if there is a choice.
        """
        action = rules.unasked_move(state)
        return (action, By.DEALER if action is Action.DEAL else By.AUTO) if action else None

    def is_dealing(self, state: Run, seat: int) -> bool:
        """Says whether the run's next move is made without asking its player, as the deal and a safe roll are."""
        return rules.unasked_move(state) is not None

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        """Returns the work of solving Piles, or None once it is solved."""
        return None if odds.is_solved() else odds.solve

    def result(self, state: Run, outcome: Outcome) -> Json:
        return {"piles": list(state.piles), "score": state.score}

    def holding(self, state: Run, seat: int) -> Json:
        return {"piles": state.piles, "die": state.die}


class PilesForTheWeek(Piles):
    """Plays Piles as it counts, with a leaderboard and a champion each week."""

    kind = "piles"
    # Translators: The name of the game in which each die is put on one of four piles.
    title = later("Piles")
    ranking = PilesRanking()
    has_share = True
    play_button = screens.PLAY

    def count(self, so_far: Counts, state: Run, seat: int) -> Counts:
        """Returns a person's counts with this run added: their runs, their points in all, and their best score."""
        counts = Counter(so_far) + Counter(runs=1, points=state.score)
        best_before = {"best_before": counts["best"]} if so_far else {}  # By it, a result knows a new best.
        return {**counts, **best_before, "best": max(state.score, counts["best"])}

    def export_counts(self, counts: Counts, today: date) -> Json:
        return {name: counts.get(name, 0) for name in ("runs", "points", "best")}

    def describe_counts(self, counts: Counts, today: date, say: Translator) -> str:
        return say.plural(
            "{number} run, with {best} points",
            "{number} runs · {average} points on average · {best} in the best one",
            counts["runs"],
            average=say.number(counts.get("points", 0) / counts["runs"], 1),
            best=counts["best"],
        )


class PilesForPractice(Piles):
    """Plays Piles as practice, which counts for nothing."""

    kind = "piles_practice"
    title = later("Piles practice")
    is_listed = is_counted = False
