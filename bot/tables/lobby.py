"""Who sits at a channel's table, and its start and cancellation. permissions.py says who may do what."""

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

TYPED_ACTIONS = (TableAction.JOIN, TableAction.START, TableAction.LEAVE, TableAction.ACCEPT, TableAction.DECLINE)
ACTIONS = (TableAction.JOIN, TableAction.LEAVE, TableAction.ACCEPT, TableAction.DECLINE, *permissions.HOSTS_ACTIONS)


def act(tx: Transaction, request: Request, action: TableAction) -> Snapshot:
    table = meant_by(tx, request)
    steps = _steps(tx, table, request, action)
    if isinstance(steps, Reason):
        raise Refused(steps, store.snapshot(tx, table))
    if action in permissions.HOSTS_ACTIONS:
        note_host(table, request)
    for step in steps:
        _do(tx, table, request, step)
    if table.phase is Phase.LOBBY:
        turns.start_clock(table, request.now)
    return store.save(tx, table, request.now)


def _steps(tx: Transaction, table: Table, request: Request, action: TableAction) -> Reason | Sequence[TableAction]:
    mode, player = table.mode, table.person(request.user_id)
    reason = permissions.objection(table, request, action)
    if reason is Reason.ALREADY_STARTED and player and not mode.is_playing(table, player):
        return mode.why_out(player) or Reason.ALREADY_OUT
    if reason or table.phase is not Phase.LOBBY:
        return reason or [action]
    return mode.in_lobby(table, request, action) or permissions.in_a_lobby(table, request, action) or [action]


def _do(tx: Transaction, table: Table, request: Request, action: TableAction) -> None:
    player = table.person(request.user_id)
    match action:
        case TableAction.JOIN:
            if player:  # They were invited.
                _unseat(tx, table, player)
            player = player or Player("", request.user_id)
            table.players.append(replace(player, name=request.name, invited=False, moderator=request.moderator))
            queries.seat(tx, request.user_id, table.id)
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
            if not player:
                add_unseated(tx, table, player := Player(request.name, request.user_id))
            player.cancelled = True


def start(tx: Transaction, table: Table, now: float) -> None:
    for absentee in [each for each in table.unseated if each.invited]:
        _unseat(tx, table, absentee)
    turns.begin(tx, table, now)


def meant_by(tx: Transaction, request: Request) -> Table:
    """Also claims the request's event."""
    click = request.click
    table = store.by_id(tx, click.subject) if click else store.in_channel_of(tx, request)
    if not table or table.private:
        raise Refused(Reason.GONE if click else Reason.NO_COMPETITION)
    if blocks.has(tx, table.guild_id, request.user_id):
        raise Refused(Reason.BLOCKED)
    store.must_not_be_in_deletion(tx, request)
    store.claim(tx, request)
    return table


def note_host(table: Table, request: Request) -> None:
    """For one of the host's actions that has been allowed. It shows that the host has not gone quiet."""
    if table.host and table.host.user_id == request.user_id:
        table.make_host(table.host, request.now)


def seat_computer(table: Table) -> None:
    computer = table.game.computers[table.computers % len(table.game.computers)]
    table.players.append(Player(f"Computer {table.computers + 1}", computer=computer))


def add_unseated(tx: Transaction, table: Table, player: Player) -> None:
    """For someone whom the table knows of without seating them."""
    assert player.user_id
    table.unseated.append(player)
    queries.seat(tx, player.user_id, table.id)


def leave(tx: Transaction, table: Table, player: Player, now: float) -> None:
    if table.phase is not Phase.LOBBY:
        turns.resign(tx, table, player, now)
    elif table.mode.needs_everyone:
        turns.close(tx, table, Phase.DESERTED, now)
    else:
        _unseat(tx, table, player)
        table.forget_remover(player.user_id)
        if not table.people and not table.is_game_night:
            table.phase = Phase.DESERTED
        elif player.host:
            table.make_host(heir := table.players[table.people[0]], now)
            heir.stands_in = True


def leave_or_refuse(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """For someone who asked to leave, and is to be told if they are out already."""
    try:
        leave(tx, table, player, now)
    except Refused as illegal:
        raise Refused(illegal.reason, store.snapshot(tx, table)) from None


def _unseat(tx: Transaction, table: Table, player: Player) -> None:
    table.players = [each for each in table.players if each is not player]
    table.unseated = [each for each in table.unseated if each is not player]
    if player.user_id:
        queries.unseat(tx, player.user_id, table.id)
