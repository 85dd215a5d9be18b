"""In dice, a player gets as close to the goal as they can without passing it, against others or alone."""

from bot.games.dice.game import Competition, Solo

COMPETITION = Competition()
SOLO = Solo()
