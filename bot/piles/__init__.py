"""Holds Piles' week, practice, shared dice and champions. The rules of one run are in bot/games/piles/."""
