import json

import pytest

from bot.cli.main import main
from bot.db import slow
from bot.db.database import Database
from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.game import PAUSE
from bot.matches import records as match_records
from bot.matches.queries import career
from bot.privacy import deletion
from bot.results import records
from bot.tables import moderation, moves, settings, store, timeouts
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY, DEE, GUILD, PEOPLE, ROOM

TO_20, TO_19, TO_18 = [6, 6, 3, 5], [6, 6, 3, 4], [6, 6, 3, 3]


def all_stand(club, table):
    """To the end of the game in hand."""
    while table.phase == "playing":
        table = club.move(table.players[table.awaited[0]].user_id, "stand")
    return table


def to_the_end(club, table):
    while (table := all_stand(club, table)).open:
        table = club.wait(table, PAUSE)
    return table


def test_a_match_goes_on_by_itself_and_each_game_is_an_ordinary_one(club, rig):
    rig(TO_20, TO_18, TO_19)
    table = all_stand(club, club.match(ANN, BOB, CY, games=3))
    shown_beforehand = table.view().seed_hash
    assert (table.phase, table.mode.score.points) == ("between", (2, 0, 1))
    with pytest.raises(Refused, match="between games"):
        club.move(ANN, "roll")
    assert club.wait(table, PAUSE - 1) is None
    table = to_the_end(club, club.wait(table, 1))
    assert (table.mode.score.points, club.tally(ANN)[:3], club.tally(BOB)[:3]) == ((6, 0, 3), (3, 0, 0), (0, 0, 3))
    export = club.export(CY)
    [match], games = export["matches"], export["games"]
    assert (match["your_seat"], match["points"], match["champions"]) == (2, [6, 0, 3], [0])
    assert len({game["seed"] for game in games}) == 3 and games[1]["hash"] == shown_beforehand
    assert [(row.name, row.titles) for _, row in club.leaderboard(ANN).rows] == [
        ("Annabel", 1),
        ("Cyrano", 0),
        ("Roberto", 0),
    ]
    assert [club.run(career, person, ANN)[:2] for person in (ANN, BOB)] == [(1, 1), (1, 0)]
    assert not any(each.review.graded for each in club.review(BOB))


def test_a_playoff_seats_only_those_who_are_tied(club, rig):
    rig(TO_18, TO_20, TO_20)
    table = club.wait(all_stand(club, club.match(ANN, BOB, CY, games=1)), PAUSE)
    assert [player.user_id for player in table.players] == [BOB, CY]
    with pytest.raises(Refused, match="sitting out"):
        club.move(ANN, "roll")
    assert all_stand(club, table).mode.score.champions == [2]
    playoff = club.export(CY)["games"][1]
    assert (playoff["match_seats"], playoff["playoff"], playoff["your_seat"]) == ([1, 2], True, 1)
    assert "playoff" not in club.export(CY)["games"][0] and club.export(ANN)["matches"][0]["points"] == [0, 1.5, 1.5]


def test_a_tap_between_games_brings_a_player_back_and_auto_is_never_away(club, rig):
    rig(TO_18, TO_19, TO_20)
    table = club.match(ANN, BOB, CY, games=9)
    club.auto(CY)
    table = club.wait(club.move(ANN, "stand"), 45)
    with pytest.raises(Refused, match="between games"):
        club.move(BOB, "stand")
    table = club.wait(club.draw(table.id), PAUSE)
    assert table.awaited == [0, 1] and not all_stand(club, table).mode.score.out


@pytest.mark.parametrize("when", ["in play", "between games", "by deletion"])
def test_the_last_seat_takes_the_match_at_once(club, rig, when):
    rig([6, 6], [1, 1])
    table = club.match(ANN, BOB, pace="classic")
    club.move(ANN, "roll")
    if when == "between games":
        all_stand(club, club.move(BOB, "roll"))
    club.forget(ANN) if when == "by deletion" else club.move(ANN, "quit")
    assert club.run(store.by_id, table.id).phase == "over" and club.export(BOB)["matches"][0]["champions"] == [1]
    assert not any(row.titles for _, row in club.leaderboard(BOB).rows)


def test_someone_who_is_bust_can_leave_the_match_though_a_private_game_is_open(club, rig):
    rig([*TO_18, 6], TO_19, TO_20)
    club.match(ANN, BOB, CY)
    club.private(ANN, "solo")
    club.move(ANN, "roll")
    assert club.move(ANN, "quit").mode.score.out == {0}


def test_computers_do_not_play_on_alone(club):
    club.match(ANN, computers=3, pace="classic")
    table = club.move(ANN, "quit")
    assert table.phase == "over" and club.export(ANN)["matches"][0]["champions"] == []


