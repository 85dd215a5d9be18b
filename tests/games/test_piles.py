import json
from itertools import product

import pytest

from bot.cli.main import main
from bot.errors import Refused
from bot.games import chance
from bot.games.piles import odds, rules
from bot.games.piles.rules import Action, Run


@pytest.mark.parametrize(
    ("dice", "typed", "piles", "score"),
    [
        ("2,4,5,6,6,5,4,6,3", "c d b a roll a stand", [21, 18, 21, 21], 16),
        ("6,6,6,6,6,5,3,4,2", "A b C d roll d stand", [22, 21, 19, 22], 7),
        ("5,5,5,5,6,6,6,3,3", "a b c roll", [21, 21, 21, 21], 20),
    ],
)
def test_the_reference_runs(dice, typed, piles, score, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda *_, words=iter(typed.split()): next(words))  # noqa: B008
    assert main(["piles", "--draws", dice, "--json"]) == 0
    result = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (result["piles"], result["score"]) == (piles, score)


def test_what_best_play_expects():
    assert len(odds.solve()) == 1365
    assert odds.before_the_deal() == pytest.approx(15.273332, abs=1e-6)
    assert odds.expected((12, 14, 15, 16)) == pytest.approx(15.4114, abs=1e-4)


@pytest.mark.parametrize(
    ("piles", "die", "expected"),
    [
        ((12, 14, 15, 16), 1, {"a": 15.3776, "b": 15.4634, "c": 14.7378, "d": 15.2009}),
        ((17, 18, 19, 20), 5, {"a": 7.3410, "b": 8.1139, "c": 8.1489, "d": 7.6624}),
        ((18, 21, 21, 21), None, {"stand": 16, "roll": 16.6667}),
        ((19, 20, 21, 21), None, {"stand": 15, "roll": 14.5}),
    ],
)
def test_the_reference_choices(piles, die, expected):
    assert odds.choices(Run(piles, die=die)) == pytest.approx(expected, abs=1e-4)


def test_the_solver_agrees_with_the_rules_at_every_end_of_a_run():
    def value(run):
        if run.over:
            return run.score
        if run.die:
            return max(value(rules.play(run, rules.ONTO[pile], None)) for pile in run.open)
        rolling = sum(value(rules.play(run, Action.ROLL, chance.listed([die]))) for die in range(1, 7)) / 6
        return max(rolling, run.score) if rules.may_stand(run.piles) else rolling

    for first, second in product(range(17, 23), range(19, 21)):
        piles = (first, second, 21, 24)
        assert odds.expected(piles) == pytest.approx(value(Run(piles)))


@pytest.mark.parametrize(
    ("run", "action", "why"),
    [
        (Run((21, 14, 15, 16), die=3), "a", "pile is closed"),
        (Run((23, 14, 15, 16), die=3), "a", "pile is closed"),
        (Run((18, 18, 18, 18), die=3), "stand", "die is waiting"),
        (Run((18, 18, 18, 18), die=3), "roll", "die is waiting"),
        (Run((18, 18, 18, 18)), "b", "no die to place"),
        (Run((18, 18, 18, 18), stood=True), "roll", "game over"),
    ],
)
def test_a_move_that_is_none_is_refused(run, action, why):
    with pytest.raises(Refused, match=why):
        rules.play(run, Action(action), None)
