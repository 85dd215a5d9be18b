"""Who sits at a channel's table, and its start and cancellation. permissions.py says who may do what."""

from bot.core.clicks import TableAction
from bot.core.refusals import IllegalMove, Refusal
from bot.core.view import Phase, Player
from bot.play import challenges, permissions, store, turns
from bot.play.delivery import Snapshot
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.storage import blocks, tables
from bot.storage.transaction import Transaction

ACTIONS = (TableAction.JOIN, TableAction.LEAVE, TableAction.ACCEPT, TableAction.DECLINE, *permissions.HOSTS_ACTIONS)
# What the person who is challenged means by these words and commands.
ANSWERS = {TableAction.JOIN: TableAction.ACCEPT, TableAction.LEAVE: TableAction.DECLINE}


def act(tx: Transaction, request: Request, action: TableAction) -> Snapshot:
    table = meant_by(tx, request)
    player = table.person(request.user_id)
    if table.is_challenge and player and player.invited:
        action = ANSWERS.get(action, action)
    if action in (TableAction.JOIN, TableAction.ACCEPT) and blocks.has(tx, table.guild_id, request.user_id):
        raise Refused(Refusal.BLOCKED, store.snapshot(tx, table))
    if reason := permissions.objection(table, request, action):
        raise Refused(reason, store.snapshot(tx, table))

    if action in permissions.HOSTS_ACTIONS:
        note_host(table, request)
    if action is TableAction.JOIN:
        _join(tx, table, request)
    elif action is TableAction.ACCEPT:
        _accept(tx, table, request)
    elif action is TableAction.DECLINE:
        close(tx, table, Phase.DECLINED, request.now)
    elif action is TableAction.ADD_COMPUTER:
        seat_computer(table)
    elif action is TableAction.REMOVE_COMPUTER:
        del table.players[max(seat for seat, each in enumerate(table.players) if each.computer)]
    elif action is TableAction.CANCEL:
        _cancel(tx, table, request)
    elif action is TableAction.START:
        _start(tx, table, request.now)
    elif player:
        leave_or_refuse(tx, table, player, request.now)
    if table.phase is Phase.LOBBY:
        turns.start_clock(table, request.now)
    return store.save(tx, table, request.now)


def meant_by(tx: Transaction, request: Request) -> Table:
    """Also claims the request's event."""
    click = request.click
    table = store.by_id(tx, click.table_id) if click else store.in_channel_of(tx, request)
    if not table or table.private:
        raise Refused(Refusal.GONE if click else Refusal.NO_COMPETITION)
    store.claim(tx, request)
    return table


def note_host(table: Table, request: Request) -> None:
    """For one of the host's actions that has been allowed. Taking one for a quiet host makes you the host."""
    player = table.person(request.user_id)
    if table.host and player and table.has_seated(player) and (player.host or table.host_is_quiet(request.now)):
        table.make_host(player, request.now)


def seat_computer(table: Table) -> None:
    lap, turn = divmod(table.computers, len(table.game.computers))
    computer = table.game.computers[turn]
    table.players.append(Player(computer.title() + (f" {lap + 1}" if lap else ""), computer=computer))


def set_aside(tx: Transaction, table: Table, player: Player) -> None:
    """For someone whom the table knows of without seating them."""
    assert player.user_id
    table.aside.append(player)
    tables.seat(tx, player.user_id, table.id)


def leave(tx: Transaction, table: Table, player: Player, now: float) -> None:
    if table.phase is not Phase.LOBBY:
        turns.resign(tx, table, player, now)
    elif table.is_challenge:
        close(tx, table, Phase.DESERTED, now)
    else:
        _unseat(tx, table, player)
        if not table.people:
            table.phase = Phase.DESERTED
        elif player.host:
            table.make_host(table.players[table.people[0]], now)


def leave_or_refuse(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """For someone who asked to leave, and is to be told if they are out already."""
    try:
        leave(tx, table, player, now)
    except IllegalMove as illegal:
        raise Refused(illegal.reason, store.snapshot(tx, table)) from None


def close(tx: Transaction, table: Table, phase: Phase, now: float) -> None:
    """Ends a table that is not played to its end."""
    pair = challenges.pair_at(table)
    table.phase = phase
    if pair:
        challenges.answered(tx, table, pair, now)


def _join(tx: Transaction, table: Table, request: Request) -> None:
    if invited := table.person(request.user_id):
        _unseat(tx, table, invited)
    table.players.append(Player(request.name, request.user_id, challenges_won=invited.challenges_won if invited else 0))
    tables.seat(tx, request.user_id, table.id)


def _accept(tx: Transaction, table: Table, request: Request) -> None:
    pair = challenges.pair_at(table)
    assert pair
    _join(tx, table, request)
    _start(tx, table, request.now)
    challenges.answered(tx, table, pair, request.now)


def _start(tx: Transaction, table: Table, now: float) -> None:
    for player in [player for player in table.aside if player.invited]:
        _unseat(tx, table, player)
    turns.begin(tx, table, now)


def _cancel(tx: Transaction, table: Table, request: Request) -> None:
    close(tx, table, Phase.CANCELLED, request.now)
    if not (player := table.person(request.user_id)):
        set_aside(tx, table, player := Player(request.name, request.user_id))
    player.cancelled = True


def _unseat(tx: Transaction, table: Table, player: Player) -> None:
    table.players = [each for each in table.players if each is not player]
    table.aside = [each for each in table.aside if each is not player]
    if player.user_id:
        tables.unseat(tx, player.user_id, table.id)
