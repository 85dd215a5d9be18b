"""What a run's board and its result show, and why they say that a move was better."""

from itertools import combinations_with_replacement

import pytest

from bot.games import art
from bot.games.piles import advice, odds
from bot.games.piles.odds import Mistake
from bot.games.piles.rules import Action, Run, may_stand
from bot.i18n import ENGLISH
from bot.screen import GOLD, Banner, Row
from tests.boards.test_screens import board, shown
from tests.croupier import ANN
from tests.golden.piles import SEVEN, SIXTEEN, TWENTY

on_sqlite = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def run_of(club, rig, dice, typed):
    rig(dice)
    club.now += 86_400
    table = club.private(ANN, "piles")
    for word in typed.split():
        table = club.move(ANN, word)
    return board(table)


@on_sqlite
def test_each_open_pile_shows_the_room_that_it_has_left(club, rig):
    rows = shown(run_of(club, rig, SIXTEEN, "c d")).replace("\u00a0", " ").splitlines()[1:5]
    assert rows == [
        "` A 12` `█░░░░░░░░░` needs 9",
        "` B 14` `███░░░░░░░` needs 7",
        "` C 21` ⭐ 5 points",
        "` D 21` ⭐ 5 points",
    ]


@on_sqlite
def test_a_20_a_new_best_and_a_flawless_run_are_triumphs_and_nothing_else_is(club, rig):
    def triumphs(screen):
        signs = "".join(sign for sign in "🌟🏅💎" if sign in shown(screen))
        assert bool(signs) == isinstance(screen.blocks[0], Banner) == (screen.colour == GOLD)
        return signs

    seven = SEVEN, "a b c d roll d stand"
    assert triumphs(run_of(club, rig, *seven)) == triumphs(run_of(club, rig, *seven)) == ""
    assert triumphs(run_of(club, rig, SIXTEEN, "c d b a stand")) == "🏅"
    assert triumphs(run_of(club, rig, TWENTY, "a b c roll")) == "🌟🏅💎"
    by_luck = run_of(club, rig, [5, 5, 5, 6, 5, 6, 6, 5, 1], "a b c d roll")
    assert triumphs(by_luck) == "🌟" and "💡" not in shown(by_luck)


@on_sqlite
def test_the_next_run_is_in_the_last_row_where_no_move_was(club, rig):
    rows = [block for block in run_of(club, rig, TWENTY, "a b c roll").blocks if isinstance(block, Row)]
    assert [button.label for button in rows[0].buttons] == ["Review", "Share", "Rules"]
    assert rows[-1].buttons[0].label in ("Next run", "Practice")


def mistake(piles, die, made):
    position = Run(piles, die=die)
    values, best = odds.choices(position), odds.best_move(position)
    return Mistake(position, Action(made), best, values[best] - values[made])


@pytest.mark.parametrize(
    ("piles", "die", "made", "lesson"),
    [
        ((17, 15, 15, 16), 5, "a", "The 5 belonged on D 16, not A 17. That makes 21."),
        ((12, 20, 21, 21), 3, "b", "The 3 belonged on A 12, not B 20. That keeps B from going over 21."),
        ((18, 20, 21, 21), 5, "b", "The 5 belonged on A 18, not B 20. Either goes over 21, and A has fewer points to"),
        ((12, 15, 21, 21), 4, "b", "The 4 belonged on A 12, not B 15. Then a 6 makes 21 on B."),
        ((12, 14, 15, 16), 1, "c", "The 1 belonged on B 14, not C 15. Then a 6 makes 21 on C."),
        ((12, 14, 15, 16), 1, "a", "The 1 belonged on B 14, not A 12. That is worth 0.1 more points on average."),
        ((18, 21, 21, 21), None, "stand", "At 18 21 21 21, rolling was better. A pile on 18 has more to gain"),
        ((19, 20, 21, 21), None, "roll", "At 19 20 21 21, standing was better. With no pile on 18"),
    ],
)
def test_a_lesson_gives_a_simple_reason_or_else_the_cost(piles, die, made, lesson):
    told = art.draw(advice.lesson(mistake(piles, die, made), ENGLISH), {})
    assert told.replace("`", "").replace("\u00a0", " ").startswith(lesson)


def test_a_reason_never_holds_for_the_worse_move_too():
    """For every mistake there can be, the reason is one that the two moves, swapped round, would not get."""
    with_a_reason = mistakes = 0
    for piles in combinations_with_replacement(range(11, 23), 4):
        if min(piles) >= 21:
            continue
        if may_stand(piles):
            assert (odds.best_move(Run(piles)) is Action.ROLL) == (18 in piles)
        for die in odds.FACES:
            for made in odds.choices(Run(piles, die=die)):
                if (each := mistake(piles, die, made)).cost > odds.EVEN:
                    reason, mistakes = advice.reason(each, ENGLISH), mistakes + 1
                    with_a_reason += bool(reason)
                    assert not reason or reason != advice.reason(each._replace(made=each.best, best=each.made), ENGLISH)
    assert with_a_reason > mistakes / 2
