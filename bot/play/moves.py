"""What a player does at a game: roll, stand, hit, stay, quit, switch Auto, ask for a hint or the board."""

from typing import NamedTuple

from bot.games import dice
from bot.games.dice import Dice
from bot.games.errors import IllegalMove
from bot.play import lobby, store, turns
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.play.view import View, view
from bot.storage import tables
from bot.storage.transaction import Transaction


class Moved(NamedTuple):
    view: View
    seat: int
    action: str
    drawn: tuple[int, ...] = ()


def find(tx: Transaction, request: Request, typed: bool = False) -> Table:
    """A button's own table; else this channel's competition if the person is in it; else their private game."""
    if request.table_id:
        if table := store.by_id(tx, request.table_id):
            return table
        raise Refused("gone")
    here = store.in_channel(tx, request.channel_id) if request.guild_id else None
    if here and here.seat_of(request.user_id) is not None:
        return here
    # A word in a server is only ever meant for that channel's game.
    own = None if typed and request.guild_id else store.private_of(tx, request.user_id)
    if table := own or here:
        return table
    raise Refused("no game")


def act(tx: Transaction, request: Request, action: str, typed: bool = False) -> Moved:
    try:
        table = find(tx, request, typed)
    except Refused:
        if action == "roll" and not request.table_id and not (typed and request.guild_id):
            _refuse_after_solo(tx, request)
        raise
    seat = table.seat_of(request.user_id)
    if seat is None:
        raise Refused("not seated", view(table))
    if action in ("stand", "stay"):
        action = "stay" if table.kind == "blackjack" else "stand"
    if action in ("roll", "stand", "hit", "stay") and not request.table_id and _unseen(table, request):
        raise Refused("unseen", _welcome_back(tx, table, seat, request.now))  # Not claimed: it may be tried again.
    store.claim(tx, request)
    try:
        drawn = _apply(tx, table, seat, action, request)
    except IllegalMove as reason:
        raise Refused(str(reason), _welcome_back(tx, table, seat, request.now)) from None
    return Moved(store.save(tx, table, request.now), seat, action, drawn)


def _apply(tx: Transaction, table: Table, seat: int, action: str, request: Request) -> tuple[int, ...]:
    player, now = table.players[seat], request.now
    if action == "quit" and table.open and not table.private:
        lobby.leave(tx, table, seat, now)
        return ()
    if table.kind == "solo" and action == "roll":
        dice.check(table.dice, seat)  # Its two refusals outlast the game.
    if table.phase != "playing":
        raise IllegalMove("not started" if table.open else "game over")
    if action == "quit" and table.kind == "blackjack":
        table.rounds = table.hand_number
        return ()
    if action == "auto" and not table.private:
        if seat not in table.dice.still_in:
            raise IllegalMove("already out")
        with turns.playing(tx, table, now):
            player.auto, player.away = not request.step >> seat & 1, False
        return ()
    if request.table_id and request.step != table.step:
        raise IllegalMove("old button")
    with turns.playing(tx, table, now):
        turns.move(table, seat, "stand" if action == "quit" else action)
        player.away, drawn = False, table.moves[-1].draws
    return drawn if isinstance(table.game, Dice) else ()


def _unseen(table: Table, request: Request) -> bool:
    """Whether the request was sent before its round or hand was on the screen."""
    board = table.board
    seen = board.scene == table.scene and request.event_id > board.scene_id and request.now >= board.scene_time
    return table.phase == "playing" and not seen


def _welcome_back(tx: Transaction, table: Table, seat: int, now: float) -> View:
    """Any sign of life brings a player back, even a move that is refused."""
    if table.open and table.players[seat].away:
        table.players[seat].away = False
        return store.save(tx, table, now)
    return view(table)


def _refuse_after_solo(tx: Transaction, request: Request) -> None:
    for table_id in tables.of_person(tx, request.user_id, most=1):
        if (last := store.by_id(tx, table_id)) and last.kind == "solo":
            try:
                dice.check(last.dice, 0)
            except IllegalMove as reason:
                raise Refused(str(reason)) from None


def hint(tx: Transaction, request: Request) -> Moved:
    """Marks the player's next move as hinted."""
    table = find(tx, request)
    seat = table.seat_of(request.user_id)
    if seat is None:
        raise Refused("not seated")
    try:
        if table.phase != "playing":
            raise IllegalMove("not started" if table.open else "game over")
        if not table.private and not table.house.hints:
            raise IllegalMove("no hints")
        if isinstance(table.game, Dice):
            dice.check(table.game, seat)
    except IllegalMove as reason:
        raise Refused(str(reason), _welcome_back(tx, table, seat, request.now)) from None
    player = table.players[seat]
    was_away, player.hinted, player.away = player.away, True, False
    return Moved(store.save(tx, table, request.now, visible=was_away), seat, "hint")


def look(tx: Transaction, request: Request) -> View:
    """Saved as a change, so that after a crash the new board and the old are sorted out."""
    table = find(tx, request)
    if (seat := table.seat_of(request.user_id)) is not None:
        table.players[seat].away = False
    return store.save(tx, table, request.now)
