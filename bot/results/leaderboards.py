"""A server's leaderboards. Each result keeps them up to date, so a page is one walk of an index."""

from typing import NamedTuple

from sqlalchemy import Executable, bindparam, case, delete, func, select, tuple_, update

from bot.clicks import Click
from bot.db.database import Database
from bot.db.schema import blocks, standings
from bot.db.transaction import Insert, Transaction, parameters, upsert
from bot.games import GAMES
from bot.periods import Period, name_of

LEADERS_NAMED = 3
ROWS_AT_ONCE = 500

PAGE = 10

QUALIFYING = 10  # Ranked games after which a place is no longer provisional.
BALLAST = 20  # Average games mixed into every rating, so that a short lucky run weighs little.
_PROVISIONAL = -(10**9)
_A_DAY = 10**6


def _handicap(ranked: int) -> int:
    """Added to a stored rating, so that provisional places come last, and after them those with no ranked game."""
    if ranked >= QUALIFYING:
        return 0
    return _PROVISIONAL if ranked else 2 * _PROVISIONAL


class LeaderboardKey(NamedTuple):
    """One leaderboard."""

    guild_id: int
    kind: str
    period: str


class Standing(NamedTuple):
    """On the puzzle's leaderboard, `wins` holds the days solved, and `ranked` the tries that they took."""

    name: str
    wins: int
    losses: int
    ranked: int
    rating: int  # What the leaderboard is sorted by.
    titles: int

    @property
    def provisional(self) -> bool:
        return self.ranked < QUALIFYING

    @property
    def score(self) -> int:
        """Millionths of a win above par, for each game."""
        return self.rating - _handicap(self.ranked)


_SUMS = ("wins", "losses", "ranked", "edge", "titles")
_key = [standings.c[name] == bindparam(name) for name in LeaderboardKey._fields]
_blocked = standings.c.user_id.in_(select(blocks.c.user_id).where(blocks.c.guild_id == bindparam("guild_id")))
_rows = select(*(standings.c[name] for name in Standing._fields)).where(*_key, ~_blocked)
_best_first = _rows.order_by(standings.c.rating.desc(), standings.c.user_id.desc())
_PAGE = _best_first.limit(bindparam("most")).offset(bindparam("skip"))
_LEADERS = _best_first.add_columns(standings.c.user_id).limit(bindparam("most"))
_EVERYONE = select(standings.c.user_id).where(*_key)
_mine = standings.c.user_id == bindparam("user_id")
_OWN = _rows.where(_mine)
_AHEAD = select(func.count()).where(*_key, standings.c.rating > bindparam("rating"))
_BLOCKED_RATINGS = select(standings.c.rating + 0).where(*_key, _blocked)
_misnamed = (standings.c.user_id == bindparam("whose"), standings.c.guild_id == bindparam("server"))
_RENAME = update(standings).where(*_misnamed, standings.c.name != bindparam("new")).values(name=bindparam("new"))
_columns = (standings.c[name] for name in (*LeaderboardKey._fields, *Standing._fields))
_ALL = select(*_columns).where(_mine).order_by(*standings.primary_key)
_some = select(*standings.primary_key).where(standings.c.guild_id == bindparam("guild_id")).limit(bindparam("most"))
_ADD_SOLVE = upsert(standings, adding=["wins", "ranked", "rating"])
_CLEAR = delete(standings).where(tuple_(*standings.primary_key).in_(_some.correlate(None)))


