"""Every mode that a stored table can have. A table whose mode is not listed here cannot be read."""

from bot.days.puzzle import Day, Practice
from bot.days.week import PracticeRun, WeekRun
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.tables.mode import Mode, OneGame, Sitting

MODES: tuple[type[Mode], ...] = (OneGame, Sitting, Match, Challenge, Day, Practice, WeekRun, PracticeRun)
