"""Presents the two dice games to the rest of the bot."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date

from bot import text
from bot.games import art
from bot.games.chance import Draw
from bot.games.coach import Counts
from bot.games.dice import advice, news, odds, rules, screens, standings
from bot.games.dice.coach import CompetitionCoach, SoloCoach
from bot.games.dice.rules import SIDES, Action, Dice, GoalStatus, Order, OwnRules, Pace, Rules, SoloRules
from bot.games.dice.standings import DiceView
from bot.games.game import Game, Json
from bot.games.moves import By, GameAction, Outcome
from bot.games.ranking import RankingOfRivals
from bot.games.view import LastMove, Player, View
from bot.i18n import Translator, later
from bot.screen import Block, Button, Divider, Screen, lines

ENDINGS = {GoalStatus.SHORT: "short", GoalStatus.AT_GOAL: "at_goal", GoalStatus.EXCEEDED: "exceeded"}


class DiceGame(Game[Dice, OwnRules]):
    """Holds what the competition and the solo game have in common."""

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

    def count(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        """Returns a person's counts with this game's dice added to how often each face has come up."""
        return Counter(so_far) + Counter(f"face_{face}" for face in state.seats[seat].dice)

    def export_counts(self, counts: Counts, today: date) -> Json:
        return {"die_faces": times_by_face(counts)}


class Competition(DiceGame[Rules]):
    """Plays dice for two or more, in which the total nearest to the goal wins."""

    kind = "dice"
    title = later("Dice")
    emoji = "🎲"
    command = "/dice new"
    rules_type = Rules
    seats = range(2, 101)
    words = screens.IN_COMPETITIONS
    on_quit = Action.LEAVE
    follows = ("goal", "order")
    coach = CompetitionCoach()
    ranking = RankingOfRivals()
    computers = tuple(advice.ADVISERS)
    has_auto = True
    play_button = Button(later("Play dice"), "open-dice", "🎲", "primary")
    in_a_match = {"order": "free", "pace": "quick"}  # In seat order, a crowd would wait for one person.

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
        """Returns the work of solving such a table for exact odds, or None if that is done or too large to do."""
        return odds.preparation(seats, chosen.goal)

    def result(self, state: Dice, outcome: Outcome) -> Json:
        return {"totals": state.totals, "statuses": state.statuses}

    def unasked_move(self, state: Dice, seat: int, player: Player) -> tuple[Action, By] | None:
        return advice.unasked_move(state, seat, player)

    def computers_move_last(self, state: Dice) -> bool:
        """Says whether rolls are now a risk at quick pace. A computer's bust could end the game before anyone chose."""
        return state.quick and not state.dealing

    def is_dealing(self, state: Dice, seat: int) -> bool:
        return state.dealing

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        if rules.order is Order.SEATS:
            aim = say("Take turns. Closest to **{goal}** wins.", goal=rules.goal)
        else:
            aim = say("Closest to **{goal}** wins. Don't go over.", goal=rules.goal)
        if rules.pace is Pace.QUICK and rules.goal >= SIDES:
            aim += "\n" + say("I roll for everyone until the next die could go over.")
        return say("🎲 Who plays dice?"), aim

    def details(self, view: DiceView, seat: int | None, say: Translator) -> list[Block]:
        """Returns a person's own place and, at a crowded table, everyone's totals. A small table's board has it all."""
        is_a_match_of_many = view.in_match and len(view.roster) > 2
        if not standings.crowded(view) and not is_a_match_of_many:
            return []
        blocks: list[Block] = [] if seat is None else [lines(*standings.own_place(view, seat, say)), Divider()]
        if standings.crowded(view):
            blocks += [lines(*standings.everyone(view, say)), Divider()]
        return blocks

    def notes(self, view: DiceView, say: Translator) -> list[str]:
        """Returns lines on each computer's habit, and on the signs, Auto and time-outs or, afterwards, the tallies."""
        computers = {player.computer: player for player in reversed(view.players) if player.computer}
        told = [say(screens.HABITS[habit], name=text.name(player, say)) for habit, player in computers.items()]
        if view.open and view.state:
            told.append(say(standings.SIGNS))
            told.append(say("Tap **Auto** to have me play for you. **Leave** counts as a loss."))
            told.append(say("If your time runs out, you stand, and nobody waits for you until you tap again."))
        elif view.state:
            people = [player for player in view.players if player.user_id][: standings.MOST_ROWS]
            told += [f"{text.name(each, say)}: {text.tally(each.wins, each.losses, say)}" for each in people]
        return told

    def holds(self, state: Dice, seat: int) -> bool:
        return state.seats[seat].holds

    def recap(self, state: Dice, players: Sequence[Player], latest: Sequence[LastMove], say: Translator) -> list[str]:
        return news.deciding_rolls(state, players, latest, say)

    def receipt(self, view: DiceView, move: LastMove, say: Translator) -> str:
        """Returns the private answer to `/roll` or `/stand`: the die, if one was rolled, and the player's total."""
        seat = view.state.seats[move.seat]
        if move.action == Action.STAND:
            return say("✋ You stand on {total}.", total=seat.total)
        die = art.dice(seat.dice[-1:])
        if seat.total > view.state.goal:
            return say("You rolled {die} and went bust with {total}.", die=die, total=seat.total)
        return say("You rolled {die}. Your total is {total}.", die=die, total=seat.total)

    def farewell(self, view: DiceView, say: Translator) -> str:
        """Returns what to tell someone who leaves, which is a loss unless nobody ever rolls."""
        if view.state.void:
            return say("You left.")
        if view.state.nobody_has_rolled:
            return say("You left. That counts as a loss, unless nobody rolls.")
        return say("You left. That counts as a loss.")

    def turn_notice(self, view: DiceView, say: Translator) -> str | None:
        """Returns the ping for the player whose turn it is in seat order.

        Free order has no turns, so it returns None.
        """
        game, seat = view.state, view.awaited[0]
        if game.order is not Order.SEATS:
            return None
        return say(
            "{mention} your turn: roll or stand? You have {total} of {goal}.",
            mention=f"<@{view.players[seat].user_id}>",
            total=game.totals[seat],
            goal=game.goal,
        )


class Solo(DiceGame[SoloRules]):
    """Plays dice for one, with no win or loss. It counts how often the player ends at, short of, or past the goal."""

    kind = "solo"
    title = later("Solo dice")
    emoji = "🎯"
    command = "/dice solo"
    rules_type = SoloRules
    seats = range(1, 2)
    words = screens.ALONE
    what_to_type = later("Type `roll` or `stand`.")
    on_quit = Action.STAND
    follows = ("goal",)
    has_winners = is_listed = False
    coach = SoloCoach()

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

    def count(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        """Returns a person's counts with this game's dice added, and one more of the way that it ended."""
        return Counter(super().count(so_far, state, seat)) + Counter([ENDINGS[state.goal_status(seat)]])

    def export_counts(self, counts: Counts, today: date) -> Json:
        return _endings(counts) | super().export_counts(counts, today)

    def describe_counts(self, counts: Counts, today: date, say: Translator) -> str:
        return say("{at_goal} at goal, {short} short, {exceeded} exceeded", **_endings(counts))


def times_by_face(counts: Counts) -> list[int]:
    """Returns how often each face of the die has come up, from 1 to 6."""
    return [counts.get(f"face_{face}", 0) for face in range(1, SIDES + 1)]


def _endings(counts: Counts) -> Json:
    """Returns how many of a person's solo games ended short of the goal, at it, and past it."""
    return {name: counts.get(name, 0) for name in ENDINGS.values()}
