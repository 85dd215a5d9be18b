"""Opens a table, or returns the one that is open there already. Play again comes here too."""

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
from bot.results import leaderboards
from bot.tables import blocks, focus, limits, lobby, moves, queries, settings, store, turns
from bot.tables.board_state import BoardState, Due, Snapshot
from bot.tables.request import Person, Request, Via
from bot.tables.table import Mode, OneGame, Table

MOST_LOBBIES = 2  # One host may have this many open, in a server that has `host_controls` on.
SEATS_HELD = 60  # Seconds for which Play again keeps the seats that it offers.


class Setup(NamedTuple):
    """Holds what someone asks for in opening a table."""

    game: AnyGame
    chosen: Settings = {}  # The opener's choices, which come before the server's settings.
    mode: Mode = OneGame()
    computers: int = 0
    invited: Sequence[Person] = ()  # These people are offered seats, which they must take themselves.
    starts_in: int | None = None  # Seconds until the lobby starts by itself.
    note: str = ""  # A sentence to say with the first board, marked with `later`.
    seed: str | None = None  # The seed of a finished game, to have the same draws. Otherwise a new one is made.


def given(**options: int | str | bool | None) -> Settings:
    """Returns those of a command's options that were filled in."""
    return {name: value for name, value in options.items() if value is not None}


class Opened(NamedTuple):
    """Says what came of asking for a table."""

    snapshot: Snapshot
    new: bool  # If not, the table was there already.
    note: str = ""  # The note of the new table's `Setup`.
    joined: bool = False  # The lobby was open already, and the person has taken a seat in it.


def open_table(
    tx: Transaction, request: Request, defaults: Settings, setup: Setup, location: Location, channel_id: int | None
) -> Opened:
    """Opens and saves a new table, or returns the one that is in its place. It may raise `Refused`.

    A private table begins at once, and a channel's is a lobby. `channel_id` is where a new table's board is to be
    posted. With None, the board will be ephemeral.
    """
    store.must_not_be_in_deletion(tx, request)
    store.claim_event(tx, request)
    if substitute := setup.mode.substitute(tx, request):
        setup = Setup(substitute.game, mode=substitute.mode, note=substitute.note)
    setup = setup._replace(mode=copy(setup.mode))  # A mode changes itself, and this transaction may be run again.
    setup.mode.note_request(tx, request)
    if request.guild_id and request.via is Via.COMMAND:  # Play again can come from elsewhere, under another name.
        leaderboards.rename(tx, request.guild_id, request.user_id, request.name)

    if setup.mode.slot:
        if why_the_last_ended := _end_outdated_tables(tx, request, setup):
            setup = setup._replace(note=why_the_last_ended.value)
        old = _table_in_slot(tx, request, setup)
    else:
        old = store.open_at(tx, location)
    if old and not _gives_way(old, request):
        old.mode.on_asked_for(tx, request, old)
        return Opened(focus.save_private(tx, old, request) if old.private else store.snapshot(tx, old), new=False)

    setup.mode.must_be_allowed_to_open(tx, request)
    table = _new_table(tx, request, defaults, setup, location)
    if old:
        turns.close(tx, old, Phase.GAVE_WAY, request.now)
        store.save(tx, old, request.now)
    store.add(tx, table, BoardState(due=Due(channel_id, nonce=table.id) if channel_id else None))
    table.mode.on_asked_for(tx, request, table)
    if table.private:
        turns.begin(tx, table, request.now)
        return Opened(focus.save_private(tx, table, request), new=True, note=setup.note)
    for limit in (limits.LOBBIES, limits.GAMES):
        limit.spend(tx, request.now, table.guild_id, request.user_id)
    turns.start_clock(table, request.now)
    return Opened(store.save(tx, table, request.now), new=True, note=setup.note)


def _end_outdated_tables(tx: Transaction, request: Request, setup: Setup) -> Reason | None:
    """Ends and saves those of the person's private tables of this game that have lapsed, or that this one replaces.

    If the one in this mode's own slot had lapsed, it returns why, so that the person can be told.
    """
    why_this_slots_lapsed = None
    for table in store.private_to(tx, request.user_id):
        if table.kind != setup.game.kind:
            continue
        is_in_this_slot, why_lapsed = table.mode.slot == setup.mode.slot, table.mode.why_lapsed(table, request.now)
        if is_in_this_slot:
            why_this_slots_lapsed = why_lapsed
        if why_lapsed or (is_in_this_slot and setup.mode.replaces(table.mode)):
            table.put_aside = False
            turns.close(tx, table, Phase.OVER, request.now)
            store.save(tx, table, request.now)
    return why_this_slots_lapsed


def _table_in_slot(tx: Transaction, request: Request, setup: Setup) -> Table | None:
    """Returns the person's open table in this mode's slot, or else a finished one that the mode wants shown again."""
    if table := store.open_in_slot(tx, request.user_id, setup.mode.slot_in(setup.game.kind)):
        return table
    table_id = setup.mode.finished_table_id(tx, request.user_id)
    return store.by_id(tx, table_id) if table_id else None


def _gives_way(table: Table, request: Request) -> bool:
    """Says whether a table closes for someone else's game. A timed lobby does, while its host sits there alone.

    An hour is too long for one person to hold a channel against others, unless they are a moderator.
    """
    host = table.host
    is_a_timed_lobby = table.phase is Phase.LOBBY and bool(table.starts_at)
    if not is_a_timed_lobby or not host or not host.user_id:
        return False
    return host.user_id != request.user_id and not host.moderator and table.is_alone(host.user_id)


