"""Who may do what at a channel's table, beside its moves."""

from bot.clicks import TableAction
from bot.errors import Reason
from bot.games.view import Phase, Player
from bot.tables.request import Request
from bot.tables.table import Table

HOSTS_ACTIONS = (TableAction.START, TableAction.CANCEL, TableAction.ADD_COMPUTER, TableAction.REMOVE_COMPUTER)


def objection(table: Table, request: Request, action: TableAction) -> Reason | None:
    """Those that hold at any table. For a lobby there are more, in `in_a_lobby`."""
    player = table.person(request.user_id)
    if not table.open:
        return Reason.GAME_OVER
    if action is TableAction.JOIN and player and player.removed:
        return Reason.REMOVED
    if action is TableAction.JOIN and table.has_seated(player):
        return Reason.ALREADY_SEATED if table.phase is Phase.LOBBY else Reason.ALREADY_STARTED
    return None if table.phase is Phase.LOBBY else _once_started(request, action, table.has_seated(player))


def in_a_lobby(table: Table, request: Request, action: TableAction) -> Reason | None:
    player = table.person(request.user_id)
    if action in HOSTS_ACTIONS:
        return to_running_the_lobby(table, request, action) or _not_now(table, request, action)
    if action is TableAction.LEAVE:  # Someone who was offered a seat can turn it down.
        return None if player and not player.removed else Reason.NOT_SEATED
    if action is TableAction.JOIN:
        return Reason.TABLE_FULL if _is_full(table, player, request.now) else None
    return Reason.NO_CHALLENGE


def to_running_the_lobby(table: Table, request: Request, action: TableAction | None = None) -> Reason | None:
    """Where there is no host, everyone who is seated runs it. With no `action`, this is about a kick."""
    player = table.person(request.user_id)
    seated = table.has_seated(player)
    if request.moderator and (table.host or table.starts_at or action is TableAction.CANCEL):
        return None
    if table.starts_at and not (player and player.host and (not player.stands_in or table.is_alone(request.user_id))):
        return Reason.STARTS_BY_ITSELF
    if not seated:
        return Reason.CANNOT_CANCEL if action is TableAction.CANCEL else Reason.NOT_SEATED
    if not (host := table.host) or (player is host and (not host.stands_in or table.is_alone(request.user_id))):
        return None
    if action in (TableAction.CANCEL, None):  # Taking over is for starting it.
        return Reason.NOT_YOUR_EVENT
    return None if player is host or table.host_is_quiet(request.now) else Reason.NOT_HOST


def _once_started(request: Request, action: TableAction, seated: bool) -> Reason | None:
    if action is TableAction.CANCEL:
        return None if request.moderator else Reason.CANNOT_CANCEL
    if not seated:
        return Reason.TOO_LATE if action is TableAction.JOIN else Reason.NOT_SEATED
    # The lobby's Leave button must not cost a game that began a moment before the click.
    return None if action is TableAction.LEAVE and not request.click else Reason.ALREADY_STARTED


def _not_now(table: Table, request: Request, action: TableAction) -> Reason | None:
    if action is TableAction.CANCEL:
        return None
    if action is TableAction.START:
        return Reason.TOO_FEW if len(table.players) < table.game.seats[0] or not table.people else None
    if action is TableAction.ADD_COMPUTER and _is_full(table, None, request.now):
        return Reason.TABLE_FULL
    possible = table.game.computers if action is TableAction.ADD_COMPUTER else table.computers
    return Reason.OLD_BUTTON if request.is_for_another_step(table.step) or not possible else None


def _is_full(table: Table, player: Player | None, now: float) -> bool:
    """Seats that Play again has offered are held for a while, against all but those that it offered them to."""
    is_held = now < table.held_until and not (player and player.invited)
    held = sum(each.invited for each in table.unseated) if is_held else 0
    return len(table.players) + held >= table.most_seats
