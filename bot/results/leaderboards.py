"""A server's leaderboards. Each result keeps them up to date, so a page is one walk of an index."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update

from bot.clicks import Click
from bot.db.database import Database
from bot.db.schema import blocks, standings
from bot.db.transaction import Transaction, delete_some, upsert
from bot.games import GAMES
from bot.games.piles import PILES
from bot.periods import Period, name_of, periods

LEADERS_NAMED = 3
ROWS_AT_ONCE = 500
PAGE = 10
A_WIN = 10**9  # In a score, so that any number of losses or tries only breaks a tie.


class LeaderboardKey(NamedTuple):
    """One leaderboard."""

    guild_id: int
    kind: str
    period: str


class Standing(NamedTuple):
    name: str
    wins: int = 0  # For the puzzle, days solved.
    losses: int = 0
    tries: int = 0  # At the puzzle. In Piles, runs.
    titles: int = 0
    score: int = 0  # What the leaderboard is sorted by. In Piles, the week's total.


class Page(NamedTuple):
    """Of a leaderboard."""

    kind: str
    period: Period
    number: int = 0

    @property
    def click(self) -> Click:
        return Click(f"rank-{self.kind}-{self.period}", number=self.number)


class Ranked(NamedTuple):
    place: int
    standing: Standing


class Leaderboard(NamedTuple):
    asked: Page
    rows: list[Ranked]
    more: bool
    own: Ranked | None


_SUMS = Standing._fields[1:]
_here = standings.c.guild_id == bindparam("guild_id")
_key = [standings.c[name] == bindparam(name) for name in LeaderboardKey._fields]
_blocked = standings.c.user_id.in_(select(blocks.c.user_id).where(blocks.c.guild_id == bindparam("guild_id")))
_rows = select(*(standings.c[name] for name in Standing._fields)).where(*_key, ~_blocked)
_best_first = _rows.order_by(standings.c.score.desc(), standings.c.user_id.desc())
_PAGE = _best_first.limit(bindparam("most")).offset(bindparam("skip"))
_TIED = _best_first.add_columns(standings.c.user_id).where(standings.c.score == bindparam("score"))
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
_ADD, _PUT = upsert(standings, adding=_SUMS), upsert(standings, replacing=Standing._fields)
_resettable = standings.c.kind != PILES.kind
_CLEAR = delete_some(standings, _here, _resettable)
_CLEAR_ONE = delete(standings).where(_mine, _here, _resettable)


def add(tx: Transaction, guild_id: int, kind: str, user_id: int, more: Standing, when: float) -> None:
    """To their rows for the week, the month and all time."""
    more = more._replace(score=more.wins * A_WIN - more.losses - more.tries)
    rename(tx, guild_id, user_id, more.name)
    for period in periods(when).values():
        tx.run(_ADD, guild_id=guild_id, kind=kind, period=period, user_id=user_id, **more._asdict())


def put(tx: Transaction, key: LeaderboardKey, user_id: int, standing: Standing) -> None:
    tx.run(_PUT, user_id=user_id, **key._asdict(), **standing._asdict())


def rename(tx: Transaction, guild_id: int, user_id: int, name: str) -> None:
    """On all of a server's leaderboards."""
    tx.run(_RENAME, server=guild_id, whose=user_id, new=name)


def page(tx: Transaction, key: LeaderboardKey, skip: int, most: int) -> list[Standing]:
    """Those whom the server has blocked keep their rows, but no query here shows them."""
    return [Standing(*row) for row in tx.rows(_PAGE, skip=skip, most=most, **key._asdict())]


def leaders(tx: Transaction, key: LeaderboardKey) -> dict[int, Standing]:
    """Those who share first place, by id."""
    tied = (row for best in page(tx, key, 0, 1) for row in tx.rows(_TIED, score=best.score, **key._asdict()))
    return {row[-1]: Standing(*row[:-1]) for row in tied}


def earlier(tx: Transaction, key: LeaderboardKey) -> LeaderboardKey | None:
    """The latest leaderboard before this one that has anyone on it."""
    [period] = tx.row(_EARLIER, **key._asdict())
    return key._replace(period=period) if period else None


def everyone(tx: Transaction, key: LeaderboardKey) -> list[int]:
    return [user_id for (user_id,) in tx.rows(_EVERYONE, **key._asdict())]


def own(tx: Transaction, key: LeaderboardKey, user_id: int) -> Ranked | None:
    row = tx.row(_OWN, user_id=user_id, **key._asdict())
    return _ranked(tx, key, Standing(*row)) if row else None


def _ranked(tx: Transaction, key: LeaderboardKey, standing: Standing) -> Ranked:
    ahead: int = tx.row(_AHEAD, score=standing.score, **key._asdict())[0]
    # Taking off the few who are blocked is quicker than asking about everyone who is ahead.
    blocked_ahead = sum(1 for (theirs,) in tx.rows(_BLOCKED_SCORES, **key._asdict()) if theirs > standing.score)
    return Ranked(ahead - blocked_ahead + 1, standing)


def of_person(tx: Transaction, user_id: int) -> list[tuple[LeaderboardKey, Standing]]:
    return [(LeaderboardKey(*row[:3]), Standing(*row[3:])) for row in tx.rows(_ALL, user_id=user_id)]


def first_played(tx: Transaction, guild_id: int, period: Period, now: float) -> str:
    """The first game with anyone on its leaderboard, or else the first that has one."""
    kinds = [kind for kind, game in GAMES.items() if game.is_ranked]
    keys = (
        LeaderboardKey(guild_id, kind, name_of(Period.WEEK if kind == PILES.kind else period, now)) for kind in kinds
    )
    return next((key.kind for key in keys if page(tx, key, 0, 1)), kinds[0])


def leaderboard(tx: Transaction, user_id: int, guild_id: int, asked: Page, now: float) -> Leaderboard:
    key, skip = LeaderboardKey(guild_id, asked.kind, name_of(asked.period, now)), asked.number * PAGE
    found = page(tx, key, skip, PAGE + 1)
    rows: list[Ranked] = []
    for place, standing in enumerate(found[:PAGE], skip + 1):
        if not rows:  # A tie may have begun on the page before.
            rows.append(_ranked(tx, key, standing))
        else:
            rows.append(Ranked(rows[-1].place if standing.score == rows[-1].standing.score else place, standing))
    return Leaderboard(asked, rows, len(found) > PAGE, own(tx, key, user_id))


async def reset(db: Database, guild_id: int) -> dict[str, list[Standing]]:
    """All but Piles'. Returns the outgoing leaders, by kind of game. It goes in pieces, so no move waits for it."""
    outgoing = await db.read(_all_time_leaders, guild_id)
    while await db.write(lambda tx: tx.run(_CLEAR, guild_id=guild_id, most=ROWS_AT_ONCE)) == ROWS_AT_ONCE:
        await db.breathe()
    return outgoing


def reset_one(tx: Transaction, guild_id: int, user_id: int) -> None:
    tx.run(_CLEAR_ONE, guild_id=guild_id, user_id=user_id)


def _all_time_leaders(tx: Transaction, guild_id: int) -> dict[str, list[Standing]]:
    return {kind: page(tx, LeaderboardKey(guild_id, kind, Period.ALL), 0, LEADERS_NAMED) for kind in GAMES}
