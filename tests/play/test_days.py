"""The daily puzzle at a table, beside another private game."""

import pytest

from bot.core import records
from bot.core.clicks import DayClick, TableClick
from bot.games import GAMES
from bot.games.daily import solver
from bot.play import moves, opening, store, upkeep
from bot.play.request import Refused, Via
from bot.play.series import days
from tests.croupier import ANN, BOB, CY, GUILD, ROOM

DAY = 86_400
TYPED = {"guild": None, "via": Via.WORD}


def solve(club, table, person=ANN):
    [solution] = solver.solutions(table.state.shoe, table.state.hands)
    while table.open:
        wanted = solution[table.state.won].cards
        word = "stay" if table.state.hand.cards == wanted else "hit"
        table = club.move(person, word, via=TableClick(word, table.id, table.step))
    return table


def lose(club, table, person=ANN):
    while table.phase == "playing":
        table = club.move(person, "hit")
    assert not table.state.solved
    return table


def again(club, person=ANN):
    return club.shown(club.run(opening.again, club.request(person, **TYPED), {}, ROOM))


def test_three_tries_and_no_more_whatever_is_tapped_or_asked(club):
    table = lose(club, club.private(ANN, "daily"))
    assert club.private(ANN, "daily", guild=GUILD).phase == "between"
    click = TableClick("retry", table.id, table.step)
    table = club.shown(club.run(moves.try_again, club.request(ANN, via=click)))
    for _ in range(2):
        with pytest.raises(Refused, match="old button"):
            club.run(moves.try_again, club.request(ANN, via=click))
        table = lose(club, table) if table.phase == "playing" else table
    with pytest.raises(Refused, match="between tries"):
        club.move(ANN, "hit")
    table = lose(club, again(club))
    assert (table.phase, table.number) == ("over", 3)
    assert {(each.id, each.phase) for each in (again(club), club.private(ANN, "daily"))} == {(table.id, "over")}
    export = club.export(ANN)
    assert export["tallies"]["daily"] == {
        "solved": 0,
        "tries": 3,
        "streak": 0,
        "longest_streak": 0,
        "last_solved": None,
    }
    assert len([records.verify(game, GAMES) for game in export["games"]]) == 3 and not export["standings"]


def test_a_try_can_be_finished_on_the_next_day_and_counts_for_its_own(club):
    yesterdays = club.private(ANN, "daily")
    club.now += DAY
    todays = club.private(ANN, "daily")
    assert todays.series.date.toordinal() == yesterdays.series.date.toordinal() + 1
    solve(club, todays)
    solve(club, club.draw(yesterdays.id))
    assert club.export(ANN)["tallies"]["daily"] | {"last_solved": None} == {
        "solved": 2,
        "tries": 2,
        "streak": 2,
        "longest_streak": 2,
        "last_solved": None,
    }


def test_no_new_try_begins_on_an_old_shoe(club):
    table = club.private(ANN, "daily")
    paused = lose(club, club.private(BOB, "daily"), BOB)
    club.now += DAY
    table = lose(club, table)
    assert table.phase == "over" and table.series.ended_late
    with pytest.raises(Refused, match="day over"):
        club.run(moves.try_again, club.request(BOB, via=TableClick("retry", paused.id, paused.step)))
    assert again(club, BOB).series.date > paused.series.date


def test_a_try_under_way_is_shown_until_the_end_of_the_next_day(club):
    table = club.private(ANN, "daily")
    [solution] = solver.solutions(table.state.shoe, table.state.hands)
    club.move(ANN, "hit" if len(solution[0].cards) > 2 else "stay")
    club.now += DAY
    assert club.private(ANN, "daily").id == table.id
    club.now += DAY
    with pytest.raises(Refused, match="day over"):
        club.move(ANN, "stay")
    assert club.private(ANN, "daily").id != table.id and len(club.run(store.private_to, ANN)) == 1


def test_words_go_to_the_game_that_was_last_opened_or_played(club, rig):
    rig([1] * 40)
    hand, puzzle = club.private(ANN), club.private(ANN, "daily")
    assert club.run(moves.find, club.request(ANN)).id == puzzle.id
    assert club.run(moves.play, club.request(ANN, via=TableClick("hit", hand.id, hand.step)), "hit").to_front == hand.id
    assert club.move(ANN, "hit", **TYPED).id == hand.id
    assert club.private(ANN, "daily").id == puzzle.id
    assert club.run(moves.quit_game, club.request(ANN, **TYPED)).to_front == hand.id
    with pytest.raises(Refused, match="unseen"):  # Until the hand's board is back at the bottom.
        club.move(ANN, "hit", **TYPED)
    club.draw(hand.id)
    assert not club.move(ANN, "stay", **TYPED).open
    with pytest.raises(Refused, match="no game"):
        club.move(ANN, "stay", **TYPED)
    assert solve(club, club.private(ANN, "daily")).number == 1


def test_a_server_sees_only_those_who_asked_there(club):
    table = solve(club, club.private(ANN, "daily"))
    for person in (ANN, BOB):
        club.private(person, "daily", guild=GUILD)
    club.private(CY, "daily", guild=GUILD + 1)
    click = DayClick("daily", GUILD, table.series.date.toordinal())

    def seen_by(person, **where):
        entries = club.run(days.entries_in_server, club.request(person, **where), click)
        return [name for name, _ in club.run(days.with_their_tables, entries)]

    assert seen_by(CY) == seen_by(ANN, guild=None) == ["Annabel", "Roberto"]
    with pytest.raises(Refused):
        seen_by(CY, guild=None)
    club.block(BOB)
    club.forget(ANN)
    assert seen_by(CY) == [] and str(ANN) not in repr(club.dump())
    club.run(upkeep.prune, 0, club.now + DAY)
    assert {entry["user_id"] for entry in club.dump()["entries"]} == {BOB, CY}  # Yesterday's can still be finished.
    club.run(upkeep.prune, 0, club.now + 2 * DAY)
    assert not club.dump()["entries"]
    assert [table["server"] for table in club.export(BOB)["tables"]] == [str(GUILD)]  # Its board still names it.


@pytest.mark.parametrize("by_button", [True, False])
def test_a_move_meant_for_a_game_that_has_just_ended_is_not_played_at_the_one_behind_it(club, rig, by_button):
    rig([1] * 40)
    puzzle, hand = club.private(ANN, "daily"), club.private(ANN)
    assert not club.move(ANN, "stay", via=TableClick("stay", hand.id, hand.step) if by_button else Via.COMMAND).open
    with pytest.raises(Refused, match="unseen"):
        club.move(ANN, "stay")
    club.draw(puzzle.id)
    assert club.move(ANN, "stay").id == puzzle.id


def test_a_word_is_not_played_at_a_puzzle_that_is_out_of_sight_behind_another_game(club, rig):
    rig([1] * 40)
    club.private(ANN)
    club.private(ANN, "daily")
    with pytest.raises(Refused, match="unseen"):
        club.move(ANN, "hit", room=ROOM + 1, **TYPED)
