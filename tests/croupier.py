"""Drives the use cases as the bot would, with no Discord and no event loop."""

import itertools

from msgspec.structs import replace
from sqlalchemy import select

from bot.core.clicks import AutoClick, PageClick, Period, TableAction
from bot.core.game import Setup
from bot.core.tally import Tally
from bot.core.view import InChannel, InPrivate
from bot.games import GAMES
from bot.games.blackjack.sitting import Sitting
from bot.play import lobby, moves, opening, reports, store, upkeep
from bot.play.board import Snapshot
from bot.play.request import Refused, Request
from bot.storage import tallies
from bot.storage.schema import metadata
from bot.storage.transaction import Transaction

GUILD, ROOM = 7 << 22, 8 << 22
ANN, BOB, CY, DEE, EVE = PEOPLE = [111_000_000_000_000_000 * n for n in range(1, 6)]
NAMES = dict(zip(PEOPLE, ["Annabel", "Roberto", "Cyrano", "Deirdre", "Evelyn"], strict=True))


def private_setup(kind, rounds=1, **chosen):
    return Setup(GAMES[kind], chosen, Sitting(rounds) if kind == "blackjack" else None)


class Croupier:
    """Its methods return the table as it is then stored, secrets and all."""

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

    def shown(self, outcome):
        snapshot = outcome if isinstance(outcome, Snapshot) else outcome[0]
        table_id = snapshot.view.table_id
        board = replace(snapshot.board, asked=snapshot.question)
        self.run(store.mark_drawn, table_id, board, snapshot.version, self.now)
        return self.run(store.by_id, table_id)

    def open(self, request, setup, venue):
        return self.shown(self.run(opening.open_table, request, {}, setup, venue))

    def lobby(self, host, *others, room=ROOM, kind="dice", computers=0, **chosen):
        setup = Setup(GAMES[kind], chosen, computers=computers)
        table = self.open(self.request(host, room=room), setup, InChannel(room))
        for user in others:
            table = self.seat(user, "join", room=room)
        return table

    def game(self, host, *others, room=ROOM, **options):
        self.lobby(host, *others, room=room, **options)
        return self.seat(host, "start", room=room)

    def private(self, user, kind="blackjack", guild=None, **options):
        return self.open(self.request(user, guild=guild), private_setup(kind, **options), InPrivate(user))

    def seat(self, user, action, **more):
        return self.shown(self.run(lobby.act, self.request(user, **more), TableAction(action)))

    def move(self, user, word, **more):
        request = self.request(user, **more)
        if word == "quit":
            return self.shown(self.run(moves.quit_game, request))
        return self.shown(self.run(moves.play, request, word))

    def auto(self, user, room=ROOM):
        click = AutoClick(self.run(store.open_at, InChannel(room)).id, frozenset())
        return self.shown(self.run(moves.switch_auto, self.request(user, via=click), click))

    def wait(self, table, seconds):
        self.now += seconds
        snapshot = self.run(upkeep.time_out, table.id, self.now)
        return snapshot and self.shown(snapshot)

    def tally(self, user, kind="dice", guild=tallies.OVERALL):
        return self.run(tallies.of_person, user).get((guild, kind), Tally())

    def leaderboard(self, user, kind="dice", period="all", days=0):
        return self.run(reports.leaderboard, user, GUILD, PageClick(kind, Period(period), 0), self.now + days * 86_400)

    def dump(self):
        with self.engine.connect() as connection:
            return {
                name: [row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))]
                for name, table in metadata.tables.items()
            }
