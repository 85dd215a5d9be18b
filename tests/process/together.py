"""People at Piles together who know only what is on its board, and a note of what that board showed."""

import asyncio
import json
import re
import time
from collections import defaultdict
from random import Random
from typing import NamedTuple

from bot import clicks
from bot.games import GAMES
from bot.games.piles.rules import Run
from bot.games.piles.together.rules import computers_move
from bot.results import records
from bot.tables.table import STEPS_A_GAME
from tests.process.stage import boards, button, labels
from tests.standin.models import is_card, text_of

PATIENCE = 4  # Seconds after which a move that the board does not show is made again.


class GridRow(NamedTuple):
    piles: tuple[int, ...]
    sign: str


def grid_of(message):
    """The rows of a game in play, by name."""
    rows = re.findall(r"(?m)^`([\d\xa0]{11})` `[^`]+` (⏳|✅|🎲|▫️|✋|🏁|💤|🏳️) (.+)$", text_of(message))
    return {name: GridRow(tuple(map(int, piles.split())), sign) for piles, sign, name in rows}


def choice_of(name, board):
    """The label that this person would tap, choosing as a computer does, or None if the board does not ask them."""
    if not (row := grid_of(board).get(name)) or row.sign not in "⏳💤":
        return None
    die = re.search(r"Add (\d) to a pile", text_of(board))
    if not die and min(row.piles) < 18:
        return None
    return computers_move(Run(row.piles, die=die and int(die[1]))).title()


def step_of(board):
    return clicks.parse(button(board, labels(board)[0])).number


def rows_in(record):
    """Every seat's piles at every moment of a stored game."""
    return {run.piles for state, _ in (*record.positions(), (record.state, None)) for run in state.runs}


class Evening:
    """Plays the match in a stage's channel. `thinking` gives the seconds that each choice takes."""

    def __init__(self, stage, thinking, typing=0.0):
        self.stage, self.fake, self.thinking, self.typing = stage, stage.fake, thinking, typing
        self.random, self.taps, self.words, self.repeated = Random(1), [], 0, 0
        self.went_back, self.rows_shown = 0, defaultdict(set)
        self.first_shown, self.last_move = {}, {}  # By step: when it was first on a board, and last answered.
        self._furthest, self._changed, self.is_over = (0, 0), asyncio.Event(), False
        self.fake.on_shown = self._see

    def _see(self, message):
        if message.channel is not self.stage.room or not is_card(message) or message.ephemeral or not labels(message):
            return
        grid, step = grid_of(message), step_of(message)
        self.is_over |= "Play again" in labels(message)
        progress = step, sum(row.sign != "⏳" for row in grid.values()) if grid else 99 * (step >= STEPS_A_GAME)
        self.went_back += progress < self._furthest
        self._furthest = max(self._furthest, progress)
        self.first_shown.setdefault((step, not grid), time.perf_counter())
        self.rows_shown[step // STEPS_A_GAME] |= {row.piles for row in grid.values()}
        self._changed.set()
        self._changed = asyncio.Event()

    async def open(self, host, *others, games=3, **options):
        board = (await self.fake.slash(host, self.stage.room, "dice piles", games=games, **options)).message
        await asyncio.gather(*(self.fake.click(person, board, "Join") for person in others))
        await self.fake.quiet(1)
        if "starts_in" not in options:
            await self.fake.click(host, board, "Start")

    async def play(self, *people):
        await asyncio.gather(*map(self._play, people))

    async def _play(self, person):
        answered, answered_at = None, 0
        while not self.is_over:
            board = boards(self.stage.room)[-1]
            is_new = step_of(board) != answered
            if choice_of(person.name, board) and (is_new or time.perf_counter() > answered_at + PATIENCE):
                self.repeated += not is_new
                answered = step_of(board)
                await asyncio.sleep(self.thinking())
                await self._move(person, answered, is_new)
                answered_at = time.perf_counter()
            else:
                await asyncio.wait([changed := asyncio.create_task(self._changed.wait())], timeout=1)
                changed.cancel()

    async def _move(self, person, step, is_new):
        board = boards(self.stage.room)[-1]
        if step_of(board) != step or not (label := choice_of(person.name, board)):
            return
        if is_new:  # A move that had to be made again is part of the wait.
            self.last_move[step] = time.perf_counter()
        if self.random.random() < self.typing:
            self.words += 1
            await self.fake.say(person, self.stage.room, label)
        else:
            self.taps.append(await self.fake.click(person, board, label, wait=False))

    def waits(self):
        """The seconds from each question's last answer to the next question, or to the result."""
        return [
            min(at for key, at in self.first_shown.items() if key > (step, False)) - moved
            for step, moved in self.last_move.items()
        ]

    def rows_lost(self):
        """The piles that a board showed, and that are in no stored game."""
        stored = [records.verify(json.loads(row["record"]), GAMES) for row in self.stage.dump()["games"]]
        by_game = {record.in_match.match_game: rows_in(record) for record in stored}
        return [row for game, rows in self.rows_shown.items() for row in rows - by_game.get(game, set())]
