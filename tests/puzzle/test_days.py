"""The daily puzzle at a table, beside another private game."""

import datetime
from random import Random

import pytest

from bot.clicks import Click
from bot.errors import Refused
from bot.games import GAMES
from bot.games.daily import rules, screens, shoes, solver, streaks
from bot.i18n import ENGLISH
from bot.periods import today
from bot.puzzle import days
from bot.puzzle import entries as days_entries
from bot.puzzle.entries import prune
from bot.results import records
from bot.results.members import Members
from bot.tables import finding, moves, opening, store
from bot.tables.request import Via
from cogs import daily
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY, GUILD, ROOM

DAY, ONE_DAY, FIRST = 86_400, datetime.timedelta(days=1), datetime.date(2026, 3, 1)
TYPED = {"guild": None, "via": Via.WORD}


def solve(club, table, person=ANN):
    [solution] = solver.solutions(table.state.shoe, table.state.hands)
    while table.open:
        wanted = solution[table.state.won].cards
        word = "stay" if table.state.hand.cards == wanted else "hit"
        table = club.move(person, word, via=Click(word, table.id, table.step))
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
    click = Click("retry", table.id, table.step)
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


def test_a_puzzle_can_be_finished_on_the_next_day_and_counts_for_its_own(club):
    yesterdays = club.private(ANN, "daily")
    club.now += DAY
    todays = on(club, today(club.now))
    assert todays.mode.date.toordinal() == yesterdays.mode.date.toordinal() + 1
    solve(club, todays)
    solve(club, club.private(ANN, "practice", date=yesterdays.mode.date))
    tally = club.export(ANN)["tallies"]["daily"]
    assert [tally[name] for name in ("solved", "tries", "streak", "longest_streak")] == [2, 2, 2, 2]


def test_whoever_missed_only_yesterdays_gets_it_first_and_keeps_their_streak(club):
    first = solve(club, club.private(ANN, "daily")).mode.date
    club.now += 2 * DAY
    yesterdays = club.private(ANN, "daily")
    assert (yesterdays.kind, (yesterdays.mode.date - first).days, yesterdays.mode.is_yesterdays) == ("daily", 1, True)
    solve(club, yesterdays)
    assert (solve(club, club.private(ANN, "daily")).mode.date - first).days == 2
    assert club.export(ANN)["tallies"]["daily"]["streak"] == 3
    club.now += 3 * DAY
    assert (club.private(ANN, "daily").mode.date - first).days == 5


def on(club, date, person=ANN):
    """What `/daily date:…` gives."""
    return club.private(person, "practice", date=date)


def fail(club, table):
    for _ in range(rules.TRIES - 1):
        lose(club, table)
        table = again(club)
    return lose(club, table)


def streak(club):
    return club.export(ANN)["tallies"]["daily"]["streak"]


def test_after_a_skipped_day_todays_and_then_yesterdays_both_count(club):
    for _ in range(3):
        last = solve(club, club.private(ANN, "daily")).mode.date
        club.now += DAY
    club.now += DAY
    assert solve(club, on(club, last + 2 * ONE_DAY)).kind == "daily" and streak(club) == 1
    assert solve(club, on(club, last + ONE_DAY)).kind == "daily" and streak(club) == 5
    assert on(club, last + ONE_DAY).kind == "practice"


def test_yesterdays_counts_for_a_newcomer_who_asks_for_it(club):
    assert solve(club, on(club, today(club.now) - ONE_DAY)).kind == "daily"
    assert club.private(ANN, "daily").mode.date == today(club.now)


def test_a_puzzle_left_open_overnight_comes_back_after_todays_if_that_is_open(club):
    yesterdays = club.private(ANN, "daily")
    club.now += DAY
    assert club.private(ANN, "daily").id == yesterdays.id
    todays = on(club, today(club.now))
    assert club.private(ANN, "daily").id == todays.id
    solve(club, todays)
    assert solve(club, club.private(ANN, "daily")).id == yesterdays.id and streak(club) == 2
    assert club.private(ANN, "daily").id == todays.id


def test_a_streak_lapses_only_when_the_next_date_no_longer_counts(club):
    first = solve(club, club.private(ANN, "daily")).mode.date
    club.now += 2 * DAY
    fail(club, on(club, first + 2 * ONE_DAY))
    assert streak(club) == 1
    fail(club, on(club, first + ONE_DAY))
    assert streak(club) == 0


def test_a_result_shows_no_streak_that_todays_failure_has_ended(club):
    first = solve(club, club.private(ANN, "daily")).mode.date
    club.now += 2 * DAY
    fail(club, on(club, first + 2 * ONE_DAY))
    result = shown(board(solve(club, on(club, first + ONE_DAY))))
    assert streak(club) == 0 and "Solved" in result and "in a row" not in result


