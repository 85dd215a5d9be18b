from bot.play.view import View
from bot.screens import blackjack, dice
from bot.screens.screen import Screen


def board(view: View, words: bool) -> Screen:
    match view.table.kind:
        case "dice":
            return dice.competition(view, words)
        case "solo":
            return dice.solo(view)
        case "blackjack":
            return blackjack.sitting(view)
