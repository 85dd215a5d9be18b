"""Opening a table. If one is open there already, these return that one."""

from itertools import islice
from typing import NamedTuple

import msgspec

from bot.core import chance
from bot.core.clicks import TableAction, TableClick
from bot.core.game import Person, Settings, Setup
from bot.core.refusals import Refusal
from bot.core.view import House, InChannel, InPrivate, Phase, Player, Venue
from bot.play import challenges, days, focus, lobby, moves, settings, store, turns
from bot.play.delivery import Delivery, Due, Snapshot
from bot.play.request import Refused, Request, Via
from bot.play.table import Table
from bot.storage import blocks, deletions, tables
from bot.storage.transaction import Transaction

MOST_LOBBIES = 2  # For one host, in a server that has `host_controls` on.
SEATS_HELD = 60  # Seconds for which Play again keeps the seats that it offers.


class Opened(NamedTuple):
    snapshot: Snapshot
    new: bool
    joined: bool = False  # The lobby was open already, and the person has taken a seat in it.


def open_table(
    tx: Transaction, request: Request, defaults: Settings, setup: Setup, venue: Venue, channel_id: int | None
) -> Opened:
    """`channel_id` is where a new table's board is to go. With None, it will be ephemeral."""
    game = setup.game
    if setup.series and (reason := setup.series.objection()):
        raise Refused(reason, kind=game.kind)
    store.claim(tx, request)
    if table := days.table_for(tx, request, game) if game.once_a_day else store.open_at(tx, venue):
        return Opened(_return_to(tx, table, request), new=False)

    server = settings.of_server(tx, request.guild_id, defaults)
    day = days.today(request.now) if game.once_a_day else None
    table = Table(
        id=store.new_id(),
        kind=game.kind,
        venue=venue,
        guild_id=None if day else request.guild_id,  # A day's game is the same everywhere, and counts only overall.
        day=day,
        chosen=setup.chosen,
        rules=game.rules_in(server, {"date": day.isoformat()} if day else setup.chosen),
        house=msgspec.convert({**server, **setup.chosen}, House),
        language=settings.shared_language(server, request.language),
        players=[Player(request.name, request.user_id)],
        series=setup.series,
        seed=chance.new_seed(),
    )
    if not table.private and (refusal := _objection(tx, request, setup, table)):
        raise Refused(refusal, kind=game.kind)
    store.add(tx, table, Delivery(due=Due(channel_id, nonce=table.id) if channel_id else None))
    tables.seat(tx, request.user_id, table.id)
    if day:
        days.enter(tx, table, request)
    if table.private:
        turns.begin(tx, table, request.now)
    else:
        _lay_lobby(tx, request, setup, table, usual=msgspec.convert(server, House))
    return Opened(focus.save(tx, table, request), new=True)


def _return_to(tx: Transaction, table: Table, request: Request) -> Snapshot:
    if table.day:
        days.enter(tx, table, request)
    return focus.save(tx, table, request) if table.private else store.snapshot(tx, table)


def _objection(tx: Transaction, request: Request, setup: Setup, table: Table) -> Refusal | None:
    if blocks.has(tx, table.guild_id, request.user_id):
        return Refusal.BLOCKED
    if table.house.host_controls and _lobbies_hosted(tx, request) >= MOST_LOBBIES:
        return Refusal.TOO_MANY_LOBBIES
    return challenges.objection(tx, request, setup, table.match) if table.match and table.is_challenge else None


def _lobbies_hosted(tx: Transaction, request: Request) -> int:
    here = [table for table in store.open_to(tx, request.user_id) if table.guild_id == request.guild_id]
    hosts = [table.host for table in here if table.phase is Phase.LOBBY]
    return sum(host is not None and host.user_id == request.user_id for host in hosts)


def _lay_lobby(tx: Transaction, request: Request, setup: Setup, table: Table, usual: House) -> None:
    if table.match or table.house.host_controls:
        table.make_host(table.players[0], request.now)
    for _ in range(min(setup.computers, table.most_seats - 1)):
        lobby.seat_computer(table)
    for person in setup.invited:
        if not blocks.has(tx, table.guild_id, person.user_id):
            lobby.set_aside(tx, table, Player(person.name, person.user_id, invited=True))
            table.held_until = request.now + SEATS_HELD
    if table.is_challenge:
        challenges.issue(tx, table, request, setup.invited[0], usual.round_seconds)
    turns.start_clock(table, request.now)


def again(tx: Transaction, request: Request, defaults: Settings, channel_id: int | None) -> Opened:
    """Another of the table that was clicked, or else of the person's last private one."""
    old = store.by_id(tx, request.click.table_id) if request.click else _last_private(tx, request.user_id)
    if not old or (old.private and old.venue != InPrivate(request.user_id)):
        raise Refused(Refusal.GONE if request.click else Refusal.NO_GAME)
    if old.private and old.phase is Phase.BETWEEN and not days.has_lapsed(old, request.now):
        click = TableClick(TableAction.TRY_AGAIN, old.id, old.step)
        return Opened(moves.try_again(tx, request._replace(via=click)), new=True)
    others = [
        Person(player.user_id, player.name)
        for player in old.roster
        if player.user_id and player.user_id != request.user_id and not player.removed
    ]
    others = [person for person in others if deletions.bound(tx, person.user_id) is None]
    setup = Setup(old.game, old.chosen, old.series and old.series.afresh(), old.computers, others)
    if old.private:  # It carries on for the server where it began, wherever its board has gone since.
        return open_table(tx, request._replace(guild_id=old.guild_id), defaults, setup, old.venue, channel_id)
    venue = InChannel(request.channel_id)
    if (new := store.open_at(tx, venue)) and _follows(new, old):  # Someone else was quicker.
        return Opened(lobby.act(tx, request._replace(via=Via.COMMAND), TableAction.JOIN), new=False, joined=True)
    if not new and old.is_challenge and not (len(others) == 1 and old.has_seated(old.person(request.user_id))):
        raise Refused(Refusal.NO_REMATCH)
    return open_table(tx, request, defaults, setup, venue, channel_id)


def _follows(new: Table, old: Table) -> bool:
    """Joining a challenge starts it, so Play again does that only for a rematch."""
    if not new.is_challenge:
        return new.kind == old.kind
    return old.is_challenge and all(old.person(player.user_id or 0) for player in (*new.players, *new.aside))


def _last_private(tx: Transaction, user_id: int) -> Table | None:
    if table := focus.table_of(tx, user_id):
        return table
    latest = (store.by_id(tx, table_id) for table_id in tables.of_person(tx, user_id, most=50))
    # The one that was played last is among the few that were opened last.
    private = islice((table for table in latest if table and table.private), 3)
    return max(private, key=lambda table: table.touched, default=None)
