"""Loading and saving tables, as JSON with the field names of `Table` and `Delivery`."""

import random
import time
from contextlib import suppress
from functools import cache
from types import NoneType
from typing import Any

import msgspec

from bot.db.database import NotReady
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.game import AnyGame
from bot.games.view import Finished, InChannel, InPrivate, Phase, Venue
from bot.play.delivery import Delivery, Snapshot
from bot.play.request import Request
from bot.play.table import Table
from bot.storage import deletions, tables

GRACE = 3  # Seconds for which a board is left to the process that changed its table, before the clock sees to it.

_delivery_decoder = msgspec.json.Decoder(Delivery)
_last_id = 0


class Unreadable(Exception):
    """A stored table is damaged, or is of a game that has been taken out."""


def new_id() -> int:
    """Rising, and random enough that processes need not agree and an old button never fits a new game."""
    global _last_id
    _last_id = max(_last_id + 1, time.time_ns() // 1_000_000 << 20 | random.getrandbits(20))
    return _last_id


def claim(tx: Transaction, request: Request) -> None:
    """Discord can deliver an event twice, and only the first may count."""
    if not tables.claim(tx, request.event_id, request.user_id):
        raise Refused(Reason.DUPLICATE)


def must_not_be_in_deletion(tx: Transaction, request: Request) -> None:
    """What they began now might go with the rest."""
    if deletions.bound(tx, request.user_id) is not None:
        raise Refused(Reason.BEING_DELETED)


def by_id(tx: Transaction, table_id: int) -> Table | None:
    return _decode(tables.by_id(tx, table_id))


def open_at(tx: Transaction, venue: Venue) -> Table | None:
    if isinstance(venue, InChannel):
        return _decode(tables.in_channel(tx, venue.channel_id))
    return next((table for table in private_to(tx, venue.user_id) if not table.slot), None)


def in_channel_of(tx: Transaction, request: Request) -> Table | None:
    """To a table, a word of any language but its own and English is only chat."""
    table = open_at(tx, InChannel(request.channel_id))
    return table if table and (request.word_of is None or table.language in request.word_of) else None


def private_to(tx: Transaction, user_id: int) -> list[Table]:
    """A person's open private tables: one for each slot."""
    return [table for row in tables.of_user(tx, user_id) if (table := _decode(row))]


def open_to(tx: Transaction, user_id: int, guild_id: int | None) -> list[Table]:
    """A server's open tables that know of a person."""
    found = []
    for table_id in tables.open_to(tx, user_id):
        with suppress(Unreadable):  # A damaged table must not keep its people from all the others.
            found.append(by_id(tx, table_id))
    return [table for table in found if table and table.guild_id == guild_id]


def must_be_prepared(game: AnyGame, rules: object, seats: int) -> None:
    """Slow work is never done in a transaction, where every other move would wait for it."""
    if preparation := game.preparation(rules, seats):
        raise NotReady(preparation)


def add(tx: Transaction, table: Table, delivery: Delivery) -> None:
    """Makes the rows for a new table and its people. `save` then fills the table's."""
    tables.add(tx, table.id, table.kind, table.slot, None if table.private else table.guild_id, _encode(delivery))
    for player in (*table.players, *table.aside):
        if player.user_id:
            tables.seat(tx, player.user_id, table.id)


def save(tx: Transaction, table: Table, now: float) -> Snapshot:
    """Saves a change that the board must show. Until it does, the table cannot time out."""
    table.version += 1
    if not table.open:
        table.deadline, table.clock, table.moves = None, None, []
    holds = table.venue if table.open else None
    delivery = tables.save(
        tx,
        table.id,
        open_channel=holds.channel_id if isinstance(holds, InChannel) else None,
        open_user=holds.user_id if isinstance(holds, InPrivate) else None,
        version=table.version,
        state=_encode(table),
        tend_at=now + GRACE,
    )
    return Snapshot(table.view(), read_delivery(delivery))


def save_quietly(tx: Transaction, table: Table) -> None:
    """Saves a change that leaves the board as good as it was."""
    tables.save_state(tx, table.id, _encode(table))


def save_delivery(tx: Transaction, snapshot: Snapshot, tend_at: float | None) -> None:
    tables.save_delivery(tx, snapshot.view.id, _encode(snapshot.delivery), snapshot.runs_out, tend_at)


def snapshot(tx: Transaction, table: Table) -> Snapshot:
    return Snapshot(table.view(), delivery_of(tx, table))


def delivery_of(tx: Transaction, table: Table) -> Delivery:
    stored = tables.delivery(tx, table.id)
    assert stored
    return read_delivery(stored.delivery)


def read_delivery(stored: str) -> Delivery:
    try:
        return _delivery_decoder.decode(stored)
    except msgspec.DecodeError as error:
        raise Unreadable(f"a table's board: {error}") from None


def _encode(value: Table | Delivery) -> str:
    return msgspec.json.encode(value).decode()


def _decode(row: tables.Row | None) -> Table | None:
    if not row:
        return None
    try:
        table = _decoder(GAMES[row.kind]).decode(row.state)
    except (KeyError, msgspec.DecodeError) as error:
        raise Unreadable(f"a table of {row.kind}: {error}") from None
    if table.phase is Phase.PLAYING or table.phase is Phase.BETWEEN:
        must_be_prepared(table.game, table.rules, len(table.roster))
    return table


@cache
def _decoder(game: AnyGame) -> msgspec.json.Decoder[Table]:
    """Only the game knows the types of these four fields."""
    own_fields: list[Any] = [
        ("rules", game.rules_type),
        ("state", game.state_type | None, None),
        ("series", (game.series_type or NoneType) | None, None),
        ("just_finished", list[Finished[game.state_type]], []),  # type: ignore[name-defined]
    ]
    return msgspec.json.Decoder(msgspec.defstruct("Table", own_fields, bases=(Table,), kw_only=True))
