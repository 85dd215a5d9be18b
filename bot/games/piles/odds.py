"""The points that best play expects, worked out exactly. With the piles sorted, there are 1,365 positions."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from statistics import fmean
from typing import NamedTuple

from bot.games.moves import GameAction
from bot.games.piles.rules import GOAL, ONTO, SIDES, START, Action, Run, may_stand, score, unasked_move

Piles = tuple[int, ...]
BUST = GOAL + 1  # It stands for every total above the goal.
FACES = range(1, SIDES + 1)
EVEN = 1e-9  # Closer than this is rounding.


class Mistake(NamedTuple):
    position: Run
    made: GameAction
    best: GameAction
    cost: float  # In points.


def is_solved() -> bool:
    return bool(solve.cache_info().currsize)


@cache
def solve() -> dict[Piles, float]:
    """For each position before a roll. A die only raises a total, so the highest positions come first."""
    best: dict[Piles, float] = {}
    for piles in sorted(combinations_with_replacement(range(START + 1, BUST + 1), len(ONTO)), key=sum, reverse=True):
        rolling = _by_rolling(piles, best) if piles[0] < GOAL else 0
        best[piles] = max(rolling, score(piles)) if may_stand(piles) else rolling
    return best


def expected(piles: Piles) -> float:
    return solve()[_position(piles)]


def before_the_deal() -> float:
    deals = product(range(START + 1, START + SIDES + 1), repeat=len(ONTO))
    return fmean(map(expected, deals))


def choices(run: Run) -> dict[GameAction, float]:
    """The points to expect from each move, with best play after it."""
    piles = run.piles
    if run.die:
        return {ONTO[pile]: solve()[_with(piles, pile, run.die)] for pile in run.open}
    return {Action.STAND: run.score, Action.ROLL: _by_rolling(piles, solve())}


def best_move(run: Run) -> GameAction:
    values = choices(run)
    return max(values, key=values.__getitem__)


def costliest(run: Run) -> Mistake | None:
    """Of a finished run. None if every choice was the best."""
    mistakes = []
    for position, made in _moves(run):
        if not unasked_move(position):
            values, best = choices(position), best_move(position)
            mistakes.append(Mistake(position, made, best, values[best] - values[made]))
    return max((each for each in mistakes if each.cost > EVEN), key=lambda each: each.cost, default=None)


def _moves(run: Run) -> Iterator[tuple[Run, Action]]:
    for number, placed in enumerate(run.placed):
        yield Run(run.dealt, run.placed[:number]), Action.ROLL
        yield Run(run.dealt, run.placed[:number], placed.die), ONTO[placed.pile]
    if run.stood:
        yield Run(run.dealt, run.placed), Action.STAND


def _by_rolling(piles: Piles, best: dict[Piles, float]) -> float:
    still_open = [pile for pile, total in enumerate(piles) if total < GOAL]
    return sum(max(best[_with(piles, pile, die)] for pile in still_open) for die in FACES) / SIDES


def _with(piles: Piles, pile: int, die: int) -> Piles:
    return _position((*piles[:pile], piles[pile] + die, *piles[pile + 1 :]))


def _position(piles: Piles) -> Piles:
    return tuple(sorted([total if total <= GOAL else BUST for total in piles]))
