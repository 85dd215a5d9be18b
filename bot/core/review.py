"""Judging a finished game: what best play expects, and what each move cost."""

from collections.abc import Iterable
from typing import Any

from bot.core.game import AnyGame
from bot.core.moves import Move
from bot.core.records import Record
from bot.core.tally import WIN, Best, Decision, Review


def review(record: Record, seats: Iterable[int]) -> dict[int, Review[Any]]:
    game = record.game
    winners = record.outcome.winners if game.has_winners else []
    par = game.coach.par(record.rules, record.seats) if game.has_winners else [0] * record.seats
    reviews: dict[int, Review[Any]] = {
        seat: Review([], WIN // len(winners) if seat in winners else 0, round(par[seat] * WIN)) for seat in seats
    }
    for position, move in record.positions():
        if move.seat in reviews and not (game.autoplay and game.autoplay.is_dealing(position)):
            so_far = reviews[move.seat]
            so_far.decisions.append(_judge(game, position, move, so_far))
    return reviews


def _judge(game: AnyGame, position: object, move: Move, so_far: Review[Any]) -> Decision[Any]:
    # Where quitting is just an ordinary move, it is the one that a time-out makes too.
    walked_out = move.action == game.on_quit and game.on_quit is not game.on_timeout
    if walked_out:  # That is no bad luck, so it costs all that was still expected.
        return Decision(position, move, max(so_far.expected - so_far.cost, 0), None)
    chances = game.coach.chances(position, move.seat)
    if not chances or move.action not in chances:
        return Decision(position, move, None, None)
    best = max(chances, key=chances.__getitem__)
    theirs = chances[game.actions(move.action)]
    return Decision(position, move, round((chances[best] - theirs) * WIN), Best(best, chances[best], theirs))
