"""Opening a table. If one is open already, these return that one, marked for a redraw."""

from typing import Any, NamedTuple

from bot.games import chance, dice
from bot.play import lobby, settings, store, turns
from bot.play.request import Refused, Request
from bot.play.table import Board, House, Kind, Player, Table
from bot.play.view import View
from bot.storage import results, tables
from bot.storage.results import Tally
from bot.storage.transaction import Transaction


class Opened(NamedTuple):
    view: View
    new: bool


def competition(tx: Transaction, /, request: Request, defaults: House, computers: int = 0, **rules: Any) -> Opened:
    store.claim(tx, request)
    if table := store.in_channel(tx, request.channel_id):
        return Opened(store.save(tx, table, request.now), new=False)
    table = _table(tx, request, "dice", defaults, rules, request.channel_id)
    table.phase = "lobby"
    for _ in range(min(computers, dice.MOST_SEATS - 1)):
        lobby.seat_computer(table)
    turns.start_clock(table, request.now)
    return Opened(store.save(tx, table, request.now), new=True)


def private(
    tx: Transaction, /, request: Request, defaults: House, kind: Kind, dm_id: int, rounds: int = 1, **rules: Any
) -> Opened:
    """`dm_id` is where the board is to go, or 0 for an ephemeral one."""
    store.claim(tx, request)
    if table := store.private_of(tx, request.user_id):
        return Opened(store.save(tx, table, request.now), new=False)
    table = _table(tx, request, kind, defaults, rules, dm_id)
    if kind == "solo":
        table.game = dice.start(1, table.house.goal)
    else:
        tally = results.tallies_of(tx, request.user_id).get((0, kind), Tally())
        table.players[0].wins, table.players[0].losses = tally.wins, tally.losses
        table.rounds = rounds
        turns.deal(table)
        turns.carry_on(tx, table, request.now)
    return Opened(store.save(tx, table, request.now), new=True)


def again(tx: Transaction, request: Request, defaults: House, dm_id: int) -> Opened:
    """Another of what the clicked table was. Whoever finds the new lobby already open joins it."""
    old = store.by_id(tx, request.table_id)
    if not old or (old.private and old.place != request.user_id):
        raise Refused("gone")
    if old.private:
        return private(tx, request, defaults, old.kind, dm_id, old.rounds, goal=old.house.goal)
    if store.in_channel(tx, request.channel_id):
        return Opened(lobby.act(tx, request._replace(table_id=0), "join"), new=False)
    computers = len(old.players) - len(old.people)
    return competition(tx, request, defaults, computers, goal=old.house.goal, order=old.house.order)


def _table(tx: Transaction, request: Request, kind: Kind, defaults: House, rules: Any, channel_id: int) -> Table:
    house = settings.changed(settings.of_server(tx, request.guild_id, defaults), rules)
    place = request.channel_id if kind == "dice" else request.user_id
    players = [Player(request.name, request.user_id)]
    table = Table(store.new_id(), kind, request.guild_id, place, house, players, Board(channel_id))
    if kind != "blackjack":  # There, each hand has its own.
        table.seed = chance.new_seed()
    tables.sit(tx, request.user_id, table.id)
    return table
