"""Works out the exact chance of winning a hand.

`total` is the player's total, `shown` is the dealer's face-up card, and `stands` is the total at which the dealer
stops. The caches are bounded by the game: about 10,000 entries in all.
"""

from functools import cache
from itertools import product
from math import fsum

from bot.games.blackjack.rules import GOAL, SIDES, Action
from bot.games.moves import GameAction

CARDS = range(1, SIDES + 1)


@cache
def _beats(total: int, dealer: int, stands: int) -> float:
    """Returns the chance that `total` wins, once a dealer who has `dealer` has drawn to `stands` or more."""
    if dealer >= stands:
        return float(dealer > GOAL or total > dealer)
    return fsum(_beats(total, dealer + card, stands) for card in CARDS) / SIDES


def stay(total: int, shown: int, stands: int) -> float:
    """Returns the chance of winning by staying on `total`, against a dealer who shows `shown`."""
    # The hidden card is one more draw: no shown card reaches the lowest total that a dealer stands at.
    return _beats(total, shown, stands)


@cache
def hit(total: int, shown: int, stands: int) -> float:
    """Returns the chance of winning by hitting once on `total`, and playing best from there."""
    return fsum(best(total + card, shown, stands) for card in CARDS) / SIDES


def best(total: int, shown: int, stands: int) -> float:
    """Returns the chance of winning from `total` with best play, which is 0 for a bust."""
    return 0.0 if total > GOAL else max(stay(total, shown, stands), hit(total, shown, stands))


def chances(total: int, shown: int, stands: int) -> dict[GameAction, float]:
    """Returns the chance of winning by each move, hit and stay, with best play after it."""
    return {Action.HIT: hit(total, shown, stands), Action.STAY: stay(total, shown, stands)}


@cache
def before_the_deal(stands: int) -> float:
    """Returns the chance of winning a hand that is yet to be dealt, with best play."""
    return fsum(best(first + second, shown, stands) for first, second, shown in product(CARDS, repeat=3)) / SIDES**3
