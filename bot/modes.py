"""Lists every mode that a table can have, and every game that stores something of its own.

A stored table whose mode is not listed here cannot be read.
"""

from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.piles.data import PilesData
from bot.piles.practice import PracticeRun
from bot.piles.runs import WeekRun
from bot.piles.shared_dice import SharedDiceRun
from bot.puzzle.data import PuzzleData
from bot.puzzle.days import Day, Practice
from bot.results.game_data import GameData
from bot.sittings import Sitting
from bot.tables.table import Mode, OneGame

MODES: tuple[type[Mode], ...] = (OneGame, Sitting, Match, Challenge, Day, Practice, WeekRun, PracticeRun, SharedDiceRun)

GAME_DATA: dict[str, GameData] = {"daily": PuzzleData(), "piles": PilesData()}  # By the kind of game.