def test_after_a_moderators_cancel_the_finished_games_stand(club, rig):
    rig(TO_20, TO_18)
    all_stand(club, club.match(ANN, BOB))
    with pytest.raises(Refused, match="cannot cancel"):
        club.seat(ANN, "cancel")
    assert club.seat(DEE, "cancel", moderator=True).phase == "cancelled"
    assert club.tally(ANN).wins == 1 and not club.export(ANN)["matches"]
    club.forget(DEE)
    assert str(DEE) not in repr(club.dump()) and "Deirdre" not in repr(club.dump())


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_match_seats_100_and_its_export_is_verified(club, tmp_path, capsys):
    club.match_lobby(ANN, BOB, computers=98, games=2)
    with pytest.raises(Refused, match="table full"):
        club.seat(CY, "join")
    to_the_end(club, club.seat(ANN, "start"))
    (file := tmp_path / "export.json").write_text(json.dumps(export := club.export(BOB)))
    assert main(["verify", str(file)]) == 0 and "Verified 1 match" in capsys.readouterr().out
    assert len(export["matches"][0]["points"]) == 100


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize(
    ("forged", "complaint"),
    [
        ({"points": [0, 1]}, "points do not follow"),
        ({"champions": [1]}, "champions do not follow"),
        ({"played": [{"match_seats": [0, 1], "scores": [21, 18], "void": False, "playoff": False}]}, "its own record"),
        ({"played": [{"match_seats": [0], "scores": [20, 18], "void": False, "playoff": False}]}, "does not belong"),
        ({"points": "many"}, "not a match's record"),
        ({"\ud800": 1}, "not a match's record"),
    ],
)
def test_a_forged_match_is_found_out(club, rig, forged, complaint):
    rig(TO_20, TO_18)
    to_the_end(club, club.match(ANN, BOB, games=1))
    export = club.export(ANN)
    games = {game["match"]: [records.verify(game, GAMES)] for game in export["games"]}
    assert match_records.verify(export["matches"][0], games).champions == [0]
    with pytest.raises(records.Mismatch, match=complaint):
        match_records.verify(export["matches"][0] | forged, games)


def test_a_challenge_is_for_one_person_and_counts_head_to_head(club, rig):
    rig(TO_20, TO_18)
    club.challenge(ANN, BOB)
    for person, action in ((CY, "accept"), (CY, "join"), (CY, "decline"), (ANN, "accept"), (ANN, "start")):
        with pytest.raises(Refused, match="theirs to answer" if person == ANN else "not challenged"):
            club.seat(person, action)
    table = to_the_end(club, club.seat(BOB, "accept"))
    assert (table.number, [player.challenges_won for player in table.players]) == (2, [1, 0])
    with pytest.raises(Refused, match="no rematch"):
        club.again(CY, table)
    assert club.again(BOB, table).unseated[0].challenges_won == 1
    assert club.again(ANN, table).phase == "playing"
    club.move(BOB, "quit")
    assert club.run(career, BOB, BOB).rivals == [(ANN, "Annabel", 0, 2)]
    assert club.export(ANN)["head_to_head"] == [{"wins": 2, "losses": 0}]
    club.forget(ANN)
    assert str(ANN) not in repr(club.dump()) and "Annabel" not in repr(club.dump())


@pytest.mark.parametrize("ending", ["decline", "lapse", "cancel", "leave"])
def test_nobody_can_be_challenged_again_and_again(club, ending):
    table = club.challenge(ANN, BOB)
    with pytest.raises(Refused, match="challenged lately"):
        club.challenge(ANN, BOB, room=ROOM + 1)
    table = club.wait(table, 600) if ending == "lapse" else club.seat(BOB if ending == "decline" else ANN, ending)
    assert not table.open
    club.forget(ANN)
    club.now += 599
    with pytest.raises(Refused, match="challenged lately"):
        club.challenge(ANN, BOB)
    assert club.challenge(BOB, ANN, room=ROOM + 1).open
    club.now += 1
    assert club.challenge(ANN, BOB).open


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_slow_clock_needs_a_thread(club):
    for games, seconds in ((1, 601), (4, 451)):
        with pytest.raises(Refused, match="too slow"):
            club.challenge(ANN, BOB, games=games, round_seconds=seconds)
    assert club.challenge(ANN, BOB, round_seconds=600).clock.seconds == 600
    in_thread = club.challenge(ANN, CY, room=ROOM + 1, in_thread=True, games=15, round_seconds=86_400)
    assert in_thread.clock.seconds == 86_400 and in_thread.options.pings
    assert not club.challenge(ANN, DEE, room=ROOM + 2).options.pings


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_play_again_offers_the_seats_holds_them_a_minute_and_seats_nobody_unasked(club):
    club.game(*PEOPLE[:3], computers=22)
    old = [club.auto(person) for person in PEOPLE[:3]][-1]
    table = club.again(BOB, old)
    assert (len(table.players), [player.user_id for player in table.unseated]) == (23, [ANN, CY])
    with pytest.raises(Refused, match="table full"):
        club.seat(DEE, "join")
    assert club.again(ANN, old).players[-1].user_id == ANN
    club.now += 60
    club.seat(DEE, "join")
    assert not club.seat(DEE, "start").unseated and len(club.export(CY)["tables"]) == 1


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_play_again_accepts_no_other_challenge_and_invites_nobody_who_is_being_forgotten(club):
    club.game(BOB, CY)
    old = [club.auto(person) for person in (BOB, CY)][-1]
    club.challenge(ANN, BOB)
    assert club.again(BOB, old).phase == "lobby"
    assert club.kick(ANN, BOB).phase == "deserted"
    club.run(deletion.begin, CY, club.now)
    assert not club.again(BOB, old).unseated


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize("ending", ["deletion", "lost thread"])
def test_a_slow_challenge_that_falls_through_cools_for_ten_minutes_only(club, ending):
    club.challenge(ANN, BOB, in_thread=True, round_seconds=86_400)
    club.forget(BOB) if ending == "deletion" else club.run(timeouts.lose_channel, ROOM, club.now)
    club.now += 600
    club.run(settings.change, GUILD, {}, {"round_seconds": 3600})
    house = club.challenge(ANN, BOB, games=15).options
    assert (house.round_seconds, house.pings) == (120, False)


