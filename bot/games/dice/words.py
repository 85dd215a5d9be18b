"""What players type and tap in dice, and its own refusals."""

from bot.core.clicks import TableAction
from bot.core.language import later
from bot.core.moves import GameAction
from bot.core.refusals import Reason
from bot.core.screen import Button
from bot.games.dice.rules import Action, NoRoll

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

REFUSALS: dict[Reason, str] = {
    NoRoll.GOAL_REACHED: later("No more rolls: goal already reached. Sit back until the next game."),
    NoRoll.GOAL_EXCEEDED: later("No more rolls: goal already exceeded. Better luck in the next game."),
}
