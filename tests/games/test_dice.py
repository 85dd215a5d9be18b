import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.dice import COMPETITION, advice
from bot.games.dice import rules as dice
from bot.games.dice.rules import Action, Order
from bot.games.moves import By, Move
from bot.results import records
from bot.results.records import Record


def played(script, seats=2, goal=21, order="free"):
    """`0:5` is seat 0 rolling a 5; `1:stand` and `1:leave` are what they say."""
    game = dice.start(seats, goal, Order(order))
    for seat, move in (step.split(":") for step in script.split()):
        game = dice.play(game, int(seat), Action("roll" if move.isdigit() else move), lambda *_, face=move: int(face))
    return game


@pytest.mark.parametrize(
    ("script", "statuses"),
    [
        ("0:3 1:stand 0:stand 1:4 0:stand 1:stand", "LW"),  # Standing is for one round.
        ("0:3 1:3 0:stand 1:stand", "WW"),
        ("0:6 1:6", "WW"),  # Nobody can roll.
        ("0:5 1:5 0:2 1:2", "LL"),
        ("0:6 1:1 1:1", "AA"),  # At the goal: active, and not waited for.
        ("0:5 1:1 0:5", "LA"),
        ("0:5 1:1 0:leave 1:stand", "LW"),
        ("0:5 0:leave 1:stand", "LA"),  # The leaver's roll still brings another round.
    ],
)
def test_statuses_at_goal_6(script, statuses):
    game = played(script, goal=6)
    assert game.statuses == statuses and game.over == ("A" not in statuses)


@pytest.mark.parametrize("script", ["0:stand 1:stand", "0:leave 1:stand", "0:leave 1:leave"])
def test_a_game_without_a_roll_is_void(script):
    assert played(script).void and not played(script).winners


@pytest.mark.parametrize(
    ("script", "order", "reason"),
    [
        ("0:1 0:1", "free", "already moved"),
        ("1:1", "seats", "not your turn"),
        ("0:6 1:1 0:1", "free", "goal already reached"),
        ("0:5 1:1 0:5 1:1 0:1", "free", "goal already exceeded"),
        ("0:leave 0:1", "free", "already out"),
        ("0:stand 1:stand 0:1", "free", "game over"),
    ],
)
def test_refusals(script, order, reason):
    with pytest.raises(Refused, match=reason):
        played(script, goal=6, order=order)


@pytest.mark.parametrize(
    ("totals", "rolls"),
    [((15, 3), "cautious chaser auto"), ((17, 3), "cautious chaser"), ((18, 19), "chaser auto"), ((18, 22), "")],
)
def test_advisers(totals, rolls):
    game = dice.Dice(21, "free", tuple(dice.Seat((total,)) for total in totals))
    assert [name for name in ("cautious", "chaser", "auto") if getattr(advice, name)(game, 0)] == rolls.split()


@given(st.integers(1, 25), st.integers(1, 40), st.sampled_from(Order), st.randoms(use_true_random=True))
def test_any_playout_ends_by_the_rules_and_replays(seats, goal, order, random):
    game, moves, seed = dice.start(seats, goal, order), [], str(random.random())
    while not game.over:
        assert "W" not in game.statuses and game.round <= seats * goal + 1
        seat, [action] = random.choice(game.to_move), random.choices(list(Action), [20, 8, 1])
        game = dice.play(game, seat, action, draw := chance.Recorder(seed))
        moves.append(Move(seat, action, draw.drawn, By.PLAYER))
    safe = {n: seat.total for n, seat in enumerate(game.seats) if seat.total <= goal and not seat.left}
    assert game.void or game.winners == [n for n, total in safe.items() if total == max(safe.values())]
    for n, seat in enumerate(game.seats):  # Whatever the order of moves.
        assert list(seat.dice) == [chance.draw(seed, n, k, 6) for k in range(len(seat.dice))]
    if seats > 1:
        record = Record(COMPETITION, dice.Rules(goal, order), seats, seed, moves, game, game.outcome)
        assert records.verify(record.json(), GAMES) == record