def test_long_runs_of_moves_are_made_outside_the_transaction_and_come_to_the_same(club, monkeypatch):
    def play(quick):
        monkeypatch.setattr(slow, "QUICK", quick)
        monkeypatch.setattr(chance, "new_seed", iter(map(str, range(99))).__next__)
        club.match_lobby(ANN, games=1, computers=30)
        monkeypatch.setattr(chance, "new_seed", lambda: "next")
        table = club.seat(ANN, "start")
        while table.open:
            table = club.wait(table, table.deadline - club.now)
        return [(each.record.moves, each.review) for each in club.review(ANN, table.id)]

    inside = play(quick=10**9)
    keys, result_of = set(), slow.result_of
    monkeypatch.setattr(slow, "result_of", lambda tx, key, work: keys.add(key) or result_of(tx, key, work))
    assert play(quick=100) == inside and len(keys) >= 2


@pytest.mark.parametrize("how", ["quit", "kicked", "deleted"])
async def test_someone_can_leave_a_table_whose_computers_then_need_slow_work(club, how):
    table = club.game(ANN, computers=24, goal=100)
    use_case, *args = {
        "quit": (moves.quit_game, club.request(ANN)),
        "kicked": (moderation.kick, club.request(BOB, moderator=True), ANN),
        "deleted": (deletion.begin, ANN, club.now),
    }[how]
    db = Database(club.engine)
    try:
        await db.write(use_case, *args)
    finally:
        await db.close()
    assert club.run(store.by_id, table.id).phase == ("cancelled" if how == "kicked" else "over")


def test_a_stand_holds_until_a_roll_catches_up(club, rig):
    rig(TO_19, [6, 6, 4, 1, 1, 1], TO_18)
    club.match(ANN, BOB, CY, games=1)
    for person in (ANN, CY):
        club.move(person, "stand")
    awaited = [club.move(BOB, "roll").awaited for _ in range(2)]
    assert awaited == [[1], [2]]
    club.move(CY, "stand")
    assert club.move(BOB, "roll").awaited == [0]


def test_a_game_with_no_move_to_make_is_no_miss(club, rig):
    rig(TO_18, TO_19, TO_20)
    club.match(ANN, BOB, CY)
    for person in (ANN, BOB):
        table = club.move(person, "stand")
    rig(TO_18, TO_19, [6, 6, 3, 6])
    table = club.wait(club.wait(table, 45), PAUSE)
    assert table.state.totals[2] == 21 and not all_stand(club, table).mode.score.out


def test_a_slow_challenge_waits_for_an_absentee_once_a_game(club, rig):
    rig(TO_18, TO_19)
    club.challenge(ANN, BOB, in_thread=True, games=5, round_seconds=86_400)
    club.seat(BOB, "accept")
    table = club.wait(club.move(ANN, "stand"), 86_400)
    table = club.wait(table, table.deadline - club.now)
    assert (table.number, table.awaited) == (2, [0, 1])


def test_the_podium_of_one_game_names_its_winner_if_the_game_has_no_recap(club, rig, monkeypatch):
    """Discord refuses a message with an empty block of text."""
    monkeypatch.setattr(type(GAMES["dice"]), "recap", lambda *_: [])
    rig(TO_20, TO_18)
    podium = board(to_the_end(club, club.match(ANN, BOB, games=1)))
    assert "Annabel wins game 1" in shown(podium) and "\n\n" not in shown(podium)
