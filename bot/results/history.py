"""Reads and writes finished games' records, and each person's results in them."""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, func, insert, select

from bot.db.schema import NEWEST, events, games, results, standings, tallies
from bot.db.transaction import Transaction, parameters
from bot.games.game import Json

LATELY = 2000  # How many games back a search for one kind looks, so that a long history costs no more.


class Result(NamedTuple):
    """Holds one person's part in a finished game."""

    game_id: int
    kind: str
    table_id: int
    guild_id: int | None
    seat: int
    ended: int
    share: int  # The person's share of the win, in millionths.
    expected: int  # The share that best play expected, in millionths.
    counted: int = 1  # 0 if the result is in no tally, as up to release 2.0.0 after a removal.


_ADD_GAME = insert(games).values(parameters("id", "record"))
_ADD_RESULT = insert(results).values(parameters("user_id", *Result._fields))
_RECORD = select(games.c.record).where(games.c.id == bindparam("id"))
_mine = results.c.user_id == bindparam("user_id")
_columns: dict[str, Any] = {name: results.c[name] for name in Result._fields}
_columns["guild_id"] = func.nullif(results.c.guild_id, 0).label("guild_id")  # 0 is stored for no server.
_newest = select(*_columns.values()).where(_mine).order_by(results.c.game_id.desc())
_NEWEST = _newest.where(results.c.game_id < bindparam("before")).limit(bindparam("most"))
_after = select(*_columns.values()).where(_mine, results.c.game_id > bindparam("after"))
_OLDEST = _after.order_by(results.c.game_id).limit(bindparam("most"))
_lately = _newest.limit(LATELY).subquery()
_OF_KIND = select(_lately).where(_lately.c.kind == bindparam("kind")).order_by(_lately.c.game_id.desc())
_OF_KIND = _OF_KIND.limit(bindparam("most"))
# A game is never older than its table, which bounds the search.
_AT_TABLE = _newest.where(results.c.game_id >= bindparam("table_id"), results.c.table_id == bindparam("table_id"))
_ERASE = delete(results).where(_mine, results.c.game_id == bindparam("game_id"))
_ERASE_RECORD = delete(games).where(games.c.id == bindparam("game_id"))
_ERASE_SUMS = [delete(each).where(each.c.user_id == bindparam("user_id")) for each in (tallies, standings, events)]


def add_game(tx: Transaction, game_id: int, record: Json) -> None:
    """Saves a finished game's record."""
    tx.run(_ADD_GAME, id=game_id, record=msgspec.json.encode(record).decode())


def add(tx: Transaction, user_id: int, result: Result) -> None:
    """Saves a person's result in a finished game."""
    tx.run(_ADD_RESULT, user_id=user_id, **result._replace(guild_id=result.guild_id or 0)._asdict())


def record_text(tx: Transaction, game_id: int) -> str:
    """Returns a finished game's stored record as JSON text. The record must exist."""
    return str(tx.row(_RECORD, id=game_id)[0])


def newest(tx: Transaction, user_id: int, most: int, kind: str | None = None, before: int = NEWEST) -> list[Result]:
    """Returns up to `most` of a person's results, newest first, from the games whose ids are below `before`.

    Given a `kind`, it returns only results of that kind, looks no further back than `LATELY` games, and ignores
    `before`.
    """
    rows = tx.rows(_OF_KIND if kind else _NEWEST, user_id=user_id, most=most, kind=kind, before=before)
    return [Result(*row) for row in rows]


def oldest(tx: Transaction, user_id: int, most: int, after: int) -> list[Result]:
    """Returns up to `most` of a person's results, oldest first, from the games whose ids are above `after`."""
    return [Result(*row) for row in tx.rows(_OLDEST, user_id=user_id, most=most, after=after)]


def at_table(tx: Transaction, user_id: int, table_id: int) -> list[Result]:
    """Returns a person's results at one table, oldest first."""
    return [Result(*row) for row in reversed(tx.rows(_AT_TABLE, user_id=user_id, table_id=table_id))]


def erase(tx: Transaction, user_id: int, game_id: int, *, with_record: bool) -> None:
    """Deletes a person's result in one game and, if `with_record` is set, the game's record too."""
    tx.run(_ERASE, user_id=user_id, game_id=game_id)
    if with_record:
        tx.run(_ERASE_RECORD, game_id=game_id)


def erase_tallies_standings_and_events(tx: Transaction, user_id: int) -> None:
    """Deletes a person's tallies, their leaderboard standings, and the ids of their events that were acted on."""
    for statement in _ERASE_SUMS:
        tx.run(statement, user_id=user_id)
