"""Backward induction over every position of a small dice game in seat order.

A position is each player's gap to the goal, so one table serves every goal up to its reach. A roll shrinks
the sum of the gaps, so all positions with the same sum are solved at once from those with smaller sums.
"""

from collections import defaultdict
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from bot.games.dice.rules import SIDES

EVEN = 1e-12  # Closer than this is rounding, and perfect play stands.


class Solution:
    def __init__(self, players: int, reach: int) -> None:
        self.players = players
        side = reach + 2  # Along each axis, 0 is a bust and gap + 1 is anything else.
        self.strides = [side ** (players - 1 - seat) for seat in range(players)]
        # after[seat, position] is everyone's share just after that seat has rolled into that position.
        self.after = np.zeros((players, side**players, players))
        places = np.indices((side,) * players, dtype=np.int16).reshape(players, -1)
        sums = places.sum(axis=0, dtype=np.int16)
        for level in range(int(sums.max()) + 1):
            positions = np.flatnonzero(sums == level)
            self._solve(positions, places[:, positions].T)

    def _solve(self, positions: NDArray[np.intp], places: NDArray[np.int16]) -> None:
        nearest = np.where(places > 0, places, 1000).min(axis=1, keepdims=True)
        winners = places == nearest
        rolls = []
        for seat, stride in enumerate(self.strides):
            steps = np.minimum(np.arange(1, SIDES + 1)[:, None], places[:, seat]).astype(np.intp)
            rolls.append(self.after[seat].take(positions - steps * stride, axis=0).mean(axis=0))

        def choose(seat: int, stand: NDArray[np.float64]) -> NDArray[np.float64]:
            better = (places[:, seat] > 1) & (rolls[seat][:, seat] > stand[:, seat] + EVEN)
            return np.where(better[:, None], rolls[seat], stand)

        # Work back through a round that ends the game if nobody rolls, then through one that leads into it.
        shares = winners / np.maximum(winners.sum(axis=1, keepdims=True), 1)
        for seat in reversed(range(self.players)):
            shares = choose(seat, shares)
        for seat in reversed(range(self.players)):
            self.after[seat, positions] = shares
            shares = choose(seat, shares)

    def choice(self, gaps: list[int], mover: int, rolled: bool) -> tuple[float, float]:
        """The mover's share by rolling and by standing. `rolled` says whether anyone has in this round."""
        position = sum((gap + 1) * stride for gap, stride in zip(gaps, self.strides, strict=True))

        def roll(seat: int, whose: int) -> float:
            ends = (position - min(face, gaps[seat] + 1) * self.strides[seat] for face in range(1, SIDES + 1))
            return sum(self.after.item(seat, end, whose) for end in ends) / SIDES

        if rolled:
            return roll(mover, mover), self.after.item(mover, position, mover)
        shares = [(gap == min(gaps)) / gaps.count(min(gaps)) for gap in gaps]
        for seat in range(self.players - 1, mover, -1):
            if gaps[seat] and roll(seat, seat) > shares[seat] + EVEN:
                shares = [roll(seat, whose) for whose in range(self.players)]
        return roll(mover, mover), shares[mover]

    def opening(self, goal: int) -> list[float]:
        """Everyone's share at the start of a game."""
        return list(map(float, self.after[-1, (goal + 1) * sum(self.strides)]))


_solved = cache(Solution)
_solving = defaultdict[tuple[int, int], Lock](Lock)  # Threads that want the same table build it once.


def solution(players: int, gap: int) -> Solution:
    """Three sizes keep the usual goal quick and the cache bounded: 76 MB for the largest table."""
    size = players, next(reach for reach in (25, 50, 100) if gap <= reach)
    with _solving[size]:
        return _solved(*size)
