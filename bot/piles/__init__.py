"""Holds what Piles has beyond one run: a week of runs, practice, and champions. Its rules are in bot/games/piles/."""
