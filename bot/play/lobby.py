"""Who sits at a competition, and its start and cancellation."""

from bot.games import dice
from bot.games.advice import ADVISERS
from bot.games.errors import IllegalMove
from bot.play import store, turns
from bot.play.request import Refused, Request
from bot.play.table import Player, Table
from bot.play.view import View, view
from bot.storage import tables
from bot.storage.transaction import Transaction

ACTIONS = ("join", "leave", "computer", "start", "cancel")


def act(tx: Transaction, request: Request, action: str) -> View:
    store.claim(tx, request)
    table = store.by_id(tx, request.table_id) if request.table_id else store.in_channel(tx, request.channel_id)
    if not table or table.private:
        raise Refused("gone" if request.table_id else "no competition")
    seat = table.seat_of(request.user_id)
    if reason := _objection(table, request, seat, action):
        raise Refused(reason, view(table))
    if action == "join":
        table.players.append(Player(request.name, request.user_id))
        tables.sit(tx, request.user_id, table.id)
    elif action == "computer":
        seat_computer(table)
    elif action == "cancel":
        table.phase = "cancelled"
    elif action == "start":
        table.phase, table.game = "playing", dice.start(len(table.players), table.house.goal, table.house.order)
        turns.carry_on(tx, table, request.now)
    elif seat is not None:
        try:
            leave(tx, table, seat, request.now)
        except IllegalMove as reason:
            raise Refused(str(reason), view(table)) from None
    if table.phase == "lobby" or action == "start":
        turns.start_clock(table, request.now)
    return store.save(tx, table, request.now)


def _objection(table: Table, request: Request, seat: int | None, action: str) -> str | None:
    started = table.phase == "playing"
    if not table.open:
        return "game over"
    if action == "cancel":
        return None if request.moderator or (seat is not None and not started) else "cannot cancel"
    if action == "join" and seat is not None:
        return "already seated"
    if action != "join" and seat is None:
        return "not seated"
    # The lobby's Leave button must not cost a game that began a moment before the click.
    if started and (action != "leave" or request.table_id):
        return "too late" if seat is None else "already started"
    if action in ("join", "computer") and len(table.players) == dice.MOST_SEATS:
        return "table full"
    if action == "computer" and request.step != table.step:
        return "old button"
    if action == "start" and len(table.players) < 2:
        return "too few"
    return None


def seat_computer(table: Table) -> None:
    lap, turn = divmod(len(table.players) - len(table.people), len(ADVISERS))
    adviser = list(ADVISERS)[turn]
    table.players.append(Player(adviser.title() + (f" {lap + 1}" if lap else ""), computer=adviser))


def leave(tx: Transaction, table: Table, seat: int, now: float) -> None:
    if table.phase == "lobby":
        tables.rise(tx, table.players.pop(seat).user_id or 0, table.id)
        if not table.people:
            table.phase = "deserted"
    else:
        with turns.playing(tx, table, now):
            turns.move(table, seat, "leave")
