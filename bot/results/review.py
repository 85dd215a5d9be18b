"""Judging a finished game: what best play expects, and what each move cost."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple

import msgspec

from bot.games import GAMES
from bot.games.coach import WIN, Best, Decision
from bot.games.game import AnyGame
from bot.games.moves import By, Move
from bot.games.view import State
from bot.results import records
from bot.results.records import Record


class Review(NamedTuple, Generic[State]):
    decisions: list[Decision[State]]
    share: int
    par: int | None  # What best play expects. None if the game says nothing about luck.

    @property
    def expected(self) -> int:
        """Without a par, it is whatever leaves no luck."""
        return self.share + self.cost if self.par is None else self.par

    @property
    def cost(self) -> int:
        return sum(decision.cost for decision in self.decisions)

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost

    @property
    def graded(self) -> int:
        return sum(decision.graded for decision in self.decisions)

    @property
    def sound(self) -> int:
        """How many of the graded moves cost nothing."""
        return sum(decision.graded and not decision.cost for decision in self.decisions)


def judge(record: Record, seats: Iterable[int]) -> dict[int, Review[Any]]:
    game, decisions = record.game, {seat: list[Decision[Any]]() for seat in seats}
    for position, move in record.positions():
        if move.seat in decisions and not game.is_dealing(position):
            decisions[move.seat].append(_judge(game, position, move))
    winners = record.outcome.winners if game.has_winners else []
    is_played_out = game.has_winners and not any(move.removed for move in record.moves)
    pars = game.coach.par(record.rules, record.seats) if is_played_out else None
    return {
        seat: Review(
            theirs,
            WIN // len(winners) if seat in winners else 0,
            round(pars[seat] * WIN) if pars and all(map(_is_accounted_for, theirs)) else None,
        )
        for seat, theirs in decisions.items()
    }


def _is_accounted_for(decision: Decision[Any]) -> bool:
    """Luck is what is left when every move has been weighed, so it must not soak up a move that was not."""
    return decision.best is not None and decision.move.by is not By.TIMEOUT and decision.shortfall == decision.cost


def _judge(game: AnyGame, position: object, move: Move) -> Decision[Any]:
    chances = game.coach.chances(position, move.seat)
    if not chances or move.action not in chances:
        return Decision(position, move, None)
    best = max(chances, key=chances.__getitem__)
    return Decision(position, move, Best(best, chances[best], chances[game.actions(move.action)]))


class Reviewed(NamedTuple):
    record: Record
    review: Review[Any]
    seat: int
    text: str  # The record as JSON.


class Replay(NamedTuple):
    record: Record
    text: str
    reviews: dict[int, Review[Any]]

    def of_seat(self, seat: int) -> Reviewed:
        return Reviewed(self.record, self.reviews[seat], seat, self.text)


def replay(text: str) -> Replay:
    """Checks a stored record, and judges its people. That takes long for a large game, and needs no transaction."""
    record = records.verify(msgspec.json.decode(text), GAMES)
    computers = {move.seat for move in record.moves if move.by is By.COMPUTER}
    return Replay(record, text, judge(record, set(range(record.seats)) - computers))
