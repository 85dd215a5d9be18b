"""Works out which table a request is meant for, and the person's seat there. Nothing here changes anything."""

from enum import Enum

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import InChannel, Phase
from bot.tables import focus, store
from bot.tables.request import Request
from bot.tables.table import Table


def table_for(tx: Transaction, request: Request, word: str | None = None) -> Table:
    """Returns the table that a request is for, or raises `Refused`. `word` is the move, if the request is one."""
    if request.click:
        if table := store.by_id(tx, request.click.subject):
            return table
        raise Refused(Reason.GONE)
    table = current_table(tx, request, word)
    is_no_move_there = not table or (table.private and word not in table.game.words)
    if word and is_no_move_there and (other := _open_game_with_move(tx, request, word)):
        raise store.refusal(tx, other, Reason.MOVE_OF_ANOTHER_GAME)
    if not table and not word and _last_played_in_private(tx, request):
        table = focus.table_of(tx, request.user_id)  # `rules` and `/board` stay with a game that has ended.
    if not table:
        raise _why_no_table(tx, request, word)
    return table


def current_table(tx: Transaction, request: Request, word: str | None = None) -> Table | None:
    """Returns the open table that a word or a command is for: this channel's, or the person's private one."""
    here = store.in_channel_of(tx, request) if request.guild_id else None
    if request.is_typed_in_a_server:  # There, another game's word is chat, as `a` is at dice.
        return here if here and (word is None or word in here.game.words) else None
    if not here:
        return _open_private_table(tx, request)

    is_playing_here = is_playing_at(here, request.user_id)
    # A game also takes other names for its moves, as dice takes `stay`. Those go to the person's private game first.
    is_this_games_own_move = word is None or word in tuple(here.game.actions)
    if is_playing_here and is_this_games_own_move:
        return here
    if private := _open_private_table(tx, request):
        return private
    # The channel's table is left to play or refuse it, unless it has nothing to do with the person or their word.
    is_understood_here = word is None or word in here.game.words
    return here if is_playing_here or is_understood_here else None


def _open_private_table(tx: Transaction, request: Request) -> Table | None:
    """Returns the private table that the person last touched, if it is still open."""
    table = focus.table_of(tx, request.user_id)
    return table if table and table.open else None


def _last_played_in_private(tx: Transaction, request: Request) -> bool:
    """Says whether a request can be for a private table, and the person's newest table is one."""
    last = None if request.is_typed_in_a_server else store.last_of(tx, request.user_id)
    return last is not None and last.private


def _open_game_with_move(tx: Transaction, request: Request, word: str) -> Table | None:
    """Returns the newest of the person's open private tables at which a word is a move. In a channel, it is chat."""
    if request.is_typed_in_a_server:
        return None
    theirs = store.private_to(tx, request.user_id)
    tables = [table for table in theirs if word in table.game.words and not table.mode.why_lapsed(table, request.now)]
    return max(tables, key=lambda table: table.id, default=None)


def _why_no_table(tx: Transaction, request: Request, word: str | None) -> Refused:
    """Returns the most helpful refusal for a word or a command that is for no open table."""
    if request.is_typed_in_a_server:
        return Refused(Reason.NO_GAME)
    last = store.last_of(tx, request.user_id)
    if not last:
        return Refused(Reason.NO_GAME)
    was_given_up_here = last.phase is Phase.RELEASED and last.location == InChannel(request.channel_id)
    if was_given_up_here:
        return store.refusal(tx, last, Reason.GAME_OVER)
    was_one_private_game = last.private and last.is_one_game
    if was_one_private_game and word and word in last.game.words:
        return Refused(why_over(last, word))
    return Refused(Reason.GAME_OVER if store.private_to(tx, request.user_id) else Reason.NO_GAME)


def seat_at(tx: Transaction, table: Table, request: Request) -> int:
    """Returns the person's seat in a table's game in hand. Raises `Refused` if they have none, or have dropped out."""
    seat, player = table.seat_of(request.user_id), table.person(request.user_id)
    why_out = table.mode.why_out(player) if table.open and player else None
    if why_out:
        raise store.refusal(tx, table, why_out)
    if table.open and player and player.is_late:
        raise store.refusal(tx, table, Reason.IN_FROM_THE_NEXT_GAME)
    if seat is None:
        sits_out = table.open and table.has_seated(player)
        raise store.refusal(tx, table, Reason.SITTING_OUT if sits_out else Reason.NOT_SEATED)
    return seat


def is_playing_at(table: Table, user_id: int) -> bool:
    """Says whether a table is under way, and this person may yet have a move to make there."""
    player = table.person(user_id)
    is_under_way = table.phase in (Phase.PLAYING, Phase.BETWEEN)
    return is_under_way and player is not None and table.mode.is_playing(table, player)


def why_over(table: Table, word: str) -> Enum:
    """Returns why a closed table refuses a move. A private game's rules may say more than that it is over."""
    action = table.game.words.get(word)
    if action and table.private and not table.open:
        return table.objection_to(0, action) or Reason.GAME_OVER
    return Reason.GAME_OVER
