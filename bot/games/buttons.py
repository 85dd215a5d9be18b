"""Buttons for a board: those that every table has, and a way to aim a game's own at its table."""

from bot.clicks import Click, TableAction
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.screen import Button, Row

# Until a button is put on a board, its target is just its action.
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
WALK_OUT = Button(
    later("Leave"), TableAction.QUIT, "🏳️", "danger"
)  # The lobby's Leave must not work once the game is on.
RULES = Button(later("Rules"), TableAction.RULES)
MY_PLACE = Button(later("Standings"), TableAction.DETAILS)
AGAIN = Button(later("Play again"), TableAction.AGAIN, "🔁", "primary")
NEW_GAME = Button(later("New game"), TableAction.AGAIN, style="primary")  # Where none was played.
TRY_AGAIN = Button(later("Try again"), TableAction.TRY_AGAIN, "🔁", "primary")
SHARE = Button(later("Share"), TableAction.SHARE, "📣", "primary")
RESUME = Button(later("Continue"), TableAction.RESUME, style="primary")
REVIEW = Button(later("Review"), TableAction.REVIEW, "🔍")


def on(view: AnyView, say: Translator, *buttons: Button) -> list[Button]:
    """The buttons, translated, and made for this table as it stands now."""
    return [
        Button(say(button.label), Click(button.target, view.id, view.step).id, button.emoji, button.style)
        for button in buttons
    ]


def after_a_game(view: AnyView, say: Translator, *more: Button) -> list[Row]:
    """Play again is in the last row, where no move was, so that a late tap cannot land on it."""
    return [Row(on(view, say, REVIEW, *more, RULES)), Row(on(view, say, AGAIN))]


def todays_puzzle(say: Translator, mark: int = 0) -> Button:
    """`mark` tells the post that it is on from others, so that the bot can find that again."""
    return Button(say("Today's puzzle"), Click("open-puzzle", mark).id, "🧩", "primary")


def play_piles(say: Translator) -> Button:
    return Button(say("Play Piles"), Click("open-piles").id, "🗼", "primary")


def to_play(say: Translator, *kinds: str) -> list[Button]:
    """One for each of those games, that opens it for whoever taps."""
    known = {
        "dice": Button(say("Play dice"), Click("open-dice").id, "🎲", "primary"),
        "blackjack": Button(say("Play blackjack"), Click("open-blackjack").id, "🃏", "primary"),
        "piles": play_piles(say),
        "daily": todays_puzzle(say),
    }
    return [known[kind] for kind in kinds if kind in known]


def practice(say: Translator) -> Button:
    return Button(say("Practice"), Click("open-practice").id)


def auto(view: AnyView, say: Translator) -> Button:
    seats_on_auto = sum(2**seat for seat, player in enumerate(view.players) if player.auto)
    return Button(say("Auto"), Click(TableAction.AUTO, view.id, seats_on_auto).id)
