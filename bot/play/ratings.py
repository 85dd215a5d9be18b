"""What a game does for a rating: each person's *edge*, which is how much better than par it went for them.

Computers are left out, and a game in which all the people did alike is not rated. So neither can be farmed.
"""

from collections.abc import Callable, Sequence

from bot.core.records import Record
from bot.games.coach import WIN
from bot.games.moves import Outcome

Rating = Callable[[Record, Sequence[int]], dict[int, int]]
"""Takes the people's seats, and gives an edge for each, or for none."""


def by_the_win(record: Record, people: Sequence[int]) -> dict[int, int]:
    if not record.game.multiplayer:
        [par] = record.game.coach.par(record.rules, 1) or [0.5]
        return {0: WIN * bool(record.outcome.winners) - round(par * WIN)}
    best = [people[n] for n in Outcome(tuple(record.outcome.scores[seat] for seat in people)).winners]
    if len(best) in (0, len(people)):
        return {}
    return {seat: (WIN // len(best) if seat in best else 0) - WIN // len(people) for seat in people}


def unrated(record: Record, people: Sequence[int]) -> dict[int, int]:
    return {}
