"""Who sits at a channel's table, and its start and cancellation."""

from bot.core.clicks import TableAction
from bot.core.refusals import IllegalMove, Refusal
from bot.core.view import InChannel, Phase, Player
from bot.play import store, turns
from bot.play.delivery import Snapshot
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.storage import tables
from bot.storage.transaction import Transaction


def act(tx: Transaction, request: Request, action: TableAction) -> Snapshot:
    store.claim(tx, request)
    click = request.click
    table = store.by_id(tx, click.table_id) if click else store.open_at(tx, InChannel(request.channel_id))
    if not table or table.private:
        raise Refused(Refusal.GONE if click else Refusal.NO_COMPETITION)
    seat = table.seat_of(request.user_id)
    if reason := _objection(table, request, seat, action):
        raise Refused(reason, store.snapshot(tx, table))
    if action is TableAction.JOIN:
        table.players.append(Player(request.name, request.user_id))
        tables.seat(tx, request.user_id, table.id)
    elif action is TableAction.ADD_COMPUTER:
        seat_computer(table)
    elif action is TableAction.CANCEL:
        table.phase = Phase.CANCELLED
    elif action is TableAction.START:
        turns.begin(tx, table, request.now)
    elif seat is not None:
        try:
            leave(tx, table, seat, request.now)
        except IllegalMove as illegal:
            raise Refused(illegal.reason, store.snapshot(tx, table)) from None
    if table.phase is Phase.LOBBY:
        turns.start_clock(table, request.now)
    return store.save(tx, table, request.now)


def _objection(table: Table, request: Request, seat: int | None, action: TableAction) -> Refusal | None:
    started, seated = table.phase is Phase.PLAYING, seat is not None
    if not table.open:
        return Refusal.GAME_OVER
    if action is TableAction.CANCEL:
        return None if request.moderator or (seated and not started) else Refusal.CANNOT_CANCEL
    if action is TableAction.JOIN and seated:
        return Refusal.ALREADY_SEATED
    if action is not TableAction.JOIN and not seated:
        return Refusal.NOT_SEATED
    # The lobby's Leave button must not cost a game that began a moment before the click.
    if started and (action is not TableAction.LEAVE or request.click):
        return Refusal.ALREADY_STARTED if seated else Refusal.TOO_LATE
    if action in (TableAction.JOIN, TableAction.ADD_COMPUTER) and len(table.players) == table.game.seats[-1]:
        return Refusal.TABLE_FULL
    if action is TableAction.ADD_COMPUTER and (request.is_for_another_step(table.step) or not table.game.computers):
        return Refusal.OLD_BUTTON
    if action is TableAction.START and len(table.players) not in table.game.seats:
        return Refusal.TOO_FEW
    return None


def seat_computer(table: Table) -> None:
    lap, turn = divmod(table.computers, len(table.game.computers))
    computer = table.game.computers[turn]
    table.players.append(Player(computer.title() + (f" {lap + 1}" if lap else ""), computer=computer))


def leave(tx: Transaction, table: Table, seat: int, now: float) -> None:
    if table.phase is Phase.PLAYING:
        turns.take(tx, table, seat, table.game.on_quit, now)
        return
    if user_id := table.players.pop(seat).user_id:
        tables.unseat(tx, user_id, table.id)
    if not table.people:
        table.phase = Phase.DESERTED