def test_tries_lost_at_both_days_in_turn_finish_yesterdays(club):
    first = solve(club, club.private(ANN, "daily")).mode.date
    club.now += 2 * DAY
    lose(club, on(club, first + 2 * ONE_DAY))
    fail(club, on(club, first + ONE_DAY))
    club.run(prune, club.now + 40 * DAY, 100)
    assert streak(club) == 0 and on(club, first + ONE_DAY).kind == "practice"


def test_whoever_plays_every_evening_keeps_their_streak_and_misses_a_puzzle_once_at_most():
    """Each of 14 evenings is before or after midnight UTC, which makes 16,384 patterns."""

    def evenings(number, counts, wasted):
        if number == 14:
            return [wasted]
        found = []
        for day in FIRST + number * ONE_DAY, FIRST + (number + 1) * ONE_DAY:
            date, after = days.next_date(day, open_dates=[], counts=counts), counts
            if is_fresh := not streaks.has_finished(counts, date):
                after = streaks.with_finished(streaks.with_solved(counts, date), date)
            assert streaks.present(after, day) == after["solved"] > 0
            found += evenings(number + 1, after, wasted + (not is_fresh))
        return found

    wasted = evenings(0, {}, 0)
    assert (len(wasted), max(wasted)) == (16_384, 1)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_fourteen_evenings_in_new_york_are_one_streak(club):
    random, midnight = Random(1), club.now // DAY * DAY
    for person in range(1, 9):
        for evening in range(14):
            club.now = midnight + evening * DAY + random.uniform(-1800, 5400)  # 18:30 to 20:30 in winter.
            solve(club, club.private(person, "daily"), person)
        tally = club.export(person)["tallies"]["daily"]
        assert tally["solved"] == tally["streak"] >= 13


def test_deleting_ones_data_is_no_second_go(club):
    failed = lose(club, club.private(ANN, "daily", guild=GUILD))
    club.forget(ANN)
    assert solve(club, club.private(ANN, "daily", guild=GUILD)).kind == "practice"
    club.now += DAY
    assert club.private(ANN, "practice", date=failed.mode.date).kind == "practice"
    assert not club.leaderboard(ANN, "daily").rows and club.private(ANN, "daily").kind == "daily"


def test_a_puzzle_under_way_counts_until_the_end_of_the_next_day(club):
    table = club.private(ANN, "daily")
    club.now += DAY
    lose(club, table)
    assert (again(club).id, club.draw(table.id).number) == (table.id, 2)
    club.now += DAY
    with pytest.raises(Refused, match="day over"):
        club.move(ANN, "stay")
    assert club.private(ANN, "daily").id != table.id and len(club.run(store.private_to, ANN)) == 1


def test_words_go_to_the_game_that_was_last_opened_or_played(club, rig):
    rig([1] * 40)
    hand, puzzle = club.private(ANN), club.private(ANN, "daily")
    assert club.run(finding.current_table, club.request(ANN)).id == puzzle.id
    tap = club.request(ANN, in_dm=True, via=Click("hit", hand.id, hand.step))
    assert club.run(moves.play, tap, "hit").board_state.due
    club.draw(hand.id)
    assert club.move(ANN, "hit", **TYPED).id == hand.id
    assert club.private(ANN, "daily").id == puzzle.id
    assert club.run(moves.quit_game, club.request(ANN, **TYPED)).view.id == puzzle.id
    with pytest.raises(Refused, match="put aside"):
        club.move(ANN, "hit", **TYPED)
    assert club.private(ANN).id == hand.id
    assert not club.move(ANN, "stay", **TYPED).open
    with pytest.raises(Refused, match="move of another game"):
        club.move(ANN, "stay", **TYPED)
    assert solve(club, club.private(ANN, "daily")).number == 1


def test_a_server_sees_only_those_who_asked_there(club):
    table = solve(club, club.private(ANN, "daily"))
    for person in (ANN, BOB):
        club.private(person, "daily", guild=GUILD)
    club.private(CY, "daily", guild=GUILD + 1)
    that_day = GUILD, table.mode.date.toordinal(), "daily"

    def seen_by(person, **where):
        entries = club.run(days_entries.in_server_if_allowed, Members(), club.request(person, **where), *that_day)
        return [entry.name for entry in entries]

    assert seen_by(CY) == seen_by(ANN, guild=None) == ["Annabel", "Roberto"]
    with pytest.raises(Refused):
        seen_by(CY, guild=None)
    club.block(BOB)
    club.forget(ANN)
    assert seen_by(CY) == [] and str(ANN) not in repr(club.dump())
    club.run(prune, club.now + DAY, 99)
    assert {entry["user_id"] for entry in club.dump()["entries"]} == {BOB, CY}  # Yesterday's can still be finished.
    club.run(prune, club.now + 2 * DAY, 99)
    assert not club.dump()["entries"]
    assert [table["server"] for table in club.export(BOB)["tables"]] == [str(GUILD)]  # Its board still names it.


