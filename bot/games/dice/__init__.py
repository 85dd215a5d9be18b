"""Dice: get as close to the goal as you can without passing it, against others or alone."""

from bot.games.dice.game import Competition, Solo

# Never in seat order, where a full table would wait for one person at a time.
IN_A_MATCH = {"order": "free", "pace": "quick"}
COMPETITION = Competition()
SOLO = Solo()
