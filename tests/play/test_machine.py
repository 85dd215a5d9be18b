"""Use cases in any order, with repeats, requests that were overtaken, time-outs and deletions."""

import json
from collections import Counter
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from bot.games import chance, record
from bot.play import lobby, moves, opening, personal, store, upkeep
from bot.play.request import Refused
from bot.play.table import House
from bot.play.view import view
from bot.screens.board import board
from bot.storage.schema import metadata
from tests.croupier import ANN, BOB, CY, ROOM

people = st.sampled_from([ANN, BOB, CY])


def test_the_use_cases_keep_their_promises(club, monkeypatch):
    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            with club.engine.begin() as connection:
                for table in metadata.sorted_tables:
                    connection.execute(table.delete())
            seeds = iter(range(10**6))
            monkeypatch.setattr(chance, "new_seed", lambda: f"{next(seeds):032x}")
            self.done, self.in_flight = [], []

        def send(self, work, request, *args, **options):
            with suppress(Refused):
                outcome = club.run(work, request, *args, **options)
                club.shown(getattr(outcome, "view", outcome))
                self.done.append((work, request, args))

        @rule(user=people, computers=st.integers(0, 2), order=st.sampled_from(["free", "seats"]), guest=people)
        def open_competition(self, user, computers, order, guest):
            self.send(opening.competition, club.request(user), House(goal=8, order=order), computers)
            self.send(lobby.act, club.request(guest), "join")

        @rule(user=people, kind=st.sampled_from(["solo", "blackjack"]))
        def open_private(self, user, kind):
            self.send(opening.private, club.request(user), House(), kind, 1, 3)

        @rule(user=people, action=st.sampled_from([*lobby.ACTIONS, "start", "start"]))
        def seat(self, user, action):
            self.send(lobby.act, club.request(user), action)

        @rule(user=people, action=st.sampled_from(["roll", "roll", "stand", "hit", "stay", "auto", "quit"]))
        def move(self, user, action):
            self.send(moves.act, club.request(user), action)

        @rule(user=people, action=st.sampled_from(["roll", "stand", "hit"]))
        def click_slowly(self, user, action):
            with suppress(Refused):
                table = club.run(moves.find, club.request(user))
                self.in_flight.append((club.request(user, table_id=table.id, step=table.step), action))

        @rule(which=st.integers(0, 9))
        def a_slow_click_lands(self, which):
            if self.in_flight:
                request, action = self.in_flight.pop(which % len(self.in_flight))
                before = club.run(store.by_id, request.table_id)
                self.send(moves.act, request, action)
                if before and before.step != request.step:
                    assert club.run(store.by_id, request.table_id).game == before.game

        @precondition(lambda self: self.done)
        @rule(which=st.integers(0, 99))
        def an_event_arrives_again(self, which):
            work, request, args = self.done[which % len(self.done)]
            before = club.dump()
            with suppress(Refused):
                club.run(work, request, *args)
                raise AssertionError("it was played twice")
            assert club.dump()["results"] == before["results"]

        @rule(seconds=st.sampled_from([10, 45, 600]))
        def time_passes(self, seconds):
            if table := club.run(store.in_channel, ROOM):
                club.wait(table, seconds)
                assert club.run(upkeep.time_out, table.id, club.now) is None

        @rule(user=people)
        def forget(self, user):
            for changed in club.run(personal.forget, user, club.now):
                club.shown(changed)
            self.done = [each for each in self.done if each[1].user_id != user]
            assert str(user) not in repr(club.dump())

        @invariant()
        def games_replay_tallies_add_up_and_nothing_is_stuck(self):
            stored = club.dump()
            for row in stored["games"]:
                record.verify(json.loads(row["record"]))
            results = Counter(
                (r["user_id"], r["kind"], r["share"] > 0) for r in stored["results"] if r["kind"] != "solo"
            )
            tallies = [row for row in stored["tallies"] if not row["guild_id"]]
            sums = {
                (t["user_id"], t["kind"], won): t["wins" if won else "losses"] for t in tallies for won in (True, False)
            }
            assert results == Counter(sums)
            for row in stored["tables"]:
                table = club.run(store.by_id, row["id"])
                assert (table.seed in repr(board(view(table), True))) <= (not table.open)
                assert bool(table.deadline) == (table.open and not table.private)
                assert table.phase != "playing" or (not table.game.over and (table.private or table.awaited))

    run_state_machine_as_test(Machine, settings=settings(max_examples=25, stateful_step_count=40))
