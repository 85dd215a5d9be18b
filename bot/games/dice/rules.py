"""Holds the rules of dice. One seat is the solo game; more are a competition."""

from enum import Enum, StrEnum
from itertools import accumulate
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.errors import Reason, Refused
from bot.games.chance import Draw
from bot.games.moves import GameAction, Outcome
from bot.i18n import later

SIDES = 6
DEFAULT_GOAL = 21
GOALS = range(1, 101)


class Action(GameAction):
    ROLL = "roll"
    STAND = "stand"
    LEAVE = "leave"


class NoRoll(Enum):
    GOAL_ALREADY_REACHED = later("No more rolls: goal already reached.")
    GOAL_ALREADY_EXCEEDED = later("No more rolls: goal already exceeded.")


class Order(StrEnum):
    FREE = "free"
    SEATS = "seats"


class Pace(StrEnum):
    CLASSIC = "classic"
    QUICK = "quick"  # The moves that carry no risk are made for everyone.


class GoalStatus(StrEnum):
    SHORT = "short of goal"
    AT_GOAL = "at goal"
    EXCEEDED = "exceeded goal"


class BasicRules(Struct, frozen=True):
    goal: Annotated[int, Meta(ge=GOALS[0], le=GOALS[-1])] = DEFAULT_GOAL
    order: Order = Order.FREE


class Rules(BasicRules, frozen=True):
    pace: Pace = Pace.CLASSIC
    for_points: bool = False  # In a match, every place counts and not only the first.


class SoloRules(BasicRules, frozen=True):
    seats: int = 1  # Puts this key in a solo game's record, as it is in a competition's.


OwnRules = TypeVar("OwnRules", Rules, SoloRules)


class Seat(Struct, frozen=True, omit_defaults=True):
    dice: tuple[int, ...] = ()
    move: Action | None = None  # What the seat did in this round.
    left: bool = False
    stood: bool = False  # The seat's latest move, in whichever round, was a stand.
    holds: bool = False  # At quick pace in free order: the seat has stood, and no rival has caught up with it since.

    @property
    def total(self) -> int:
        return sum(self.dice)


class Dice(Struct, frozen=True, omit_defaults=True):
    """Holds the whole state of one game of dice."""

    goal: int
    order: Order
    seats: tuple[Seat, ...]
    round: int = 1
    over: bool = False
    quick: bool = False
    dealing: bool = False  # At quick pace: someone could roll safely when this round began.
    last_to_roll: int | None = None
    for_points: bool = False  # Never in a duel, where points are the same as the share of the win.

    @property
    def totals(self) -> list[int]:
        return [sum(seat.dice) for seat in self.seats]

    @property
    def still_in(self) -> list[int]:
        """Returns the seats that have neither left nor gone bust."""
        return [n for n, seat in enumerate(self.seats) if not seat.left and sum(seat.dice) <= self.goal]

    @property
    def leaders(self) -> list[int]:
        """Returns the seats that have the highest total among those still in."""
        totals = {n: sum(self.seats[n].dice) for n in self.still_in}
        best = max(totals.values(), default=0)
        return [n for n, total in totals.items() if total == best]

    @property
    def yet_to_move(self) -> list[int]:
        """Returns the seats that can still roll and have not moved in this round, whether or not it is their turn."""
        if self.over:
            return []
        return [n for n, seat in enumerate(self.seats) if not (seat.move or seat.left) and sum(seat.dice) < self.goal]

    @property
    def to_move(self) -> list[int]:
        """Returns the seats that may move right now: all that are yet to move or, in seat order, the first of them."""
        return self.yet_to_move[:1] if self.order is Order.SEATS else self.yet_to_move

    @property
    def rolled_this_round(self) -> bool:
        return any(seat.move is Action.ROLL for seat in self.seats)

    @property
    def nobody_has_rolled(self) -> bool:
        """Says whether no die has been rolled in the whole game."""
        return not any(seat.dice for seat in self.seats)

    @property
    def void(self) -> bool:
        """Says whether a competition has ended with no die rolled, and so counts for no one."""
        return self.over and self.nobody_has_rolled and len(self.seats) > 1

    @property
    def outcome(self) -> Outcome | None:
        """Returns each seat's final total, with None for a seat that is out. Returns None until the game is over."""
        if not self.over:
            return None
        return Outcome(tuple(seat.total if self.is_in(n) else None for n, seat in enumerate(self.seats)), self.void)

    @property
    def winners(self) -> list[int]:
        return outcome.winners if (outcome := self.outcome) else []

    @property
    def statuses(self) -> str:
        """Returns a letter for each seat: A for active, W for won or L for lost. Nobody wins or loses a void game."""
        if (outcome := self.outcome) and not outcome.void:
            return outcome.statuses
        return "".join("A" if self.void or self.is_in(n) else "L" for n in range(len(self.seats)))

    def gap(self, seat: int) -> int:
        """Returns how far the seat's total is below the goal, which is negative once it has gone bust."""
        return self.goal - sum(self.seats[seat].dice)

    def is_in(self, seat: int) -> bool:
        """Says whether the seat has neither left nor gone bust."""
        return not self.seats[seat].left and sum(self.seats[seat].dice) <= self.goal

    def is_last_in(self, seat: int) -> bool:
        """Says whether every other seat has left or gone bust."""
        return not any(self.is_in(other) for other in range(len(self.seats)) if other != seat)

    def cannot_bust(self, seat: int) -> bool:
        """Says whether the seat is still playing, and is so far from the goal that no roll can pass it."""
        return not self.seats[seat].left and self.gap(seat) >= SIDES

    def risks_taken(self, seat: int) -> int:
        """Returns how many of the seat's rolls could have passed the goal. They are its last ones."""
        totals_before = list(accumulate(self.seats[seat].dice, initial=0))[:-1]
        return sum(total + SIDES > self.goal for total in totals_before)

    def can_roll(self, seat: int) -> bool:
        return not self.seats[seat].left and sum(self.seats[seat].dice) < self.goal

    def goal_status(self, seat: int) -> GoalStatus:
        gap = self.gap(seat)
        return GoalStatus.SHORT if gap > 0 else GoalStatus.AT_GOAL if gap == 0 else GoalStatus.EXCEEDED


