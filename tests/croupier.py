"""Drives the use cases as the bot would, with no Discord and no event loop."""

import itertools

from sqlalchemy import select

from bot.play import lobby, moves, opening, store, upkeep
from bot.play.request import Refused, Request
from bot.play.table import House
from bot.storage import results
from bot.storage.results import Tally
from bot.storage.schema import metadata
from bot.storage.transaction import Transaction

GUILD, ROOM = 7 << 22, 8 << 22
ANN, BOB, CY, DEE, EVE = PEOPLE = [111_000_000_000_000_000 * n for n in range(1, 6)]
NAMES = dict(zip(PEOPLE, ["Annabel", "Roberto", "Cyrano", "Deirdre", "Evelyn"], strict=True))


class Croupier:
    def __init__(self, engine):
        self.engine, self.tx, self.now = engine, Transaction(engine), 1_800_000_000.0
        self.events = itertools.count(1 << 62)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tx.close()

    def run(self, work, *args, **kwargs):
        self.tx.begin(writing=True)
        try:
            result = work(self.tx, *args, **kwargs)
        except Refused:
            self.tx.commit()
            raise
        self.tx.commit()
        return result

    def request(self, user, guild=GUILD, room=ROOM, **more):
        return Request(next(self.events), user, NAMES.get(user, f"P{user}"), guild, room, self.now, **more)

    def shown(self, view):
        table = view.table
        self.run(store.drawn, table.id, table.board._replace(scene=table.scene), table.version, self.now)
        return table

    def lobby(self, host, *others, room=ROOM, **options):
        table = self.shown(self.run(opening.competition, self.request(host, room=room), House(), **options).view)
        for user in others:
            table = self.seat(user, "join", room=room)
        return table

    def game(self, host, *others, room=ROOM, **options):
        self.lobby(host, *others, room=room, **options)
        return self.seat(host, "start", room=room)

    def private(self, user, kind="blackjack", guild=0, **options):
        request = self.request(user, guild=guild)
        return self.shown(self.run(opening.private, request, House(), kind, user + 1, **options).view)

    def seat(self, user, action, **more):
        return self.shown(self.run(lobby.act, self.request(user, **more), action))

    def move(self, user, action, **more):
        return self.shown(self.run(moves.act, self.request(user, **more), action).view)

    def wait(self, table, seconds):
        self.now += seconds
        view = self.run(upkeep.time_out, table.id, self.now)
        return view and self.shown(view)

    def tally(self, user, kind="dice", guild=0):
        return self.run(results.tallies_of, user).get((guild, kind), Tally())

    def dump(self):
        with self.engine.connect() as connection:
            return {
                name: [row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))]
                for name, table in metadata.tables.items()
            }
