"""What those in charge can do about people: remove one from a game, block one, or start the leaderboards afresh."""

from contextlib import suppress

from bot.core.clicks import Period
from bot.core.refusals import IllegalMove, Refusal
from bot.core.view import Phase, Player
from bot.games import GAMES
from bot.play import lobby, permissions, store
from bot.play.delivery import Snapshot
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.storage import blocks, standings
from bot.storage.database import Database
from bot.storage.standings import Ladder, Standing
from bot.storage.transaction import Transaction

LEADERS_NAMED = 3
ROWS_AT_ONCE = 500


def kick(tx: Transaction, request: Request, user_id: int) -> Snapshot:
    table = lobby.meant_by(tx, request)
    in_hosted_lobby = table.phase is Phase.LOBBY and table.host is not None
    if not request.moderator and (not in_hosted_lobby or permissions.to_running_the_lobby(table, request)):
        raise Refused(Refusal.CANNOT_KICK, store.snapshot(tx, table))
    if not (player := table.person(user_id)) or player.removed:
        raise Refused(Refusal.THEY_ARE_NOT_SEATED, store.snapshot(tx, table))
    if player.host and player.user_id != request.user_id and not request.moderator:  # A quiet host keeps their seat.
        raise Refused(Refusal.CANNOT_KICK, store.snapshot(tx, table))
    lobby.note_host(table, request)
    _remove(tx, table, player, request.now)
    return store.save(tx, table, request.now)


def block(tx: Transaction, guild_id: int, user_id: int, now: float) -> list[int]:
    """Returns the tables that they were taken out of, which need a redraw."""
    blocks.add(tx, guild_id, user_id)
    theirs = [table for table in store.open_to(tx, user_id) if not table.private and table.guild_id == guild_id]
    for table in theirs:
        if player := table.person(user_id):
            _remove(tx, table, player, now)
            store.save(tx, table, now)
    return [table.id for table in theirs]


def _remove(tx: Transaction, table: Table, player: Player, now: float) -> None:
    with suppress(IllegalMove):  # They may be out already.
        lobby.leave(tx, table, player, now)
    if player.user_id and not table.person(player.user_id):
        lobby.set_aside(tx, table, player := Player(player.name, player.user_id))
    player.removed = True


async def reset(db: Database, guild_id: int) -> dict[str, list[Standing]]:
    """Returns the outgoing leaders, by kind of game. It goes in pieces, so that nobody's move waits for it."""
    leaders = await db.read(_leaders, guild_id)
    while await db.write(standings.clear_some, guild_id, ROWS_AT_ONCE):
        await db.breathe()
    return leaders


def _leaders(tx: Transaction, guild_id: int) -> dict[str, list[Standing]]:
    return {kind: standings.page(tx, Ladder(guild_id, kind, Period.ALL), 0, LEADERS_NAMED) for kind in GAMES}
