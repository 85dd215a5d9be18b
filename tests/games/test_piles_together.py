"""The rules of Piles together."""

from functools import cache
from itertools import product
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refused
from bot.games import chance
from bot.games.piles import rules as alone
from bot.games.piles.rules import Run
from bot.games.piles.together import PILES_TOGETHER, rules
from bot.games.piles.together.rules import Action, Stage
from bot.tables.table import STEPS_A_GAME

CHOICES = [*rules.ONTO, Action.ROLL, Action.STAND]


def with_forced_moves(game, draw):
    while forced := [(seat, move) for seat in game.waiting if (move := rules.forced_move(game, seat))]:
        game = rules.play(game, *forced[0], draw)
    return game


def is_legal(game, seat, action):
    try:
        rules.play(game, seat, action, lambda *_: 1)
    except Refused:
        return False
    return True


def test_the_reference_case():
    draw = chance.listed([2, 4, 5, 6, 5, 5, 6, 1, 6, 5, 4, 6, 3])
    typed = [["c", "d", "b", "a", "roll", "a", "stand"], ["a", "c", "b", "d", "d", "stand"]]
    game, asked = with_forced_moves(rules.start(2), draw), []
    assert [run.piles for run in game.runs] == [(12, 14, 15, 16), (15, 15, 16, 11)]
    while game.waiting:
        if game.stage is Stage.ROLL_OR_STAND:
            asked.append((len(game.dice), game.waiting))
        for seat in game.waiting:
            game = rules.play(game, seat, Action(typed[seat].pop(0)), draw)
        game = with_forced_moves(game, draw)
    assert typed == [[], []] and asked == [(4, (0,)), (5, (0, 1))]
    assert PILES_TOGETHER.result(game, game.outcome) == {
        "piles": [[21, 18, 21, 21], [21, 19, 21, 20]],
        "scores": [16, 15],
        "statuses": "WL",
    }


@given(st.integers(2, 25), st.integers())
def test_each_seats_game_is_exactly_a_run_of_piles_on_the_same_dice(seats, seed):
    """Each seat's run is played alone beside it. The two must allow the same choices, whatever the others do."""
    random, draw = Random(seed), chance.seeded(str(seed))
    game, steps = with_forced_moves(rules.start(seats), draw), []
    dice = [draw(0, 4 + number, 6) for number in range(41)]
    own = [chance.listed([*(draw(seat, number, 6) for number in range(4)), *dice]) for seat in range(seats)]

    def up_to_a_choice(run, seat):
        while not run.over and (move := alone.unasked_move(run)):
            run = alone.play(run, move, own[seat])
        return run

    def choices_alone(run):
        return [rules.ONTO[pile] for pile in run.open] if run.die else [Action.ROLL, Action.STAND]

    runs = [up_to_a_choice(Run(), seat) for seat in range(seats)]
    while game.waiting:
        steps.append(PILES_TOGETHER.step(game))
        seat, bystander = random.choice(game.waiting), random.randrange(seats)
        if random.random() < 0.01 and bystander not in game.left:
            game = with_forced_moves(rules.play(game, bystander, Action.LEAVE, draw), draw)
            continue
        assert bystander in game.waiting or not any(is_legal(game, bystander, move) for move in CHOICES)
        assert game.runs[seat] == runs[seat]
        assert [move for move in Action if move != "leave" and is_legal(game, seat, move)] == choices_alone(runs[seat])
        move = random.choice(choices_alone(runs[seat]))
        runs[seat] = up_to_a_choice(alone.play(runs[seat], alone.Action(move), own[seat]), seat)
        game = with_forced_moves(rules.play(game, seat, move, draw), draw)
    stayed = [seat for seat in range(seats) if seat not in game.left]
    assert all(runs[seat].over and game.runs[seat] == runs[seat] for seat in stayed)
    assert game.outcome.scores == tuple(run.score if seat in stayed else None for seat, run in enumerate(runs))
    assert list(game.dice) == dice[: len(game.dice)] and steps == sorted(steps)


def test_no_die_is_drawn_until_the_last_stand_is_chosen():
    drawn = []

    def draw(seat, number, sides):
        drawn.append(number)
        return 6 if number < 4 else 2

    game = with_forced_moves(rules.start(3), draw)
    for pile, seat in product(rules.ONTO, range(3)):
        game = with_forced_moves(rules.play(game, seat, pile, draw), draw)
    before = list(drawn)
    for seat in (2, 0):
        game = with_forced_moves(rules.play(game, seat, Action.ROLL, draw), draw)
    assert (game.stage, drawn) == (Stage.ROLL_OR_STAND, before) and not any(run.die for run in game.runs)
    game = with_forced_moves(rules.play(game, 1, Action.STAND, draw), draw)
    assert [run.die for run in game.runs] == [2, None, 2]


def test_the_longest_game_stays_within_its_steps():
    game = rules.start(2)
    while (game := with_forced_moves(game, lambda *_: 1)).waiting:
        run = game.runs[seat := game.waiting[0]]
        game = rules.play(game, seat, rules.missed_move(run) if run.die else Action.ROLL, None)
    assert len(game.dice) == 40 and PILES_TOGETHER.step(game) < STEPS_A_GAME and game.outcome.winners == [0, 1]


@pytest.mark.parametrize(
    ("piles", "die", "computer", "missed"),
    [
        ((12, 16, 17, 14), 4, "c", "a"),
        ((12, 16, 18, 14), 4, "b", "a"),
        ((21, 14, 19, 14), 4, "b", "b"),
        ((22, 20, 19, 21), 6, "c", "c"),
        ((18, 21, 20, 19), None, "roll", "stand"),
        ((19, 21, 20, 19), None, "stand", "stand"),
    ],
)
def test_the_moves_of_a_computer_and_of_someone_who_is_away(piles, die, computer, missed):
    assert (rules.computers_move(Run(piles, die=die)), rules.missed_move(Run(piles, die=die))) == (computer, missed)


def test_a_computer_expects_14_229022_points_a_game():
    @cache
    def expected(piles):
        run = Run(piles)
        if run.over or (alone.may_stand(piles) and rules.computers_move(run) is Action.STAND):
            return run.score
        rolled = [Run(piles, die=die) for die in range(1, 7)]
        after = [alone.play(each, alone.Action(rules.computers_move(each)), None) for each in rolled]
        return fmean(expected(tuple(sorted(each.piles))) for each in after)

    deals = product(range(11, 17), repeat=4)
    assert fmean(expected(tuple(sorted(deal))) for deal in deals) == pytest.approx(14.229022, abs=5e-7)
