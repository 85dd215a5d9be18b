"""What those in charge can do about people: remove one from a game, or block one."""

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import Phase, Player
from bot.results import champions
from bot.tables import blocks, lobby, permissions, store
from bot.tables.board_state import Snapshot
from bot.tables.request import Request
from bot.tables.table import Table


def kick(tx: Transaction, request: Request, user_id: int) -> Snapshot:
    table = lobby.meant_by(tx, request)
    in_hosted_lobby = table.phase is Phase.LOBBY and table.host is not None
    if not request.moderator and (not in_hosted_lobby or permissions.to_running_the_lobby(table, request)):
        raise Refused(Reason.CANNOT_KICK, store.snapshot(tx, table))
    if not (player := table.person(user_id)) or player.removed:
        raise Refused(Reason.THEY_ARE_NOT_SEATED, store.snapshot(tx, table))
    if player.moderator and not request.moderator:
        raise Refused(Reason.KICKED_A_MODERATOR, store.snapshot(tx, table))
    lobby.note_host(table, request)
    _remove(tx, table, player, request)
    return store.save(tx, table, request.now)


def block(tx: Transaction, request: Request, guild_id: int, user_id: int) -> list[int]:
    """Returns the tables that they were taken out of, which need a redraw. There it looks like any removal."""
    blocks.add(tx, guild_id, user_id)
    champions.may_have_changed(tx, guild_id)
    theirs = [table for table in store.open_to(tx, user_id, guild_id) if not table.private]
    for table in theirs:
        if (player := table.person(user_id)) and not player.removed:
            _remove(tx, table, player, request)
            store.save(tx, table, request.now)
    return [table.id for table in theirs]


def unblock(tx: Transaction, guild_id: int, user_id: int) -> bool:
    """False if they were not blocked."""
    champions.may_have_changed(tx, guild_id)
    return blocks.remove(tx, guild_id, user_id)


def _remove(tx: Transaction, table: Table, player: Player, request: Request) -> None:
    if player.user_id != request.user_id:  # Removing oneself is leaving.
        player.removed, player.removed_by = True, request.user_id  # First, since leaving may end the game.
    try:
        lobby.leave(tx, table, player, request.now)
    except Refused:  # They were out already.
        player.removed_by = None
    if player.user_id and not table.person(player.user_id):
        lobby.add_unseated(tx, table, player := Player(player.name, player.user_id, removed_by=player.removed_by))
    player.removed = True
    if player.removed_by and not table.person(request.user_id):
        lobby.add_unseated(tx, table, Player(request.name, request.user_id, moderator=request.moderator))
