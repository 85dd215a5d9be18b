"""Solves every position of a small dice game in seat order, by backward induction.

A position gives each player a *place*: 0 for a bust, and otherwise their gap to the goal plus 1. So one table serves
every goal up to its reach. A roll lowers the sum of the places, which is the position's *level*, so a whole level is
solved at once from the six below it.
"""

from collections.abc import Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from bot.games.dice.rules import SIDES

EVEN = 1e-12  # Shares that are closer than this differ only by rounding, and perfect play stands.
# The most positions in a table that is kept whole. A larger one keeps only the start of each round, and works out the
# rest when asked.
SMALL = 30_000

Places = tuple[int, ...]
Shares = Sequence[float]


class Solution:
    """Holds each player's share of the win, with best play, in every position for this many players."""

    def __init__(self, players: int, reach: int) -> None:
        """Solves every position for goals up to `reach`, from the lowest level up. That is slow for a large table."""
        self.players, self._side = players, reach + 2
        # _kept[seat][places] is everyone's share just after that seat has rolled into that position.
        seats = range(players) if self._side**players <= SMALL else [players - 1]
        self._kept = {seat: np.zeros((*[self._side] * players, players)) for seat in seats}
        # `recent` holds those shares for all seats, but only for the latest levels. It leaves out the last player's
        # place, which follows from the level and the other places.
        recent = np.zeros((players, (SIDES + 1) * self._side ** (players - 1), players))
        others = np.indices((self._side,) * (players - 1)).reshape(players - 1, self._side ** (players - 1))
        for level in range(players * (self._side - 1) + 1):
            last = level - others.sum(axis=0)
            cells = np.flatnonzero((last >= 0) & (last < self._side))
            self._solve(level, cells, np.vstack([others[:, cells], last[cells]]).T, recent)

    def _solve(
        self, level: int, cells: NDArray[np.intp], places: NDArray[np.intp], recent: NDArray[np.float64]
    ) -> None:
        """Works out everyone's shares in each position of one level, and writes them to `recent` and `_kept`.

        `places` has a row for each position, and `cells` has each position's index within its level. `recent` must
        already hold the six levels below.
        """
        level_size = self._side ** (self.players - 1)
        rolls = []
        for seat in range(self.players):
            stride = level_size // self._side ** (seat + 1)
            steps = np.minimum(np.arange(1, SIDES + 1)[:, None], places[:, seat])
            ends = (level - steps) % (SIDES + 1) * level_size + cells - steps * stride
            rolls.append(recent[seat].take(ends, axis=0).mean(axis=0))

        def choose(seat: int, stand: NDArray[np.float64]) -> NDArray[np.float64]:
            """Returns everyone's shares in each position, once the seat takes the better of rolling and `stand`."""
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
        """Returns the mover's share of the win by rolling, and by standing.

        `gaps` has each player's gap to the goal, in the order in which they move, and `mover` is an index into it.
        `rolled` says whether anyone has rolled in this round.
        """
        places = tuple(gap + 1 for gap in gaps)
        if rolled:
            stand = self._shares_after(mover, places)
        else:
            stand = [(gap == min(gaps)) / gaps.count(min(gaps)) for gap in gaps]
            for seat in range(self.players - 1, mover, -1):
                stand = self._shares_by_best_move(seat, places, stand)
        return self._shares_by_rolling(mover, places)[mover], stand[mover]

    def opening(self, goal: int) -> list[float]:
        """Returns everyone's share of the win at the start of a game."""
        return list(self._shares_after(self.players - 1, (goal + 1,) * self.players))

    def _shares_after(self, seat: int, places: Places) -> Shares:
        """Returns everyone's share of the win just after the seat has moved, in a round in which someone has rolled."""
        if seat in self._kept:
            shares: Shares = self._kept[seat][places].tolist()
            return shares
        return self._shares_by_best_move(seat + 1, places, stand=self._shares_after(seat + 1, places))

    def _shares_by_best_move(self, seat: int, places: Places, stand: Shares) -> Shares:
        """Returns everyone's share after the seat's better move, given their shares if it stands."""
        if places[seat] <= 1:
            return stand
        roll = self._shares_by_rolling(seat, places)
        return roll if roll[seat] > stand[seat] + EVEN else stand

    def _shares_by_rolling(self, seat: int, places: Places) -> Shares:
        """Returns everyone's share of the win if the seat rolls, averaged over the die's faces."""
        before, place, rest = places[:seat], places[seat], places[seat + 1 :]
        ends = [self._shares_after(seat, (*before, max(place - face, 0), *rest)) for face in range(1, SIDES + 1)]
        return [sum(shares) / SIDES for shares in zip(*ends, strict=True)]


_solved: dict[tuple[int, int], Solution] = {}
_solving = Lock()  # One table is built at a time, and only once.


def solution(players: int, goal: int) -> Solution:
    """Returns the solved table for this many players and this goal. The first call builds and caches it, slowly."""
    if (size := _size(players, goal)) not in _solved:
        with _solving:
            if size not in _solved:
                _solved[size] = Solution(*size)
    return _solved[size]


def _size(players: int, goal: int) -> tuple[int, int]:
    """Returns the number of players, and the reach of the smallest table that serves this goal.

    Having three reaches keeps the usual goal quick and the memory bounded: 25 MB for the largest table.
    """
    return players, next(reach for reach in (25, 50, 100) if goal <= reach)
