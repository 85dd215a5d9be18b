"""What a finished game leaves behind: its record, each person's result and tally, and the standings."""

from functools import partial
from typing import Any

from bot.core.moves import Outcome
from bot.core.periods import periods
from bot.core.records import Record
from bot.core.review import review
from bot.core.tally import WIN, Review, Tally
from bot.play import slow, store
from bot.play.table import Table
from bot.storage import results, standings, tallies
from bot.storage.results import Result
from bot.storage.standings import Ladder
from bot.storage.transaction import Transaction


def record(table: Table, outcome: Outcome) -> Record:
    return Record(table.game, table.rules, len(table.players), table.seed, table.moves, table.state, outcome)


def score(tx: Transaction, table: Table, record: Record, now: float) -> None:
    judge = partial(review, record, table.people)
    is_quick = len(record.moves) * record.seats <= slow.QUICK
    verdicts = judge() if is_quick else slow.result_of(judge, (record.seed, tuple(record.moves), *table.people))
    game_id = store.new_id()  # Given at the end, so that a person's results are in the order they came.
    results.add_game(tx, game_id, record.json())
    for seat, verdict in verdicts.items():
        player = table.players[seat]
        if player.user_id is None:
            continue
        result = Result(game_id, table.kind, table.id, table.guild_id, seat, int(now), verdict.share, verdict.expected)
        results.add(tx, player.user_id, result)
        if table.guild_id:
            _add_to_tally(tx, table, seat, verdict, player.user_id, table.guild_id)
        overall = _add_to_tally(tx, table, seat, verdict, player.user_id, tallies.OVERALL)
        player.wins, player.losses = overall.wins, overall.losses
        player.counts = {} if table.game.has_winners else overall.counts
        if table.guild_id and table.game.has_winners:
            edge = _edge(table, seat, verdict, record.outcome)
            standings.rename(tx, table.guild_id, player.user_id, player.name)
            for period in periods(now).values():
                ladder = Ladder(table.guild_id, table.kind, period)
                standings.add_game(tx, ladder, player.user_id, player.name, won=verdict.share > 0, edge=edge)


def _add_to_tally(tx: Transaction, table: Table, seat: int, verdict: Review[Any], user_id: int, scope: int) -> Tally:
    tally = tallies.lock(tx, user_id, scope, table.kind)
    if table.game.has_winners:
        won = verdict.share > 0
        streak = tally.streak + 1 if won else 0
        tally = tally._replace(
            wins=tally.wins + won,
            shared=tally.shared + (0 < verdict.share < WIN),
            losses=tally.losses + (not won),
            share=tally.share + verdict.share,
            expected=tally.expected + verdict.expected,
            cost=tally.cost + verdict.cost,
            graded=tally.graded + verdict.graded,
            sound=tally.sound + verdict.sound,
            streak=streak,
            best_streak=max(streak, tally.best_streak),
        )
    if table.game.figures:
        tally = tally._replace(counts=table.game.figures.add(tally.counts, table.state, seat))
    tallies.put(tx, user_id, scope, table.kind, tally)
    return tally


def _edge(table: Table, seat: int, verdict: Review[Any], outcome: Outcome) -> int | None:
    """How much better than par the game went, or None if it is not ranked."""
    if not table.game.multiplayer:
        return verdict.share - verdict.expected
    # Computers are left out, so a game is ranked only if one person did better than another.
    people = table.people
    best = [people[n] for n in Outcome(tuple(outcome.scores[person] for person in people)).winners]
    if len(best) in (0, len(people)):
        return None
    return (WIN // len(best) if seat in best else 0) - WIN // len(people)
