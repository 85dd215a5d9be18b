"""The exact chance of winning a hand. The caches are bounded by the game: about 10,000 entries in all."""

from functools import cache
from itertools import product
from math import fsum

from bot.games.blackjack.rules import GOAL, SIDES, Action
from bot.games.moves import GameAction

CARDS = range(1, SIDES + 1)


@cache
def _beats(total: int, dealer: int, stands: int) -> float:
    if dealer >= stands:
        return float(dealer > GOAL or total > dealer)
    return fsum(_beats(total, dealer + card, stands) for card in CARDS) / SIDES


def stay(total: int, shown: int, stands: int) -> float:
    # The hidden card is one more draw: no shown card reaches the lowest total that a dealer stands at.
    return _beats(total, shown, stands)


@cache
def hit(total: int, shown: int, stands: int) -> float:
    """The chance after hitting once and playing best from there."""
    return fsum(best(total + card, shown, stands) for card in CARDS) / SIDES


def best(total: int, shown: int, stands: int) -> float:
    return 0.0 if total > GOAL else max(stay(total, shown, stands), hit(total, shown, stands))


def chances(total: int, shown: int, stands: int) -> dict[GameAction, float]:
    return {Action.HIT: hit(total, shown, stands), Action.STAY: stay(total, shown, stands)}


@cache
def before_the_deal(stands: int) -> float:
    return fsum(best(first + second, shown, stands) for first, second, shown in product(CARDS, repeat=3)) / SIDES**3
