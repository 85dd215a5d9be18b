"""Joining a match that has begun."""

import json

import pytest

from bot.boards import screens
from bot.cli.main import main
from bot.errors import Refused
from bot.games import GAMES
from bot.games.game import PAUSE
from bot.games.view import InChannel
from bot.i18n import ENGLISH
from bot.matches import records as match_records
from bot.matches.match import Match
from bot.results import records
from bot.screen import Row
from bot.tables.opening import Setup
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY, DEE, EVE, ROOM
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand, to_the_end

pytestmark = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def labels(screen):
    return [button.label for block in screen.blocks if isinstance(block, Row) for button in block.buttons]


@pytest.mark.parametrize("when", ["in play", "between games"])
def test_a_latecomer_is_seated_on_no_points_when_the_next_game_is_dealt(club, rig, when, tmp_path):
    rig(TO_18, TO_19, TO_20)
    table = club.match(ANN, BOB, games=3)
    before = all_stand(club, table) if when == "between games" else table
    assert "Join" in labels(board(before))
    table = club.seat(CY, "join")
    assert (table.state, table.deadline, table.mode) == (before.state, before.deadline, before.mode)
    assert "Joining next game: Cyrano" in shown(board(table))
    for again in (lambda: club.seat(CY, "join"), lambda: club.move(CY, "roll")):
        with pytest.raises(Refused, match="in from the next game"):
            again()

    table = club.wait(all_stand(club, table), PAUSE)
    assert (table.awaited, table.mode.score.points) == ([0, 1, 2], (0, 1, 0))
    assert to_the_end(club, table).mode.score.champions == [2]
    export = club.export(CY)
    assert [game["match_game"] for game in export["games"]] == [2, 3] and club.tally(CY).wins == 2
    assert [export["matches"][0][key] for key in ("your_seat", "points", "people")] == [2, [0, 3, 4], [0, 1, 2]]
    for person in (ANN, CY):
        (file := tmp_path / "export.json").write_text(json.dumps(club.export(person)))
        assert main(["verify", str(file)]) == 0


def test_nobody_joins_once_the_last_game_has_been_dealt(club, rig):
    rig(TO_18, TO_18, TO_18)
    table = club.wait(all_stand(club, club.match(ANN, BOB, DEE, games=2)), PAUSE)

    def is_too_late(table):
        with pytest.raises(Refused, match="too late"):
            club.seat(CY, "join")
        return table.open and "Join" not in labels(board(table))

    assert is_too_late(table)
    assert is_too_late(club.kick(EVE, DEE, moderator=True))  # It is to be dealt again.
    assert is_too_late(all_stand(club, club.wait(table, PAUSE)))  # A play-off is to come.


def test_a_challenge_a_single_game_and_a_full_match_take_nobody(club):
    club.challenge(ANN, BOB)
    challenge = club.seat(BOB, "accept")
    game = club.game(ANN, BOB, room=ROOM + 1)
    club.match_lobby(ANN, BOB, DEE, computers=96, pace="classic", room=ROOM + 2)
    club.seat(ANN, "start", room=ROOM + 2)
    club.seat(EVE, "join", room=ROOM + 2)
    full = club.move(DEE, "quit", room=ROOM + 2)  # A seat that is out still counts.
    for table, why in (challenge, "too late"), (game, "too late"), (full, "table full"):
        assert "Join" not in labels(board(table))
        with pytest.raises(Refused, match=why):
            club.seat(CY, "join", room=table.location.channel_id)


def test_whoever_has_had_a_seat_or_was_removed_cannot_come_back(club, rig):
    rig(TO_18, TO_19, TO_20)
    club.match(ANN, BOB, CY)
    club.move(CY, "quit")
    club.seat(DEE, "join")
    assert club.kick(EVE, DEE, moderator=True).phase == "playing"
    for person, why in (CY, "out of match"), (DEE, "^removed"):
        with pytest.raises(Refused, match=why):
            club.seat(person, "join")
    table = club.wait(all_stand(club, club.seat(EVE, "join", moderator=True)), PAUSE)
    assert [player.user_id for player in table.players] == [ANN, BOB, EVE]


