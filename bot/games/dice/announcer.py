"""What is said around a competition."""

from bot.core.capabilities import Announcer
from bot.core.language import Translator
from bot.core.screen import Block, Divider, lines
from bot.core.view import Deed
from bot.games.dice import standings
from bot.games.dice.rules import Action, Dice, Order, Pace, Rules
from bot.games.dice.standings import DiceView


class DiceAnnouncer(Announcer[Dice, Rules]):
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
            return say("You left. That counts as a loss, unless nobody rolls.")
        return say("You left. That counts as a loss.")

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
