"""Backward induction over every position of a small dice game in seat order.

A position gives each player a *place*: 0 for a bust, and otherwise their gap to the goal plus 1. So one table serves
every goal up to its reach. A roll lowers the sum of the places, which is the position's *level*, so a whole level is
solved at once from the six below it.
"""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from bot.games.dice.rules import SIDES

EVEN = 1e-12  # Closer than this is rounding, and perfect play stands.
SMALL = 30_000  # Positions. A larger table keeps only the start of each round, and works out the rest when asked.

Places = tuple[int, ...]
Shares = Sequence[float]


class Solution:
    def __init__(self, players: int, reach: int) -> None:
        self.players, self._side = players, reach + 2
        # _kept[seat][places] is everyone's share just after that seat has rolled into that position.
        seats = range(players) if self._side**players <= SMALL else [players - 1]
        self._kept = {seat: np.zeros((*[self._side] * players, players)) for seat in seats}
        # The same for all seats, but only for the latest levels. Given a level, the last place follows from the others.
        recent = np.zeros((players, (SIDES + 1) * self._side ** (players - 1), players))
        others = np.indices((self._side,) * (players - 1)).reshape(players - 1, self._side ** (players - 1))
        for level in range(players * (self._side - 1) + 1):
            last = level - others.sum(axis=0)
            cells = np.flatnonzero((last >= 0) & (last < self._side))
            self._solve(level, cells, np.vstack([others[:, cells], last[cells]]).T, recent)

    def _solve(
        self, level: int, cells: NDArray[np.intp], places: NDArray[np.intp], recent: NDArray[np.float64]
    ) -> None:
        level_size = self._side ** (self.players - 1)
        rolls = []
        for seat in range(self.players):
            stride = level_size // self._side ** (seat + 1)
            steps = np.minimum(np.arange(1, SIDES + 1)[:, None], places[:, seat])
            ends = (level - steps) % (SIDES + 1) * level_size + cells - steps * stride
            rolls.append(recent[seat].take(ends, axis=0).mean(axis=0))

        def choose(seat: int, stand: NDArray[np.float64]) -> NDArray[np.float64]:
            better = (places[:, seat] > 1) & (rolls[seat][:, seat] > stand[:, seat] + EVEN)
            return np.where(better[:, None], rolls[seat], stand)

        # Work back through a round that ends the game if nobody rolls, then through one that leads into it.
        winners = places == np.where(places > 0, places, 1000).min(axis=1, keepdims=True)
        shares = winners / np.maximum(winners.sum(axis=1, keepdims=True), 1)
        for seat in reversed(range(self.players)):
            shares = choose(seat, shares)
        for seat in reversed(range(self.players)):
            recent[seat, level % (SIDES + 1) * level_size + cells] = shares
            if seat in self._kept:
                self._kept[seat][tuple(places.T)] = shares
            shares = choose(seat, shares)

    def choice(self, gaps: list[int], mover: int, rolled: bool) -> tuple[float, float]:
        """The mover's share by rolling and by standing. `rolled` says whether anyone has in this round."""
        places = tuple(gap + 1 for gap in gaps)
        if rolled:
            stand = self._after(mover, places)
        else:
            stand = [(gap == min(gaps)) / gaps.count(min(gaps)) for gap in gaps]
            for seat in range(self.players - 1, mover, -1):
                stand = self._best(seat, places, stand)
        return self._roll(mover, places)[mover], stand[mover]

    def opening(self, goal: int) -> list[float]:
        """Everyone's share at the start of a game."""
        return list(self._after(self.players - 1, (goal + 1,) * self.players))

    def _after(self, seat: int, places: Places) -> Shares:
        if seat in self._kept:
            shares: Shares = self._kept[seat][places].tolist()
            return shares
        return self._best(seat + 1, places, stand=self._after(seat + 1, places))

    def _best(self, seat: int, places: Places, stand: Shares) -> Shares:
        if places[seat] <= 1:
            return stand
        roll = self._roll(seat, places)
        return roll if roll[seat] > stand[seat] + EVEN else stand

    def _roll(self, seat: int, places: Places) -> Shares:
        before, place, rest = places[:seat], places[seat], places[seat + 1 :]
        ends = [self._after(seat, (*before, max(place - face, 0), *rest)) for face in range(1, SIDES + 1)]
        return [sum(shares) / SIDES for shares in zip(*ends, strict=True)]


_solved: dict[tuple[int, int], Solution] = {}
_solving = Lock()  # One table is built at a time, and only once.


def solution(players: int, goal: int) -> Solution:
    if (size := _size(players, goal)) not in _solved:
        with _solving:
            if size not in _solved:
                _solved[size] = Solution(*size)
    return _solved[size]


def _size(players: int, goal: int) -> tuple[int, int]:
    """Three reaches keep the usual goal quick and the memory bounded: 25 MB for the largest table."""
    return players, next(reach for reach in (25, 50, 100) if goal <= reach)
