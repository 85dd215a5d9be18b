"""Who may do what at a channel's table, beside its moves."""

from bot.core.clicks import TableAction
from bot.core.refusals import Refusal
from bot.core.view import Phase, Player
from bot.play.request import Request
from bot.play.table import Table

HOSTS_ACTIONS = (TableAction.START, TableAction.CANCEL, TableAction.ADD_COMPUTER, TableAction.REMOVE_COMPUTER)


def objection(table: Table, request: Request, action: TableAction) -> Refusal | None:
    player = table.person(request.user_id)
    seated = table.has_seated(player)
    if not table.open:
        return Refusal.GAME_OVER
    if action is TableAction.JOIN and player and player.removed:
        return Refusal.REMOVED
    if action is TableAction.JOIN and seated:
        return Refusal.ALREADY_SEATED
    if table.phase is not Phase.LOBBY:
        return _once_started(request, action, seated)
    if action in HOSTS_ACTIONS:
        return to_running_the_lobby(table, request, action) or _not_now(table, request, action)
    invited = player is not None and player.invited
    if action is TableAction.LEAVE:
        return None if seated or invited else Refusal.NOT_SEATED
    if table.is_challenge or action is not TableAction.JOIN:
        return None if table.is_challenge and invited else Refusal.NOT_CHALLENGED
    return Refusal.TABLE_FULL if _is_full(table, player, request.now) else None


def to_running_the_lobby(table: Table, request: Request, action: TableAction | None = None) -> Refusal | None:
    """Where there is no host, everyone who is seated runs it."""
    player = table.person(request.user_id)
    seated = table.has_seated(player)
    if request.moderator and (table.host or action is TableAction.CANCEL):
        return None
    if table.host:
        return None if player is table.host or (seated and table.host_is_quiet(request.now)) else Refusal.NOT_HOST
    if seated:
        return None
    return Refusal.CANNOT_CANCEL if action is TableAction.CANCEL else Refusal.NOT_SEATED


def _once_started(request: Request, action: TableAction, seated: bool) -> Refusal | None:
    if action is TableAction.CANCEL:
        return None if request.moderator else Refusal.CANNOT_CANCEL
    if not seated:
        return Refusal.TOO_LATE if action is TableAction.JOIN else Refusal.NOT_SEATED
    # The lobby's Leave button must not cost a game that began a moment before the click.
    return None if action is TableAction.LEAVE and not request.click else Refusal.ALREADY_STARTED


def _not_now(table: Table, request: Request, action: TableAction) -> Refusal | None:
    if action is TableAction.CANCEL:
        return None
    if table.is_challenge:
        return Refusal.NOT_CHALLENGED
    if action is TableAction.START:
        return Refusal.TOO_FEW if len(table.players) < table.game.seats[0] else None
    if action is TableAction.ADD_COMPUTER and _is_full(table, None, request.now):
        return Refusal.TABLE_FULL
    possible = table.game.computers if action is TableAction.ADD_COMPUTER else table.computers
    return Refusal.OLD_BUTTON if request.is_for_another_step(table.step) or not possible else None


def _is_full(table: Table, player: Player | None, now: float) -> bool:
    """Seats that Play again has offered are held for a while, against all but those that it offered them to."""
    is_held = now < table.held_until and not (player and player.invited)
    held = sum(each.invited for each in table.aside) if is_held else 0
    return len(table.players) + held >= table.most_seats