@pytest.mark.parametrize("how", ["leave", "quit", "deletion"])
def test_a_latecomer_can_go_again_at_no_cost(club, rig, how):
    rig(TO_18, TO_19)
    table = club.match(ANN, BOB)
    club.seat(CY, "join")
    if how == "deletion":
        club.forget(CY)
    else:
        (club.seat if how == "leave" else club.move)(CY, how)
    assert "Cyrano" not in repr(club.dump()) and not club.export(CY)["tables"]
    table = club.wait(all_stand(club, club.draw(table.id)), PAUSE)
    assert len(table.mode.score.points) == 2 and club.seat(CY, "join").open


def test_if_the_match_ends_first_they_were_never_in_it(club, rig):
    rig(TO_18, TO_19)
    club.match(ANN, BOB)
    club.move(ANN, "stand")
    club.seat(CY, "join")
    table = club.move(ANN, "quit")
    assert (table.phase, table.mode.score.champions, len(table.mode.score.points)) == ("over", [1], 2)
    assert not club.export(CY)["matches"] and not club.export(CY)["games"]
    assert [line for line in shown(board(table)).splitlines() if "Cyrano" in line] == [
        "🙋 It ended before Cyrano could play."
    ]


def test_a_moderator_cannot_take_their_name_off_a_removal_by_joining_and_leaving(club):
    club.match(ANN, BOB, CY, pace="classic")
    club.seat(EVE, "join", moderator=True)
    club.kick(EVE, BOB, moderator=True)
    table = club.seat(EVE, "leave")
    assert "Evelyn removed Roberto" in shown(board(table)) and not table.latecomers
    assert screens.farewell_to(table.view(), EVE, ENGLISH) == "You left."
    club.forget(EVE)
    assert str(EVE) not in repr(club.dump())


def test_a_latecomer_has_no_game_to_review_yet(club):
    table = club.match(ANN, BOB, pace="classic")
    club.seat(CY, "join")
    with pytest.raises(Refused, match="not your game"):
        club.review(CY, table.id)


def test_a_player_who_taps_join_is_told_that_they_have_a_seat(club):
    club.match(ANN, BOB, pace="classic")
    with pytest.raises(Refused, match="already seated"):
        club.seat(BOB, "join")


def test_an_onlooker_is_offered_join(club):
    table = club.match(ANN, BOB, pace="classic")
    with pytest.raises(Refused, match="not seated") as refused:
        club.move(CY, "roll")
    assert labels(screens.refusal(refused.value, ENGLISH)) == ["Join"]
    assert "Join" in labels(screens.copy(table.view(), CY, "https://x", ENGLISH))
    assert "Join" not in labels(screens.copy(table.view(), BOB, "https://x", ENGLISH))


@pytest.mark.parametrize(
    ("seats_of_each_game", "points"), [([[0, 1, 2], [0, 1], [0, 1, 2]], [5, 2, 0]), ([[0, 2], [0, 1, 2]], [3, 1, 0])]
)
def test_verify_wants_seats_to_come_in_order_and_never_to_come_back(club, seats_of_each_game, points):
    played = [
        {"match_seats": seats, "scores": [20 - seat for seat in seats], "void": False, "playoff": False}
        for seats in seats_of_each_game
    ]
    match = {"format": 1, "id": "1", "game": "dice", "length": len(played), "challenge": False, "people": [0, 1, 2]}
    with pytest.raises(records.Mismatch, match="does not belong"):
        match_records.verify(match | {"played": played, "out": [], "points": points, "champions": [0]}, {})


@pytest.mark.parametrize("computers", [0, 2])
def test_a_timed_lobby_with_one_person_starts_on_the_ordinary_clock(club, computers):
    setup = Setup(GAMES["dice"], {}, Match.of(3), computers, starts_in=60)
    table = club.wait(club.open(club.request(ANN), setup, InChannel(ROOM)), 60)
    assert (table.phase, table.computers, table.clock.seconds) == ("playing", max(computers, 1), 45)
    assert club.seat(BOB, "join").open
