"""What a finished game leaves behind: its record, each person's result and tally, and the standings."""

from functools import partial
from typing import Any

from bot.core.records import Record
from bot.core.review import review
from bot.core.tally import Review, Tally
from bot.db.transaction import Transaction
from bot.games.coach import WIN
from bot.games.moves import Outcome
from bot.periods import periods, today
from bot.play import slow, store
from bot.play.ratings import Rating
from bot.play.table import Table
from bot.storage import activity, results, standings, tallies
from bot.storage.results import Result
from bot.storage.standings import Ladder


def record(table: Table, outcome: Outcome) -> Record:
    return Record(table.game, table.rules, len(table.players), table.seed, table.moves, table.state, outcome)


def score(tx: Transaction, table: Table, record: Record, rating: Rating, now: float) -> None:
    judge = partial(review, record, table.people)
    is_quick = len(record.moves) * record.seats <= slow.QUICK
    verdicts = judge() if is_quick else slow.result_of(judge, (record.seed, tuple(record.moves), *table.people))
    edges = rating(record, table.people)
    game_id = store.new_id()  # Given at the end, so that a person's results are in the order they came.
    results.add_game(tx, game_id, record.json())
    if table.guild_id:
        activity.add(tx, table.guild_id, today(now).toordinal(), now, games=1)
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
            ladders = [Ladder(table.guild_id, table.kind, period) for period in periods(now).values()]
            _rank(tx, table, record, seat, edges.get(seat), ladders)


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


def _rank(tx: Transaction, table: Table, record: Record, seat: int, edge: int | None, ladders: list[Ladder]) -> None:
    """A removal pays nobody: it leaves its victim's rating alone, and can only lower its maker's."""
    player, won = table.players[seat], seat in record.outcome.winners
    assert player.user_id
    removed = [move.seat for move in record.moves if move.removed]
    is_remover = any(table.players[each].removed_by == player.user_id for each in removed)
    standings.rename(tx, ladders[0].guild_id, player.user_id, player.name)
    for ladder in ladders:
        own = standings.own(tx, ladder, player.user_id) if is_remover else None
        is_rated = seat not in removed and not (is_remover and (edge or 0) >= (own.score if own else 0))
        standings.add_game(tx, ladder, player.user_id, player.name, won=won, edge=edge if is_rated else None)
