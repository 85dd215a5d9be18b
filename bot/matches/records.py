"""Writes and verifies a finished match's record, which knows seats and no people.

docs/fairness.md describes its public format.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import msgspec
from msgspec.structs import replace

from bot.db.database import Database
from bot.games import GAMES
from bot.games.game import Json
from bot.games.moves import Outcome
from bot.matches import queries
from bot.matches.rules import LENGTHS, MOST_PLAYOFFS, SEATS, Played, Scoreboard
from bot.results.records import UNREADABLE, Mismatch, Record

FORMAT = 1


def json(match: Scoreboard, match_id: int, kind: str, *, challenge: bool, removed: Sequence[int] = ()) -> Json:
    """Returns a finished match's public record, ready to be encoded. `removed` has the seats that were kicked."""
    return {
        "format": FORMAT,
        "id": str(match_id),
        "game": kind,
        "length": match.games,
        "challenge": challenge,
        "people": sorted(match.people),
        "played": msgspec.to_builtins(match.played),
        "out": sorted(match.out),
        **({"removed": list(removed)} if removed else {}),
        **({"ended_by_removal": True} if match.ended_by_removal else {}),
        "points": list(match.points),
        "champions": match.champions,
    }


class _Claims(msgspec.Struct):
    """Holds what a match's record says, before it has been verified."""

    format: int
    id: str
    game: str
    length: int
    challenge: bool
    people: list[int]
    played: list[Played]
    out: list[int]
    points: list[float]
    champions: list[int]
    your_seat: int | None = None
    removed: list[int] = []
    ended_by_removal: bool = False


def verify(document: object, games: Mapping[str, Sequence[Record]]) -> Scoreboard:
    """Adds a match up again from its record, and returns the scoreboard. Raises `Mismatch` if anything disagrees.

    The record is also compared with any `games` that are listed under its id.
    """
    try:
        claims = msgspec.convert(document, _Claims)
    except UNREADABLE as error:
        raise Mismatch(f"it is not a match's record: {error}") from None
    game = GAMES.get(claims.game)
    if claims.format != FORMAT or not game or len(claims.points) not in game.seats or len(claims.points) not in SEATS:
        raise Mismatch("it is not a match's record that this version reads")
    seats = set(range(len(claims.points)))
    for some in (claims.people, claims.out, claims.champions, *(played.match_seats for played in claims.played)):
        if len(set(some)) != len(some) or not seats.issuperset(some):
            raise Mismatch("it lists a seat twice, or one that it does not have")
    if claims.length not in LENGTHS or not 0 < len(claims.played) <= claims.length + MOST_PLAYOFFS:
        raise Mismatch("no match has that many games, or that few")
    if not claims.people or claims.your_seat not in (None, *claims.people) or (claims.challenge and len(seats) != 2):
        raise Mismatch("its people do not fit its seats")
    match = Scoreboard(claims.length, best_score=game.best_score).seated(len(claims.points), claims.people)
    for number, played in enumerate(claims.played, 1):
        has_a_score_for_each_seat = 2 <= len(played.match_seats) == len(played.scores)
        if not has_a_score_for_each_seat or played.playoff != match.in_playoffs or not _seats_follow(match, played):
            raise Mismatch(f"game {number} does not belong there")
        match = replace(match, in_game=played.match_seats).after(Outcome(played.scores, played.void))
    match = replace(match, out=frozenset(claims.out), ended_by_removal=claims.ended_by_removal)
    if match.ended_by_removal and not (claims.removed and len(match.remaining) < 2):
        raise Mismatch("no removal ended it")
    if list(match.points) != claims.points:
        raise Mismatch("the points do not follow from the games")
    if match.goes_on(len(match.played)):
        raise Mismatch("its games stop before the end")
    if match.champions != claims.champions:
        raise Mismatch("the champions do not follow from the points and the play-offs")
    for record in games.get(claims.id, ()):
        if part := record.in_match:
            proved = Played(part.match_seats, record.outcome.scores, False, part.playoff)
            if record.game is not game or claims.played[part.match_game - 1 : part.match_game] != [proved]:
                raise Mismatch(f"game {part.match_game} differs from its own record")
    return match


def _seats_follow(match: Scoreboard, game: Played) -> bool:
    """Says whether a game's seats can follow those of the games so far.

    Each must have played the last game, or be a latecomer, whose seat comes after all earlier ones. A play-off has no
    latecomers.
    """
    earlier = {seat for played in match.played for seat in played.match_seats}
    if game.playoff:
        return earlier.issuperset(game.match_seats)
    return not earlier or all(seat in match.played[-1].match_seats or seat > max(earlier) for seat in game.match_seats)


async def read_and_verify(db: Database, games: Sequence[Record]) -> Scoreboard | None:
    """Reads the record of the match that these games are from, verifies it against them, and returns its scoreboard.

    Returns None if they are not from a match, or it is not over. Raises `Mismatch` if the record does not agree.
    """
    if not (part := games[0].in_match) or not (document := await db.read(queries.record, int(part.match))):
        return None
    return await db.slowly(partial(verify, document, {part.match: games}))
