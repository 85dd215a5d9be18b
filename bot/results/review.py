"""Judges a finished game: what best play expects, and what each move cost. Shares of a win are in millionths."""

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
    """Holds the judgement of one seat's play in a finished game."""

    decisions: list[Decision[State]]
    share: int  # The share of the win that the seat got.
    par: int | None  # The share that best play expects, or None if this game cannot show luck.

    @property
    def expected(self) -> int:
        """Returns the share of the win that best play would get on average, in millionths of a win.

        Where that is not known, it returns the share that the player got plus what their mistakes cost, so that none
        of their result is put down to luck.
        """
        return self.share + self.cost if self.par is None else self.par

    @property
    def cost(self) -> int:
        """Returns how much of a win the player's mistakes cost in all, in millionths."""
        return sum(decision.cost for decision in self.decisions)

    @property
    def luck(self) -> int:
        """Returns the part of the result, in millionths of a win, that neither best play nor mistakes account for."""
        return self.share - self.expected + self.cost

    @property
    def graded(self) -> int:
        """Returns how many of the moves were graded."""
        return sum(decision.graded for decision in self.decisions)

    @property
    def sound(self) -> int:
        """Returns how many of the graded moves cost nothing."""
        return sum(decision.graded and not decision.cost for decision in self.decisions)


def judge(record: Record, seats: Iterable[int]) -> dict[int, Review[Any]]:
    """Replays a finished game, and returns a review for each of these seats, with every move of theirs weighed.

    Moves that were made for everyone alike, such as a deal, are left out.
    """
    game, decisions = record.game, {seat: list[Decision[Any]]() for seat in seats}
    for position, move in record.positions():
        if move.seat in decisions and not game.is_dealing(position, move.seat):
            decisions[move.seat].append(_judge_move(game, position, move))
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
    """Says whether a move's effect is fully known: it has odds, was no time-out, and any loss is the player's cost.

    Luck is what is left when every move has been weighed, so a move that was not would be taken for luck.
    """
    return decision.best is not None and decision.move.by is not By.TIMEOUT and decision.shortfall == decision.cost


def _judge_move(game: AnyGame, position: object, move: Move) -> Decision[Any]:
    """Returns a move as a `Decision`, with the best move in its position if the game's coach knows the odds."""
    chances = game.coach.chances(position, move.seat)
    if not chances or move.action not in chances:
        return Decision(position, move, None)
    best = max(chances, key=chances.__getitem__)
    return Decision(position, move, Best(best, chances[best], chances[game.actions(move.action)]))


class Reviewed(NamedTuple):
    """Holds a verified game, with the review of one of its seats."""

    record: Record
    review: Review[Any]
    seat: int
    text: str  # The record as JSON.


class Replay(NamedTuple):
    """Holds a verified game, with the review of each seat that a person played."""

    record: Record
    text: str
    reviews: dict[int, Review[Any]]

    def of_seat(self, seat: int) -> Reviewed:
        """Returns the game with only this seat's review."""
        return Reviewed(self.record, self.reviews[seat], seat, self.text)


def replay(text: str) -> Replay:
    """Verifies a record that is given as JSON, and judges each person's play. Raises `Mismatch` if it is wrong.

    That takes long for a large game, and needs no transaction.
    """
    record = records.verify(msgspec.json.decode(text), GAMES)
    computers = {move.seat for move in record.moves if move.by is By.COMPUTER}
    return Replay(record, text, judge(record, set(range(record.seats)) - computers))
