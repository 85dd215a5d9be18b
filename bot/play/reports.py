"""Looking back: a review, a person's stats, a leaderboard."""

from typing import NamedTuple

from bot.games.record import Record
from bot.games.review import Review, review
from bot.play.request import Refused
from bot.play.scoring import periods
from bot.storage import results, standings
from bot.storage.results import Result, Tally
from bot.storage.standings import Standing
from bot.storage.transaction import Transaction

PAGE = 10
CHARTED = 200


class Stats(NamedTuple):
    overall: dict[str, Tally]
    here: dict[str, Tally]
    recent: dict[str, list[Result]]  # Oldest first.


class Leaderboard(NamedTuple):
    kind: str
    period: str
    page: int
    rows: list[tuple[int, Standing]]  # With their ranks.
    more: bool
    own: tuple[int, Standing] | None


def last_game(tx: Transaction, user_id: int, table_id: int = 0) -> list[tuple[Record, Review]]:
    """Each finished game of the person's at that table, or at their last. Every record is checked on the way."""
    wanted = table_id or next((result.table_id for result in results.newest(tx, user_id, 1)), 0)
    reviewed = []
    for result in results.at_table(tx, user_id, wanted):
        record = results.record(tx, result.game_id)
        reviewed.append((record, review(record, [result.seat])[result.seat]))
    if not reviewed:
        raise Refused("not your game" if table_id else "nothing to review")
    return reviewed


def stats(tx: Transaction, user_id: int, guild_id: int) -> Stats:
    tallies = results.tallies_of(tx, user_id)
    overall = {kind: tally for (guild, kind), tally in tallies.items() if not guild}
    here = {kind: tally for (guild, kind), tally in tallies.items() if guild and guild == guild_id}
    recent = {kind: results.newest(tx, user_id, CHARTED, kind)[::-1] for kind in sorted(overall) if kind != "solo"}
    return Stats(overall, here, recent)


def leaderboard(
    tx: Transaction, user_id: int, guild_id: int, kind: str, period: str, page: int, now: float
) -> Leaderboard:
    board: dict[str, int | str] = {"guild_id": guild_id, "kind": kind, "period": periods(now)[period]}
    found = standings.page(tx, page * PAGE, PAGE + 1, **board)
    rows: list[tuple[int, Standing]] = []
    for place, standing in enumerate(found[:PAGE], page * PAGE + 1):
        if not rows:
            place = standings.rank(tx, standing.rating, **board)
        elif rows[-1][1].rating == standing.rating:
            place = rows[-1][0]
        rows.append((place, standing))
    own = standings.own(tx, user_id, **board)
    rank = standings.rank(tx, own.rating, **board) if own and own.ranked >= standings.QUALIFYING else 0
    return Leaderboard(kind, period, page, rows, len(found) > PAGE, own and (rank, own))
