"""In Piles, each die goes on one of four piles, and each pile scores by how near it ends to 21."""

from bot.games.piles.game import PilesForPractice, PilesForTheWeek

PILES = PilesForTheWeek()
PILES_PRACTICE = PilesForPractice()
