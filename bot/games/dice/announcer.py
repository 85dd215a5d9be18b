"""What is said around a competition."""

from bot import text
from bot.core.capabilities import Announcer
from bot.games.dice import screens, standings
from bot.games.dice.rules import Action, Dice, Order, Pace, Rules
from bot.games.dice.standings import DiceView
from bot.games.view import LastMove
from bot.i18n import Translator
from bot.screen import Block, Divider, lines


class DiceAnnouncer(Announcer[Dice, Rules]):
    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        if rules.order is Order.SEATS:
            aim = say("Take turns. Closest to **{goal}** wins.", goal=rules.goal)
        else:
            aim = say("Closest to **{goal}** wins. Don't go over.", goal=rules.goal)
        if rules.pace is Pace.QUICK:
            aim += "\n" + say("I roll for you until it gets risky.")
        return say("🎲 Who plays dice?"), aim

    def details(self, view: DiceView, seat: int | None, say: Translator) -> list[Block]:
        if not standings.crowded(view) and not (view.match and len(view.match.points) > 2):
            return []
        blocks: list[Block] = [] if seat is None else [lines(*standings.own_place(view, seat, say)), Divider()]
        if standings.crowded(view):
            blocks += [lines(*standings.everyone(view, say)), Divider()]
        return blocks

    def notes(self, view: DiceView, say: Translator) -> list[str]:
        computers = {player.computer: player for player in reversed(view.players) if player.computer}
        told = [say(screens.HABITS[habit], name=text.name(player, say)) for habit, player in computers.items()]
        if view.open and view.state:
            told.append(say("**Auto** plays for you. **Leave** counts as a loss."))
        elif view.state:
            people = [player for player in view.players if player.user_id][: standings.MOST_ROWS]
            told += [f"{text.name(each, say)}: {text.tally(each.wins, each.losses, say)}" for each in people]
        return told

    def recap(self, view: DiceView, say: Translator) -> list[str]:
        return standings.standings(view, say)

    def receipt(self, view: DiceView, move: LastMove, say: Translator) -> str:
        seat = view.state.seats[move.seat]
        if move.action == Action.STAND:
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
