"""Works out exactly the points that best play expects. With the piles sorted, there are 1,365 positions."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from statistics import fmean
from typing import NamedTuple

from bot.games.moves import GameAction
from bot.games.piles.rules import GOAL, ONTO, SIDES, START, Action, Run, may_stand, score, unasked_move

Piles = tuple[int, ...]
BUST = GOAL + 1  # Stands for every total above the goal.
FACES = range(1, SIDES + 1)
EVEN = 1e-9  # Scores that are closer than this differ only by rounding.


class Mistake(NamedTuple):
    position: Run
    made: GameAction
    best: GameAction
    cost: float  # The points that the mistake loses on average.


class Parting(NamedTuple):
    """Holds the first real difference between two runs on the same dice, as seen from the first of them."""

    position: Run
    yours: Action
    theirs: Action
    gain: float  # The points by which your choice is the better on average. It is negative if theirs is.


def is_solved() -> bool:
    """Says whether `solve` has already run, so that asking for odds costs no wait."""
    return bool(solve.cache_info().currsize)


@cache
def solve() -> dict[Piles, float]:
    """Returns the points that best play expects from each position before a roll. They are worked out only once.

    A die only raises a total, so the highest positions are solved first.
    """
    best: dict[Piles, float] = {}
    for piles in sorted(combinations_with_replacement(range(START + 1, BUST + 1), len(ONTO)), key=sum, reverse=True):
        rolling = _by_rolling(piles, best) if piles[0] < GOAL else 0
        best[piles] = max(rolling, score(piles)) if may_stand(piles) else rolling
    return best


def expected(piles: Piles) -> float:
    """Returns the final score that best play expects from these piles, before the next roll."""
    return solve()[_position(piles)]


def before_the_deal() -> float:
    """Returns the score that best play expects from a run, averaged over every deal."""
    deals = product(range(START + 1, START + SIDES + 1), repeat=len(ONTO))
    return fmean(map(expected, deals))


def choices(run: Run) -> dict[GameAction, float]:
    """Returns the final score to expect from each move, with best play after it."""
    piles = run.piles
    if run.die:
        return {ONTO[pile]: solve()[_after_placing(piles, pile, run.die)] for pile in run.open}
    return {Action.STAND: run.score, Action.ROLL: _by_rolling(piles, solve())}


def best_move(run: Run) -> GameAction:
    """Returns the move that expects the highest final score."""
    values = choices(run)
    return max(values, key=values.__getitem__)


def costliest(run: Run) -> Mistake | None:
    """Returns the choice in a finished run that cost the most points, or None if every choice was the best."""
    mistakes = []
    for position, made in _moves(run):
        if not unasked_move(position):
            values, best = choices(position), best_move(position)
            mistakes.append(Mistake(position, made, best, values[best] - values[made]))
    return max((each for each in mistakes if each.cost > EVEN), key=lambda each: each.cost, default=None)


def parting(yours: Run, theirs: Run) -> Parting | None:
    """Returns the first choice on which two finished runs with the same dice differ, or None if there is none.

    To pick another pile with the same total is no difference, since the piles' letters count for nothing.
    """
    for (position, your_move), (their_position, their_move) in zip(_moves(yours), _moves(theirs), strict=False):
        if position.die:
            their_total = their_position.piles[ONTO.index(their_move)]
            is_the_same = position.piles[ONTO.index(your_move)] == their_total
            their_move = your_move if is_the_same else ONTO[position.piles.index(their_total)]
        if their_move is not your_move:
            values = choices(position)
            return Parting(position, your_move, their_move, values[your_move] - values[their_move])
    return None


def _moves(run: Run) -> Iterator[tuple[Run, Action]]:
    """Yields each move of a finished run after the deal, as the position before it and the move that was made."""
    for number, placed in enumerate(run.placed):
        yield Run(run.dealt, run.placed[:number]), Action.ROLL
        yield Run(run.dealt, run.placed[:number], placed.die), ONTO[placed.pile]
    if run.stood:
        yield Run(run.dealt, run.placed), Action.STAND


def _by_rolling(piles: Piles, best: dict[Piles, float]) -> float:
    """Returns the score to expect from rolling a die and placing it best. `best` scores the positions that follow."""
    still_open = [pile for pile, total in enumerate(piles) if total < GOAL]
    return sum(max(best[_after_placing(piles, pile, die)] for pile in still_open) for die in FACES) / SIDES


def _after_placing(piles: Piles, pile: int, die: int) -> Piles:
    """Returns the position that follows from putting the die on that pile, as a key of `solve`'s table."""
    return _position((*piles[:pile], piles[pile] + die, *piles[pile + 1 :]))


def _position(piles: Piles) -> Piles:
    """Returns the piles as a key of `solve`'s table: sorted, and with every total above the goal as `BUST`."""
    return tuple(sorted([total if total <= GOAL else BUST for total in piles]))