@pytest.mark.parametrize("by_button", [True, False])
def test_a_move_meant_for_a_game_that_has_just_ended_is_not_played_at_the_one_behind_it(club, rig, by_button):
    rig([1] * 40)
    puzzle, hand = club.private(ANN, "daily"), club.private(ANN)
    assert not club.move(ANN, "stay", via=Click("stay", hand.id, hand.step) if by_button else Via.COMMAND).open
    club.draw(puzzle.id)
    with pytest.raises(Refused, match="move of another game"):
        club.move(ANN, "stay")
    assert again(club).kind == "blackjack" and not club.draw(puzzle.id).moves


def test_a_word_is_not_played_at_a_puzzle_that_is_out_of_sight_behind_another_game(club, rig):
    rig([1] * 40)
    club.private(ANN)
    club.private(ANN, "daily")
    with pytest.raises(Refused, match="unseen"):
        club.move(ANN, "hit", room=ROOM + 1, **TYPED)


def test_a_solve_counts_once_in_each_server_where_it_was_opened_before_or_after(club):
    table = club.private(ANN, "daily", guild=GUILD + 1)
    club.now += 75
    lose(club, table)
    solve(club, again(club))
    for _ in range(2):
        club.private(ANN, "daily", guild=GUILD)
    solve(club, club.private(BOB, "daily", guild=GUILD), BOB)
    ranked = [(row.name, row.wins, row.played) for _, row in club.leaderboard(ANN, "daily", "week").rows]
    assert ranked == [("Roberto", 1, 1), ("Annabel", 1, 2)]
    export = club.export(ANN)
    assert [(day.get("tries"), day.get("seconds")) for day in export["recent_days"]] == [(None, None), (2, 75), (2, 75)]
    assert [row["days_solved"] for row in export["puzzle_standings"]] == [1] * 6 and not export["standings"]
    club.forget(ANN)
    assert str(ANN) not in repr(club.dump())


def test_practice_has_endless_tries_and_touches_nothing(club, rig):
    rig([2, 3, 9, 9])
    hand, puzzle = club.private(ANN), club.private(ANN, "daily", guild=GUILD)
    before = {name: rows for name, rows in club.dump().items() if name not in ("tables", "seats", "events", "focus")}
    first = club.private(ANN, "practice", guild=GUILD, date=datetime.date(2026, 5, 4))
    table = club.private(ANN, "practice", guild=GUILD)
    for _ in range(4):
        lose(club, table)
        table = again(club)
    assert solve(club, table).number == 5 and not club.draw(first.id).open
    assert before.items() <= club.dump().items()
    assert (club.draw(hand.id).state, club.draw(puzzle.id).state) == (hand.state, puzzle.state)


def test_a_day_that_can_still_count_is_not_practice(club):
    table = club.private(ANN, "daily")
    with pytest.raises(Refused, match="not yet past"):
        club.private(ANN, "practice", date=table.mode.date + datetime.timedelta(days=1))
    for _ in range(2):
        assert club.private(ANN, "practice", date=table.mode.date).id == table.id
        club.now += DAY / 1.5
    assert club.private(BOB, "practice", date=table.mode.date).kind == "daily"
    club.now += DAY
    assert club.private(CY, "practice", date=table.mode.date).kind == "practice"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2026-3-4", "2026-03-04"),
        (" 25/12/2025", "2025-12-25"),
        ("12/25/2025", "2025-12-25"),
        ("Yesterday", "2026-12-28"),
        ("3/4/2026", "ambiguous"),
        ("2026-02-30", "unreadable"),
        ("0000-01-01", "unreadable"),
        ("last week", "unreadable"),
    ],
)
def test_dates(typed, read):
    try:
        assert str(daily.read_date(typed, datetime.date(2026, 12, 29))) == read
    except Refused as illegal:
        assert str(illegal) == read


def test_a_loss_never_sends_the_next_try_down_a_dead_end():
    day = datetime.date(2026, 12, 21)
    attempt = rules.start(day, shoes.shoe(day))
    for word in ("hit", "hit", "stay", "hit", "stay"):
        attempt = rules.play(attempt, rules.Action(word))
    assert screens.where_it_went_wrong(attempt, ENGLISH).startswith("An earlier hand")
    assert screens.first_wrong_move(attempt, ENGLISH).startswith("In hand 1, you should have hit on 17.")


def test_a_puzzle_counts_once_though_a_clock_that_ran_ahead_pruned_its_entry(club):
    solve(club, club.private(ANN, "daily", guild=GUILD))
    begun = club.private(BOB, "daily")
    club.run(prune, club.now + 40 * 86_400, 100)
    assert club.private(ANN, "daily", guild=GUILD).kind == "practice" and club.private(BOB, "daily").id == begun.id
