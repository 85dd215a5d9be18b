"""Use cases in any order, with repeats, requests that were overtaken, time-outs and deletions."""

import json
from collections import Counter, defaultdict
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from bot.boards.screens import board
from bot.clicks import Click, TableAction
from bot.db.schema import metadata
from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.view import InChannel, InPrivate
from bot.i18n import ENGLISH
from bot.matches import records as match_records
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.results import records
from bot.tables import finding, lobby, moderation, moves, opening, queries, store, timeouts
from bot.tables.opening import Setup
from bot.tables.request import Person
from tests.croupier import ANN, BOB, CY, ROOM, private_setup

people = st.sampled_from([ANN, BOB, CY])
paces = st.sampled_from(["classic", "quick"])
LOBBY_ACTIONS = [
    TableAction.JOIN,
    TableAction.LEAVE,
    TableAction.ADD_COMPUTER,
    TableAction.REMOVE_COMPUTER,
    TableAction.CANCEL,
    TableAction.DECLINE,
    TableAction.ACCEPT,
    *[TableAction.START] * 3,
]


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
                club.shown(outcome)
                self.done.append((work, request, args))

        @rule(user=people, computers=st.integers(0, 2), order=st.sampled_from(["free", "seats"]), guest=people)
        def open_competition(self, user, computers, order, guest):
            self.send(
                opening.open_table,
                club.request(user),
                {},
                Setup(GAMES["dice"], {"goal": 8, "order": order}, computers=computers),
                InChannel(ROOM),
                ROOM,
            )
            self.send(lobby.act, club.request(guest), TableAction.JOIN)

        @rule(user=people, rival=people, computers=st.integers(0, 1), games=st.integers(1, 3), pace=paces)
        def open_match(self, user, rival, computers, games, pace):
            setup = Setup(GAMES["dice"], {"goal": 8, "pace": pace}, Match.of(games), computers)
            self.send(opening.open_table, club.request(user), {}, setup, InChannel(ROOM), ROOM)
            self.send(lobby.act, club.request(rival), TableAction.JOIN)
            self.send(lobby.act, club.request(user), TableAction.START)

        @rule(user=people, rival=people, pace=paces)
        def challenge(self, user, rival, pace):
            setup = Setup(GAMES["dice"], {"goal": 8, "pace": pace}, Challenge.of(2), invited=[Person(rival, "Rival")])
            self.send(opening.open_table, club.request(user), {}, setup, InChannel(ROOM), ROOM)

        @rule(user=people, whom=people, moderator=st.booleans())
        def kick(self, user, whom, moderator):
            self.send(moderation.kick, club.request(user, moderator=moderator), whom)

        @rule(user=people)
        def play_again(self, user):
            for table_id in club.run(queries.of_person, user, 1):
                self.send(opening.again, club.request(user, via=Click("again", table_id, 0)), {}, ROOM)

        @rule(user=people, kind=st.sampled_from(["solo", "blackjack", "daily", "piles", "piles_practice"]))
        def open_private(self, user, kind):
            self.send(opening.open_table, club.request(user), {}, private_setup(kind, 3), InPrivate(user), None)

        @rule(user=people, action=st.sampled_from(LOBBY_ACTIONS))
        def seat(self, user, action):
            self.send(lobby.act, club.request(user), action)

        @rule(user=people, action=st.sampled_from(["roll", "roll", "stand", "hit", "stay", "a", "b", "c", "d"]))
        def move(self, user, action):
            self.send(moves.play, club.request(user), action)

        @rule(user=people)
        def try_again(self, user):
            self.send(moves.try_again, club.request(user))

        @rule(user=people)
        def quit_game(self, user):
            self.send(moves.quit_game, club.request(user))

        @rule(user=people)
        def switch_auto(self, user):
            if table := club.run(store.open_at, InChannel(ROOM)):
                click = Click("auto", table.id, sum(2**n for n, player in enumerate(table.players) if player.auto))
                self.send(moves.switch_auto, club.request(user, via=click))

        @rule(user=people, action=st.sampled_from(["roll", "stand", "hit"]))
        def click_slowly(self, user, action):
            if table := club.run(finding.current_table, club.request(user)):
                self.in_flight.append((club.request(user, via=Click(action, table.id, table.step)), action))

        @rule(which=st.integers(0, 9))
        def a_slow_click_lands(self, which):
            if self.in_flight:
                request, action = self.in_flight.pop(which % len(self.in_flight))
                before = club.run(store.by_id, request.via.subject)
                self.send(moves.play, request, action)
                if before and before.step != request.via.number:
                    assert club.run(store.by_id, request.via.subject).state == before.state

        @precondition(lambda self: self.done)
        @rule(which=st.integers(0, 99))
        def an_event_arrives_again(self, which):
            work, request, args = self.done[which % len(self.done)]
            before = club.dump()
            with suppress(Refused):
                club.run(work, request, *args)
                raise AssertionError("it was played twice")
            assert club.dump()["results"] == before["results"]

        @rule(seconds=st.sampled_from([5, 45, 600, 86_400]))
        def time_passes(self, seconds):
            club.now += seconds
            if table := club.run(store.open_at, InChannel(ROOM)):
                club.wait(table, 0)
                assert not club.run(timeouts.time_out, table.id, club.now)

        @rule(user=people)
        def forget(self, user):
            club.forget(user)
            self.done = [each for each in self.done if each[1].user_id != user]
            assert str(user) not in repr(club.dump())

        @invariant()
        def games_replay_tallies_add_up_and_nothing_is_stuck(self):
            stored = club.dump()
            by_match = defaultdict(list)
            for row in stored["games"]:
                record = records.verify(json.loads(row["record"]), GAMES)
                by_match[record.in_match and record.in_match.match].append(record)
            for row in stored["matches"]:
                match = match_records.verify(json.loads(row["record"]), by_match)
                assert len(by_match[str(row["id"])]) == sum(not game.void for game in match.played)
            results = Counter(
                (r["user_id"], r["kind"], r["share"] > 0)
                for r in stored["results"]
                if GAMES[r["kind"]].has_winners and r["counted"]
            )
            tallies = [row for row in stored["tallies"] if not row["guild_id"]]
            sums = {
                (t["user_id"], t["kind"], won): t["wins" if won else "losses"] for t in tallies for won in (True, False)
            }
            assert results == Counter(sums)
            for row in stored["tables"]:
                table = club.run(store.by_id, row["id"])
                assert (table.seed in repr(board(table.view(), ENGLISH, True))) <= (not table.open)
                assert bool(table.deadline) == (table.open and not table.private)
                assert table.phase != "playing" or table.awaited

    run_state_machine_as_test(Machine, settings=settings(max_examples=25, stateful_step_count=40))
