"""Loading and saving tables. The JSON written here is a stored format: change it only with a migration."""

import json
import secrets
import time
from dataclasses import fields
from operator import attrgetter
from typing import Any

from bot.games.blackjack import Hand
from bot.games.dice import Dice, Seat
from bot.games.record import Move
from bot.play.request import Refused, Request
from bot.play.table import Board, House, PastHand, Player, Table
from bot.play.view import View, view
from bot.storage import tables
from bot.storage.transaction import Transaction

_STATE = [each.name for each in fields(Table) if each.name not in tables.Row._fields]
_player_values = attrgetter(*(each.name for each in fields(Player)))
_encode = json.JSONEncoder(separators=(",", ":"), default=_player_values, check_circular=False).encode
_last_id = 0


def new_id() -> int:
    """Rising, and random enough that processes need not agree and an old button never fits a new game."""
    global _last_id
    _last_id = max(_last_id + 1, time.time_ns() // 1_000_000 << 20 | secrets.randbits(20))
    return _last_id


def claim(tx: Transaction, request: Request) -> None:
    if not tables.claim(tx, request.event_id, request.user_id):
        raise Refused("duplicate")


def by_id(tx: Transaction, table_id: int, *, lock: bool = True) -> Table | None:
    return _decode(tables.find(tx, "id", table_id) if lock else tables.peek(tx, table_id))


def in_channel(tx: Transaction, channel_id: int) -> Table | None:
    return _decode(tables.find(tx, "open_channel", channel_id))


def private_of(tx: Transaction, user_id: int) -> Table | None:
    return _decode(tables.find(tx, "open_user", user_id))


def save(tx: Transaction, table: Table, now: float, *, visible: bool = True) -> View:
    """A change that is not `visible` leaves the board as good as it was."""
    new, missed = table.version == 0, table.behind is not None
    if visible:
        table.version += 1
        table.behind = now
    if not table.open:
        table.deadline, table.moves = None, []
    columns = {
        "open_channel": table.place if table.open and not table.private else None,
        "open_user": table.place if table.open and table.private else None,
        "version": table.version,
        "deadline": table.deadline,
        "behind": table.behind,
        "state": _encode({name: getattr(table, name) for name in _STATE}),
    }
    if new:
        tables.add(tx, table.id, guild_id=0 if table.private else table.guild_id, board=_encode(table.board), **columns)
    else:
        tables.save(tx, table.id, **columns)
    return view(table)._replace(missed=missed)


def drawn(tx: Transaction, table_id: int, board: Board, version: int, now: float) -> None:
    tables.drawn(tx, table_id, _encode(board), version, now)


def _decode(row: tables.Row | None) -> Table | None:
    if row is None:
        return None
    state = json.loads(row.state)
    game = state["game"]
    state.update(
        house=House(*state["house"]),
        players=[Player(*player) for player in state["players"]],
        game=game and (_hand(*game) if state["kind"] == "blackjack" else _dice(*game)),
        moves=[Move(seat, action, tuple(draws), by) for seat, action, draws, by in state["moves"]],
        past=[PastHand(number, _hand(*hand), seed) for number, hand, seed in state["past"]],
    )
    board = Board(*json.loads(row.board))
    return Table(id=row.id, version=row.version, deadline=row.deadline, behind=row.behind, board=board, **state)


def _hand(dealer_stands: int, cards: list[int], dealer: list[int], over: bool) -> Hand:
    return Hand(dealer_stands, tuple(cards), tuple(dealer), over)


def _dice(goal: int, order: Any, seats: list[Any], round: int, over: bool) -> Dice:
    return Dice(goal, order, tuple(Seat(tuple(dice), move, left) for dice, move, left in seats), round, over)
