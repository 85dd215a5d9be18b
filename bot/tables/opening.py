"""Opening a table. If one is open there already, these return that one."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import msgspec

from bot.clicks import Click, TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import chance
from bot.games.game import AnyGame, Settings
from bot.games.view import InChannel, InPrivate, Location, Phase, Player, TableOptions
from bot.tables import blocks, focus, limits, lobby, moves, queries, settings, store, turns
from bot.tables.board_state import BoardState, Due, Snapshot
from bot.tables.mode import Mode, OneGame
from bot.tables.request import Person, Request, Via
from bot.tables.table import Table

MOST_LOBBIES = 2  # For one host, in a server that has `host_controls` on.
SEATS_HELD = 60  # Seconds for which Play again keeps the seats that it offers.


class Setup(NamedTuple):
    """What someone asks for in opening a table."""

    game: AnyGame
    chosen: Settings = {}  # These come before the server's settings.
    mode: Mode = OneGame()
    computers: int = 0
    invited: Sequence[Person] = ()  # They are offered seats, which they must take themselves.
    starts_in: int | None = None  # Seconds until its lobby starts by itself.
    note: str = ""  # A sentence to say with the first board, marked with `later`.


def given(**options: int | str | bool | None) -> Settings:
    """Those of a command's options that were filled in."""
    return {name: value for name, value in options.items() if value is not None}


class Opened(NamedTuple):
    snapshot: Snapshot
    new: bool
    note: str = ""  # Its setup's.
    joined: bool = False  # The lobby was open already, and the person has taken a seat in it.


def open_table(
    tx: Transaction, request: Request, defaults: Settings, setup: Setup, location: Location, channel_id: int | None
) -> Opened:
    """`channel_id` is where a new table's board is to go. With None, it will be ephemeral."""
    store.must_not_be_in_deletion(tx, request)
    store.claim(tx, request)
    setup = setup.mode.instead(tx, request) or setup
    game, mode = setup.game, copy(setup.mode)  # The transaction may be run again.
    old = mode.table_to_return_to(tx, request) if mode.slot else store.open_at(tx, location)
    if old and not _gives_way(old, request):
        old.mode.asked_for(tx, request, old)
        return Opened(focus.save(tx, old, request) if old.private else store.snapshot(tx, old), new=False)

    server = settings.of_server(tx, request.guild_id, defaults)
    table = Table(
        id=store.new_id(),
        kind=game.kind,
        location=location,
        guild_id=request.guild_id,
        chosen=setup.chosen,
        rules=game.rules_in(server, setup.chosen),
        options=msgspec.convert({**(server if isinstance(location, InChannel) else {}), **setup.chosen}, TableOptions),
        language=settings.shared_language(server, request.language),
        players=[Player(request.name, request.user_id, moderator=request.moderator)],
        in_thread=request.in_thread,
        mode=mode,
        seed=chance.new_seed(),
        starts_at=setup.starts_in and request.now + setup.starts_in,
    )
    if not table.private:
        _lay_lobby(tx, request, setup, table)
    mode.set_up(tx, request, table, server, setup.invited)
    if old:
        turns.close(tx, old, Phase.GAVE_WAY, request.now)
        store.save(tx, old, request.now)
    store.add(tx, table, BoardState(due=Due(channel_id, nonce=table.id) if channel_id else None))
    mode.asked_for(tx, request, table)
    if table.private:
        turns.begin(tx, table, request.now)
    else:
        for limit in (limits.LOBBIES, limits.GAMES):
            limit.spend(tx, request.now, table.guild_id, request.user_id)
        turns.start_clock(table, request.now)
    return Opened(focus.save(tx, table, request), new=True, note=setup.note)


def _gives_way(table: Table, request: Request) -> bool:
    """An hour is too long for one person to hold a channel against others."""
    host = table.host
    if table.phase is not Phase.LOBBY or not table.starts_at or not host or not host.user_id:
        return False
    return not host.moderator and host.user_id != request.user_id and table.is_alone(host.user_id)


def _objection_to_a_lobby(tx: Transaction, request: Request, table: Table) -> Reason | None:
    if blocks.has(tx, table.guild_id, request.user_id):
        return Reason.BLOCKED
    theirs = store.open_to(tx, request.user_id, table.guild_id)
    hosts = [each.host.user_id for each in theirs if each.phase is Phase.LOBBY and each.host]
    if table.options.host_controls and hosts.count(request.user_id) >= MOST_LOBBIES:
        return Reason.TOO_MANY_LOBBIES
    timed = [each.host.user_id for each in theirs if each.phase is Phase.LOBBY and each.starts_at and each.host]
    if table.starts_at and not request.moderator and request.user_id in timed:
        return Reason.ONE_TIMED_LOBBY
    held = sum(not each.private and not each.in_thread and each.is_alone(request.user_id) for each in theirs)
    if not table.in_thread and held >= limits.CHANNELS_HELD_ALONE:
        return Reason.HOLDING_TOO_MANY
    whose = request.now, table.guild_id, request.user_id
    is_reached = limits.LOBBIES.is_reached(tx, *whose) or limits.GAMES.is_reached(tx, *whose)
    return Reason.OPENED_TOO_MANY if is_reached else None


def _lay_lobby(tx: Transaction, request: Request, setup: Setup, table: Table) -> None:
    if reason := _objection_to_a_lobby(tx, request, table):
        raise Refused(reason)
    if table.options.host_controls:
        table.make_host(table.players[0], request.now)
    for _ in range(min(setup.computers, table.most_seats - 1)):
        lobby.seat_computer(table)
    for person in setup.invited:
        if not blocks.has(tx, table.guild_id, person.user_id):
            table.unseated.append(Player(person.name, person.user_id, invited=True))
            table.held_until = request.now + SEATS_HELD


def again(tx: Transaction, request: Request, defaults: Settings, channel_id: int | None) -> Opened:
    """Another of the table that was clicked, or else of the private one that the person last touched."""
    old = store.by_id(tx, request.click.subject) if request.click else focus.table_of(tx, request.user_id)
    if not old or (old.private and old.location != InPrivate(request.user_id)):
        raise Refused(Reason.GONE if request.click else Reason.NO_GAME)
    if old.private and old.open and old.put_aside:
        return Opened(focus.save(tx, old, request), new=False)
    if old.private and old.phase is Phase.BETWEEN and not old.mode.why_lapsed(old, request.now):
        click = Click(TableAction.TRY_AGAIN, old.id, old.step)
        return Opened(moves.try_again(tx, request._replace(via=click)), new=True)
    others = [
        Person(player.user_id, player.name)
        for player in old.mode.to_invite_again(old, request.user_id)
        if player.user_id and queries.deletion_bound(tx, player.user_id) is None
    ]
    setup = Setup(old.game, old.chosen, old.mode.afresh(), old.computers, others)
    if old.private:  # It carries on for the server where it began, wherever its board has gone since.
        return open_table(tx, request._replace(guild_id=old.guild_id), defaults, setup, old.location, channel_id)
    location = InChannel(request.channel_id)
    if (new := store.open_at(tx, location)) and new.mode.follows(new, old):  # Someone else was quicker.
        return Opened(lobby.act(tx, request._replace(via=Via.COMMAND), TableAction.JOIN), new=False, joined=True)
    return open_table(tx, request, defaults, setup, location, channel_id)