def _add(insert: Insert) -> Executable:
    add = insert(standings).values(parameters("user_id", *LeaderboardKey._fields, "name", "rating", *_SUMS))
    sums = {name: standings.c[name] + add.excluded[name] for name in _SUMS}
    ranked = sums["ranked"]
    handicap = case((ranked >= QUALIFYING, 0), (ranked > 0, _handicap(1)), else_=_handicap(0))
    changes = {**sums, "rating": sums["edge"] // (ranked + BALLAST) + handicap}
    return add.on_conflict_do_update(index_elements=standings.primary_key, set_=changes)


def add_game(tx: Transaction, key: LeaderboardKey, user_id: int, name: str, *, won: bool, edge: int | None) -> None:
    """`edge` is how much better than par the game went, or None for a game that is not ranked."""
    sums = {"wins": int(won), "losses": int(not won), "ranked": int(edge is not None), "edge": edge or 0, "titles": 0}
    first_rating = int(sums["edge"] / (1 + BALLAST)) + _handicap(sums["ranked"])
    tx.run(_add, user_id=user_id, name=name, rating=first_rating, **sums, **key._asdict())


def add_title(tx: Transaction, key: LeaderboardKey, user_id: int, name: str) -> None:
    sums = dict.fromkeys(_SUMS, 0) | {"titles": 1}
    tx.run(_add, user_id=user_id, name=name, rating=_handicap(0), **sums, **key._asdict())


def add_solve(tx: Transaction, key: LeaderboardKey, user_id: int, name: str, tries: int) -> None:
    """The puzzle's leaderboard goes by days solved, and then by fewest tries."""
    sums = dict.fromkeys(_SUMS, 0) | {"wins": 1, "ranked": tries, "rating": _A_DAY - tries}
    tx.run(_ADD_SOLVE, user_id=user_id, name=name, **sums, **key._asdict())


def rename(tx: Transaction, guild_id: int, user_id: int, name: str) -> None:
    """On all of a server's leaderboards."""
    tx.run(_RENAME, server=guild_id, whose=user_id, new=name)


def page(tx: Transaction, key: LeaderboardKey, skip: int, most: int) -> list[Standing]:
    """Those whom the server has blocked keep their rows, but show here no more than in `own` and `place`."""
    return [Standing(*row) for row in tx.rows(_PAGE, skip=skip, most=most, **key._asdict())]


def leaders(tx: Transaction, key: LeaderboardKey, most: int) -> list[tuple[int, Standing]]:
    """Those who share first place, each with their id."""
    best = [(row[-1], Standing(*row[:-1])) for row in tx.rows(_LEADERS, most=most, **key._asdict())]
    return [(user_id, standing) for user_id, standing in best if standing.rating == best[0][1].rating]


def everyone(tx: Transaction, key: LeaderboardKey) -> list[int]:
    return [user_id for (user_id,) in tx.rows(_EVERYONE, **key._asdict())]


def own(tx: Transaction, key: LeaderboardKey, user_id: int) -> Standing | None:
    row = tx.row(_OWN, user_id=user_id, **key._asdict())
    return Standing(*row) if row else None


def place(tx: Transaction, key: LeaderboardKey, rating: int) -> int:
    ahead: int = tx.row(_AHEAD, rating=rating, **key._asdict())[0]
    # Taking off the few who are blocked is quicker than asking about everyone who is ahead.
    blocked_ahead = sum(1 for (theirs,) in tx.rows(_BLOCKED_RATINGS, **key._asdict()) if theirs > rating)
    return ahead - blocked_ahead + 1


def of_person(tx: Transaction, user_id: int) -> list[tuple[LeaderboardKey, Standing]]:
    return [(LeaderboardKey(*row[:3]), Standing(*row[3:])) for row in tx.rows(_ALL, user_id=user_id)]


def clear_some(tx: Transaction, guild_id: int, most: int) -> bool:
    """Removes rows from a server's leaderboards. Returns whether more may be left."""
    return tx.run(_CLEAR, guild_id=guild_id, most=most) == most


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


def first_played(tx: Transaction, guild_id: int, period: Period, now: float) -> str:
    """The first game with anyone on its leaderboard, or else the first that has one."""
    kinds = [kind for kind, game in GAMES.items() if game.has_winners]
    played = (kind for kind in kinds if page(tx, LeaderboardKey(guild_id, kind, name_of(period, now)), 0, 1))
    return next(played, kinds[0])


def leaderboard(tx: Transaction, user_id: int, guild_id: int, asked: Page, now: float) -> Leaderboard:
    key, skip = LeaderboardKey(guild_id, asked.kind, name_of(asked.period, now)), asked.number * PAGE
    found = page(tx, key, skip, PAGE + 1)
    rows: list[Ranked] = []
    for place, standing in enumerate(found[:PAGE], skip + 1):
        if not rows:  # A tie may have begun on the page before.
            rows.append(_ranked(tx, key, standing))
        else:
            tied = standing.rating == rows[-1].standing.rating
            rows.append(Ranked(rows[-1].place if tied else place, standing))
    theirs = own(tx, key, user_id)
    return Leaderboard(asked, rows, len(found) > PAGE, theirs and _ranked(tx, key, theirs))


def _ranked(tx: Transaction, key: LeaderboardKey, standing: Standing) -> Ranked:
    return Ranked(place(tx, key, standing.rating), standing)


async def reset(db: Database, guild_id: int) -> dict[str, list[Standing]]:
    """Returns the outgoing leaders, by kind of game. It goes in pieces, so that nobody's move waits for it."""
    leaders = await db.read(_leaders, guild_id)
    while await db.write(clear_some, guild_id, ROWS_AT_ONCE):
        await db.breathe()
    return leaders


def _leaders(tx: Transaction, guild_id: int) -> dict[str, list[Standing]]:
    return {kind: page(tx, LeaderboardKey(guild_id, kind, Period.ALL), 0, LEADERS_NAMED) for kind in GAMES}