def start(
    seats: int, goal: int = DEFAULT_GOAL, order: Order = Order.FREE, *, quick: bool = False, for_points: bool = False
) -> Dice:
    """Returns a new game, in its first round. `for_points` is ignored for fewer than three seats."""
    return _begin_round(Dice(goal, order, (Seat(),) * seats, quick=quick, for_points=for_points and seats > 2))


def objection(game: Dice, seat: int) -> Enum | None:
    """Returns the reason why this seat may not roll or stand now, or None if it may."""
    if game.gap(seat) <= 0:
        return NoRoll.GOAL_ALREADY_REACHED if game.gap(seat) == 0 else NoRoll.GOAL_ALREADY_EXCEEDED
    if game.over:
        return Reason.GAME_OVER
    if game.seats[seat].left:
        return Reason.ALREADY_OUT
    if game.seats[seat].move:
        return Reason.ALREADY_MOVED
    if game.order is Order.SEATS and seat not in game.to_move:
        return Reason.NOT_YOUR_TURN
    return None


def play(game: Dice, seat: int, action: GameAction, draw: Draw) -> Dice:
    """Returns the game after a seat rolls, stands or leaves, which may end the round or the game.

    Raises `Refused` if the move is not legal.
    """
    before = game.seats[seat]
    if game.over and action is not Action.ROLL:
        raise Refused(Reason.GAME_OVER)
    if action is Action.LEAVE:
        if not game.is_in(seat):
            raise Refused(Reason.ALREADY_OUT)
        after = replace(before, left=True)
    elif reason := objection(game, seat):
        raise Refused(reason)
    elif action is Action.ROLL:
        after = Seat((*before.dice, draw(seat, len(before.dice), SIDES)), Action.ROLL)
        game = _after_a_roll(game, seat, after.total)
    else:
        holds = game.quick and game.order is Order.FREE and not game.dealing
        after = Seat(before.dice, Action.STAND, stood=True, holds=holds)
    return _close_round_if_done(replace(game, seats=(*game.seats[:seat], after, *game.seats[seat + 1 :])))


def _after_a_roll(game: Dice, seat: int, total: int) -> Dice:
    """Returns the game with `seat` as the last to roll, and with everyone whom its new `total` catches asked again.

    A seat is asked again by clearing its `holds`. The caller adds the die itself.
    """
    passed = range(game.seats[seat].total + 1, total + 1) if total <= game.goal else ()
    seats = tuple(replace(each, holds=False) if each.holds and each.total in passed else each for each in game.seats)
    return replace(game, seats=seats, last_to_roll=seat)


def _close_round_if_done(game: Dice) -> Dice:
    """Returns the game unchanged while anyone is yet to move, and otherwise ended or in its next round.

    The game ends if nobody rolled in this round, or if nobody can roll again.
    """
    if game.yet_to_move:
        return game
    anyone_can_roll = any(map(game.can_roll, range(len(game.seats))))
    if not anyone_can_roll or not game.rolled_this_round:
        return replace(game, over=True)
    return _begin_round(
        replace(game, round=game.round + 1, seats=tuple(replace(seat, move=None) for seat in game.seats))
    )


def _begin_round(game: Dice) -> Dice:
    """Returns the game ready for a round: at quick pace, `dealing` is set to whether anyone can roll safely."""
    return replace(game, dealing=any(map(game.cannot_bust, range(len(game.seats))))) if game.quick else game
