"""Makes the moves that nobody is asked for: a computer's, a dealer's, or an absentee's.

These functions change only the `Table` that they are given. The caller saves it.
"""

from copy import copy
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from bot.db import slow
from bot.db.transaction import Transaction
from bot.games.moves import By, GameAction, Move
from bot.tables.table import Table

MOST_IN_A_ROW = 20_000  # A game that needs more unasked moves in a row than this would never end.


class Unasked(NamedTuple):
    """Holds a move that is due without anyone being asked."""

    seat: int
    action: GameAction
    by: By


def next_move(table: Table) -> Unasked | None:
    """Returns the next move to make without asking, or None if the game is over or a person must choose."""
    game = table.game
    to_move = game.to_move(table.state)
    if not to_move:
        return None
    is_decided = table.mode.is_decided()
    computers_wait = game.computers_move_last(table.state) and not is_decided and bool(table.awaited)
    for seat in to_move:
        player = table.players[seat]
        if player.computer and computers_wait:
            continue
        if games_own := game.unasked_move(table.state, seat, player):
            return Unasked(seat, *games_own)
    first = to_move[0]
    if is_decided:
        return Unasked(first, game.timeout_move(table.state, first), By.AUTO)
    # Those who are not waited for move last, which leaves them the whole round to choose in.
    if all(table.players[seat].away or table.holds(seat) for seat in to_move):
        return Unasked(first, game.timeout_move(table.state, first), By.AUTO if table.holds(first) else By.TIMEOUT)
    return None


def make_all(tx: Transaction, table: Table) -> None:
    """Makes unasked moves until a person must choose or the game is over.

    A few milliseconds' worth are made here. At a large table the rest are worked out on another thread, as
    bot/db/slow.py explains, so this may raise `NotReady` and be run again.
    """
    if _make_some(table, most=slow.QUICK // len(table.players)):
        return
    # The key must be the same when the use case is run again, and a leaver gets a new `left_at` each time.
    players = [replace(player, left_at=0) for player in table.players]
    position = msgspec.json.encode((table.seed, table.state, table.moves, players, table.mode))
    table.state, moves = slow.result_of(tx, position, partial(_work_out_the_rest, table))
    for move in moves:
        table.record_move(move)


def _make_some(table: Table, most: int) -> bool:
    """Makes up to `most` unasked moves, and returns whether it came to the end of them."""
    for _ in range(most):
        due = next_move(table)
        if not due:
            return True
        table.make_move(*due)
    return False


def _work_out_the_rest(table: Table) -> tuple[object, list[Move]]:
    """Returns the state that the table's remaining unasked moves lead to, and those moves. It plays on a copy."""
    scratch = replace(table, moves=[], players=[copy(player) for player in table.players])
    _make_some(scratch, MOST_IN_A_ROW)
    return scratch.state, scratch.moves
