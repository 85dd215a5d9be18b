"""The daily puzzle is blackjack from a shoe that is face up, in which every hand must be won."""

from bot.games.daily.game import DailyPuzzle, PracticePuzzle

DAILY = DailyPuzzle()
PRACTICE = PracticePuzzle()
