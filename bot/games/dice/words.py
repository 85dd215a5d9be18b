"""What players type and tap in dice."""

from bot.clicks import TableAction
from bot.core.moves import GameAction
from bot.games.dice.rules import Action
from bot.i18n import later
from bot.screen import Button

# Translators: The name of a move in dice, as in "Advice: roll".
ALONE: dict[str, GameAction] = {later("roll"): Action.ROLL, later("stand"): Action.STAND, "stay": Action.STAND}
IN_COMPETITIONS = ALONE | {"pass": Action.STAND}

ROLL = Button(later("Roll"), Action.ROLL, "🎲", "primary")
# Translators: A button in dice. It means "not this round": the player may roll again in the next.
STAND = Button(later("Stand"), Action.STAND, "✋")
MY_TOTAL = Button(later("My total"), TableAction.DETAILS)

# Translators: A computer player's name, of ten letters at most. This one rolls whenever it is behind.
CHASER = later("Chaser")
CAUTIOUS = later("Cautious")
PERFECT = later("Perfect")

SYMBOLS = {
    "🎲": later("rolled in this round"),
    "✋": later("stood"),
    "🎯": later("is right on the goal"),
    "💥": later("went over the goal: bust"),
}
HABITS = {
    "chaser": later("{name} rolls whenever it is behind."),
    "cautious": later("{name} stops within three of the goal."),
    "perfect": later("{name} makes the best move that I know."),
}
