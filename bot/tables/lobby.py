"""Seats and unseats people at a channel's table, and starts or cancels it. permissions.py says who may do what."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.clicks import TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import Phase, Player
from bot.tables import blocks, permissions, queries, store, turns
from bot.tables.board_state import Snapshot
from bot.tables.request import Request
from bot.tables.table import Table

TYPED_ACTIONS = (TableAction.JOIN, TableAction.LEAVE, TableAction.ACCEPT, TableAction.DECLINE, TableAction.START)
ACTIONS = (*TYPED_ACTIONS, TableAction.CANCEL, TableAction.ADD_COMPUTER, TableAction.REMOVE_COMPUTER)


def act(tx: Transaction, request: Request, action: TableAction) -> Snapshot:
    """Does one of the `ACTIONS` for a person at a channel's table, and saves it. It may raise `Refused`."""
    table = table_for(tx, request)
    store.claim_event(tx, request)
    to_do = _what_it_comes_to(table, request, action)
    if isinstance(to_do, Reason):
        raise store.refusal(tx, table, to_do)
    if action in permissions.HOSTS_ACTIONS:
        note_that_the_host_is_there(table, request)
    for each in to_do:
        _do(tx, table, request, each)
    if table.phase is Phase.LOBBY:
        turns.start_clock(table, request.now)
    return store.save(tx, table, request.now)


def table_for(tx: Transaction, request: Request) -> Table:
    """Returns the shared table that was clicked, or else this channel's. Refuses someone who may not use it at all."""
    click = request.click
    table = store.by_id(tx, click.subject) if click else store.in_channel_of(tx, request)
    if not table or table.private:
        raise Refused(Reason.GONE if click else Reason.NO_COMPETITION)
    if blocks.has(tx, table.guild_id, request.user_id):
        raise Refused(Reason.BLOCKED)
    store.must_not_be_in_deletion(tx, request)
    return table


def _what_it_comes_to(table: Table, request: Request, action: TableAction) -> Reason | Sequence[TableAction]:
    """Returns the actions to do for a person's action, as Accept comes to Join and Start, or else why it is refused."""
    mode, player = table.mode, table.person(request.user_id)
    reason = permissions.objection_at_any_table(table, request, action)
    would_say_to_play_on = table.phase is not Phase.LOBBY and reason in (Reason.ALREADY_STARTED, Reason.ALREADY_SEATED)
    if would_say_to_play_on and player and not mode.is_playing(table, player):
        return mode.why_out(player) or Reason.ALREADY_OUT
    if reason:
        return reason
    if table.phase is not Phase.LOBBY:
        return [action]
    return mode.in_lobby(table, request, action) or permissions.objection_in_a_lobby(table, request, action) or [action]


def _do(tx: Transaction, table: Table, request: Request, action: TableAction) -> None:
    """Changes the table, and its rows of seats, for one action that has been allowed. The caller saves the table."""
    player = table.person(request.user_id)
    match action:
        case TableAction.JOIN:
            _join(tx, table, request)
        case TableAction.LEAVE if player:
            leave_or_refuse(tx, table, player, request.now)
        case TableAction.DECLINE:
            turns.close(tx, table, Phase.DECLINED, request.now)
        case TableAction.ADD_COMPUTER:
            seat_computer(table)
        case TableAction.REMOVE_COMPUTER:
            del table.players[max(seat for seat, each in enumerate(table.players) if each.computer)]
        case TableAction.START:
            table.starts_at = None
            start(tx, table, request.now)
        case TableAction.CANCEL:
            turns.close(tx, table, Phase.CANCELLED, request.now)
            if not player:  # The board names whoever cancelled, so the table must know of them.
                player = Player(request.name, request.user_id)
                add_unseated(tx, table, player)
            player.cancelled = True


def _join(tx: Transaction, table: Table, request: Request) -> None:
    """Seats a person in a lobby or, at a table that has started, lists them for its next game."""
    if known := table.person(request.user_id):  # They may have been invited, or have removed someone.
        _forget_player(tx, table, known)
    player = replace(known or Player("", request.user_id), name=request.name, moderator=request.moderator)
    player.invited, player.is_late = False, table.phase is not Phase.LOBBY
    (table.unseated if player.is_late else table.players).append(player)
    queries.seat(tx, request.user_id, table.id)


def start(tx: Transaction, table: Table, now: float) -> None:
    """Begins a lobby's first game, without those who were offered a seat and have not taken it."""
    for absentee in [each for each in table.unseated if each.invited]:
        _forget_player(tx, table, absentee)
    turns.begin(tx, table, now)


def note_that_the_host_is_there(table: Table, request: Request) -> None:
    """Starts afresh the time until the lobby's host counts as quiet, if this request is the host's."""
    if table.host and table.host.user_id == request.user_id:
        table.make_host(table.host, request.now)


def seat_computer(table: Table) -> None:
    """Adds a computer to the table's players. The game's kinds of computer are used in turn."""
    computer = table.game.computers[table.computers % len(table.game.computers)]
    table.players.append(Player(f"Computer {table.computers + 1}", computer=computer))


def add_unseated(tx: Transaction, table: Table, player: Player) -> None:
    """Makes a table know of a person without seating them. They get a row in `seats`, so that a deletion finds it."""
    assert player.user_id
    table.unseated.append(player)
    queries.seat(tx, player.user_id, table.id)


def leave(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Takes a player out of a lobby, or resigns their game. Raises `Refused` if they are out of that game already.

    A lobby that this leaves empty closes. If its host leaves, the next person stands in. A latecomer who has no seat
    yet just goes.
    """
    if player.is_late:
        player.is_late = False
        has_removed_someone = any(each.removed_by == player.user_id for each in (*table.players, *table.unseated))
        if not player.user_id or not has_removed_someone:  # The board names whoever has.
            _forget_player(tx, table, player)
    elif table.phase is not Phase.LOBBY:
        turns.resign(tx, table, player, now)
    elif table.mode.needs_everyone:
        turns.close(tx, table, Phase.DESERTED, now)
    else:
        _forget_player(tx, table, player)
        table.forget_remover(player.user_id)
        if not table.people and not table.is_game_night:
            turns.close(tx, table, Phase.DESERTED, now)
        elif player.host:
            next_person = table.players[table.people[0]]
            table.make_host(next_person, now)
            next_person.stands_in = True


def leave_or_refuse(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Takes a player out as `leave` does. If they are out already, the refusal that it raises carries the table."""
    try:
        leave(tx, table, player, now)
    except Refused as illegal:
        raise store.refusal(tx, table, illegal.reason) from None


def _forget_player(tx: Transaction, table: Table, player: Player) -> None:
    """Removes a player from the table's lists, seated or not, and deletes their row in `seats`."""
    table.players = [each for each in table.players if each is not player]
    table.unseated = [each for each in table.unseated if each is not player]
    if player.user_id:
        queries.unseat(tx, player.user_id, table.id)
