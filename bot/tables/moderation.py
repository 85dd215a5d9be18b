"""Holds the use cases of those in charge: removing someone from a game, and blocking or unblocking them."""

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import Phase, Player
from bot.results import champions
from bot.tables import blocks, lobby, permissions, store, turns
from bot.tables.board_state import Snapshot
from bot.tables.request import Request
from bot.tables.table import Table


def kick(tx: Transaction, request: Request, user_id: int) -> Snapshot:
    """Removes a person from this channel's table for good, and saves it. It may raise `Refused`."""
    table = lobby.table_for(tx, request)
    store.claim_event(tx, request)
    if reason := permissions.objection_to_kicking(table, request):
        raise store.refusal(tx, table, reason)
    player = table.person(user_id)
    if not player or player.removed:
        raise store.refusal(tx, table, Reason.THEY_ARE_NOT_SEATED)
    if player.moderator and not request.moderator:
        raise store.refusal(tx, table, Reason.KICKED_A_MODERATOR)
    lobby.note_that_the_host_is_there(table, request)
    _remove(tx, table, player, request)
    return store.save(tx, table, request.now)


def block(tx: Transaction, request: Request, guild_id: int, user_id: int) -> list[int]:
    """Blocks a person in a server and removes them from its open shared tables.

    Returns those tables' ids, to redraw.
    """
    blocks.add(tx, guild_id, user_id)
    champions.make_the_crown_due(tx, guild_id)
    theirs = [table for table in store.open_to(tx, user_id, guild_id) if not table.private]
    for table in theirs:
        player = table.person(user_id)
        if player and not player.removed:
            _remove(tx, table, player, request)
            store.save(tx, table, request.now)
    return [table.id for table in theirs]


def unblock(tx: Transaction, guild_id: int, user_id: int) -> bool:
    """Lifts a server's block on a person, who may then be its champion again. Returns whether they were blocked."""
    champions.make_the_crown_due(tx, guild_id)
    return blocks.remove(tx, guild_id, user_id)


def _remove(tx: Transaction, table: Table, player: Player, request: Request) -> None:
    """Takes a player out of a table so that they cannot rejoin, and notes who did it. The caller saves the table."""
    if player.user_id != request.user_id:  # Removing oneself is only leaving.
        player.removed, player.removed_by = True, request.user_id  # This comes first, since the table may now close.
    if player.removed and _has_a_seat_in_play(table, player):
        turns.cancel_for_removal(tx, table, player, request.now)
    else:
        try:
            lobby.leave(tx, table, player, request.now)
        except Refused:  # They were out already, so the board need not say who removed them.
            player.removed_by = None
    if player.user_id and not table.person(player.user_id):  # A lobby forgets whoever leaves it.
        player = Player(player.name, player.user_id, removed_by=player.removed_by)
        lobby.add_unseated(tx, table, player)
    player.removed = True
    if player.removed_by and not table.person(request.user_id):  # The board needs the remover's name.
        lobby.add_unseated(tx, table, Player(request.name, request.user_id, moderator=request.moderator))


def _has_a_seat_in_play(table: Table, player: Player) -> bool:
    """Says whether a player has a seat in a game that is under way. One who has left it has given theirs up."""
    return table.phase is Phase.PLAYING and any(each is player for each in table.players) and not player.left_at
