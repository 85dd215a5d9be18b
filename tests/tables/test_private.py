import hashlib
import json
import time

import pytest
from sqlalchemy import text

from bot.clicks import Click
from bot.errors import Refused
from bot.games import GAMES
from bot.privacy import deletion
from bot.results import records
from bot.tables import moves, opening, settings, store
from bot.tables.request import Via
from tests.croupier import ANN, BOB, CY, GUILD, NAMES, ROOM


def test_hands_decided_on_the_deal_are_all_shown(club, rig):
    rig([5, 5, 5, 5], first=[[11, 11, 1, 1], [10, 11, 9, 9]])
    table = club.private(ANN, rounds=5)
    assert [past.state.won for past in table.just_finished] == [False, True] and table.number == 3
    assert club.tally(ANN, "blackjack")[:3] == (1, 0, 1)


def test_quitting_keeps_the_open_hand_and_asking_again_shows_it(club, rig):
    rig([9, 9, 8, 8])
    first = club.private(ANN, rounds=5)
    assert club.move(ANN, "quit").open and club.private(ANN, "solo").id == first.id
    assert club.move(ANN, "stand").phase == "over"


def test_a_view_and_an_export_hold_no_secret(club, rig):
    rig([2, 3, 4, 11])
    shown = (stored := club.private(ANN)).view()
    assert stored.state.dealer == (4, 11) and shown.state.dealer == (4,) and not shown.latest
    assert stored.seed not in repr(shown) + json.dumps(exported := club.export(ANN))
    assert exported["tables"][0]["dealer_shows"] == 4 and not exported["games"]


@pytest.mark.parametrize(
    ("dice", "outcome", "reason"), [([3, 3], "at_goal", "reached"), ([3, 4], "exceeded", "exceeded")]
)
def test_the_solo_refusals_outlast_the_game(club, rig, dice, outcome, reason):
    rig(dice)
    club.private(ANN, "solo", goal=6)
    club.move(ANN, "roll")
    table = club.move(ANN, "roll")
    for via in (Via.COMMAND, Click("roll", table.id, 0)):
        with pytest.raises(Refused, match=f"goal already {reason}"):
            club.move(ANN, "roll", via=via)
    assert club.tally(ANN, "solo").counts[outcome] == 1 and club.tally(ANN, "solo")[:3] == (0, 0, 0)


def test_a_command_goes_to_this_channels_competition_and_else_to_the_private_game(club):
    solo, competition = club.private(ANN, "solo"), club.game(ANN, BOB)
    assert club.move(ANN, "roll").id == competition.id and club.move(ANN, "roll", room=ROOM + 1).id == solo.id
    with pytest.raises(Refused, match="no game"):
        club.move(ANN, "roll", room=ROOM + 1, via=Via.WORD)


def test_a_hinted_move_is_marked_and_earns_no_accuracy(club, rig):
    rig([2, 3, 10, 10, 4])
    club.private(ANN)
    club.run(moves.hint, club.request(ANN))
    club.move(ANN, "hit")
    club.move(ANN, "stay")
    [(_, verdict, *_)] = club.review(ANN)
    assert [decision.move.by for decision in verdict.decisions] == ["hint", "player"]
    assert (verdict.graded, verdict.sound) == (1, 0) and club.tally(ANN, "blackjack").cost == verdict.cost > 0


def test_a_hand_counts_where_it_began(club, rig):
    rig([10, 11, 10, 10])
    club.private(ANN, guild=GUILD)
    club.private(ANN)
    assert {(row["guild_id"], row["wins"]) for row in club.dump()["standings"]} == {(GUILD, 1)}
    assert (club.tally(ANN, "blackjack").wins, club.tally(ANN, "blackjack", GUILD).wins) == (2, 1)


def test_playing_again_in_a_dm_carries_on_for_the_server_with_all_the_hands_asked_for(club, rig):
    rig([10, 10, 9, 9])
    club.run(settings.change, GUILD, {}, {"dealer_stands": 17})
    first = club.private(ANN, guild=GUILD, rounds=12)
    club.move(ANN, "quit")
    club.move(ANN, "stay")
    click = club.request(ANN, guild=None, via=Click("again", first.id, 0))
    second = club.shown(club.run(opening.again, click, {}, None))
    assert (second.rules.dealer_stands, second.guild_id, second.mode.rounds) == (17, GUILD, 12)


