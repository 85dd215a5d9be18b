"""Game night: an empty match lobby that nobody opened."""

from enum import Enum, auto
from typing import NamedTuple

import msgspec

from bot.db.transaction import Transaction
from bot.games import GAMES, chance
from bot.games.game import Settings
from bot.games.view import LONGEST_DELAY, InChannel, Phase, TableOptions
from bot.matches.match import Match
from bot.results import activity
from bot.schedule import jobs
from bot.schedule.jobs import Night, Schedule
from bot.tables import settings, store, turns
from bot.tables.board_state import BoardState, Due
from bot.tables.table import Table

LEAD = 600  # Seconds for which the lobby is open before the start.
ON_TIME = 60  # Seconds by which it may open late, and still start when it was to.
MOST_EMPTY = 3


class Lobby(NamedTuple):
    table_id: int
    starts_at: float


class NoLobby(Enum):
    CHANNEL_IS_BUSY = auto()
    NOT_TONIGHT = auto()


def open_lobby(tx: Transaction, claimed: Schedule, defaults: Settings, now: float) -> Lobby | NoLobby:
    """If it was opened before and still waits for its ping, this is that one."""
    stored = jobs.still(tx, claimed)
    if not stored or not (night := stored.night):
        return NoLobby.NOT_TONIGHT
    last = store.by_id(tx, night.table_id) if night.table_id else None
    if night.opened_for == claimed.run_time:
        is_waiting = last and last.phase is Phase.LOBBY
        return Lobby(last.id, last.starts_at or now) if last and is_waiting else NoLobby.NOT_TONIGHT
    _count(night, last)
    if night.empty >= MOST_EMPTY and activity.last_played(tx, claimed.guild_id) > night.opened_for:
        night.empty = 0
    jobs.save(tx, stored)
    if night.empty >= MOST_EMPTY:
        return NoLobby.NOT_TONIGHT
    if other := store.open_at(tx, InChannel(claimed.channel_id)):
        if other.phase is not Phase.LOBBY and turns.people_in(other) > 1:
            return NoLobby.CHANNEL_IS_BUSY
        turns.close(tx, other, Phase.GAVE_WAY, now)
        store.save(tx, other, now)
    table = _lobby(claimed, night, settings.of_server(tx, claimed.guild_id, defaults), now)
    store.add(tx, table, BoardState(due=Due(claimed.channel_id, nonce=table.id)))
    turns.start_clock(table, now)
    store.save(tx, table, now)
    night.opened_for, night.table_id = claimed.run_time, table.id
    jobs.save(tx, stored)
    return Lobby(table.id, start_of(claimed.run_time, now))


def may_open(run_time: float, now: float) -> bool:
    return now <= run_time + LONGEST_DELAY


def _count(night: Night, last: Table | None) -> None:
    """A night that was cancelled, or never shown, is neither empty nor well attended."""
    if last and (last.state is not None or last.phase is Phase.IDLE):
        night.empty = night.empty + 1 if last.state is None else 0
    night.table_id = None


def start_of(run_time: float, now: float) -> float:
    """For a lobby that opens now, or is yet to."""
    return run_time if now + LEAD <= run_time + ON_TIME else now + LEAD


def _lobby(claimed: Schedule, night: Night, server: Settings, now: float) -> Table:
    return Table(
        id=store.new_id(),
        kind=night.kind,
        location=InChannel(claimed.channel_id),
        guild_id=claimed.guild_id,
        chosen=night.chosen,
        rules=GAMES[night.kind].rules_in(server, night.chosen),
        options=msgspec.convert(server, TableOptions),
        language=settings.shared_language(server, claimed.language),
        players=[],
        mode=Match.of(night.games),
        seed=chance.new_seed(),
        starts_at=start_of(claimed.run_time, now),
        is_game_night=True,
    )