def _new_table(tx: Transaction, request: Request, defaults: Settings, setup: Setup, location: Location) -> Table:
    """Returns a table that has its opener seated and has been set up by its mode, but is not yet stored or begun."""
    server = settings.of_server(tx, request.guild_id, defaults)
    servers_options = server if isinstance(location, InChannel) else {}  # Its clock and hints are for shared tables.
    table = Table(
        id=store.new_id(),
        kind=setup.game.kind,
        location=location,
        guild_id=request.guild_id,
        chosen=setup.chosen,
        rules=setup.game.rules_in(server, setup.chosen),
        options=msgspec.convert({**servers_options, **setup.chosen}, TableOptions),
        language=settings.shared_language(server, request.language),
        players=[Player(request.name, request.user_id, moderator=request.moderator)],
        in_thread=request.in_thread,
        mode=setup.mode,
        seed=setup.seed or chance.new_seed(),
        starts_at=request.now + setup.starts_in if setup.starts_in else None,
    )
    if not table.private:
        if reason := _objection_to_a_lobby(tx, request, table):
            raise Refused(reason)
        _fill_lobby(tx, request, setup, table)
    table.mode.set_up(tx, request, table, server, setup.invited)
    return table


def _objection_to_a_lobby(tx: Transaction, request: Request, table: Table) -> Reason | None:
    """Returns why a person may not open this lobby, such as having too many in its server, or None if they may."""
    user_id = request.user_id
    if blocks.has(tx, table.guild_id, user_id):
        return Reason.BLOCKED
    theirs = store.open_to(tx, user_id, table.guild_id)
    hosted = [each for each in theirs if each.phase is Phase.LOBBY and each.host and each.host.user_id == user_id]
    if table.options.host_controls and len(hosted) >= MOST_LOBBIES:
        return Reason.TOO_MANY_LOBBIES
    if table.starts_at and not request.moderator and any(each.starts_at for each in hosted):
        return Reason.ONE_TIMED_LOBBY
    held_alone = [each for each in theirs if _holds_a_channel(each) and each.is_alone(user_id)]
    if _holds_a_channel(table) and len(held_alone) >= limits.CHANNELS_HELD_ALONE:
        return Reason.HOLDING_TOO_MANY
    if any(limit.is_reached(tx, request.now, table.guild_id, user_id) for limit in (limits.LOBBIES, limits.GAMES)):
        return Reason.OPENED_TOO_MANY
    return None


def _holds_a_channel(table: Table) -> bool:
    """Says whether a table keeps others from playing in a whole channel, as one in private or in a thread does not."""
    return not table.private and not table.in_thread


def _fill_lobby(tx: Transaction, request: Request, setup: Setup, table: Table) -> None:
    """Gives a new lobby its host and its computers, and offers seats to the invited who are not blocked there."""
    if table.options.host_controls:
        table.make_host(table.players[0], request.now)
    for _ in range(min(setup.computers, table.most_seats - 1)):
        lobby.seat_computer(table)
    for person in setup.invited:
        if not blocks.has(tx, table.guild_id, person.user_id):
            table.unseated.append(Player(person.name, person.user_id, invited=True))
            table.held_until = request.now + SEATS_HELD


def again(tx: Transaction, request: Request, defaults: Settings, channel_id: int | None) -> Opened:
    """Opens another table like the one that was clicked or, for a word, like the private one that was last touched.

    If that table is only put aside or between tries, it goes on instead. If someone else has already opened the next
    lobby, the person joins that.
    """
    old = store.by_id(tx, request.click.subject) if request.click else focus.table_of(tx, request.user_id)
    if not old or (old.private and old.location != InPrivate(request.user_id)):
        raise Refused(Reason.GONE if request.click else Reason.NO_GAME)
    if old.private:
        return _again_in_private(tx, request, defaults, old, channel_id)
    location = InChannel(request.channel_id)
    new = store.open_at(tx, location)
    if new and new.mode.is_a_rematch(new, old):
        return Opened(lobby.act(tx, request._replace(via=Via.COMMAND), TableAction.JOIN), new=False, joined=True)
    return open_table(tx, request, defaults, _setup_like(tx, old, request.user_id), location, channel_id)


def _again_in_private(
    tx: Transaction, request: Request, defaults: Settings, old: Table, channel_id: int | None
) -> Opened:
    """Takes up a private table that was put aside, or begins its next try, or else opens another like it."""
    if old.open and old.put_aside:
        return Opened(focus.save_private(tx, old, request), new=False)
    if old.phase is Phase.BETWEEN and not old.mode.why_lapsed(old, request.now):
        click = Click(TableAction.TRY_AGAIN, old.id, old.step)
        return Opened(moves.try_again(tx, request._replace(via=click)), new=True)
    # The new table counts in the server where the old one began, wherever its board has gone since.
    request = request._replace(guild_id=old.guild_id)
    return open_table(tx, request, defaults, _setup_like(tx, old, request.user_id), old.location, channel_id)


def _setup_like(tx: Transaction, old: Table, user_id: int) -> Setup:
    """Returns the setup of another table like this one, with seats offered to its other people."""
    others = [
        Person(player.user_id, player.name)
        for player in old.mode.to_invite_again(old, user_id)
        if player.user_id and queries.deletion_bound(tx, player.user_id) is None
    ]
    return Setup(old.game, old.chosen, old.mode.afresh(), old.computers, others)
