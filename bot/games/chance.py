"""Makes draws that follow from a secret seed, so that they can be proved once it is revealed."""

import hashlib
import hmac
import secrets
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

Draw = Callable[[int, int, int], int]
"""Takes a seat, how many draws that seat has had, and the number of sides. The same three give the same draw."""


def new_seed() -> str:
    return secrets.token_hex(16)


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def draw(seed: str, seat: int, number: int, sides: int) -> int:
    """Returns a seat's draw of this number, from 1 to `sides`. The same arguments always give the same draw.

    Each seat has a series of its own, so the order of clicks changes nobody's dice.
    """
    if not 1 <= sides <= 256:
        raise ValueError("a draw is made from one byte, so it has 1 to 256 sides")
    for attempt in count():
        byte = hmac.digest(seed.encode(), f"{seat}:{number}:{attempt}".encode(), "sha256")[0]
        if byte < 256 - 256 % sides:  # The top few bytes would favour low faces.
            break
    return byte % sides + 1


def seeded(seed: str) -> Draw:
    """Returns a `Draw` whose results follow from this seed."""
    return partial(draw, seed)


def listed(draws: Iterable[int]) -> Draw:
    """Returns a `Draw` that hands out these results in order, whichever seat asks."""
    remaining = iter(draws)
    return lambda seat, number, sides: next(remaining)


class Recorder:
    """Acts as a `Draw` from a seed, and keeps its results in `drawn`, so that a move can be stored with them."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.drawn: tuple[int, ...] = ()

    def __call__(self, seat: int, number: int, sides: int) -> int:
        """Returns the seed's draw, and appends it to `drawn`."""
        self.drawn += (draw(self.seed, seat, number, sides),)
        return self.drawn[-1]
