"""Judging a finished game: what best play expects, and what each move cost."""

from collections.abc import Iterable
from typing import Any

from bot.core.records import Record
from bot.core.tally import Review
from bot.games.coach import WIN, Best, Decision
from bot.games.game import AnyGame
from bot.games.moves import By, Move


def review(record: Record, seats: Iterable[int]) -> dict[int, Review[Any]]:
    game, decisions = record.game, {seat: list[Decision[Any]]() for seat in seats}
    for position, move in record.positions():
        if move.seat in decisions and not (game.autoplay and game.autoplay.is_dealing(position)):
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
