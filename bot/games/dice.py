"""The dice game. One seat is the solo game; more are a competition."""

from typing import Literal, NamedTuple

from bot.games.chance import Draw
from bot.games.errors import IllegalMove

SIDES = 6
DEFAULT_GOAL = 21
GOALS = range(1, 101)
MOST_SEATS = 25

Order = Literal["free", "seats"]
Standing = Literal["short of goal", "at goal", "exceeded goal"]


class Seat(NamedTuple):
    dice: tuple[int, ...] = ()
    move: str = ""  # What it did in this round.
    left: bool = False

    @property
    def total(self) -> int:
        return sum(self.dice)


class Dice(NamedTuple):
    goal: int
    order: Order
    seats: tuple[Seat, ...]
    round: int = 1
    over: bool = False

    @property
    def totals(self) -> list[int]:
        return [seat.total for seat in self.seats]

    @property
    def still_in(self) -> list[int]:
        return [n for n, seat in enumerate(self.seats) if not seat.left and sum(seat.dice) <= self.goal]

    @property
    def leaders(self) -> list[int]:
        totals = {n: self.seats[n].total for n in self.still_in}
        best = max(totals.values(), default=0)
        return [n for n, total in totals.items() if total == best]

    @property
    def yet_to_move(self) -> list[int]:
        return [] if self.over else [n for n, seat in enumerate(self.seats) if not seat.move and self.can_roll(n)]

    @property
    def to_move(self) -> list[int]:
        """The seats that may move right now."""
        return self.yet_to_move[:1] if self.order == "seats" else self.yet_to_move

    @property
    def rolled_this_round(self) -> bool:
        return any(seat.move == "roll" for seat in self.seats)

    @property
    def untouched(self) -> bool:
        return not any(seat.dice for seat in self.seats)

    @property
    def void(self) -> bool:
        return self.over and self.untouched and len(self.seats) > 1

    @property
    def winners(self) -> list[int]:
        return self.leaders if self.over and not self.void else []

    @property
    def statuses(self) -> str:
        """A letter a seat: Active, Won or Lost. Nobody wins or loses a void game."""
        if self.void:
            return "A" * len(self.seats)
        letter, safe = ("W", self.winners) if self.over else ("A", self.still_in)
        return "".join(letter if n in safe else "L" for n in range(len(self.seats)))

    def gap(self, seat: int) -> int:
        return self.goal - sum(self.seats[seat].dice)

    def can_roll(self, seat: int) -> bool:
        return not self.seats[seat].left and sum(self.seats[seat].dice) < self.goal

    def standing(self, seat: int) -> Standing:
        gap = self.gap(seat)
        return "short of goal" if gap > 0 else "at goal" if gap == 0 else "exceeded goal"


def start(seats: int, goal: int = DEFAULT_GOAL, order: Order = "free") -> Dice:
    if goal not in GOALS or not 1 <= seats <= MOST_SEATS:
        raise ValueError(f"a game has a goal of 1 to {GOALS[-1]} and 1 to {MOST_SEATS} seats")
    return Dice(goal, order, (Seat(),) * seats)


def check(game: Dice, seat: int) -> None:
    """Raise the reason, if there is one, why this seat may not roll or stand now."""
    if game.gap(seat) <= 0:
        raise IllegalMove("goal already reached" if game.gap(seat) == 0 else "goal already exceeded")
    if game.over:
        raise IllegalMove("game over")
    if game.seats[seat].left:
        raise IllegalMove("already out")
    if game.seats[seat].move:
        raise IllegalMove("already moved")
    if game.order == "seats" and seat not in game.to_move:
        raise IllegalMove("not your turn")


def play(game: Dice, seat: int, action: str, draw: Draw) -> tuple[Dice, tuple[int, ...]]:
    """Roll, stand or leave. Returns the new game and what was drawn."""
    before = game.seats[seat]
    drawn: tuple[int, ...] = ()
    if action == "leave":
        if game.over or seat not in game.still_in:
            raise IllegalMove("game over" if game.over else "already out")
        after = before._replace(left=True)
    elif action in ("roll", "stand"):
        check(game, seat)
        drawn = (draw(seat, len(before.dice), SIDES),) if action == "roll" else ()
        after = Seat(before.dice + drawn, action)
    else:
        raise IllegalMove("wrong game")
    return _close_round(game._replace(seats=(*game.seats[:seat], after, *game.seats[seat + 1 :]))), drawn


def _close_round(game: Dice) -> Dice:
    if game.yet_to_move:
        return game
    if not any(map(game.can_roll, range(len(game.seats)))) or not game.rolled_this_round:
        return game._replace(over=True)
    return game._replace(round=game.round + 1, seats=tuple(Seat(seat.dice, "", seat.left) for seat in game.seats))
