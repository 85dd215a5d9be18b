"""Provides the buttons that every table has, and the functions that put a button on a screen."""

from bot.clicks import Click, TableAction
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.screen import Button, Row

# Until `on` or `to_open` puts a button on a screen, its label is in English and its target is just its action.
JOIN = Button(later("Join"), TableAction.JOIN, "🙋", "success")
LEAVE = Button(later("Leave"), TableAction.LEAVE)
ADD_COMPUTER = Button(later("Add computer"), TableAction.ADD_COMPUTER, "🤖")
REMOVE_COMPUTER = Button(later("Remove computer"), TableAction.REMOVE_COMPUTER)
CANCEL = Button(later("Cancel"), TableAction.CANCEL, style="danger")
ACCEPT = Button(later("Accept"), TableAction.ACCEPT, "⚔️", "success")
DECLINE = Button(later("Decline"), TableAction.DECLINE)
START = Button(later("Start"), TableAction.START, style="primary")
HINT = Button(later("Hint"), TableAction.HINT)
QUIT = Button(later("Quit"), TableAction.QUIT)
# Leave during a game has another action than a lobby's, so that a late tap on the lobby's cannot cost the game.
WALK_OUT = Button(later("Leave"), TableAction.QUIT, "🏳️", "danger")
RULES = Button(later("Rules"), TableAction.RULES)
MY_PLACE = Button(later("Standings"), TableAction.DETAILS)
AGAIN = Button(later("Play again"), TableAction.AGAIN, "🔁", "primary")
NEW_GAME = Button(later("New game"), TableAction.AGAIN, style="primary")  # It stands for AGAIN if nothing was played.
TRY_AGAIN = Button(later("Try again"), TableAction.TRY_AGAIN, "🔁", "primary")
SHARE = Button(later("Share"), TableAction.SHARE, "📣", "primary")
RESUME = Button(later("Continue"), TableAction.RESUME, style="primary")
REVIEW = Button(later("Review"), TableAction.REVIEW, "🔍")


def on(view: AnyView, say: Translator, *buttons: Button) -> list[Button]:
    """Returns these buttons for a table's board: translated, and with the table and its present step in their ids."""
    return [
        Button(say(button.label), Click(button.target, view.id, view.step).id, button.emoji, button.style)
        for button in buttons
    ]


def to_open(button: Button, say: Translator, mark: int = 0) -> Button:
    """Returns a button that belongs to no table, translated and with its id.

    A `mark` goes into the id, to say what the button is about, or so that the bot can find its post again.
    """
    return Button(say(button.label), Click(button.target, mark).id, button.emoji, button.style)


def after_a_game(view: AnyView, say: Translator, *more: Button) -> list[Row]:
    """Returns a result's two rows of buttons.

    Play again is last, where no move was, so a late tap cannot land on it.
    """
    return [Row(on(view, say, REVIEW, *more, RULES)), Row(on(view, say, AGAIN))]


def my_place_in_a_match(view: AnyView) -> list[Button]:
    """Returns a list with Standings for a game's board, if its match has points that the board has no room for."""
    return [MY_PLACE] if view.in_match and view.number > 1 and len(view.roster) > 2 else []


def auto(view: AnyView, say: Translator) -> Button:
    """Returns a table's Auto button. In place of a step, its id has a bit for each seat that is on Auto now."""
    seats_on_auto = sum(2**seat for seat, player in enumerate(view.players) if player.auto)
    return Button(say("Auto"), Click(TableAction.AUTO, view.id, seats_on_auto).id)
