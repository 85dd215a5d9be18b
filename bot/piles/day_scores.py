"""Stores what each person has scored at Piles today and yesterday, once for each server where their week shows.

A day is a date's ordinal. A row has no name of its own, and takes the one on that week's leaderboard.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, func, select

from bot.db.schema import blocks, day_scores, standings
from bot.db.transaction import Transaction, delete_some, upsert
from bot.games.piles import PILES
from bot.periods import Period, midnight, name_of, today
from bot.results.members import Members


class DayScore(NamedTuple):
    """Holds one person's runs of one day."""

    name: str
    scores: Sequence[int]  # The best is first.
    is_flawless: bool  # Every choice in their best run was the best one.


class Day(NamedTuple):
    """Holds the top of a server's list for one day."""

    best: dict[int, DayScore]  # By user id, the best first.
    more: int  # How many other people played.


_blocked = select(blocks.c.user_id).where(blocks.c.guild_id == bindparam("guild_id"))
_that_day = (
    day_scores.c.day == bindparam("day"),
    day_scores.c.guild_id == bindparam("guild_id"),
    day_scores.c.user_id.not_in(_blocked),
)
_name = select(standings.c.name).where(
    standings.c.user_id == day_scores.c.user_id,
    standings.c.guild_id == day_scores.c.guild_id,
    standings.c.kind == PILES.kind,
    standings.c.period == bindparam("week"),
)
_rows = select(day_scores.c.user_id, _name.scalar_subquery(), day_scores.c.scores, day_scores.c.is_flawless)
_best_first = (day_scores.c[name].desc() for name in ("best", "is_flawless", "user_id"))
_TOP = _rows.where(*_that_day).order_by(*_best_first).limit(bindparam("most"))
_COUNT = select(func.count()).where(*_that_day)
_mine = day_scores.c.user_id == bindparam("user_id")
_OWN = _rows.where(*_that_day, _mine)
_OF_PERSON = select(day_scores.c.guild_id, day_scores.c.day, day_scores.c.scores).where(_mine)
_OF_PERSON = _OF_PERSON.order_by(*day_scores.primary_key)
_PUT = upsert(day_scores, replacing=["best", "is_flawless", "scores"])
_ERASE, _PRUNE = delete(day_scores).where(_mine), delete_some(day_scores, day_scores.c.day < bindparam("day"))


def first_day_kept(now: float) -> int:
    """Returns yesterday, which is the earliest day that any screen lists."""
    return today(now).toordinal() - 1


def put(tx: Transaction, guild_id: int, day: int, user_id: int, scores: Sequence[int], *, is_flawless: bool) -> None:
    """Saves a person's scores of a day in a server, the best first, in place of any that were saved."""
    row = {"best": scores[0], "is_flawless": int(is_flawless), "scores": msgspec.json.encode(scores).decode()}
    tx.run(_PUT, guild_id=guild_id, day=day, user_id=user_id, **row)


def in_server(tx: Transaction, members: Members, guild_id: int, day: date, most: int) -> Day:
    """Returns the `most` best of a server's members on a day. Of equal scores, a flawless one comes first."""
    shown, where = range(most), _where(guild_id, day)
    rows = _by_user(tx.rows(_TOP, most=members.rows_needed(shown), **where))
    present = members.among(rows, shown)
    best = dict(list(present.items())[:most])
    have_left = len(rows) - len(present)
    return Day(best, tx.row(_COUNT, **where)[0] - have_left - len(best))


def own(tx: Transaction, guild_id: int, day: date, user_id: int) -> dict[int, DayScore]:
    """Returns a person's row of a day in a server under their id, or nothing if they have none."""
    return _by_user(tx.rows(_OWN, user_id=user_id, **_where(guild_id, day)))


def of_person(tx: Transaction, user_id: int) -> list[tuple[int, date, list[int]]]:
    """Returns the server, the day and the scores of each row that a person has."""
    rows = tx.rows(_OF_PERSON, user_id=user_id)
    return [(guild_id, date.fromordinal(day), msgspec.json.decode(scores)) for guild_id, day, scores in rows]


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes all of a person's rows."""
    tx.run(_ERASE, user_id=user_id)


def prune(tx: Transaction, now: float, most: int) -> int:
    """Deletes up to `most` rows from before yesterday, and returns how many it deleted."""
    return tx.run(_PRUNE, day=first_day_kept(now), most=most)


def _where(guild_id: int, day: date) -> dict[str, object]:
    """Returns the parameters that pick one server's rows of one day."""
    return {"guild_id": guild_id, "day": day.toordinal(), "week": name_of(Period.WEEK, midnight(day))}


def _by_user(rows: Sequence[tuple[int, str | None, str, int]]) -> dict[int, DayScore]:
    return {
        user_id: DayScore(name or "", msgspec.json.decode(scores), bool(is_flawless))
        for user_id, name, scores, is_flawless in rows
    }
