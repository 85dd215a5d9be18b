"""Each person's running totals, overall and in each server."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, select

from bot.db.schema import tallies
from bot.db.transaction import Transaction, upsert
from bot.games.coach import Counts

OVERALL = 0  # Stands in for a server's id in a tally's key, where NULL cannot.


class Tally(NamedTuple):
    wins: int = 0  # Shared ones included.
    shared: int = 0
    losses: int = 0
    share: int = 0
    expected: int = 0
    cost: int = 0
    graded: int = 0
    sound: int = 0
    streak: int = 0
    best_streak: int = 0
    counts: Counts = {}

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost


_figures = [tallies.c[name] for name in Tally._fields]
_this = [tallies.c[name] == bindparam(name) for name in ("user_id", "guild_id", "kind")]
_ONE = select(*_figures).where(*_this)
_LOCK = _ONE.with_for_update()
_ADD, _PUT = upsert(tallies), upsert(tallies, replacing=Tally._fields)
_theirs = select(tallies.c.guild_id, tallies.c.kind, *_figures).where(tallies.c.user_id == bindparam("user_id"))
_OF_PERSON = _theirs.order_by(*tallies.primary_key)


def lock(tx: Transaction, user_id: int, scope: int, kind: str) -> Tally:
    """The tally, which is made if need be, and locked until the commit. `scope` is a server or `OVERALL`."""
    while not (row := tx.row(_LOCK, user_id=user_id, guild_id=scope, kind=kind)):
        tx.run(_ADD, user_id=user_id, guild_id=scope, kind=kind, **_columns(Tally()))
    return _tally(row)


def put(tx: Transaction, user_id: int, scope: int, kind: str, tally: Tally) -> None:
    tx.run(_PUT, user_id=user_id, guild_id=scope, kind=kind, **_columns(tally))


def of_person(tx: Transaction, user_id: int) -> dict[tuple[int, str], Tally]:
    """By scope and kind of game."""
    return {(scope, kind): _tally(figures) for scope, kind, *figures in tx.rows(_OF_PERSON, user_id=user_id)}


def keys_of(tx: Transaction, user_id: int) -> list[tuple[int, str]]:
    """Returns the scope and the kind of game of each of a person's tallies, without reading them."""
    return [(scope, kind) for scope, kind, *_ in tx.rows(_OF_PERSON, user_id=user_id)]


def one(tx: Transaction, user_id: int, scope: int, kind: str) -> Tally:
    row = tx.row(_ONE, user_id=user_id, guild_id=scope, kind=kind)
    return _tally(row) if row else Tally()


def _tally(row: Sequence[Any]) -> Tally:
    *sums, counts = row
    return Tally._make([*sums, msgspec.json.decode(counts)])


def _columns(tally: Tally) -> dict[str, object]:
    return tally._asdict() | {"counts": msgspec.json.encode(dict(tally.counts)).decode()}
