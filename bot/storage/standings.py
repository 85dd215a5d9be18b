"""Queries for leaderboards. Ratings are kept up to date by each result, so a page is one walk of an index."""

from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Executable, bindparam, case, func, select, update

from bot.storage.schema import standings
from bot.storage.transaction import Insert, Transaction, parameters

Number = TypeVar("Number", int, ColumnElement[int])

QUALIFYING = 10  # Ranked games needed for a rank.
BALLAST = 20  # Average games mixed into every rating, so that a short lucky run weighs little.
_UNRANKED, _PER_GAME = -(10**9), 2 * 10**7  # The unranked come last, by games and then by edge.


class Ladder(NamedTuple):
    """One leaderboard."""

    guild_id: int
    kind: str
    period: str


class Standing(NamedTuple):
    name: str
    wins: int
    losses: int
    ranked: int
    rating: int


_SUMS = ("wins", "losses", "ranked", "edge")
_ladder = [standings.c[key] == bindparam(key) for key in Ladder._fields]
_rows = select(*(standings.c[name] for name in Standing._fields)).where(*_ladder)
_best_first = _rows.order_by(standings.c.rating.desc(), standings.c.user_id.desc())
_PAGE = _best_first.limit(bindparam("most")).offset(bindparam("skip"))
_mine = standings.c.user_id == bindparam("user_id")
_OWN = _rows.where(_mine)
_AHEAD = select(func.count()).where(*_ladder, standings.c.rating > bindparam("rating"))
_misnamed = (standings.c.user_id == bindparam("whose"), standings.c.guild_id == bindparam("server"))
_RENAME = update(standings).where(*_misnamed, standings.c.name != bindparam("new")).values(name=bindparam("new"))
_columns = (standings.c[name] for name in (*Ladder._fields, *Standing._fields))
_ALL = select(*_columns).where(_mine).order_by(*standings.primary_key)


def _unranked(ranked: Number, edge: Number) -> Number:
    return ranked * _PER_GAME + edge + _UNRANKED


def _add(insert: Insert) -> Executable:
    add = insert(standings).values(parameters("user_id", *Ladder._fields, "name", "rating", *_SUMS))
    sums = {name: standings.c[name] + add.excluded[name] for name in _SUMS}
    ranked = sums["ranked"]
    rating = case((ranked >= QUALIFYING, sums["edge"] // (ranked + BALLAST)), else_=_unranked(ranked, sums["edge"]))
    changes = {**sums, "rating": rating}
    return add.on_conflict_do_update(index_elements=standings.primary_key, set_=changes)


def add(tx: Transaction, ladder: Ladder, user_id: int, name: str, *, won: bool, edge: int | None) -> None:
    """`edge` is how much better than par the game went, or None for a game that is not ranked."""
    ranked = int(edge is not None)
    sums = {"wins": int(won), "losses": int(not won), "ranked": ranked, "edge": edge or 0}
    tx.run(_add, user_id=user_id, name=name, rating=_unranked(ranked, edge or 0), **sums, **ladder._asdict())


def rename(tx: Transaction, guild_id: int, user_id: int, name: str) -> None:
    """On all of a server's leaderboards."""
    tx.run(_RENAME, server=guild_id, whose=user_id, new=name)


def page(tx: Transaction, ladder: Ladder, skip: int, most: int) -> list[Standing]:
    return [Standing(*row) for row in tx.rows(_PAGE, skip=skip, most=most, **ladder._asdict())]


def own(tx: Transaction, ladder: Ladder, user_id: int) -> Standing | None:
    row = tx.row(_OWN, user_id=user_id, **ladder._asdict())
    return Standing(*row) if row else None


def rank(tx: Transaction, ladder: Ladder, rating: int) -> int:
    return int(tx.row(_AHEAD, rating=rating, **ladder._asdict())[0]) + 1


def of_person(tx: Transaction, user_id: int) -> list[tuple[Ladder, Standing]]:
    return [(Ladder(*row[:3]), Standing(*row[3:])) for row in tx.rows(_ALL, user_id=user_id)]
