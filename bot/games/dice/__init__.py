"""Dice: get as close to the goal as you can without passing it, against others or alone."""

from bot.games.dice.game import Competition, Solo

COMPETITION = Competition()
SOLO = Solo()
