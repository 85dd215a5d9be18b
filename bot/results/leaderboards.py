"""Stores and reads a server's leaderboards. Each result keeps them up to date, so a page is one walk of an index.

People whom a server has blocked, and those who have left it, keep their rows, but nothing here lists or ranks them.
"""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Delete, bindparam, delete, func, select, update

from bot.clicks import Click
from bot.db.database import Database
from bot.db.schema import blocks, standings
from bot.db.transaction import Transaction, delete_some, upsert
from bot.games import listed
from bot.games.ranking import Standing
from bot.periods import Period, end_of_week, name_of, periods
from bot.results.members import Members

LEADERS_NAMED = 3  # How many of each game's leaders a reset bids farewell to.
ROWS_AT_ONCE = 500  # How many rows a reset deletes in one transaction.
PAGE = 10  # Rows on a page.
ASKED_AHEAD = 90  # How many of those who are ahead of a person Discord is asked about, to work out their place.


class LeaderboardKey(NamedTuple):
    """Names one stored leaderboard: a server's, of one game, for a period such as "2027-W03"."""

    guild_id: int
    kind: str
    period: str


class Page(NamedTuple):
    """Names a page of a leaderboard, as someone asks for it. Pages are numbered from 0."""

    kind: str
    period: Period
    number: int = 0

    @property
    def click(self) -> Click:
        """Returns the click that shows this page."""
        return Click(f"rank-{self.kind}-{self.period}", number=self.number)


class Ranked(NamedTuple):
    """Holds a row with its place. Those who are tied share a place."""

    place: int
    standing: Standing


class Leaderboard(NamedTuple):
    """Holds all that is needed to draw one page of a leaderboard."""

    asked: Page
    rows: list[Ranked]
    more: bool  # There is a next page.
    own: Ranked | None  # The row of whoever asked, on whichever page it is.
    ends_at: float | None  # When the period ends, if it is this week.


_SUMS = Standing._fields[1:]
_here = standings.c.guild_id == bindparam("guild_id")
_key = [standings.c[name] == bindparam(name) for name in LeaderboardKey._fields]
_blocked = standings.c.user_id.in_(select(blocks.c.user_id).where(blocks.c.guild_id == bindparam("guild_id")))
_rows = select(standings.c.user_id, *(standings.c[name] for name in Standing._fields)).where(*_key, ~_blocked)
_best_first = _rows.order_by(standings.c.score.desc(), standings.c.user_id.desc())
_TOP = _best_first.limit(bindparam("most"))
_TIED = _best_first.where(standings.c.score == bindparam("score"))
_EVERYONE = select(standings.c.user_id).where(*_key)
_mine = standings.c.user_id == bindparam("user_id")
_OWN = _rows.where(_mine)
_AHEAD = select(func.count()).where(*_key, standings.c.score > bindparam("score"))
_BLOCKED_SCORES = select(standings.c.score + 0).where(*_key, _blocked)
_EARLIER = select(func.max(standings.c.period)).where(*_key[:2], standings.c.period < bindparam("period"))
_misnamed = (standings.c.user_id == bindparam("whose"), standings.c.guild_id == bindparam("server"))
_RENAME = update(standings).where(*_misnamed, standings.c.name != bindparam("new")).values(name=bindparam("new"))
_columns = (standings.c[name] for name in (*LeaderboardKey._fields, *Standing._fields))
_ALL = select(*_columns).where(_mine).order_by(*standings.primary_key)
_ADD, _PUT = upsert(standings, adding=_SUMS), upsert(standings, replacing=_SUMS)


def add(tx: Transaction, guild_id: int, kind: str, user_id: int, more: Standing, when: float) -> None:
    """Adds figures to a person's rows for all time and for the week and month of `when`.

    A row that is there already keeps its name, since the one that a game began with may be older.
    """
    for period in periods(when).values():
        tx.run(_ADD, guild_id=guild_id, kind=kind, period=period, user_id=user_id, **more._asdict())


def put(tx: Transaction, key: LeaderboardKey, user_id: int, standing: Standing) -> None:
    """Saves a person's figures on one leaderboard, in place of any that they had there. As in `add`, a name stays."""
    tx.run(_PUT, user_id=user_id, **key._asdict(), **standing._asdict())


def rename(tx: Transaction, guild_id: int, user_id: int, name: str) -> None:
    """Changes a person's name on all of a server's leaderboards."""
    tx.run(_RENAME, server=guild_id, whose=user_id, new=name)


def ranked(tx: Transaction, members: Members, key: LeaderboardKey, shown: range) -> list[Ranked]:
    """Returns some of a leaderboard's rows with their places. `shown` says which, where 0 is the best."""
    best_first = list(_present(tx, members, key, shown).values())[: shown.stop]
    places: dict[int, int] = {}  # By score, so that those who are tied share one.
    rows = [Ranked(places.setdefault(each.score, place), each) for place, each in enumerate(best_first, 1)]
    return rows[shown.start :]


def leaders(tx: Transaction, members: Members, key: LeaderboardKey) -> dict[int, Standing]:
    """Returns the rows of those who share first place on a leaderboard, by user id."""
    if not (best := ranked(tx, members, key, range(1))):
        return {}
    tied = _by_user(tx.rows(_TIED, score=best[0].standing.score, **key._asdict()))
    return members.among(tied, range(len(tied)))


