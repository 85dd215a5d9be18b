"""What a finished game leaves behind: its record, each person's result and tally, and the standings."""

from functools import partial
from typing import Any

import msgspec

from bot.db import slow
from bot.db.transaction import Transaction
from bot.games.coach import WIN
from bot.games.moves import Outcome
from bot.periods import today
from bot.results import activity, history, leaderboards, tallies
from bot.results.history import Result
from bot.results.leaderboards import Standing
from bot.results.records import Record
from bot.results.review import Review, judge
from bot.results.tallies import Tally
from bot.tables import store
from bot.tables.table import Table, Uncounted


def score(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    part = table.mode.in_match(table)
    record = Record(table.game, table.rules, len(table.players), table.seed, table.moves, table.state, outcome, part)
    game_id = store.new_id(after=table.id)  # Given at the end, so that a person's results are in the order they came.
    if not (table.game.is_counted and table.mode.counts(tx, table, now)):
        table.uncounted = Uncounted(game_id, msgspec.json.encode(record.json()).decode())
        return
    work = partial(judge, record, table.people)
    is_quick = len(record.moves) * record.seats <= slow.QUICK
    verdicts = work() if is_quick else slow.result_of(work, (record.seed, tuple(record.moves), *table.people))
    history.add_game(tx, game_id, record.json())
    if table.guild_id:
        activity.add(tx, table.guild_id, today(now).toordinal(), now, games=1)
    counted = not any(move.removed for move in record.moves)  # So that nobody gains from a kick.
    for seat, verdict in verdicts.items():
        if user_id := table.players[seat].user_id:
            result = Result(
                game_id, table.kind, table.id, table.guild_id, seat, int(now), verdict.share, verdict.expected
            )
            history.add(tx, user_id, result._replace(counted=int(counted)))
            if counted:
                _count(tx, table, seat, verdict, now)


def _count(tx: Transaction, table: Table, seat: int, verdict: Review[Any], now: float) -> None:
    player, game, won = table.players[seat], table.game, verdict.share > 0
    assert player.user_id
    if table.guild_id:
        _add_to_tally(tx, table, seat, verdict, player.user_id, table.guild_id)
    overall = _add_to_tally(tx, table, seat, verdict, player.user_id, tallies.OVERALL)
    player.wins, player.losses = overall.wins, overall.losses
    player.counts = {} if game.has_winners else overall.counts
    if table.guild_id and game.has_winners and (len(table.people) > 1 or not game.multiplayer):
        more = Standing(player.name, wins=int(won), losses=int(not won))
        leaderboards.add(tx, table.guild_id, table.kind, player.user_id, more, now)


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
