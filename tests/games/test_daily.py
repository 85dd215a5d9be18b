import datetime
import io
import json
from datetime import date

import pytest
from msgspec.structs import replace

from benchmarks.puzzles import check, explore
from bot.cli.main import main
from bot.games.daily import DAILY, rules, shoes, solver, streaks
from bot.games.daily.rules import Action

MONDAY = date(2026, 12, 21)
REFERENCE = (9, 11, 11, 8, 1, 5, 2, 11, 9, 11, 6, 7, 11, 11, 10)
PINNED = {
    "2026-01-01": "1 5 1 1 1 9 11 11 7 8 4 6 1 5 1 5 8 1 8 4 8 10 9 2 3 6 7 9",
    "2026-12-21": "4 5 2 1 2 6 3 4 6 10 2 6 5 3 8 3 4 10 8 4 2 11 4 1 5",
    "2026-12-25": "2 3 11 2 2 9 2 10 2 7 2 11 3 1 8 3 3 7 5 4 8 5 6 2 2 9 2 5 5 6",
    "2026-12-26": "11 8 10 6 6 1 8 4 9 3 10 3 11 11 1 3 6 8 7 6 2 8 11 7 5 9 9",
    "2028-02-29": "4 4 5 4 10 2 1 5 2 8 9 11 4 2 5 11 6 7 7 6",
    "2035-12-30": "11 6 7 6 3 11 2 8 6 11 4 6 3 11 10 2 8 1 6 4 2 10 8 9 2 2 7 6 5 9",
}


def after(words, shoe=REFERENCE):
    attempt = rules.start(MONDAY, shoe)
    for word in words.split():
        attempt = rules.play(attempt, Action(word))
    return attempt


def test_the_reference_shoe():
    solved = after("stay hit stay stay")
    assert solved.solved and (solved.finished[0].total, sum(solved.finished[0].dealer)) == (20, 19)
    assert all(sum(hand.dealer) > 21 for hand in solved.finished[1:])
    for words, won, cards, dealer in (("hit", 1, (5, 2), (11, 9)), ("stay stay", 2, (11, 6), (7, 11))):
        stuck = after(words)
        assert (stuck.won, stuck.hand.cards, stuck.hand.dealer) == (won, cards, dealer)
        assert not solver.winning_ways((*REFERENCE, *[11] * 9)[stuck.position :])


def test_a_lost_hand_ends_the_try_and_a_hand_can_end_on_the_deal():
    assert after("hit stay").hand is None and not after("hit stay").solved
    dealt = after("", (10, 11, 9, 9, 11, 11, 5, 5))
    assert (dealt.won, len(dealt.finished), dealt.hand) == (1, 2, None)


@pytest.mark.parametrize("day", PINNED)
def test_a_released_shoe_never_changes(day):
    assert " ".join(map(str, shoes.shoe(date.fromisoformat(day)))) == PINNED[day]


@pytest.mark.parametrize("days", range(0, 3650, 170))
def test_another_solver_finds_the_same_one_solution_and_the_rules_agree(days):
    day = MONDAY + datetime.timedelta(days)
    shoe, solutions, _, guess, _ = check(day)
    hands = rules.HANDS[day.weekday()]
    assert solutions == 1 and guess == pytest.approx(solver.chance_by_guessing(shoe, hands))
    for hits, solved, used, _ in explore(shoe, hands):
        attempt = rules.start(day, shoe)
        for number, count in enumerate(hits):
            for _ in range(count):
                attempt = rules.play(attempt, Action.HIT)
            if len(attempt.finished) == number:
                attempt = rules.play(attempt, Action.STAY)
        assert (attempt.hand, attempt.solved, attempt.position) == (None, solved, used)


@pytest.mark.parametrize(
    ("days", "streak", "longest"),
    [("1 2 3", 3, 3), ("1 2 4", 1, 2), ("1 2 4 3", 4, 4), ("1 4 3", 2, 2), ("2 1 4 3", 4, 4)],
)
def test_a_streak_is_the_same_in_whichever_order_two_days_are_solved(days, streak, longest):
    counts, solved = {}, after("stay hit stay stay")
    for day in map(int, days.split()):
        counts = DAILY.count(counts, replace(solved, date=date(2027, 1, day)), 0)
    last = date(2027, 1, max(map(int, days.split())))
    assert (streaks.present(counts, last + datetime.timedelta(1)), counts["longest_streak"]) == (streak, longest)
    assert streaks.present(counts, last + datetime.timedelta(2)) == streak
    assert streaks.present(counts, last + datetime.timedelta(3)) == 0
    failed = streaks.with_finished(counts, last + datetime.timedelta(1))
    assert streaks.present(failed, last + datetime.timedelta(1)) == 0


@pytest.mark.parametrize(
    ("typed", "solved", "taken"),
    [
        ("stay HIT stay stand", True, 1),
        ("hit stay again stay hit stay stay", True, 2),
        ("hit stay " * 3, False, 3),
        ("hit stay", False, 1),
        ("quit", False, 1),
    ],
)
def test_the_terminal(typed, solved, taken, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed.strip().replace(" ", "\n") + "\n"))
    assert main(["daily", "--date", str(MONDAY), "--draws", ",".join(map(str, REFERENCE)), "--json"]) == 0
    result = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert result == {"date": str(MONDAY), "shoe": list(REFERENCE), "hands": 3, "solved": solved, "tries": taken}


@pytest.mark.parametrize("day", ["2026-02-30", "tomorrow", "25/12/2026", ""])
def test_a_bad_date_is_named(day, capsys):
    with pytest.raises(SystemExit):
        main(["daily", "--date", day])
    assert f"{day!r} is not a date. Write YYYY-MM-DD" in capsys.readouterr().err
