"""Loads and saves tables, as JSON with the field names of `Table` and `BoardState`.

In a transaction that writes, loading a table locks its row until the commit.
"""

import random
from contextlib import suppress
from enum import Enum
from functools import cache, reduce
from operator import or_
from typing import Any

import msgspec

from bot import discord_time
from bot.db.slow import NotReady
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.game import AnyGame
from bot.games.view import Finished, InChannel, InPrivate, Location, Phase
from bot.modes import MODES
from bot.periods import DAY
from bot.tables import queries
from bot.tables.board_state import BoardState, Snapshot
from bot.tables.refusals import RefusedAtTable
from bot.tables.request import Request
from bot.tables.table import Table

GRACE = 3  # Seconds for which a board is left to the process that changed its table, before the clock sees to it.
KEPT_WITHOUT_A_RESULT = 14 * DAY  # Game night looks back a week, to see whether its last lobby was empty.

_board_decoder = msgspec.json.Decoder(BoardState)
_last_id = 0


class Unreadable(Exception):
    """A stored table is damaged, or is of a game that has been taken out."""


# Using a damaged row can raise any of these, since one that decodes may still make no sense.
DAMAGE = (Unreadable, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def new_id(after: int = 0) -> int:
    """Returns an id above `after` and above every id that this process has made.

    It is the time with some random bits, so processes need not agree, and an old button never fits a new table.
    """
    global _last_id
    _last_id = max(_last_id + 1, after + 1, int(discord_time.now() * 1000) << 20 | random.getrandbits(20))
    return _last_id


def time_of(made_id: int) -> float:
    """Returns about when `new_id` made an id."""
    return (made_id >> 20) / 1000


def claim_event(tx: Transaction, request: Request) -> None:
    """Stores that a request's event has been acted on. Raises `Refused` if it had, as Discord can deliver one twice."""
    if not queries.add_event(tx, request.event_id, request.user_id):
        raise Refused(Reason.DUPLICATE)


def must_not_be_in_deletion(tx: Transaction, request: Request) -> None:
    """Raises `Refused` while the person's data is being deleted, since whatever they began might go with the rest."""
    if queries.deletion_bound(tx, request.user_id) is not None:
        raise Refused(Reason.BEING_DELETED)


def by_id(tx: Transaction, table_id: int) -> Table | None:
    """Returns the table with this id, open or not, or None if it has been deleted."""
    return _load(queries.by_id(tx, table_id))


def open_at(tx: Transaction, location: Location) -> Table | None:
    """Returns a channel's open table, or that one of a person's open private tables which has no slot."""
    if isinstance(location, InChannel):
        return _load(queries.in_channel(tx, location.channel_id))
    return open_in_slot(tx, location.user_id, "")


def open_in_slot(tx: Transaction, user_id: int, slot: str) -> Table | None:
    """Returns a person's open private table in this slot, or None if they have none there."""
    return next((table for table in private_to(tx, user_id) if table.slot == slot), None)


def in_channel_of(tx: Transaction, request: Request) -> Table | None:
    """Returns the open table in a request's channel, unless the request is a word that this table takes for chat.

    A table understands English and its own language, and no other.
    """
    table = open_at(tx, InChannel(request.channel_id))
    if table and request.word_of is not None and table.language not in request.word_of:
        return None
    return table


def private_to(tx: Transaction, user_id: int) -> list[Table]:
    """Returns a person's open private tables, of which there is at most one in each slot."""
    return [table for row in queries.open_private(tx, user_id) if (table := _load(row))]


def last_of(tx: Transaction, user_id: int) -> Table | None:
    """Returns the newest table that knows of a person, open or not, or None if there is none."""
    table_ids = queries.of_person(tx, user_id, most=1)
    return by_id(tx, table_ids[0]) if table_ids else None


def open_to(tx: Transaction, user_id: int, guild_id: int | None) -> list[Table]:
    """Returns the open tables that know of a person and count in this server, leaving out any that cannot be read."""
    found = []
    for table_id in queries.open_to(tx, user_id):
        with suppress(Unreadable):  # A damaged table must not keep its people from all the others.
            found.append(by_id(tx, table_id))
    return [table for table in found if table and table.guild_id == guild_id]


def must_be_prepared(game: AnyGame, rules: object, seats: int) -> None:
    """Raises `NotReady` if a game has slow work to do first, so that it is done outside this transaction."""
    if preparation := game.preparation(rules, seats):
        raise NotReady(preparation)


def add(tx: Transaction, table: Table, board_state: BoardState) -> None:
    """Inserts the rows for a new table and its people. The table's own row is empty until `save` fills it."""
    queries.add(tx, table.id, table.kind, table.slot, None if table.private else table.guild_id, _encode(board_state))
    for player in (*table.players, *table.unseated):
        if player.user_id:
            queries.seat(tx, player.user_id, table.id)


def save(tx: Transaction, table: Table, now: float) -> Snapshot:
    """Saves a change that the board must show, as the table's next version, and returns a snapshot to draw."""
    board_state = read_board_state(save_new_version(tx, table, now))
    return Snapshot(table.view(), board_state)


def save_new_version(tx: Transaction, table: Table, now: float) -> str:
    """Saves a table as its next version, and returns its board's state as JSON, unread.

    The table cannot time out until its board shows this version, and the clock sees to that board if nobody else does.
    A closed table loses its clock and its moves, which are in its games' records.
    """
    table.version += 1
    if not table.open:
        table.deadline, table.clock, table.moves = None, None, []
    open_at = table.location if table.open else None
    return queries.save(
        tx,
        table.id,
        open_channel=open_at.channel_id if isinstance(open_at, InChannel) else None,
        open_user=open_at.user_id if isinstance(open_at, InPrivate) else None,
        version=table.version,
        state=_encode(table),
        refresh_at=now + GRACE,
        remove_at=now + KEPT_WITHOUT_A_RESULT if table.leaves_no_result else None,
    )


def save_quietly(tx: Transaction, table: Table) -> None:
    """Saves a change that its board does not show, so the table keeps its version and nothing is redrawn."""
    queries.save_state(tx, table.id, _encode(table))


def save_board_state(tx: Transaction, snapshot: Snapshot, refresh_at: float | None) -> None:
    """Saves what is known of a table's board, when the table times out, and when the clock is to see to the board."""
    queries.save_board_state(tx, snapshot.view.id, _encode(snapshot.board_state), snapshot.runs_out, refresh_at)


def snapshot(tx: Transaction, table: Table) -> Snapshot:
    """Returns a table's view with the stored state of its board. It saves nothing."""
    return Snapshot(table.view(), board_state_of(tx, table))


def refusal(tx: Transaction, table: Table, reason: Enum) -> RefusedAtTable:
    """Returns a refusal for the caller to raise, which carries the table as it stands."""
    return RefusedAtTable(reason, snapshot(tx, table))


def board_state_of(tx: Transaction, table: Table) -> BoardState:
    """Returns what is stored about a table's board."""
    stored = queries.board_state(tx, table.id)
    assert stored
    return read_board_state(stored.board_state)


def read_board_state(stored: str) -> BoardState:
    """Decodes a board's state from its JSON. Raises `Unreadable` if that is damaged."""
    try:
        return _board_decoder.decode(stored)
    except ValueError as error:
        raise Unreadable(f"a table's board: {error}") from None


def _encode(value: Table | BoardState) -> str:
    return msgspec.json.encode(value).decode()


def read(row: queries.Row) -> Table:
    """Decodes a stored table, without the slow work that playing at it may need. Raises `Unreadable` if it cannot."""
    try:
        return _decoder(GAMES[row.kind]).decode(row.state)
    except (KeyError, ValueError) as error:
        raise Unreadable(f"a table of {row.kind}: {error}") from None


def _load(row: queries.Row | None) -> Table | None:
    """Decodes a stored table so that it can be played at. Raises `NotReady` if its game has slow work to do first."""
    if not row:
        return None
    table = read(row)
    if table.phase is Phase.PLAYING or table.phase is Phase.BETWEEN:
        must_be_prepared(table.game, table.rules, len(table.roster))
    return table


@cache
def _decoder(game: AnyGame) -> msgspec.json.Decoder[Table]:
    """Returns a decoder for one game's tables, which knows the types that `Table` leaves open."""
    own_fields: list[Any] = [
        ("rules", game.rules_type),
        ("state", game.state_type | None, None),
        ("mode", reduce(or_, MODES)),
        ("just_finished", list[Finished[game.state_type]], []),  # type: ignore[name-defined]
    ]
    return msgspec.json.Decoder(msgspec.defstruct("Table", own_fields, bases=(Table,), kw_only=True))
