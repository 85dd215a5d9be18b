"""The daily puzzle: blackjack from a shoe that is face up, where every hand must be won."""

from bot.games.daily.game import DailyPuzzle, PracticePuzzle

DAILY = DailyPuzzle()
PRACTICE = PracticePuzzle()
