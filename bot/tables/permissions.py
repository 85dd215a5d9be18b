"""Decides who may join, leave, start or cancel a channel's table. Each function returns a reason to refuse, or None."""

from bot.clicks import TableAction
from bot.errors import Reason
from bot.games.view import Phase, Player
from bot.tables.request import Request
from bot.tables.table import Table

HOSTS_ACTIONS = (TableAction.START, TableAction.CANCEL, TableAction.ADD_COMPUTER, TableAction.REMOVE_COMPUTER)


def objection_at_any_table(table: Table, request: Request, action: TableAction) -> Reason | None:
    """Returns why an action is refused whatever the table's mode. A lobby has more rules, in `objection_in_a_lobby`."""
    player = table.person(request.user_id)
    is_seated, has_started = table.has_seated(player), table.phase is not Phase.LOBBY
    if not table.open:
        return Reason.GAME_OVER
    if action is TableAction.JOIN and player and player.removed:
        return Reason.REMOVED
    if action is TableAction.JOIN and is_seated:
        return Reason.ALREADY_SEATED
    if has_started:
        return _objection_once_started(table, request, action, player)
    return None


def _objection_once_started(
    table: Table, request: Request, action: TableAction, player: Player | None
) -> Reason | None:
    """Returns why an action is refused during play, when there is only cancelling, leaving and joining late."""
    if action is TableAction.CANCEL:
        return None if request.moderator else Reason.CANNOT_CANCEL
    if player and player.is_late:
        return None if action is TableAction.LEAVE else Reason.IN_FROM_THE_NEXT_GAME
    if not table.has_seated(player):
        return table.objection_to_a_latecomer() if action is TableAction.JOIN else Reason.NOT_SEATED
    # A click on the lobby's Leave button must not cost a game that began a moment before.
    if action is TableAction.LEAVE and not request.click:
        return None
    return Reason.ALREADY_STARTED


def objection_in_a_lobby(table: Table, request: Request, action: TableAction) -> Reason | None:
    """Returns why an ordinary lobby refuses an action."""
    player = table.person(request.user_id)
    if action is TableAction.JOIN:
        return Reason.TABLE_FULL if _is_full_for(table, player, request.now) else None
    if action is TableAction.LEAVE:  # Someone who was only offered a seat can turn it down in this way.
        return None if player and not player.removed else Reason.NOT_SEATED
    if action is TableAction.CANCEL:
        return _objection_to_cancelling(table, request)
    if action in HOSTS_ACTIONS:
        return _objection_to_preparing(table, request) or _why_impossible(table, request, action)
    return Reason.NO_CHALLENGE


def objection_to_kicking(table: Table, request: Request) -> Reason | None:
    """Returns why a person may not remove others from a table. A moderator may, and so may a lobby's own host."""
    is_a_lobby = table.phase is Phase.LOBBY
    if request.moderator or (is_a_lobby and _owns_the_lobby(table, request.user_id)):
        return None
    return Reason.ONLY_THE_HOST_KICKS if is_a_lobby and _has_an_owner(table) else Reason.CANNOT_KICK


def _objection_to_cancelling(table: Table, request: Request) -> Reason | None:
    """Returns why a person may not cancel a lobby. If it has no host and no set time, any of its players may."""
    if request.moderator or _owns_the_lobby(table, request.user_id):
        return None
    if table.starts_at:
        return Reason.STARTS_BY_ITSELF
    if not table.has_seated(table.person(request.user_id)):
        return Reason.NOT_SEATED
    if not table.host:
        return None
    return Reason.NOT_YOUR_EVENT if _has_an_owner(table) else Reason.CANNOT_CANCEL


def _objection_to_preparing(table: Table, request: Request) -> Reason | None:
    """Returns why a person may not start a lobby, or add or remove its computers."""
    player = table.person(request.user_id)
    is_run_by_its_players = not table.host and not table.starts_at
    if _owns_the_lobby(table, request.user_id) or (request.moderator and not is_run_by_its_players):
        return None
    if table.starts_at:
        return Reason.STARTS_BY_ITSELF
    if not table.has_seated(player):
        return Reason.NOT_SEATED
    if is_run_by_its_players or player is table.host or table.host_is_quiet(request.now):
        return None
    return Reason.NOT_HOST


def _owns_the_lobby(table: Table, user_id: int) -> bool:
    """Says whether a person is the host who opened a lobby, or stands in for that host with nobody else to mind."""
    host = table.host
    if not host or host.user_id != user_id:
        return False
    return not host.stands_in or table.is_alone(user_id)


def _has_an_owner(table: Table) -> bool:
    """Says whether a lobby has a host who may cancel it and remove people from it."""
    return table.host is not None and _owns_the_lobby(table, table.host.user_id or 0)


def _why_impossible(table: Table, request: Request, action: TableAction) -> Reason | None:
    """Returns why the lobby, as it stands, cannot be started or cannot have a computer added or removed."""
    if action is TableAction.START:
        has_enough = len(table.players) >= table.game.seats[0] and bool(table.people)
        return None if has_enough else Reason.TOO_FEW
    if action is TableAction.ADD_COMPUTER and _is_full_for(table, None, request.now):
        return Reason.TABLE_FULL
    has_such_a_button = table.game.computers if action is TableAction.ADD_COMPUTER else table.computers
    if not has_such_a_button or request.is_for_another_step(table.step):
        return Reason.OLD_BUTTON
    return None


def _is_full_for(table: Table, player: Player | None, now: float) -> bool:
    """Says whether a lobby has no seat for someone. `player` is None for a computer, or a person new to the table.

    Seats that Play again has offered to others are kept for them for a while.
    """
    taken = len(table.players)
    was_invited = player is not None and player.invited
    if now < table.held_until and not was_invited:
        taken += sum(each.invited for each in table.unseated)
    return taken >= table.most_seats
