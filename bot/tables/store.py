"""Loading and saving tables, as JSON with the field names of `Table` and `BoardState`."""

import random
from contextlib import suppress
from functools import cache, reduce
from importlib import import_module
from operator import or_
from typing import Any

import msgspec

from bot import discord_time
from bot.db.database import NotReady
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.game import AnyGame
from bot.games.view import Finished, InChannel, InPrivate, Location, Phase
from bot.periods import DAY
from bot.tables import queries
from bot.tables.board_state import BoardState, Snapshot
from bot.tables.request import Request
from bot.tables.table import Table

GRACE = 3  # Seconds for which a board is left to the process that changed its table, before the clock sees to it.
KEPT_WITHOUT_A_RESULT = 14 * DAY  # Game night looks back a week, to see whether its last lobby was empty.

_board_decoder = msgspec.json.Decoder(BoardState)
_last_id = 0


class Unreadable(Exception):
    """A stored table is damaged, or is of a game that has been taken out."""


# What using a damaged row can raise. One that decodes may still make no sense.
DAMAGE = (Unreadable, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def new_id(after: int = 0) -> int:
    """Rising, and random enough that processes need not agree and an old button never fits a new game."""
    global _last_id
    _last_id = max(_last_id + 1, after + 1, int(discord_time.now() * 1000) << 20 | random.getrandbits(20))
    return _last_id


def claim(tx: Transaction, request: Request) -> None:
    """Discord can deliver an event twice, and only the first may count."""
    if not queries.claim(tx, request.event_id, request.user_id):
        raise Refused(Reason.DUPLICATE)


def must_not_be_in_deletion(tx: Transaction, request: Request) -> None:
    """What they began now might go with the rest."""
    if queries.deletion_bound(tx, request.user_id) is not None:
        raise Refused(Reason.BEING_DELETED)


def by_id(tx: Transaction, table_id: int) -> Table | None:
    return _decode(queries.by_id(tx, table_id))


def open_at(tx: Transaction, location: Location) -> Table | None:
    if isinstance(location, InChannel):
        return _decode(queries.in_channel(tx, location.channel_id))
    return next((table for table in private_to(tx, location.user_id) if not table.slot), None)


def in_channel_of(tx: Transaction, request: Request) -> Table | None:
    """To a table, a word of any language but its own and English is only chat."""
    table = open_at(tx, InChannel(request.channel_id))
    return table if table and (request.word_of is None or table.language in request.word_of) else None


def private_to(tx: Transaction, user_id: int) -> list[Table]:
    """A person's open private tables: one for each slot."""
    return [table for row in queries.of_user(tx, user_id) if (table := _decode(row))]


def open_to(tx: Transaction, user_id: int, guild_id: int | None) -> list[Table]:
    """A server's open tables that know of a person."""
    found = []
    for table_id in queries.open_to(tx, user_id):
        with suppress(Unreadable):  # A damaged table must not keep its people from all the others.
            found.append(by_id(tx, table_id))
    return [table for table in found if table and table.guild_id == guild_id]


def must_be_prepared(game: AnyGame, rules: object, seats: int) -> None:
    """Slow work is never done in a transaction, where every other move would wait for it."""
    if preparation := game.preparation(rules, seats):
        raise NotReady(preparation)


def add(tx: Transaction, table: Table, board_state: BoardState) -> None:
    """Makes the rows for a new table and its people. `save` then fills the table's."""
    queries.add(tx, table.id, table.kind, table.slot, None if table.private else table.guild_id, _encode(board_state))
    for player in (*table.players, *table.unseated):
        if player.user_id:
            queries.seat(tx, player.user_id, table.id)


def save(tx: Transaction, table: Table, now: float) -> Snapshot:
    """Saves a change that the board must show, and returns all that is needed to draw it."""
    board_state = read_board_state(save_new_version(tx, table, now))
    return Snapshot(table.view(), board_state)


def save_new_version(tx: Transaction, table: Table, now: float) -> str:
    """Saves a table, which cannot time out until its board shows this version. Returns the board's state, unread."""
    table.version += 1
    if not table.open:
        table.deadline, table.clock, table.moves = None, None, []
    holds = table.location if table.open else None
    return queries.save(
        tx,
        table.id,
        open_channel=holds.channel_id if isinstance(holds, InChannel) else None,
        open_user=holds.user_id if isinstance(holds, InPrivate) else None,
        version=table.version,
        state=_encode(table),
        refresh_at=now + GRACE,
        remove_at=now + KEPT_WITHOUT_A_RESULT if table.leaves_no_result else None,
    )


def save_quietly(tx: Transaction, table: Table) -> None:
    """Saves a change that leaves the board as good as it was."""
    queries.save_state(tx, table.id, _encode(table))


def save_board_state(tx: Transaction, snapshot: Snapshot, refresh_at: float | None) -> None:
    queries.save_board_state(tx, snapshot.view.id, _encode(snapshot.board_state), snapshot.runs_out, refresh_at)


def snapshot(tx: Transaction, table: Table) -> Snapshot:
    return Snapshot(table.view(), board_state_of(tx, table))


def board_state_of(tx: Transaction, table: Table) -> BoardState:
    stored = queries.board_state(tx, table.id)
    assert stored
    return read_board_state(stored.board_state)


def read_board_state(stored: str) -> BoardState:
    try:
        return _board_decoder.decode(stored)
    except ValueError as error:
        raise Unreadable(f"a table's board: {error}") from None


def _encode(value: Table | BoardState) -> str:
    return msgspec.json.encode(value).decode()


def read(row: queries.Row) -> Table:
    """Returns a stored table, without the slow work that playing at it may need. Raises `Unreadable`."""
    try:
        return _decoder(GAMES[row.kind]).decode(row.state)
    except (KeyError, ValueError) as error:
        raise Unreadable(f"a table of {row.kind}: {error}") from None


def _decode(row: queries.Row | None) -> Table | None:
    if not row:
        return None
    table = read(row)
    if table.phase is Phase.PLAYING or table.phase is Phase.BETWEEN:
        must_be_prepared(table.game, table.rules, len(table.roster))
    return table


@cache
def _decoder(game: AnyGame) -> msgspec.json.Decoder[Table]:
    """Returns a decoder for one game's tables, which knows the types that `Table` leaves open."""
    modes = import_module("bot.modes").MODES  # Most modes are built on this file, so it cannot import them at its top.
    own_fields: list[Any] = [
        ("rules", game.rules_type),
        ("state", game.state_type | None, None),
        ("mode", reduce(or_, modes)),
        ("just_finished", list[Finished[game.state_type]], []),  # type: ignore[name-defined]
    ]
    return msgspec.json.Decoder(msgspec.defstruct("Table", own_fields, bases=(Table,), kw_only=True))
