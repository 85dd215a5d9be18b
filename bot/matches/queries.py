"""Reads and writes finished matches, and people's head-to-head records."""

from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, func, insert, select

from bot.db.schema import match_results, matches, rivals
from bot.db.transaction import Transaction, parameters, upsert
from bot.games.game import Json

RIVALS_SHOWN = 3


class MatchResult(NamedTuple):
    """Holds one person's part in a finished match."""

    match_id: int
    guild_id: int
    seat: int
    ended: int
    won: int  # 1 for a champion.


class Rival(NamedTuple):
    """Holds someone whom a person has met in challenges, and the person's wins and losses against them."""

    rival_id: int
    name: str
    wins: int
    losses: int


_ADD = insert(matches).values(parameters("id", "record"))
_RECORD = select(matches.c.record).where(matches.c.id == bindparam("id"))

_mine = match_results.c.user_id == bindparam("user_id")
_ADD_RESULT = insert(match_results).values(parameters("user_id", *MatchResult._fields))
_results = select(*(match_results.c[name] for name in MatchResult._fields)).where(_mine)
_after = _results.where(match_results.c.match_id > bindparam("after"))
_OLDEST = _after.order_by(match_results.c.match_id).limit(bindparam("most"))
_COUNT = select(func.count(), func.coalesce(func.sum(match_results.c.won), 0)).where(_mine)
_ERASE = delete(match_results).where(_mine)

_my_rivals = rivals.c.user_id == bindparam("user_id")
_rivals = select(*(rivals.c[name] for name in Rival._fields)).where(_my_rivals)
_RIVALS = _rivals.order_by((rivals.c.wins + rivals.c.losses).desc(), rivals.c.rival_id)
_RIVAL = _rivals.where(rivals.c.rival_id == bindparam("rival_id"))
_ERASE_RIVAL = delete(rivals).where(_my_rivals, rivals.c.rival_id == bindparam("rival_id"))
_ERASE_OWN_RIVALS = delete(rivals).where(_my_rivals)

_ADD_TO_RIVAL = upsert(rivals, replacing=["name"], adding=["wins", "losses"])


def add(tx: Transaction, match_id: int, record: Json) -> None:
    """Saves a finished match's record."""
    tx.run(_ADD, id=match_id, record=msgspec.json.encode(record).decode())


def record(tx: Transaction, match_id: int) -> Json | None:
    """Returns a match's stored record, or None if it has not been played to its end."""
    row = tx.row(_RECORD, id=match_id)
    return msgspec.json.decode(row[0], type=Json) if row else None


def add_result(tx: Transaction, user_id: int, result: MatchResult) -> None:
    """Saves a person's result in a finished match."""
    tx.run(_ADD_RESULT, user_id=user_id, **result._asdict())


def oldest(tx: Transaction, user_id: int, most: int, after: int) -> list[MatchResult]:
    """Returns up to `most` of a person's match results whose match ids are above `after`, oldest first."""
    return [MatchResult(*row) for row in tx.rows(_OLDEST, user_id=user_id, most=most, after=after)]


def played_and_won(tx: Transaction, user_id: int) -> tuple[int, int]:
    """Returns how many matches a person has finished, and how many of those they won."""
    played, won = tx.row(_COUNT, user_id=user_id)
    return played, int(won)


def add_to_rival(tx: Transaction, user_id: int, more: Rival) -> None:
    """Adds these wins and losses to a person's stored record against a rival, and updates the rival's name.

    Each of a pair has a row about the other, so the caller must call this for both.
    """
    tx.run(_ADD_TO_RIVAL, user_id=user_id, **more._asdict())


def rivals_of(tx: Transaction, user_id: int) -> list[Rival]:
    """Returns a person's record against each of their rivals, with the most often met first."""
    return [Rival(*row) for row in tx.rows(_RIVALS, user_id=user_id)]


def wins_against(tx: Transaction, user_id: int, rival_id: int) -> int:
    """Returns how many challenges a person has won against this rival."""
    row = tx.row(_RIVAL, user_id=user_id, rival_id=rival_id)
    return Rival(*row).wins if row else 0


def erase(tx: Transaction, user_id: int) -> None:
    """Deletes all of a person's match results. The matches' own records, which name nobody, stay."""
    tx.run(_ERASE, user_id=user_id)


def erase_rivals(tx: Transaction, user_id: int) -> None:
    """Deletes a person's head-to-head records, and their rivals' records against them."""
    for rival in rivals_of(tx, user_id):
        tx.run(_ERASE_RIVAL, user_id=rival.rival_id, rival_id=user_id)
    tx.run(_ERASE_OWN_RIVALS, user_id=user_id)


class Career(NamedTuple):
    played: int
    won: int
    rivals: list[Rival]  # Whoever is asking, if they are a rival, and then the most often met.


def career(tx: Transaction, user_id: int, asker_id: int) -> Career:
    """Returns how many matches a person has played and won, with their records against a few rivals.

    Whoever is asking comes first, if they are a rival, and then the most often met.
    """
    rivals = sorted(rivals_of(tx, user_id), key=lambda rival: rival.rival_id != asker_id)
    return Career(*played_and_won(tx, user_id), rivals[:RIVALS_SHOWN])
