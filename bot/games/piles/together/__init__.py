"""In Piles together, a channel's players each play a run of Piles, and every die is the same for all."""

from bot.games.piles.together.game import PilesTogether

PILES_TOGETHER = PilesTogether()
