"""`perfect` against a table of `chaser`s, and a `chaser` in its seat on the same dice. Then both in a match.

.venv/bin/python -m benchmarks.perfect [GAMES]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, stdev

from bot.games import chance
from bot.games.dice import advice
from bot.games.dice import rules as dice


def share(adviser, seats, number):
    game, mine, draw = dice.start(seats, order=dice.Order.SEATS), number % seats, chance.seeded(str(number))
    while not game.over:
        seat = game.to_move[0]
        game = dice.play(game, seat, advice.move(adviser if seat == mine else advice.chaser, game, seat), draw)
    return (mine in game.winners) / max(len(game.winners), 1)


def rivals_beaten(adviser, number):
    """In one game of a match for 12, against players who stand at 18."""
    game, draw = dice.start(12, for_points=True), chance.seeded(str(number))
    while not game.over:
        seat = game.to_move[0]
        rolls = game.totals[seat] < 18 if seat else adviser(game, seat)
        game = dice.play(game, seat, dice.Action.ROLL if rolls else dice.Action.STAND, draw)
    return game.outcome.points[0] / 11


def row(seats):
    games = range(int(sys.argv[1]) if sys.argv[1:] else 10_000)
    perfect, chaser = ([share(adviser, seats, n) for n in games] for adviser in (advice.perfect, advice.chaser))
    gains = [ours - theirs for ours, theirs in zip(perfect, chaser, strict=True)]
    error = 1.96 * stdev(gains) / len(gains) ** 0.5
    return f"| {seats} | {fmean(perfect):.2%} | {fmean(chaser):.2%} | {fmean(gains) * 100:+.2f} ± {error * 100:.2f} |"


if __name__ == "__main__":
    print("| seats | `perfect` | `chaser` | gain in points (95%) |\n|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, range(4, 11)), sep="\n")
    for name, adviser in advice.ADVISERS.items():
        print(f"In a match for 12, {name} finishes above {fmean(rivals_beaten(adviser, n) for n in range(10_000)):.1%}")
