"""Presents Piles together to the rest of the bot."""

from collections.abc import Callable, Mapping, Sequence

from bot import text
from bot.games import art
from bot.games.chance import Draw
from bot.games.coach import Coach, Decision
from bot.games.game import Game, Json
from bot.games.moves import By, GameAction, Outcome
from bot.games.piles import advice, odds
from bot.games.piles import screens as run_screens
from bot.games.piles.rules import BEST_SCORE, Rules
from bot.games.piles.together import news, rules, screens
from bot.games.piles.together.rules import Action, Stage, Together
from bot.games.piles.together.screens import TogetherView
from bot.games.ranking import RankingOfRivals
from bot.games.view import LastMove, Player
from bot.i18n import Translator, later
from bot.screen import Screen


class TogetherCoach(Coach[Together, Rules]):
    """Gives no hints, and grades a seat's moves in points, as those of a run are."""

    grades_in_points = True

    def chances(self, state: Together, seat: int) -> Mapping[GameAction, float] | None:
        """Returns the points to expect from each of the seat's moves, or None if it has no choice to make."""
        return odds.choices(state.runs[seat]) if seat in state.waiting else None

    def decision(self, decision: Decision[Together], say: Translator) -> str:
        if decision.move.action == Action.LEAVE:
            return say("You left")
        return advice.decision(decision.position.runs[decision.move.seat], decision.move.action, say)

    def better(self, decision: Decision[Together], say: Translator) -> str:
        return advice.better(advice.as_mistake(decision, decision.position.runs[decision.move.seat]), say)


class PilesTogether(Game[Together, Rules]):
    """Plays Piles for a channel. It is played only in matches, whose own boards show a finished game."""

    kind = "piles_together"
    # Translators: The name of the game of Piles in which a channel's players all place the same die. Also a button.
    title = later("Piles together")
    emoji = "👥"
    command = "/dice piles"
    state_type = Together
    rules_type = Rules
    seats = rules.SEATS
    actions = Action
    words = screens.MOVES
    on_timeout = Action.STAND
    on_quit = Action.LEAVE
    coach = TogetherCoach()
    ranking = RankingOfRivals()
    computers = ("lowest pile",)
    is_listed = False
    play_button = run_screens.PLAY_TOGETHER
    needs_a_chosen_move = True
    games_in_a_match = 3
    pause = 8  # A result has every seat's piles to look at.
    best_score = BEST_SCORE

    def start(self, chosen: Rules, seats: int) -> Together:
        return rules.start(seats)

    def play(self, state: Together, seat: int, action: GameAction, draw: Draw) -> Together:
        return rules.play(state, seat, action, draw)

    def to_move(self, state: Together) -> Sequence[int]:
        return state.waiting

    def outcome(self, state: Together) -> Outcome | None:
        return state.outcome

    def board(self, view: TogetherView, say: Translator, typing: bool) -> Screen:
        return screens.in_play(view, say, typing)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Everyone puts the same die on one of their own four piles.\n"
            "Piles near 21 score, and the best score wins.\n"
            "A pile closes at 21, and scores nothing above it. Once all of yours have 18 or more, you choose: "
            "**Roll** takes the next die too, and **Stand** ends your game."
        )

    def round(self, state: Together) -> int:
        """Returns a number that rises with each question, so that each gets the full time and nobody answers unseen."""
        return 2 * len(state.dice) + (state.stage is not Stage.WHICH_PILE)

    def is_out(self, state: Together, seat: int) -> bool:
        """Says whether a seat has left. One that has stood can still win, and so still has something to give up."""
        return seat in state.left

    def preparation(self, chosen: Rules, seats: int) -> Callable[[], object] | None:
        """Returns the work of solving Piles, or None once it is solved."""
        return None if odds.is_solved() else odds.solve

    def result(self, state: Together, outcome: Outcome) -> Json:
        piles = [list(run.piles) for run in state.runs]
        return {"piles": piles, "scores": list(outcome.scores), "statuses": outcome.statuses}

    def holding(self, state: Together, seat: int) -> Json:
        return {"piles": state.runs[seat].piles, "die": state.runs[seat].die}

    def unasked_move(self, state: Together, seat: int, player: Player) -> tuple[Action, By] | None:
        """Returns a deal, the next die, the only open pile or a computer's move, and None if a person has a choice."""
        if forced := rules.forced_move(state, seat):
            return forced, By.AUTO if forced in rules.ONTO else By.DEALER
        return (rules.computers_move(state.runs[seat]), By.COMPUTER) if player.computer else None

    def timeout_move(self, state: Together, seat: int) -> Action:
        return rules.missed_move(state.runs[seat])

    def computers_move_last(self, state: Together) -> bool:
        """Says whether the board asks a question. A computer's row that had the die already would look like a lead."""
        return state.stage in (Stage.WHICH_PILE, Stage.ROLL_OR_STAND)

    def is_dealing(self, state: Together, seat: int) -> bool:
        return rules.forced_move(state, seat) is not None

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        return self.name(say), say("Everyone gets the same die, and puts it on one of their own four piles.")

    def notes(self, view: TogetherView, say: Translator) -> list[str]:
        """Returns lines on the start, scoring, the board's signs, time-outs and any computer's habit."""
        told = [
            say("Each pile starts at 10 plus a die of its own. With only one open, the die goes there for you."),
            say(run_screens.SCORING),
            say(screens.SIGNS),
            say("If your time runs out, the die goes on your lowest pile, or you stand. **Leave** counts as a loss."),
        ]
        if any(player.computer for player in view.players):
            told.append(say("A computer makes 21 if it can, or else 20, or else adds to its lowest pile."))
        return told

    def recap(
        self, state: Together, players: Sequence[Player], latest: Sequence[LastMove], say: Translator
    ) -> list[str]:
        return [*news.triumphs(state, players, say), *news.last_die(state, players, say)]

    def picture(self, state: Together, seat: int) -> str:
        return art.piles(state.runs[seat].piles)

    def receipt(self, view: TogetherView, move: LastMove, say: Translator) -> str:
        """Returns the private answer to `/roll` or `/stand`."""
        if move.action == Action.ROLL:
            return say("You take the next die.")
        return say("✋ You stand with {points}.", points=text.whole_points(view.state.runs[move.seat].score, say))
