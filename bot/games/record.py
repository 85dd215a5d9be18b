"""A finished game's record, which knows seats and no people, and its replay from the seed."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from bot.games import blackjack, dice
from bot.games.blackjack import Hand
from bot.games.chance import Draw, seed_hash, seeded
from bot.games.dice import Dice
from bot.games.errors import IllegalMove

FORMAT = 1
MAKERS = ("player", "hint", "auto", "computer", "timeout", "dealer")

Game = Dice | Hand
Record = dict[str, Any]


class Move(NamedTuple):
    seat: int
    action: str
    draws: tuple[int, ...]
    by: str = "player"


class Mismatch(Exception):
    """A record does not follow from its seed."""


def play(game: Game, seat: int, action: str, draw: Draw) -> tuple[Game, tuple[int, ...]]:
    return dice.play(game, seat, action, draw) if isinstance(game, Dice) else blackjack.play(game, action, draw)


def make(game: Game, seed: str, moves: list[Move]) -> Record:
    return {
        "format": FORMAT,
        **_rules(game),
        "hash": seed_hash(seed),
        "seed": seed,
        "moves": [
            {"seat": seat, "action": action, "draws": list(draws), "by": by} for seat, action, draws, by in moves
        ],
        "result": _result(game),
    }


def _rules(game: Game) -> Record:
    if isinstance(game, Hand):
        return {"game": "blackjack", "dealer_stands": game.dealer_stands}
    seats = len(game.seats)
    return {"game": "dice" if seats > 1 else "solo", "goal": game.goal, "order": game.order, "seats": seats}


def _result(game: Game) -> Record:
    if isinstance(game, Hand):
        return {"totals": [game.total], "dealer": sum(game.dealer), "statuses": "W" if game.won else "L"}
    if len(game.seats) == 1:
        return {"totals": game.totals, "outcome": game.standing(0)}
    return {"totals": game.totals, "statuses": game.statuses}


def opening(record: Record) -> Game:
    if record["game"] == "blackjack":
        if record["dealer_stands"] not in blackjack.DEALER_STANDS:
            raise ValueError("the dealer stands at 12 to 21")
        return Hand(record["dealer_stands"])
    if record["order"] not in get_args(dice.Order):
        raise ValueError("the order is free or seats")
    return dice.start(record["seats"], record["goal"], record["order"])


def replay(record: Record) -> Iterator[tuple[Game, Move]]:
    """Each move with the position before it. Raises `Mismatch` at the first thing that the seed does not bear out."""
    if record["format"] != FORMAT:
        raise Mismatch(f"it is in format {record['format']!r}, and this version reads format {FORMAT}")
    if seed_hash(record["seed"]) != record["hash"]:
        raise Mismatch("the seed does not match the hash")
    game, draw = opening(record), seeded(record["seed"])
    for number, entry in enumerate(record["moves"], 1):
        move = Move(entry["seat"], entry["action"], tuple(entry["draws"]), entry["by"])
        if move.seat not in range(record.get("seats", 1)):
            raise Mismatch(f"move {number} is by a seat that does not exist")
        if move.by not in MAKERS:
            raise Mismatch(f"move {number} is by none of {', '.join(MAKERS)}")
        try:
            after, drawn = play(game, move.seat, move.action, draw)
        except IllegalMove as reason:
            raise Mismatch(f"move {number} is not legal: {reason}") from None
        if drawn != move.draws:
            raise Mismatch(f"move {number} drew {list(move.draws)}, but the seed gives {list(drawn)}")
        yield game, move
        game = after
    if not game.over or _result(game) != record["result"] or _rules(game)["game"] != record["game"]:
        raise Mismatch("the result does not follow from the moves")


def verify(record: Record) -> None:
    try:
        for _ in replay(record):
            pass
    except KeyError as key:
        raise Mismatch(f"{key} is missing") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise Mismatch(f"it is not a game record: {error}") from None
