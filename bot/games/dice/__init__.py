"""In dice, a player gets as close to the goal as they can without passing it, against others or alone."""

from bot.games.dice.game import Competition, Solo

# A match's games have these settings. They are never in seat order, where a crowd would wait for one person.
IN_A_MATCH = {"order": "free", "pace": "quick"}
COMPETITION = Competition()
SOLO = Solo()
