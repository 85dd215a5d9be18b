"""Twelve weeks of Piles in a server, through the real use cases: who is champion, and what cheating gains.

.venv/bin/python -m benchmarks.weeks [SEASONS]
"""

import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from random import Random
from statistics import fmean

from bot.db.connection import make_engine
from bot.db.migrate import migrate
from bot.errors import Refused
from bot.games import chance
from bot.games.piles import odds
from bot.games.piles.rules import GOAL, ONTO, RUNS_A_WEEK, Action
from bot.periods import DAY
from bot.results import champions
from bot.results.members import Members
from tests.croupier import GUILD, Croupier
from tests.piles.test_week import finish

MONDAY = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
PERFECT, CARELESS, SUNDAYS, CHEAT, SECOND_ACCOUNT = NAMES = range(1, 6)
TITLES = ["perfect", "careless", "careless, on Sundays only", "the cheat", "the cheat's second account"]


def careless(run):
    """Makes 21 if it can, and otherwise puts the die wherever it fits."""
    if not run.die:
        return Action.STAND
    return ONTO[max(run.open, key=lambda pile: (run.piles[pile] + run.die == GOAL, run.piles[pile] + run.die < GOAL))]


def play_all(club, person, choose, guild=GUILD):
    with suppress(Refused):
        while (table := club.private(person, "piles", guild=guild)).kind == "piles":
            finish(club, table, choose)


def cheat(club, day, week):
    """Plays as carelessly as the others, so that any gain is from the tricks."""
    finish(club, club.private(CHEAT, "piles_practice", guild=GUILD), careless)
    with suppress(Refused):
        if odds.expected(club.private(CHEAT, "piles", guild=GUILD).state.dealt) < odds.before_the_deal():
            club.move(CHEAT, "quit")  # In the hope of a better deal.
    for guild in (GUILD, GUILD + 1):
        play_all(club, CHEAT, careless, guild)
    play_all(club, SECOND_ACCOUNT, careless)
    if day == 4 and week % 4 == 3 and club.leaderboard(CHEAT, "piles", "week").own.place > 2:
        club.forget(CHEAT)  # In the hope of new runs.
        play_all(club, CHEAT, careless)


def season(club, crowns, totals):
    for week in range(12):
        for day in range(7):
            club.now = MONDAY + (7 * week + day) * DAY
            play_all(club, PERFECT, odds.best_move)
            play_all(club, CARELESS, careless)
            cheat(club, day, week)
        play_all(club, SUNDAYS, careless)
        for person in NAMES:
            own = club.leaderboard(person, "piles", "week").own
            assert not own or own.standing.played == RUNS_A_WEEK
            totals[person].append(own.standing.score if own else 0)
        crowns.update(list(club.run(champions.of_last_week, Members(), GUILD, club.now + DAY)))


if __name__ == "__main__":
    random, crowns, totals = Random(1), Counter(), defaultdict(list)
    chance.new_seed = lambda: random.randbytes(16).hex()
    for _ in range(seasons := int(sys.argv[1]) if sys.argv[1:] else 1):
        with tempfile.TemporaryDirectory() as folder:
            migrate(engine := make_engine(f"sqlite:///{folder}/weeks.db"))
            with Croupier(engine) as club:
                season(club, crowns, totals)
    print(f"| player | crowns in {12 * seasons} weeks | mean total |\n|---|---|---|")
    for person, title in zip(NAMES, TITLES, strict=True):
        print(f"| {title} | {crowns[person]} | {fmean(totals[person]):.1f} |")