def test_the_last_game_is_the_last_to_end(club):
    club.game(ANN, BOB)
    club.private(ANN, "solo")
    club.move(ANN, "stand", room=0)
    club.auto(ANN)
    club.auto(BOB)
    assert [record.game.kind for record, *_ in club.review(ANN)] == ["dice"]


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_forgetting_leaves_no_trace_in_the_files(club, tmp_path):
    def traces():
        return sum(file.read_bytes().count(NAMES[ANN].encode()) for file in tmp_path.glob("test.db*"))

    club.private(ANN, guild=GUILD, rounds=5)
    club.game(ANN, BOB)
    assert traces()
    club.forget(ANN)
    assert not traces()


def test_forgetting_leaves_no_trace_and_others_whole(club, rig):
    rig([6, 2, 3, 4], [3])
    club.game(ANN, BOB, goal=6)
    for user, action in (ANN, "roll"), (BOB, "roll"), (BOB, "stand"):
        club.move(user, action)
    club.private(ANN, guild=GUILD, rounds=2)
    club.move(ANN, "stay", room=0)
    club.lobby(ANN, room=ROOM + 1)
    club.lobby(CY, ANN, room=ROOM + 2)
    club.seat(ANN, "leave", room=ROOM + 2)
    club.game(ANN, BOB, CY)
    club.move(ANN, "roll")
    before, events = (
        club.export(BOB),
        [row["id"] for row in club.dump()["events"] if row["user_id"] == ANN],
    )

    club.forget(ANN)

    everything = repr(club.dump())
    assert not any(str(trace) in everything for trace in (ANN, NAMES[ANN], *events))
    assert club.export(BOB) == before and len(club.dump()["games"]) == 1
    records.verify(before["games"][0], GAMES)
    for user, action in (BOB, "roll"), (CY, "stand"), (BOB, "stand"), (CY, "stand"):
        table = club.move(user, action)
    assert table.state.statuses == "LWL" and str(ANN) not in repr(club.dump())


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_deletion_waits_for_no_backup_and_leaves_the_files_once_that_has_read(club, tmp_path, monkeypatch):
    club.private(ANN, guild=GUILD, rounds=5)
    club.run(lambda tx: tx.rows(text("PRAGMA busy_timeout=600000")))  # To wait is to hang.
    with club.engine.connect() as backup:
        backup.exec_driver_sql("BEGIN")
        backup.exec_driver_sql("SELECT * FROM tables").all()
        club.forget(ANN)
        assert any(NAMES[ANN].encode() in file.read_bytes() for file in tmp_path.glob("test.db*"))
    a_second_later = time.monotonic() + 1
    monkeypatch.setattr(time, "monotonic", lambda: a_second_later)
    club.tally(BOB)  # As the bot's clock does each second.
    assert not any(NAMES[ANN].encode() in file.read_bytes() for file in tmp_path.glob("test.db*"))


def test_a_deletion_takes_the_games_of_a_clock_that_was_fast_and_leaves_a_hash_and_a_time(club, monkeypatch):
    with monkeypatch.context() as fast:
        fast.setattr(store, "_last_id", store.new_id() + (600_000 << 20))
        club.private(ANN, "solo")
        club.move(ANN, "stand")
    club.forget(ANN)
    left = {name: rows for name, rows in club.dump().items() if rows and name != "identity"}
    assert left == {"forgotten": [{"id_hash": hashlib.sha256(b"%d" % ANN).hexdigest(), "at": club.now * 1000}]}


def test_nothing_is_begun_during_a_deletion(club):
    club.lobby(BOB)
    club.run(deletion.begin, ANN, club.now)
    for begin in (lambda: club.private(ANN), lambda: club.seat(ANN, "join")):
        with pytest.raises(Refused, match="being deleted"):
            begin()
