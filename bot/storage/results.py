"""Queries for finished games, each person's results, and the tallies that sum them."""

import json
from typing import Any, NamedTuple

from sqlalchemy import bindparam, case, delete, insert, select

from bot.games.record import Record
from bot.storage.schema import FACES, TALLY_SUMS, events, games, results, standings, tallies
from bot.storage.transaction import Transaction, parameters


class Result(NamedTuple):
    game_id: int
    kind: str
    table_id: int
    guild_id: int
    seat: int
    ended: int
    share: int
    expected: int


class Tally(NamedTuple):
    wins: int = 0  # Shared ones included.
    shared: int = 0
    losses: int = 0
    short: int = 0
    exact: int = 0
    exceeded: int = 0
    share: int = 0
    expected: int = 0
    cost: int = 0
    graded: int = 0
    sound: int = 0
    faces: tuple[int, ...] = (0,) * len(FACES)
    streak: int = 0
    best_streak: int = 0

    @property
    def luck(self) -> int:
        return self.share - self.expected + self.cost


_SUMS = (*TALLY_SUMS, *FACES)
_ADD_GAME = insert(games).values(parameters("id", "record"))
_ADD_RESULT = insert(results).values(parameters("user_id", *Result._fields))
_RECORD = select(games.c.record).where(games.c.id == bindparam("id"))
_mine = results.c.user_id == bindparam("user_id")
_newest = select(*(results.c[name] for name in Result._fields)).where(_mine).order_by(results.c.game_id.desc())
_NEWEST = _newest.limit(bindparam("most"))
_OF_KIND = _NEWEST.where(results.c.kind == bindparam("kind"))
# A game is never older than its table, which bounds the search.
_AT_TABLE = _newest.where(results.c.game_id >= bindparam("table_id"), results.c.table_id == bindparam("table_id"))
_tallies = select(*(tallies.c[name] for name in ("guild_id", "kind", *_SUMS, "streak", "best_streak")))
_TALLIES = _tallies.where(tallies.c.user_id == bindparam("user_id")).order_by(*tallies.primary_key)
_ERASE = [
    delete(games).where(games.c.id.in_(select(results.c.game_id).where(_mine, results.c.kind != "dice"))),
    *(delete(t).where(t.c.user_id == bindparam("user_id")) for t in (results, tallies, standings, events)),
]


def _add_tally(insert: Any) -> Any:
    add = insert(tallies).values(parameters("user_id", "guild_id", "kind", *_SUMS, "streak", "best_streak"))
    old, new = tallies.c, add.excluded
    streak = (old.streak + 1) * new.wins
    best_streak = case((streak > old.best_streak, streak), else_=old.best_streak)
    sums = {name: old[name] + new[name] for name in _SUMS} | {"streak": streak, "best_streak": best_streak}
    return add.on_conflict_do_update(index_elements=tallies.primary_key, set_=sums).returning(old.wins, old.losses)


def add_game(tx: Transaction, game_id: int, record: Record) -> None:
    tx.run(_ADD_GAME, id=game_id, record=json.dumps(record, separators=(",", ":")))


def add_result(tx: Transaction, user_id: int, result: Result, gain: Tally) -> tuple[int, int]:
    """Store a result and add it to the tallies. Returns the person's overall wins and losses."""
    tx.run(_ADD_RESULT, user_id=user_id, **result._asdict())
    sums = dict(zip(_SUMS, gain[: len(TALLY_SUMS)] + gain.faces, strict=True), streak=gain.wins, best_streak=gain.wins)
    if result.guild_id:
        tx.row(_add_tally, user_id=user_id, guild_id=result.guild_id, kind=result.kind, **sums)
    wins, losses = tx.row(_add_tally, user_id=user_id, guild_id=0, kind=result.kind, **sums)
    return wins, losses


def record(tx: Transaction, game_id: int) -> Record:
    return dict(json.loads(tx.row(_RECORD, id=game_id)[0]))


def newest(tx: Transaction, user_id: int, most: int = 2**31 - 1, kind: str | None = None) -> list[Result]:
    rows = tx.rows(_OF_KIND if kind else _NEWEST, user_id=user_id, most=most, kind=kind)
    return [Result(*row) for row in rows]


def at_table(tx: Transaction, user_id: int, table_id: int) -> list[Result]:
    return [Result(*row) for row in reversed(tx.rows(_AT_TABLE, user_id=user_id, table_id=table_id))]


def tallies_of(tx: Transaction, user_id: int) -> dict[tuple[int, str], Tally]:
    """By server (0 is overall) and kind of game."""
    faces = len(TALLY_SUMS)
    return {
        (guild_id, kind): Tally._make([*sums[:faces], tuple(sums[faces:]), streak, best_streak])
        for guild_id, kind, *sums, streak, best_streak in tx.rows(_TALLIES, user_id=user_id)
    }


def erase(tx: Transaction, user_id: int) -> None:
    """The person's results, sums and events, and the records of their private games."""
    tx.shred = True
    for statement in _ERASE:
        tx.run(statement, user_id=user_id)
