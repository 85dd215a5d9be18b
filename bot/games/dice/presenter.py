"""How the dice games read, beyond their boards."""

from datetime import date

from bot.core import art
from bot.core.language import Translator, later
from bot.core.presenter import Presenter
from bot.core.refusals import Reason
from bot.core.screen import Block, Divider, Screen, lines
from bot.core.tally import Decision, Tally
from bot.core.view import Deed, View
from bot.games.dice import boards, counts, hints, standings, words
from bot.games.dice.rules import Action, Dice, Order, OwnRules, Pace, Rules, SoloRules, Standing
from bot.games.dice.standings import DiceView

_DECISIONS: dict[str, str] = {
    Action.ROLL: later("Round {round}: roll on {total}"),
    Action.STAND: later("Round {round}: stand on {total}"),
    Action.LEAVE: later("Round {round}: leave on {total}"),
}
_ENDINGS = {
    Standing.SHORT: later("**Short of goal.**"),
    Standing.AT_GOAL: later("**At goal.**"),
    Standing.EXCEEDED: later("**Exceeded goal.**"),
}


class DicePresenter(Presenter[Dice, OwnRules]):
    def refusal(self, reason: Reason, say: Translator) -> str:
        return say(words.REFUSALS[reason])

    def hint(self, state: Dice, seat: int, say: Translator) -> str:
        return hints.hint(state, seat, say)

    def decision(self, decision: Decision[Dice], say: Translator) -> str:
        game, move = decision.position, decision.move
        return say(_DECISIONS[move.action], round=game.round, total=game.totals[move.seat])


class CompetitionPresenter(DicePresenter[Rules]):
    title = later("Dice")
    emoji = "🎲"
    command = "/dice new"
    colour = "#ffc857"

    def board(self, view: DiceView, say: Translator, typing: bool) -> Screen:
        return boards.result(view, say) if view.state.over else boards.in_play(view, say, typing)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "**🎲 Dice** {dice}\n"
            "Each round, **roll** or **stand**. The total closest to {goal} wins, and past it you are bust.\n"
            "-# Standing skips that round only. The game ends when nobody rolls.\n"
            "`/dice new` `/dice match`\n`/dice challenge` `/dice solo`",
            dice=art.dice([6, 5, 4]),
            goal=rules.goal,
        )

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        if rules.order is Order.SEATS:
            aim = say("Take turns to get near **{goal}**, but don't pass it.", goal=rules.goal)
        else:
            aim = say("Get near **{goal}**, but don't pass it.", goal=rules.goal)
        if rules.pace is Pace.QUICK:
            aim += "\n" + say("The safe rolls are made for you.")
        return say("🎲 Dice · goal {goal}", goal=rules.goal), aim

    def details(self, view: DiceView, seat: int | None, say: Translator) -> list[Block]:
        blocks: list[Block] = [] if seat is None else [lines(*standings.own_place(view, seat, say)), Divider()]
        if standings.crowded(view):
            blocks += [lines(*standings.everyone(view, say)), Divider()]
        return blocks

    def recap(self, view: DiceView, say: Translator) -> list[str]:
        return standings.standings(view, say)

    def receipt(self, view: DiceView, deed: Deed, say: Translator) -> str:
        seat = view.state.seats[deed.seat]
        if deed.action == Action.STAND:
            return say("✋ You stand on {total} for this round.", total=seat.total)
        if seat.total > view.state.goal:
            return say("🎲 You rolled a {face}: {total}, bust.", face=seat.dice[-1], total=seat.total)
        return say("🎲 You rolled a {face}: {total}.", face=seat.dice[-1], total=seat.total)

    def farewell(self, view: DiceView, say: Translator) -> str:
        if view.state.void:
            return say("You left.")
        if view.state.untouched:
            return say("You left. That counts as a bust if anyone rolls; if nobody does, the game is void.")
        return say("You left. That counts as a bust.")

    def turn_notice(self, view: DiceView, say: Translator) -> str | None:
        game, seat = view.state, view.awaited[0]
        if game.order is not Order.SEATS:
            return None
        return say(
            "{mention} your turn: roll or stand? You have {total} of {goal}.",
            mention=f"<@{view.players[seat].user_id}>",
            total=game.totals[seat],
            goal=game.goal,
        )

    def review_footnote(self, state: Dice, say: Translator) -> str:
        if state.for_points:
            return say("Moves are not graded in a match of three or more, where every place counts.")
        return say(
            "A shared win is split between its winners. Moves are graded only while three players or fewer are in."
        )


class SoloPresenter(DicePresenter[SoloRules]):
    title = later("Solo dice")
    emoji = "🎯"
    command = "/dice solo"

    def board(self, view: View[Dice, SoloRules], say: Translator, typing: bool) -> Screen:
        return boards.solo(view, say)

    def guide(self, rules: SoloRules, say: Translator) -> None:
        """The competition's paragraph covers it."""

    def review_footnote(self, state: Dice, say: Translator) -> str:
        return say(_ENDINGS[state.standing(0)])

    def counts(self, tally: Tally, today: date, say: Translator) -> str:
        return say("{at_goal} at goal, {short} short, {exceeded} exceeded", **counts.endings(tally.counts))
