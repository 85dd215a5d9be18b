"""Judging a finished game: what best play expects, what mistakes cost, and luck.

Shares are whole millionths of a win, so the parts add up exactly, over one game or a million.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.games import blackjack_odds, dice_odds
from bot.games.blackjack import Hand
from bot.games.record import Game, Move, Record, replay

WIN = 1_000_000


class Decision(NamedTuple):
    position: Game
    move: Move
    cost: int | None  # None where the solver does not reach.

    @property
    def graded(self) -> bool:
        return self.cost is not None and self.move.by == "player" and self.move.action != "leave"


class Review(NamedTuple):
    decisions: list[Decision]
    share: int
    expected: int

    @property
    def cost(self) -> int:
        return sum(decision.cost or 0 for decision in self.decisions)

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost

    @property
    def graded(self) -> int:
        return sum(decision.graded for decision in self.decisions)

    @property
    def sound(self) -> int:
        return sum(decision.graded and not decision.cost for decision in self.decisions)


def chances(game: Game, seat: int) -> dict[str, float] | None:
    if isinstance(game, Hand):
        return blackjack_odds.chances(game.total, game.dealer[0], game.dealer_stands)
    return dice_odds.chances(game, seat)


def review(record: Record, seats: Iterable[int]) -> dict[int, Review]:
    statuses = record["result"].get("statuses", "A")
    if record["game"] == "blackjack":
        expected = [blackjack_odds.before_the_deal(record["dealer_stands"])]
    else:
        expected = dice_odds.before_the_start(record["seats"], record["goal"]) if record["game"] == "dice" else [0]
    reviews = {
        seat: Review([], WIN // statuses.count("W") if statuses[seat] == "W" else 0, round(expected[seat] * WIN))
        for seat in seats
    }
    for position, move in replay(record):
        if move.seat in reviews and move.action != "deal":
            so_far = reviews[move.seat]
            so_far.decisions.append(Decision(position, move, _cost(position, move, so_far)))
    return reviews


def _cost(position: Game, move: Move, so_far: Review) -> int | None:
    if move.action == "leave":  # Walking out is no bad luck.
        return max(so_far.expected - so_far.cost, 0)
    shares = chances(position, move.seat)
    return round((max(shares.values()) - shares[move.action]) * WIN) if shares else None
