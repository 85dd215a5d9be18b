"""Writes and verifies a finished game's record, which knows seats and no people.

docs/fairness.md describes its public format.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from bot.errors import Refused
from bot.games import chance
from bot.games.game import MOST_SEATS, AnyGame, Json
from bot.games.moves import Move, Outcome

FORMAT = 1
UNREADABLE = (msgspec.ValidationError, UnicodeEncodeError)  # JSON can hold half of a character.


class Mismatch(Exception):
    """A record does not follow from its seed."""


class InMatch(msgspec.Struct, frozen=True, omit_defaults=True):
    """Holds the keys that the record of a match's game has beside the usual ones."""

    match: str  # The match's id.
    match_game: int  # Which of the match's games this is, from 1.
    match_seats: tuple[int, ...]
    playoff: bool = False


class Record(NamedTuple):
    """Holds a finished game, with all that is needed to play it again."""

    game: AnyGame
    rules: object
    seats: int
    seed: str
    moves: Sequence[Move]
    state: object  # The game's state at its end.
    outcome: Outcome
    in_match: InMatch | None = None

    def positions(self) -> Iterator[tuple[object, Move]]:
        """Replays the game from its recorded draws, and yields the state before each move, with that move."""
        state = self.game.start(self.rules, self.seats)
        for move in self.moves:
            yield state, move
            state = self.game.play(state, move.seat, self.game.actions(move.action), chance.listed(move.draws))

    def json(self) -> Json:
        """Returns the game's public record, ready to be encoded as JSON."""
        return {
            "format": FORMAT,
            "game": self.game.kind,
            **msgspec.to_builtins(self.rules),
            **({"seats": self.seats} if self.game.multiplayer else {}),
            "hash": chance.seed_hash(self.seed),
            "seed": self.seed,
            "moves": [
                {"seat": move.seat, "action": str(move.action), "draws": list(move.draws), "by": move.by.value}
                | ({"removed": True} if move.removed else {})
                for move in self.moves
            ],
            "result": self.game.result(self.state, self.outcome),
            **msgspec.json.decode(msgspec.json.encode(self.in_match or {})),
        }


class _Claims(msgspec.Struct):
    """Holds the keys that the records of all games have, before they have been verified."""

    game: str
    hash: str
    seed: str
    moves: list[Move]
    seats: int = 1


def verify(document: object, games: Mapping[str, AnyGame]) -> Record:
    """Replays a game's public record from its seed, and returns it as a `Record`.

    Raises `Mismatch` at the first thing that cannot be read, or that the seed and the rules do not bear out.
    """
    if not isinstance(document, dict) or "format" not in document:
        raise Mismatch("it is not a game record")
    if document["format"] != FORMAT:
        raise Mismatch(f"it is in format {document['format']!r}, and this version reads format {FORMAT}")
    try:
        claims = msgspec.convert(document, _Claims)
        if not (game := games.get(claims.game)):
            raise Mismatch(f"this version has no game named {claims.game!r}")
        rules = game.rules_in({}, document)
        in_match = msgspec.convert(document, InMatch) if "match" in document else None
        seed_hash = chance.seed_hash(claims.seed)
    except UNREADABLE as error:
        raise Mismatch(f"it is not a game record: {error}") from None
    if seed_hash != claims.hash:
        raise Mismatch("the seed does not match the hash")
    if claims.seats not in game.seats or (claims.seats > MOST_SEATS and not in_match):
        raise Mismatch(f"{game.kind} is not for {claims.seats} seats")
    state = game.start(rules, claims.seats)
    for number, move in enumerate(claims.moves, 1):
        if move.seat not in range(claims.seats) or move.action not in tuple(game.actions):
            raise Mismatch(f"move {number} has a seat or an action that does not exist")
        if move.removed and move.action != game.on_quit:
            raise Mismatch(f"move {number} is marked as a removal, and is not one")
        draw = chance.Recorder(claims.seed)
        try:
            state = game.play(state, move.seat, game.actions(move.action), draw)
        except Refused as illegal:
            raise Mismatch(f"move {number} is not legal: {illegal}") from None
        if draw.drawn != move.draws:
            raise Mismatch(f"move {number} drew {list(move.draws)}, but the seed gives {list(draw.drawn)}")
    if not (outcome := game.outcome(state)):
        raise Mismatch("the moves stop before the end")
    record = Record(game, rules, claims.seats, claims.seed, claims.moves, state, outcome, in_match)
    usual_rules = msgspec.to_builtins(game.rules_in({}))  # A record from before a rule existed has no key for it.
    for key, truth in record.json().items():
        if key != "moves" and document.get(key, usual_rules.get(key)) != truth:
            raise Mismatch(f"the {key} does not follow from the rules and the moves")
    return record
