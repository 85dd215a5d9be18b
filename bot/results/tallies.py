"""Reads and writes each person's running totals, overall and in each server."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, select

from bot.db.schema import tallies
from bot.db.transaction import Transaction, upsert
from bot.games.coach import Counts

OVERALL = 0  # Stands in for a server's id in a tally's key, where NULL cannot.


class Tally(NamedTuple):
    """Holds a person's totals in one kind of game, either overall or in one server."""

    wins: int = 0  # Games won, alone or with others.
    shared: int = 0  # Games won with others.
    losses: int = 0
    share: int = 0  # The sum of the person's shares of wins, in millionths.
    expected: int = 0  # The sum of the shares that best play expected.
    cost: int = 0  # The sum of the shares that mistakes cost.
    graded: int = 0  # Moves that were graded.
    sound: int = 0  # Graded moves that cost nothing.
    streak: int = 0  # Wins since the last loss.
    best_streak: int = 0
    counts: Counts = {}

    @property
    def luck(self) -> int:
        """Returns the part of the results, in millionths of a win, that neither best play nor mistakes account for."""
        return self.share - self.expected + self.cost


_figures = [tallies.c[name] for name in Tally._fields]
_this = [tallies.c[name] == bindparam(name) for name in ("user_id", "guild_id", "kind")]
_ONE = select(*_figures).where(*_this)
_LOCK = _ONE.with_for_update()
_ADD, _PUT = upsert(tallies), upsert(tallies, replacing=Tally._fields)
_theirs = select(tallies.c.guild_id, tallies.c.kind, *_figures).where(tallies.c.user_id == bindparam("user_id"))
_OF_PERSON = _theirs.order_by(*tallies.primary_key)


def lock(tx: Transaction, user_id: int, scope: int, kind: str) -> Tally:
    """Returns a person's tally, and locks its row until the commit. If there is none, it saves an empty one first.

    `scope` is a server's id or `OVERALL`.
    """
    while not (row := tx.row(_LOCK, user_id=user_id, guild_id=scope, kind=kind)):
        tx.run(_ADD, user_id=user_id, guild_id=scope, kind=kind, **_columns(Tally()))
    return _tally(row)


def put(tx: Transaction, user_id: int, scope: int, kind: str, tally: Tally) -> None:
    """Saves a person's tally, in place of any that is stored. `scope` is a server's id or `OVERALL`."""
    tx.run(_PUT, user_id=user_id, guild_id=scope, kind=kind, **_columns(tally))


def of_person(tx: Transaction, user_id: int) -> dict[tuple[int, str], Tally]:
    """Returns all of a person's tallies, keyed by scope and kind of game. A scope is a server's id or `OVERALL`."""
    return {(scope, kind): _tally(figures) for scope, kind, *figures in tx.rows(_OF_PERSON, user_id=user_id)}


def keys_of(tx: Transaction, user_id: int) -> list[tuple[int, str]]:
    """Returns the scope and the kind of game of each of a person's tallies, without reading them."""
    return [(scope, kind) for scope, kind, *_ in tx.rows(_OF_PERSON, user_id=user_id)]


def one(tx: Transaction, user_id: int, scope: int, kind: str) -> Tally:
    """Returns a person's tally in one scope and kind of game, or an empty one if none is stored."""
    row = tx.row(_ONE, user_id=user_id, guild_id=scope, kind=kind)
    return _tally(row) if row else Tally()


def _tally(row: Sequence[Any]) -> Tally:
    """Returns the tally that a database row holds."""
    *sums, counts = row
    return Tally._make([*sums, msgspec.json.decode(counts)])


def _columns(tally: Tally) -> dict[str, object]:
    """Returns a tally's values by column name, with its counts encoded as JSON."""
    return tally._asdict() | {"counts": msgspec.json.encode(dict(tally.counts)).decode()}
