"""Works out the exact odds of a dice position.

The solver is imported on first use, so that other commands start without NumPy.
"""

from collections import Counter
from collections.abc import Callable

from bot.games.dice.rules import SIDES, Action, Dice
from bot.games.moves import GameAction

MOST_SOLVED = 3  # The most players for whom exact odds are worked out.

_prepared: set[tuple[int, int]] = set()  # Each number of players and goal whose table has been built.


def bust(gap: int) -> float:
    """Returns the chance that one roll passes the goal, from `gap` short of it."""
    return max(SIDES - gap, 0) / SIDES


def chances(game: Dice, seat: int) -> dict[GameAction, float] | None:
    """Returns the seat's share of the win by rolling and by standing, given seat order and best play.

    Returns None in a solo game, in a game for points, and while more than `MOST_SOLVED` players are still in.
    """
    still_in = game.still_in
    if len(game.seats) == 1 or game.for_points or len(still_in) > MOST_SOLVED:
        return None
    from bot.games.dice.solver import solution

    earlier = [n for n in still_in if game.seats[n].move]
    later = [n for n in still_in if n != seat and n not in earlier]
    gaps = [game.gap(n) for n in (*earlier, seat, *later)]
    roll, stand = solution(len(gaps), game.goal).choice(gaps, len(earlier), game.rolled_this_round)
    return {Action.ROLL: roll, Action.STAND: 0.0 if stand_voids(game, seat) else stand}


def points(game: Dice, seat: int) -> dict[GameAction, float]:
    """Returns the match points that the seat can expect from each move, if the others' totals stay as they are."""
    rivals = Counter(game.seats[n].total if game.is_in(n) else -1 for n in range(len(game.seats)) if n != seat)

    def by_standing(total: int) -> float:
        """Returns the points for ending on this total: one for each rival below, and a half for each who is level."""
        return sum(count for theirs, count in rivals.items() if theirs < total) + rivals[total] / 2

    best: dict[int, float] = {}  # The points to expect from each total. A bust has no entry, and scores nothing.
    by_rolling = 0.0
    for total in range(game.goal, game.seats[seat].total - 1, -1):
        by_rolling = sum(best.get(total + face, 0) for face in range(1, SIDES + 1)) / SIDES
        best[total] = max(by_rolling, by_standing(total))
    return {Action.ROLL: by_rolling, Action.STAND: by_standing(game.seats[seat].total)}


def stand_voids(game: Dice, seat: int) -> bool:
    """Says whether a stand would void the game, because nobody has rolled and this seat is the last to choose."""
    return game.nobody_has_rolled and len(game.seats) > 1 and game.yet_to_move == [seat]


def before_the_start(seats: int, goal: int) -> list[float] | None:
    """Returns each seat's share of the win at the start, with best play, or None for too many seats to solve."""
    if seats > MOST_SOLVED:
        return None
    from bot.games.dice.solver import solution

    return solution(seats, goal).opening(goal)


def preparation(seats: int, goal: int) -> Callable[[], object] | None:
    """Returns a function that builds the solver's tables for these seats and goal, or None if they are built."""
    most = min(seats, MOST_SOLVED)

    def prepare() -> None:
        """Builds the solver's table for each number of players who may be left in, and notes it in `_prepared`."""
        from bot.games.dice.solver import solution

        for players in range(1, most + 1):
            solution(players, goal)
            _prepared.add((players, goal))

    return None if (most, goal) in _prepared else prepare