def _present(tx: Transaction, members: Members, key: LeaderboardKey, shown: range) -> dict[int, Standing]:
    """Returns the top rows of a leaderboard's members by user id, the best first, and at least as far as `shown`."""
    return members.among(_by_user(tx.rows(_TOP, most=members.rows_needed(shown), **key._asdict())), shown)


def _by_user(rows: list[Any]) -> dict[int, Standing]:
    return {user_id: Standing(*figures) for user_id, *figures in rows}


def earlier(tx: Transaction, key: LeaderboardKey) -> LeaderboardKey | None:
    """Returns the latest leaderboard before this one that has any rows, or None if there is none."""
    [period] = tx.row(_EARLIER, **key._asdict())
    return key._replace(period=period) if period else None


def everyone(tx: Transaction, key: LeaderboardKey) -> list[int]:
    """Returns the ids of all who have a row on a leaderboard, even those who are blocked, for counting players."""
    return [user_id for (user_id,) in tx.rows(_EVERYONE, **key._asdict())]


def own(tx: Transaction, members: Members, key: LeaderboardKey, user_id: int) -> Ranked | None:
    """Returns a person's row and place on a leaderboard, or None if they are not on it.

    Their place is one more than the number of people with a higher score. Past `ASKED_AHEAD`, some may have left.
    """
    if user_id in members.left or not (standing := _row_of(tx, key, user_id)):
        return None
    ahead: int = tx.row(_AHEAD, score=standing.score, **key._asdict())[0]
    # Taking off the few who are not ranked is quicker than testing everyone who is ahead.
    not_ranked = [score for (score,) in tx.rows(_BLOCKED_SCORES, **key._asdict())]
    not_ranked += [theirs.score for each in members.left if (theirs := _row_of(tx, key, each))]
    ahead -= sum(score > standing.score for score in not_ranked)
    # Their place depends on those who are ahead, so `members` is told of these as if they were shown.
    _present(tx, members, key, range(min(ahead, ASKED_AHEAD)))
    return Ranked(ahead + 1, standing)


def _row_of(tx: Transaction, key: LeaderboardKey, user_id: int) -> Standing | None:
    """Returns a person's row on a leaderboard, or None if they have none or are blocked."""
    return _by_user(tx.rows(_OWN, user_id=user_id, **key._asdict())).get(user_id)


def of_person(tx: Transaction, user_id: int) -> list[tuple[LeaderboardKey, Standing]]:
    """Returns every row that a person has, in any server, each with the leaderboard that it is on."""
    return [(LeaderboardKey(*row[:3]), Standing(*row[3:])) for row in tx.rows(_ALL, user_id=user_id)]


def leaderboard(tx: Transaction, members: Members, user_id: int, guild_id: int, asked: Page, now: float) -> Leaderboard:
    """Returns the page that a person has asked for, with each row's place and their own."""
    key, skip = LeaderboardKey(guild_id, asked.kind, name_of(asked.period, now)), asked.number * PAGE
    rows = ranked(tx, members, key, range(skip, skip + PAGE + 1))
    ends_at = end_of_week(now) if asked.period is Period.WEEK else None
    return Leaderboard(asked, rows[:PAGE], len(rows) > PAGE, own(tx, members, key, user_id), ends_at)


async def reset(db: Database, guild_id: int) -> None:
    """Empties those of a server's leaderboards that can be reset, in pieces, so that no move waits for it."""
    clear_some = _clearing_a_server(_kinds_that_survive_a_reset())
    while await db.write(lambda tx: tx.run(clear_some, guild_id=guild_id, most=ROWS_AT_ONCE)) == ROWS_AT_ONCE:
        await db.breathe()


def reset_one(tx: Transaction, guild_id: int, user_id: int) -> None:
    """Deletes a person's rows from those of a server's leaderboards that can be reset."""
    tx.run(_clearing_a_person(_kinds_that_survive_a_reset()), guild_id=guild_id, user_id=user_id)


def all_time_leaders(tx: Transaction, members: Members, guild_id: int) -> dict[str, list[Ranked]]:
    """Returns the top few rows of all time, by kind of game, for each of a server's leaderboards that can be reset."""
    kinds = [kind for kind, ranking in listed.rankings().items() if ranking.can_be_reset]
    keys = [LeaderboardKey(guild_id, kind, Period.ALL) for kind in kinds]
    return {key.kind: ranked(tx, members, key, range(LEADERS_NAMED)) for key in keys}


def _kinds_that_survive_a_reset() -> tuple[str, ...]:
    return tuple(kind for kind, ranking in listed.rankings().items() if not ranking.can_be_reset)


@cache  # A connection compiles each statement once, and keeps it.
def _clearing_a_server(kept: tuple[str, ...]) -> Delete:
    """Returns the statement that deletes some of a server's rows, but none of the games in `kept`."""
    return delete_some(standings, _here, *_of_none_of(kept))


@cache
def _clearing_a_person(kept: tuple[str, ...]) -> Delete:
    """Returns the statement that deletes a person's rows in a server, but none of the games in `kept`."""
    return delete(standings).where(_mine, _here, *_of_none_of(kept))


def _of_none_of(kinds: tuple[str, ...]) -> list[ColumnElement[bool]]:
    """Returns the conditions for a row that belongs to none of these games."""
    return [standings.c.kind != kind for kind in kinds]
