"""Looking back: a review, a person's stats, a leaderboard."""

from datetime import date
from typing import Any, NamedTuple

import msgspec

from bot.clicks import PageClick
from bot.core import records
from bot.core.records import Record
from bot.core.review import review
from bot.core.tally import Review, Tally
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.moves import By
from bot.periods import Period, name_of, today
from bot.storage import results, standings, tallies
from bot.storage.results import Result
from bot.storage.standings import Ladder, Standing

PAGE = 10
CHARTED = 200


class Reviewed(NamedTuple):
    record: Record
    review: Review[Any]
    seat: int
    text: str  # The record as JSON.


class Replay(NamedTuple):
    record: Record
    text: str
    reviews: dict[int, Review[Any]]

    def of_seat(self, seat: int) -> Reviewed:
        return Reviewed(self.record, self.reviews[seat], seat, self.text)


class Stats(NamedTuple):
    """The three dictionaries are by kind of game."""

    user_id: int
    overall: dict[str, Tally]
    here: dict[str, Tally]
    recent: dict[str, list[Result]]  # Oldest first.
    today: date


class Ranked(NamedTuple):
    place: int
    standing: Standing


class Leaderboard(NamedTuple):
    asked: PageClick
    rows: list[Ranked]
    more: bool
    own: Ranked | None


def last_results(tx: Transaction, user_id: int, table_id: int | None) -> list[Result]:
    """Each of the person's at that table, or at their last."""
    wanted = table_id or next((result.table_id for result in results.newest(tx, user_id, 1)), None)
    if not wanted or not (found := results.at_table(tx, user_id, wanted)):
        raise Refused(Reason.NOT_YOUR_GAME if table_id else Reason.NOTHING_TO_REVIEW)
    return found


def replay(text: str) -> Replay:
    """Checks a stored record, and judges its people. That takes long for a large game, and needs no transaction."""
    record = records.verify(msgspec.json.decode(text), GAMES)
    computers = {move.seat for move in record.moves if move.by is By.COMPUTER}
    return Replay(record, text, review(record, set(range(record.seats)) - computers))


def stats(tx: Transaction, user_id: int, guild_id: int | None, now: float) -> Stats:
    theirs = tallies.of_person(tx, user_id)
    overall = {kind: tally for (scope, kind), tally in theirs.items() if scope == tallies.OVERALL}
    here = {kind: tally for (scope, kind), tally in theirs.items() if scope == guild_id}
    charted = [kind for kind in sorted(overall) if GAMES[kind].has_winners]
    recent = {kind: results.newest(tx, user_id, CHARTED, kind)[::-1] for kind in charted}
    return Stats(user_id, overall, here, recent, today(now))


def first_played(tx: Transaction, guild_id: int, period: Period, now: float) -> str:
    """The first game with anyone on its leaderboard, or else the first that has one."""
    kinds = [kind for kind, game in GAMES.items() if game.has_winners]
    played = (kind for kind in kinds if standings.page(tx, Ladder(guild_id, kind, name_of(period, now)), 0, 1))
    return next(played, kinds[0])


def leaderboard(tx: Transaction, user_id: int, guild_id: int, asked: PageClick, now: float) -> Leaderboard:
    ladder, skip = Ladder(guild_id, asked.kind, name_of(asked.period, now)), asked.page * PAGE
    found = standings.page(tx, ladder, skip, PAGE + 1)
    rows: list[Ranked] = []
    for place, standing in enumerate(found[:PAGE], skip + 1):
        if not rows:  # A tie may have begun on the page before.
            rows.append(_ranked(tx, ladder, standing))
        else:
            tied = standing.rating == rows[-1].standing.rating
            rows.append(Ranked(rows[-1].place if tied else place, standing))
    own = standings.own(tx, ladder, user_id)
    return Leaderboard(asked, rows, len(found) > PAGE, own and _ranked(tx, ladder, own))


def _ranked(tx: Transaction, ladder: Ladder, standing: Standing) -> Ranked:
    return Ranked(standings.place(tx, ladder, standing.rating), standing)
