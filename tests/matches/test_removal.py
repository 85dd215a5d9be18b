"""A kick or a block in mid-game cancels that game."""

import pytest

from bot.boards import screens
from bot.clicks import Click
from bot.errors import Refused
from bot.games import GAMES
from bot.games.game import PAUSE
from bot.i18n import ENGLISH
from bot.matches import records as match_records
from bot.matches.queries import career
from bot.results import records
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY, DEE, EVE
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand, to_the_end
from tests.tables.test_fair_play import standings

pytestmark = pytest.mark.parametrize("url", ["sqlite:///test.db"])


@pytest.fixture(params=["kick", "block"])
def remove(request, club):
    """Has Evelyn, a moderator, remove someone from the channel's table."""

    def remove(person):
        if request.param == "kick":
            return club.kick(EVE, person, moderator=True)
        [table_id] = club.block(person, by=EVE)
        return club.draw(table_id)

    return remove


@pytest.mark.parametrize("is_bust", [False, True])
def test_a_game_is_cancelled_at_once_and_its_board_says_why(club, rig, remove, is_bust):
    rig(TO_19, [*TO_20, 6], TO_18)
    club.game(ANN, BOB, CY, pace="quick")
    if is_bust:
        club.move(BOB, "roll")
    table = remove(BOB)
    assert table.phase == "cancelled" and "wins" not in shown(board(table))
    assert "Evelyn removed Roberto, so this game counts for no one." in shown(board(table))
    assert not any(club.dump()[name] for name in ("games", "results", "tallies", "standings"))


def test_in_a_match_it_is_dealt_again_without_them(club, rig, remove):
    rig(TO_20, TO_19, TO_18)
    table = club.wait(all_stand(club, club.match(ANN, BOB, CY, games=3)), PAUSE)
    cancelled, paused = table, remove(CY)
    assert (paused.phase, paused.mode.score.points) == ("between", (2, 1, 0))
    assert "Evelyn removed Cyrano" in shown(board(paused)) and "Game 2 of 3** is dealt again" in shown(board(paused))
    assert "wins game" not in shown(board(paused))

    table = club.wait(paused, PAUSE)
    assert (table.number, len(table.players)) == (2, 2) and table.seed != cancelled.seed
    assert table.view().seed_hash == paused.view().seed_hash
    with pytest.raises(Refused, match="old button"):
        club.move(ANN, "roll", via=Click("roll", table.id, cancelled.step))

    table = to_the_end(club, table)
    export = club.export(ANN)
    games = [records.verify(game, GAMES) for game in export["games"]]
    [match] = export["matches"]
    assert [game.in_match.match_game for game in games] == [1, 2] and cancelled.seed not in repr(club.dump())
    assert match_records.verify(match, {match["id"]: games}).points == (3, 1, 0) and match["removed"] == [2]
    assert len(club.export(CY)["games"]) == 1 and standings(club) == {ANN: (2, 0, 0), BOB: (0, 2, 0), CY: (0, 1, 0)}


def test_the_first_game_can_be_dealt_again_too(club, rig, remove):
    rig(TO_20, TO_19, TO_18)
    club.match(ANN, BOB, CY, games=1)
    table = remove(ANN)
    assert "Game 1 of 1** is dealt again" in shown(board(table))
    score = to_the_end(club, table).mode.score
    assert (score.points, score.champions, len(score.played)) == ((0, 1, 0), [1], 1)


def test_a_cancelled_game_leaves_no_miss(club, rig, remove):
    rig([6, 6, 4, 1, 1], TO_19, TO_20, TO_18)
    club.match(ANN, BOB, CY, DEE)
    club.move(ANN, "roll")
    table = club.wait(club.move(DEE, "stand"), 45)
    assert table.phase == "playing" and any(move.by == "timeout" for move in table.moves)
    table = club.wait(remove(DEE), PAUSE)
    assert table.awaited == [0, 1, 2] and not all_stand(club, table).mode.score.absent


def test_a_removal_that_ends_a_match_is_no_win_no_loss_and_no_title(club, rig, remove):
    rig(TO_18, TO_20)
    club.challenge(ANN, BOB, games=15)
    table = club.seat(BOB, "accept")
    for _ in range(3):
        table = club.wait(all_stand(club, table), PAUSE)
    before = standings(club), club.tally(ANN), club.tally(BOB), club.export(BOB)["games"]
    table = remove(BOB)
    assert not table.open and (standings(club), club.tally(ANN), club.tally(BOB), club.export(BOB)["games"]) == before
    assert club.run(career, ANN, ANN) == (1, 0, []) and not any(row["titles"] for row in club.dump()["standings"])
    assert "No winner" in shown(board(table)) and "Evelyn removed Roberto" in shown(board(table))
    assert "game 4" not in shown(board(table))
    [match] = club.export(BOB)["matches"]
    assert match["removed"] == [1] and not match_records.verify(match, {}).champions
    club.forget(EVE)
    assert str(EVE) not in repr(club.dump())


@pytest.mark.parametrize("how", ["the removal", "someone who then leaves"])
def test_a_match_that_ends_with_no_game_played_leaves_nothing(club, rig, remove, how):
    rig(TO_20, TO_19, TO_18)
    club.match(ANN, BOB, *([] if how == "the removal" else [CY]))
    table = remove(BOB)
    table = club.move(CY, "quit") if table.open else table
    assert table.phase == "cancelled" and "Evelyn removed Roberto" in shown(board(table))
    assert not any(club.dump()[name] for name in ("games", "matches", "match_results"))


def test_nothing_is_cancelled_for_someone_who_has_no_seat_in_the_game(club, rig, remove):
    rig(TO_20, TO_20, TO_18, TO_19)
    club.match(ANN, BOB, CY, DEE, games=1)
    seed = club.move(DEE, "quit").seed
    table = remove(DEE)
    assert (table.phase, table.seed) == ("playing", seed)
    playoff = club.wait(all_stand(club, table), PAUSE)
    table = remove(CY)
    assert (table.phase, table.seed) == ("playing", playoff.seed)


def test_each_removal_is_named_and_nothing_of_a_cancelled_game_is_shown(club, rig, remove):
    rig(TO_20, TO_19, TO_18, TO_18)
    club.wait(all_stand(club, club.match(ANN, BOB, CY, DEE)), PAUSE)
    remove(DEE)
    table = remove(BOB)
    assert "Evelyn removed Deirdre" in shown(board(table)) and "Evelyn removed Roberto" in shown(board(table))
    assert "You have **20**" not in shown(screens.own_place(table.view(), ANN, ENGLISH))


def test_a_podium_says_so_if_its_last_game_was_cancelled(club, rig, remove):
    rig(TO_20, TO_20, TO_18)
    club.wait(all_stand(club, club.match(ANN, BOB, CY, games=1)), PAUSE)
    table = remove(BOB)
    assert table.mode.score.champions == [0] and "Game 2 is cancelled" in shown(board(table))


def test_someone_who_had_left_is_not_said_to_have_been_removed(club, rig, remove):
    rig(TO_20, TO_19, TO_18)
    club.match(ANN, BOB, CY)
    club.move(CY, "quit")
    assert "`\u00a00` Cyrano · left the match" in shown(board(all_stand(club, remove(CY))))
