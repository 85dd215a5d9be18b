"""Who is waited for, and who is out."""

import pytest

from bot.boards import screens
from bot.errors import Refused
from bot.games.game import PAUSE
from bot.i18n import ENGLISH
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand, to_the_end

pytestmark = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def cy_misses_the_game(club):
    club.move(ANN, "stand")
    table = club.move(BOB, "stand")
    assert (table.phase, table.awaited, table.clock.seconds) == ("playing", [2], 45)
    return club.wait(table, 45)


def test_an_absentee_is_waited_for_once_in_each_game_and_is_out_after_two(club, rig):
    rig(TO_18, TO_19, TO_20)
    club.match(ANN, BOB, CY)
    for _ in range(2):
        table = club.wait(cy_misses_the_game(club), PAUSE)
    assert (len(table.players), table.mode.score.points[2]) == (2, 4)
    with pytest.raises(Refused, match="out of match"):
        club.move(CY, "roll")
    assert to_the_end(club, table).mode.score.champions == [1]


def test_one_time_out_never_loses_a_match(club, rig):
    rig(TO_18, TO_19)
    club.match(ANN, BOB)
    club.wait(club.wait(club.move(ANN, "stand"), 45), PAUSE)
    assert club.move(ANN, "stand").awaited == [1]
    score = club.move(BOB, "stand").mode.score
    assert not score.out and not score.absent


def test_after_one_miss_the_board_says_what_another_would_cost(club, rig):
    rig(TO_18, TO_19, TO_20)
    club.match(ANN, BOB, CY)
    table = cy_misses_the_game(club)
    assert "Cyrano: miss a move again, and you're out." in shown(board(table))
    table = club.wait(table, PAUSE)
    assert "Cyrano: miss a move again, and you're out." in shown(board(table))
    assert "⚠️" not in shown(board(all_stand(club, table)))


def test_after_a_second_miss_it_says_that_instead(club, rig):
    rig([6, 6, 4], TO_19, TO_20)
    club.match(ANN, BOB, CY)
    club.wait(cy_misses_the_game(club), PAUSE)
    club.move(ANN, "roll")
    table = club.wait(club.move(BOB, "stand"), 45)
    assert table.phase == "playing" and "miss a move again" not in shown(board(table))
    assert "Cyrano: out after this game, for missed moves." in shown(board(table))


def test_whoever_is_out_is_listed_last_with_no_place(club, rig):
    rig(TO_18, TO_19, TO_20)
    club.match(ANN, BOB, CY)
    club.wait(cy_misses_the_game(club), PAUSE)
    table = cy_misses_the_game(club)
    assert table.mode.score.places() == {1: 1, 0: 2}
    assert "\n`\u00a04` Cyrano · out, for missed moves\n" in shown(board(table)) and "⚠️" not in shown(board(table))
    assert "You are out of the match. Your points: **4**" in shown(screens.own_place(table.view(), CY, ENGLISH))
    assert "place **2** of 2" in shown(screens.own_place(table.view(), ANN, ENGLISH))
