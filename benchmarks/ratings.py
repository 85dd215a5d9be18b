"""Whether the leaderboard orders styles of play as their points do, over evenings of matches.

.venv/bin/python -m benchmarks.ratings
"""

import itertools
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean
from unittest.mock import patch

from bot.db.connection import make_engine
from bot.db.migrate import migrate
from bot.games import chance
from bot.games.dice import advice
from bot.tables.turns import PAUSE
from tests.croupier import Croupier

STYLES = {
    "always roll": lambda game, seat: True,
    "stand at 18": lambda game, seat: game.totals[seat] < 18,
    "`perfect`": advice.perfect,
}
EVENINGS, MATCHES, GAMES = 3, 5, 15


def evening(club, seats, seed, matches=MATCHES):
    """By style: each of its players' points a game, and rating."""
    styles, found = dict(zip(range(1, seats + 1), itertools.cycle(STYLES), strict=False)), defaultdict(list)
    seeds, points, games = (f"{seed} {n}" for n in itertools.count()), defaultdict(float), 0
    with patch.object(chance, "new_seed", seeds.__next__):
        for _ in range(matches):
            table = club.match(*styles, games=GAMES)
            while table.open:
                if table.awaited:
                    user = table.players[seat := table.awaited[0]].user_id
                    table = club.move(user, "roll" if STYLES[styles[user]](table.state, seat) else "stand")
                else:
                    table = club.wait(table, PAUSE)
            games += min(table.number, GAMES)
            for player, theirs in zip(table.roster, table.mode.score.points, strict=True):
                points[player.user_id] += theirs
    for user, style in styles.items():
        found[style].append((points[user] / games, 1000 + club.leaderboard(user).own.standing.score / 1000))
    return found


def row(seats):
    found = defaultdict(list)
    for seed in range(EVENINGS):
        with tempfile.TemporaryDirectory() as folder:
            migrate(engine := make_engine(f"sqlite:///{folder}/evening.db"))
            with Croupier(engine) as club:
                for style, players in evening(club, seats, seed).items():
                    found[style] += players
    means = [tuple(map(fmean, zip(*players, strict=True))) for players in found.values()]
    assert sorted(means) == sorted(means, key=lambda mean: mean[1]), "the ratings are not in the order of the points"
    return f"| {seats} | " + " | ".join(f"{points:.2f}; {rating:.0f}" for points, rating in means) + " |"


if __name__ == "__main__":
    print(f"| seats | {' | '.join(STYLES)} |\n|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, (4, 8, 20)), sep="\n")
