"""Loading and saving tables, as JSON with the field names of `Table`."""

import secrets
import time
from functools import cache
from types import NoneType

import msgspec

from bot.core.game import AnyGame
from bot.core.refusals import Refusal
from bot.core.view import Finished, InChannel, InPrivate, Venue
from bot.games import GAMES
from bot.play.board import Board, Snapshot
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.storage import tables
from bot.storage.transaction import Transaction

_last_id = 0


def new_id() -> int:
    """Rising, and random enough that processes need not agree and an old button never fits a new game."""
    global _last_id
    _last_id = max(_last_id + 1, time.time_ns() // 1_000_000 << 20 | secrets.randbits(20))
    return _last_id


def claim(tx: Transaction, request: Request) -> None:
    """Discord can deliver an event twice, and only the first may count."""
    if not tables.claim(tx, request.event_id, request.user_id):
        raise Refused(Refusal.DUPLICATE)


def by_id(tx: Transaction, table_id: int) -> Table | None:
    return _decode(tables.by_id(tx, table_id))


def open_at(tx: Transaction, venue: Venue) -> Table | None:
    if isinstance(venue, InChannel):
        return _decode(tables.in_channel(tx, venue.channel_id))
    return _decode(tables.of_user(tx, venue.user_id))


def add(tx: Transaction, table: Table, board: Board) -> None:
    """Makes the row for a new table, which `save` then fills."""
    tables.add(tx, table.id, table.kind, None if table.private else table.guild_id, _encode(board))


def save(tx: Transaction, table: Table, now: float) -> Snapshot:
    """Saves a change that the board must show."""
    missed = snapshot(tx, table).behind is not None
    table.version += 1
    tables.fall_behind(tx, table.id, now)
    return save_quietly(tx, table)._replace(missed=missed)


def save_quietly(tx: Transaction, table: Table) -> Snapshot:
    """Saves a change that leaves the board as good as it was."""
    if not table.open:
        table.deadline, table.moves = None, []
    holds = table.venue if table.open else None
    tables.save(
        tx,
        table.id,
        open_channel=holds.channel_id if isinstance(holds, InChannel) else None,
        open_user=holds.user_id if isinstance(holds, InPrivate) else None,
        version=table.version,
        deadline=table.deadline,
        state=_encode(table),
    )
    return snapshot(tx, table)


def snapshot(tx: Transaction, table: Table) -> Snapshot:
    stored, behind = tables.board(tx, table.id)
    board = msgspec.json.decode(stored, type=Board)
    return Snapshot(table.view(), table.version, table.question, table.resumed, board, behind, behind is not None)


def remember_board(tx: Transaction, table_id: int, board: Board, now: float) -> None:
    """Notes where the board is. It still counts as behind."""
    tables.set_board(tx, table_id, _encode(board), None, now)


def mark_drawn(tx: Transaction, table_id: int, board: Board, version: int, now: float) -> None:
    tables.set_board(tx, table_id, _encode(board), version, now)


def _encode(value: Table | Board) -> str:
    return msgspec.json.encode(value).decode()


def _decode(row: tables.Row | None) -> Table | None:
    return _decoder(GAMES[row.kind]).decode(row.state) if row else None


@cache
def _decoder(game: AnyGame) -> msgspec.json.Decoder[Table]:
    """Only the game knows the types of these four fields."""
    own_fields = [
        ("rules", game.rules_type),
        ("state", game.state_type | None),
        ("series", (game.series_type or NoneType) | None),
        ("just_finished", list[Finished[game.state_type]]),  # type: ignore[name-defined]
    ]
    return msgspec.json.Decoder(msgspec.defstruct("Table", own_fields, bases=(Table,), kw_only=True))
