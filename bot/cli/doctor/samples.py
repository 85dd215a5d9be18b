"""Makes the largest of each kind of message that the bot can send in a channel, from games in a scratch database."""

import itertools
import tempfile
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.boards import notices
from bot.boards.screens import board
from bot.clicks import Click, TableAction
from bot.db.connection import make_engine
from bot.db.database import Database
from bot.db.migrate import migrate
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.games.daily import DAILY
from bot.games.dice import COMPETITION
from bot.games.piles import PILES
from bot.games.piles.odds import best_move
from bot.games.piles.together import PILES_TOGETHER
from bot.games.view import InChannel, InPrivate, Player
from bot.i18n import Translator
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.matches.queries import career
from bot.matches.rules import SEATS
from bot.matches.screens import in_stats
from bot.periods import Period
from bot.piles import day_scores
from bot.piles.day_scores import DayScore
from bot.piles.runs import WeekRun
from bot.puzzle.days import Day
from bot.puzzle.entries import Entry
from bot.results import history, leaderboard_screens, leaderboards, review, review_screens, stats
from bot.results.members import Members
from bot.schedule import posts
from bot.schedule.daily_figures import MOST_RUNS, DailyPost
from bot.screen import Screen
from bot.tables import lobby, moves, opening, sharing, store, turns
from bot.tables.board_state import Snapshot
from bot.tables.opening import Setup
from bot.tables.request import Person, Request
from bot.tables.view import TableView

PLAYER, SERVER, NAME = 1, 1, "A rehearsal by dicejack doctor"
Sample = Callable[[Translator], Screen]


async def samples(bot_id: int) -> dict[str, Sample]:
    """Plays games in a throw-away database, and returns a sample of each kind of message, by its name in the report.

    The only one who is mentioned in them is the bot itself.
    """
    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{folder}/rehearsal.db"))
        db = Database(engine)
        try:
            return await _Player(db).play(bot_id)
        finally:
            await db.close()


class _Player:
    """Plays games as one made-up person, by calling the use cases directly."""

    def __init__(self, db: Database) -> None:
        self._db, self._events = db, itertools.count(1)

    async def play(self, bot_id: int) -> dict[str, Sample]:
        """Plays and stores the games that the samples need, and returns each sample by its name in the report."""
        big = await self._open(Setup(COMPETITION, {}, Match.of(2), computers=SEATS[-1] - 1), channel_id=1)
        crowded = await self._click(lobby.act, big, TableAction.START)
        between = await self._click(moves.switch_auto, replace(crowded, step=0))
        podium = between
        while podium.open:
            podium = await self._db.write(_next_game, big.id)
        small = await self._open(Setup(COMPETITION, {"goal": 50}, computers=7), channel_id=2)
        small = await self._click(lobby.act, small, TableAction.START)
        for _ in range(8):
            small = await self._click(moves.play, small, "roll")
        together, together_over = await self._play_together()
        rival = [Person(bot_id, NAME)]
        challenge = await self._open(Setup(COMPETITION, {}, Challenge.of(3), invited=rival), channel_id=3)
        puzzle = await self._open(Setup(DAILY, mode=Day()), channel_id=None)

        run = finished = await self._open(Setup(PILES, mode=WeekRun()), channel_id=None)
        while finished.open:
            finished = await self._click(moves.play, finished, best_move(finished.state))
        result, *_ = await self._db.read(history.at_table, PLAYER, big.id)
        games = [review.replay(await self._db.read(history.record_text, result.game_id)).of_seat(result.seat)]
        theirs = await self._db.read(stats.of_person, PLAYER, SERVER, now())
        matches = await self._db.read(career, PLAYER, PLAYER)
        ranking = await self._db.read(
            leaderboards.leaderboard, Members(), PLAYER, SERVER, leaderboards.Page("piles", Period.WEEK), now()
        )
        solvers = [Entry(SERVER, 1, DAILY.kind, PLAYER, NAME, 1, tries=2, seconds=90, streak=12)] * 9
        runs = day_scores.Day({number: DayScore(NAME, [20 - number], True) for number in range(MOST_RUNS)}, more=9)
        monday = DailyPost(now(), now(), runs, [Player(NAME)], ranking.rows * 3, solvers, 12, [NAME], ranking.rows * 3)
        return {
            "A lobby of 100": _board(big),
            "A round of 100 players": _board(crowded),
            "A round of 8, with dice": _board(small),
            "Between two games": _board(between),
            "A podium": _board(podium),
            "Piles together, with 100 tiles": _board(together),
            "A result of Piles together": _board(together_over),
            "A challenge": _board(challenge),
            "A ping": partial(notices.ping, challenge),
            "A plain notice": partial(notices.resumed, small),
            "The puzzle, with cards": _board(puzzle),
            "A run of Piles": _board(run),
            "A run's result": _board(finished),
            "A shared puzzle": lambda say: sharing.to_post(puzzle, NAME, say, SERVER),
            "A shared run": lambda say: sharing.to_post(finished, NAME, say, SERVER),
            "The welcome": partial(posts.welcome, 1),
            "A week's first post": partial(posts.daily, monday),
            "Game night's call": partial(notices.ping, replace(big, pinged_role=bot_id)),
            "A leaderboard": partial(leaderboard_screens.leaderboard, ranking, NAME),
            "Stats": lambda say: stats.page(NAME, theirs, in_stats(matches, say), say),
            "A review, with a file": lambda say: review_screens.proof(games, say, can_attach=True),
        }

    async def _play_together(self) -> tuple[TableView, TableView]:
        """Plays a game of Piles together at a full table, and returns its last board and its result."""
        setup = Setup(PILES_TOGETHER, {}, Match.of(2), computers=PILES_TOGETHER.seats[-1] - 1)
        view = last = await self._click(lobby.act, await self._open(setup, channel_id=4), TableAction.START)
        while view.awaited:
            last, view = view, await self._click(moves.play, view, best_move(view.state.runs[0]))
        return last, view

    async def _open(self, setup: Setup, channel_id: int | None) -> TableView:
        """Opens a table in this channel, or with None a private one, and returns its view."""
        request = Request(next(self._events), PLAYER, NAME, SERVER, channel_id or 0, now())
        location = InChannel(channel_id) if channel_id else InPrivate(PLAYER)
        return (await self._db.write(opening.open_table, request, {}, setup, location, None)).snapshot.view

    async def _click(self, use_case: Callable[..., Snapshot], view: TableView, *what: object) -> TableView:
        """Runs a use case as if the player had clicked on this view's board, and returns the table's new view."""
        request = Request(next(self._events), PLAYER, NAME, SERVER, 0, now(), Click("", view.id, view.step))
        return (await self._db.write(use_case, request, *what)).view


def _next_game(tx: Transaction, table_id: int) -> TableView:
    """Begins the next game of a table's match, saves the table, and returns its view."""
    table = store.by_id(tx, table_id)
    assert table
    turns.begin(tx, table, now())
    return store.save(tx, table, now()).view


def _board(view: TableView) -> Sample:
    """Returns a sample of this table's board, with every player shown as a person with a long name."""
    long_names = [replace(player, name=NAME, computer=None) for player in view.players]
    return lambda say: board(replace(view, players=long_names), say, typing=True)
