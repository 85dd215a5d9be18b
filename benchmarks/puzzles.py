"""Checks ten years of daily puzzles against a solver that shares no code with the bot, and sums them up by weekday.

.venv/bin/python -m benchmarks.puzzles
"""

import datetime
import hashlib
import math
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from bot.games.daily import shoes

FIRST_DAY = datetime.date(2026, 1, 1)
RELEASED = "1908bd9d4c54da8d164cc9228d8b53b3cb7beaa9e44d6e5565a1db3ddd178d4a"  # The hash of all these shoes.


def explore(shoe, hands):
    """Plays every line, card by card. Each gives its hits in each hand, solved, cards used, and a coin's chance."""
    ends = []

    def deal(at, won, words, chance):
        mine, dealer = shoe[at] + shoe[at + 1], shoe[at + 2] + shoe[at + 3]
        assert mine < 21, "a hand ends on the deal"
        choose(at + 4, mine, dealer, won, (*words, 0), chance)

    def choose(at, mine, dealer, won, words, chance):
        if mine < 21:
            chance /= 2
            choose(at + 1, mine + shoe[at], dealer, won, (*words[:-1], words[-1] + 1), chance)
        while mine <= 21 and dealer < 15:
            dealer, at = dealer + shoe[at], at + 1
        if mine > 21 or mine <= dealer <= 21:
            ends.append((words, False, at, chance))
        elif won + 1 == hands:
            ends.append((words, True, at, chance))
        else:
            deal(at, won + 1, words, chance)

    deal(0, 0, (), 1.0)
    return ends


def below_17(shoe, hands):
    cards = iter(shoe)
    for _ in range(hands):
        mine, dealer = next(cards) + next(cards), next(cards) + next(cards)
        while mine < 17:
            mine += next(cards)
        while mine <= 21 and dealer < 15:
            dealer += next(cards)
        if mine > 21 or mine <= dealer <= 21:
            return False
    return True


def check(date):
    """Returns the day's shoe, its solutions, and the chances of a coin and of a guesser who sees one hand ahead."""
    began, shoe, hands = time.perf_counter(), shoes.shoe(date), (3, 3, 4, 4, 4, 5, 5)[date.weekday()]
    seconds, ends = time.perf_counter() - began, explore(shoe, hands)
    assert len(shoe) == max(used for _, _, used, _ in ends) <= 45 and set(shoe) <= set(range(1, 12))
    assert not below_17(shoe, hands)
    solutions = [(words, chance) for words, solved, _, chance in ends if solved]
    wins = {words[:n] for words, solved, _, _ in ends for n in range(1, len(words) + solved)}
    guess = 0
    for words, _ in solutions:
        choices = [[won[-1] for won in wins if won[:-1] == words[:n]] for n in range(hands)]
        assert words not in (tuple(map(min, choices)), tuple(map(max, choices)))
        guess += 1 / math.prod(map(len, choices))
    assert solutions
    return shoe, len(solutions), sum(chance for _, chance in solutions), guess, seconds


if __name__ == "__main__":
    dates = [FIRST_DAY + datetime.timedelta(days) for days in range(3653)]
    with ProcessPoolExecutor() as pool:
        checked = list(pool.map(check, dates, chunksize=50))
    by_weekday = defaultdict(list)
    for date, figures in zip(dates, checked, strict=True):
        by_weekday[date.weekday(), f"{date:%A}"].append(figures)
    print("| day | cards | solutions: days | a coin | a guesser |\n|---|---|---|---|---|")
    for (_, day), rows in sorted(by_weekday.items()):
        cards, solutions, coin, guess, _ = zip(*rows, strict=True)
        sizes = sorted(map(len, cards))
        spread = dict(Counter(solutions))
        print(f"| {day} | {sizes[0]} to {sizes[-1]} | {spread} | {fmean(coin):.2%} | {fmean(guess):.1%} |")
    seconds = [row[4] for row in checked]
    print(f"Making one takes {fmean(seconds):.3f} s, and at worst {max(seconds):.2f} s")
    assert hashlib.sha256(repr([row[0] for row in checked]).encode()).hexdigest() == RELEASED, "a shoe has changed"
