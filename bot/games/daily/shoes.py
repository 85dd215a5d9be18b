"""Makes each day's shoe, which is the first good one among the random shoes that follow from its date.

A released shoe must never change, so nothing here may. tests/games/test_daily.py pins some of them.
"""

import datetime
import hashlib
import time
from collections.abc import Callable, Sequence
from itertools import count

from cachetools import FIFOCache

from bot.games.daily import solver
from bot.games.daily.rules import GOAL, HANDS, SIDES, Hand, Shoe

MOST_CARDS = 45
KEPT = 4096  # The most shoes in the cache, which needs a limit since practice can ask for any date.
EASIEST = {3: 1 / 4, 4: 1 / 6, 5: 1 / 8}  # For each number of hands, the most that `solver.chance_by_guessing` may be.

Habit = Callable[[Sequence[Hand]], Hand]
"""A habit plays without looking past the hand that is open. It picks one of `solver.ways`."""

_made = FIFOCache[datetime.date, Shoe](KEPT)


def is_made(date: datetime.date) -> bool:
    """Says whether the date's shoe is in the cache, so that `shoe` would return at once."""
    return date in _made


def shoe(date: datetime.date) -> Shoe:
    """Returns the date's shoe, cut to the cards that some line of play can reach.

    The first call for a date searches for its shoe, which is slow, and caches it.
    """
    if date not in _made:
        hands = HANDS[date.weekday()]
        cards = next(cards for number in count() if _is_good(cards := _random_shoe(date, number), hands))
        reach = max(sum(hand.size for hand in line) for line in solver.lines(cards, hands))
        _made[date] = cards[:reach]
    return _made[date]


def _random_shoe(date: datetime.date, number: int) -> Shoe:
    """Returns the date's candidate shoe of this number. The same date and number always give the same cards."""
    stream = hashlib.sha512(f"dicejack daily {date.isoformat()} {number}".encode()).digest()
    return tuple(byte % SIDES + 1 for byte in stream if byte < 256 - 256 % SIDES)[:MOST_CARDS]


def _is_good(cards: Shoe, hands: int) -> bool:
    """Says whether the cards make a good puzzle: one solution, a choice in each hand, and no easy way to find it."""
    time.sleep(0)  # Hundreds of shoes are tried for each date, so the threads that serve players get a turn.
    try:
        lines = list(solver.lines(cards, hands))
    except IndexError:  # Some line of play needs more cards than a shoe may hold.
        return False
    return (
        sum(line[-1].won for line in lines) == 1
        and not any(sum(hand.cards[:2]) >= GOAL for line in lines for hand in line)  # Each hand has a choice.
        and solver.chance_by_guessing(cards, hands) <= EASIEST[hands] + 1e-9
        and not any(_solves(habit, cards, hands) for habit in (_hit_below_17, _fewest_hits, _most_hits))
    )


def _solves(habit: Habit, cards: Shoe, hands: int) -> bool:
    """Says whether playing every hand by this habit wins them all."""
    hand = habit(solver.ways(cards))
    return hand.won and (hands == 1 or _solves(habit, cards[hand.size :], hands - 1))


def _hit_below_17(ways: Sequence[Hand]) -> Hand:
    """Returns the way to end a hand that hits until the player has 17 or more."""
    return next(hand for hand in ways if hand.total >= 17)


def _fewest_hits(ways: Sequence[Hand]) -> Hand:
    """Returns the way that wins the hand with the fewest hits, or the first way if none wins."""
    return next((hand for hand in ways if hand.won), ways[0])


def _most_hits(ways: Sequence[Hand]) -> Hand:
    """Returns the way that wins the hand with the most hits, or the last way if none wins."""
    return _fewest_hits(ways[::-1])
