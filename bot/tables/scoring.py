"""Stores what a finished game leaves behind: its record, and each person's result, tallies and leaderboard rows."""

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
from bot.results.records import Record
from bot.results.review import Review, judge
from bot.results.tallies import Tally
from bot.tables import store
from bot.tables.table import Table, Uncounted


def score(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    """Stores a finished game's record and its people's results, and adds it to their tallies and leaderboards.

    A game that does not count, such as a practice, is kept only on its table, for Review.
    """
    part = table.mode.in_match(table)
    record = Record(table.game, table.rules, len(table.players), table.seed, table.moves, table.state, outcome, part)
    game_id = store.new_id(after=table.id)  # A game gets its id as it ends, so that results sort in that order.
    if not table.game.is_counted:
        table.uncounted = Uncounted(game_id, msgspec.json.encode(record.json()).decode())
        return
    reviews = _judge_people(tx, record, table.people)
    history.add_game(tx, game_id, record.json())
    if table.guild_id:
        activity.add(
            tx, table.guild_id, today(now).toordinal(), now, games=1, kind=table.kind if _is_ranked(table) else ""
        )
    for seat, review in reviews.items():
        user_id = table.players[seat].user_id
        if not user_id:  # They have deleted their data.
            continue
        result = Result(game_id, table.kind, table.id, table.guild_id, seat, int(now), review.share, review.expected)
        history.add(tx, user_id, result)
        _add_to_tallies(tx, table, seat, review, user_id)
        if _is_ranked(table):
            _add_to_leaderboards(tx, table, seat, outcome, user_id, now)


def _judge_people(tx: Transaction, record: Record, seats: list[int]) -> dict[int, Review[Any]]:
    """Returns a review of each of these seats. A large game's are worked out on another thread: see bot/db/slow.py."""
    if len(record.moves) * record.seats <= slow.QUICK:
        return judge(record, seats)
    return slow.result_of(tx, (record.seed, tuple(record.moves), *seats), partial(judge, record, seats))


def _add_to_tallies(tx: Transaction, table: Table, seat: int, review: Review[Any], user_id: int) -> None:
    """Adds a game to a person's tally in its server and overall, and copies the overall one to their seat to show."""
    if table.guild_id:
        _add_to_tally(tx, table, seat, review, user_id, table.guild_id)
    overall = _add_to_tally(tx, table, seat, review, user_id, tallies.OVERALL)
    player = table.players[seat]
    player.wins, player.losses = overall.wins, overall.losses
    player.counts = {} if table.game.has_winners else overall.counts


def _add_to_tally(tx: Transaction, table: Table, seat: int, review: Review[Any], user_id: int, scope: int) -> Tally:
    """Adds a game to one stored tally of a person's, and returns that. `scope` is a server's id, or `OVERALL`."""
    tally = tallies.lock(tx, user_id, scope, table.kind)
    if table.game.has_winners:
        won = review.share > 0
        streak = tally.streak + 1 if won else 0
        tally = tally._replace(
            wins=tally.wins + won,
            shared=tally.shared + (0 < review.share < WIN),
            losses=tally.losses + (not won),
            share=tally.share + review.share,
            expected=tally.expected + review.expected,
            cost=tally.cost + review.cost,
            graded=tally.graded + review.graded,
            sound=tally.sound + review.sound,
            streak=streak,
            best_streak=max(streak, tally.best_streak),
        )
    tally = tally._replace(counts=table.game.count(tally.counts, table.state, seat))
    tallies.put(tx, user_id, scope, table.kind, tally)
    return tally


def _is_ranked(table: Table) -> bool:
    """Says whether a table's games count on a server's leaderboard. Those against computers alone do not."""
    had_only_computers_for_rivals = table.game.multiplayer and len(table.people) < 2
    return bool(table.game.ranking and table.guild_id) and not had_only_computers_for_rivals


def _add_to_leaderboards(tx: Transaction, table: Table, seat: int, outcome: Outcome, user_id: int, now: float) -> None:
    """Adds what the game's ranking gives a person to their rows in its server. A channel's game renames those too."""
    assert table.game.ranking and table.guild_id
    name = table.players[seat].name
    if not table.private:
        leaderboards.rename(tx, table.guild_id, user_id, name)
    if earned := table.game.ranking.earned(table.state, outcome, seat):
        leaderboards.add(tx, table.guild_id, table.kind, user_id, earned._replace(name=name), now)
