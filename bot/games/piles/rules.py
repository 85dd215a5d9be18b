"""Holds the rules of one run of Piles."""

from collections.abc import Iterable
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from bot.errors import Reason, Refused
from bot.games.chance import Draw
from bot.games.moves import GameAction
from bot.i18n import later

SIDES = 6
GOAL = 21
START = 10  # Each pile starts at this plus one die.
POINTS = {21: 5, 20: 3, 19: 2, 18: 1}
LETTERS = "ABCD"
BEST_SCORE = len(LETTERS) * POINTS[GOAL]
RUNS_A_WEEK = 7  # One opens each day.
RUNS_THAT_COUNT = 5  # A week's total is that of its best runs.


class Action(GameAction):
    DEAL = "deal"
    ROLL = "roll"
    STAND = "stand"
    A = "a"
    B = "b"
    C = "c"
    D = "d"


ONTO = (Action.A, Action.B, Action.C, Action.D)  # The move for each pile.


class NoMove(Enum):
    PILE_IS_CLOSED = later("That pile is closed. Pick one that is under 21.")
    DIE_IS_WAITING = later("First put the die on a pile.")
    NO_DIE_TO_PLACE = later("There is no die to place yet. Roll, or stand.")


class Rules(Struct, frozen=True):
    """Piles has no rules to choose, so this has no fields."""


class Placed(Struct, frozen=True, array_like=True):
    die: int
    pile: int


class Run(Struct, frozen=True):
    dealt: tuple[int, ...] = ()  # The piles as they began.
    placed: tuple[Placed, ...] = ()
    die: int | None = None  # The die that has been rolled, and is yet to be placed.
    stood: bool = False

    @property
    def piles(self) -> tuple[int, ...]:
        """Returns each pile's total, with the dice that have been placed on it."""
        piles = list(self.dealt)
        for each in self.placed:
            piles[each.pile] += each.die
        return tuple(piles)

    @property
    def open(self) -> list[int]:
        """Returns the indexes of the piles that can still take a die, which are those under 21."""
        return [pile for pile, total in enumerate(self.piles) if total < GOAL]

    @property
    def over(self) -> bool:
        return self.stood or bool(self.dealt and not self.open)

    @property
    def score(self) -> int:
        return score(self.piles)


def score(piles: Iterable[int]) -> int:
    """Returns the points that piles with these totals are worth together."""
    return sum(POINTS.get(total, 0) for total in piles)


def may_stand(piles: Iterable[int]) -> bool:
    """Says whether the player may stand, which they may once every pile has 18 or more.

    Until then a die cannot cost anything, since it can go on a pile that scores nothing yet.
    """
    return min(piles) >= min(POINTS)


def unasked_move(run: Run) -> Action | None:
    """Returns the move that is forced on the player, or None if they have a choice."""
    if not run.dealt:
        return Action.DEAL
    if run.die:
        return ONTO[piles[0]] if len(piles := run.open) == 1 else None
    return None if may_stand(run.piles) else Action.ROLL


def play(run: Run, action: GameAction, draw: Draw) -> Run:
    """Returns the run after a deal, a roll, a stand or the placing of a die. Raises `Refused` if that is not legal."""
    if run.over:
        raise Refused(Reason.GAME_OVER)
    is_deal, needs_deal = action is Action.DEAL, not run.dealt
    if is_deal != needs_deal:
        raise Refused(Reason.WRONG_GAME)
    if action is Action.DEAL:
        return Run(tuple(START + draw(0, number, SIDES) for number in range(len(ONTO))))
    if action in ONTO:
        if not run.die:
            raise Refused(NoMove.NO_DIE_TO_PLACE)
        if (pile := ONTO.index(action)) not in run.open:
            raise Refused(NoMove.PILE_IS_CLOSED)
        return Run(run.dealt, (*run.placed, Placed(run.die, pile)))
    if run.die or (action is Action.STAND and not may_stand(run.piles)):
        raise Refused(NoMove.DIE_IS_WAITING)
    if action is Action.STAND:
        return replace(run, stood=True)
    return replace(run, die=draw(0, len(run.dealt) + len(run.placed), SIDES))
