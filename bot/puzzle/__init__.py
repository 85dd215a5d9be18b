"""Holds what the puzzle has beyond one try: its days, practice, and solvers. Its rules are in bot/games/daily/."""
