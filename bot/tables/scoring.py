"""What a finished game leaves behind: its record, each person's result and tally, and the standings."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bot.db import slow
from bot.db.transaction import Transaction
from bot.games.coach import WIN
from bot.games.moves import Outcome
from bot.periods import periods, today
from bot.results import activity, history, leaderboards, tallies
from bot.results.history import Result
from bot.results.leaderboards import LeaderboardKey
from bot.results.records import Record
from bot.results.review import Review, judge
from bot.results.tallies import Tally
from bot.tables import store
from bot.tables.table import Table


def score(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    part = table.mode.in_match(table)
    record = Record(table.game, table.rules, len(table.players), table.seed, table.moves, table.state, outcome, part)
    work = partial(judge, record, table.people)
    is_quick = len(record.moves) * record.seats <= slow.QUICK
    verdicts = work() if is_quick else slow.result_of(work, (record.seed, tuple(record.moves), *table.people))
    edges = {} if part and part.playoff else (by_points if part else by_the_win)(record, table.people)
    game_id = store.new_id()  # Given at the end, so that a person's results are in the order they came.
    history.add_game(tx, game_id, record.json())
    if table.guild_id:
        activity.add(tx, table.guild_id, today(now).toordinal(), now, games=1)
    for seat, verdict in verdicts.items():
        player = table.players[seat]
        if player.user_id is None:
            continue
        result = Result(game_id, table.kind, table.id, table.guild_id, seat, int(now), verdict.share, verdict.expected)
        history.add(tx, player.user_id, result)
        if table.guild_id:
            _add_to_tally(tx, table, seat, verdict, player.user_id, table.guild_id)
        overall = _add_to_tally(tx, table, seat, verdict, player.user_id, tallies.OVERALL)
        player.wins, player.losses = overall.wins, overall.losses
        player.counts = {} if table.game.has_winners else overall.counts
        if table.guild_id and table.game.has_winners:
            keys = [LeaderboardKey(table.guild_id, table.kind, period) for period in periods(now).values()]
            _rank(tx, table, record, seat, edges.get(seat), keys)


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
    tally = tally._replace(counts=table.game.count(tally.counts, table.state, seat))
    tallies.put(tx, user_id, scope, table.kind, tally)
    return tally


def _rank(
    tx: Transaction, table: Table, record: Record, seat: int, edge: int | None, keys: list[LeaderboardKey]
) -> None:
    """A removal pays nobody: it leaves its victim's rating alone, and can only lower its maker's."""
    player, won = table.players[seat], seat in record.outcome.winners
    assert player.user_id
    removed = [move.seat for move in record.moves if move.removed]
    is_remover = any(table.players[each].removed_by == player.user_id for each in removed)
    leaderboards.rename(tx, keys[0].guild_id, player.user_id, player.name)
    for key in keys:
        own = leaderboards.own(tx, key, player.user_id) if is_remover else None
        is_rated = seat not in removed and not (is_remover and (edge or 0) >= (own.score if own else 0))
        leaderboards.add_game(tx, key, player.user_id, player.name, won=won, edge=edge if is_rated else None)


def by_the_win(record: Record, people: Sequence[int]) -> dict[int, int]:
    if not record.game.multiplayer:
        [par] = record.game.coach.par(record.rules, 1) or [0.5]
        return {0: WIN * bool(record.outcome.winners) - round(par * WIN)}
    best = [people[n] for n in Outcome(tuple(record.outcome.scores[seat] for seat in people)).winners]
    if len(best) in (0, len(people)):
        return {}
    return {seat: (WIN // len(best) if seat in best else 0) - WIN // len(people) for seat in people}


def by_points(record: Record, people: Sequence[int]) -> dict[int, int]:
    """A match's game is rated by what it is played for. The points are counted afresh, without the computers."""
    theirs = Outcome(tuple(record.outcome.scores[seat] for seat in people)).points
    if len(set(theirs)) < 2:
        return {}
    mean, rivals = sum(theirs) / len(people), len(people) - 1
    return {seat: round(WIN * (each - mean) / rivals) for seat, each in zip(people, theirs, strict=True)}
