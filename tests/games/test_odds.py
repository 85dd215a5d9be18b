"""The published figures, reached by the solvers and, independently, by playing the real rules."""

import itertools
import random
from functools import cache

import pytest
from msgspec.structs import replace

from bot.games.blackjack import odds as blackjack_odds
from bot.games.blackjack import rules as blackjack
from bot.games.blackjack.rules import Hand
from bot.games.dice import advice, solver
from bot.games.dice import odds as dice_odds
from bot.games.dice import rules as dice
from bot.games.dice.advice import cautious, chaser, perfect
from bot.games.dice.rules import Action, Dice, Order, Seat

HANDS = {15: 0.470589, 16: 0.437127, 17: 0.410621}
POSITIONS = [
    (12, 5, 0.152528, 0.483568),
    (16, 4, 0.383411, 0.330154),
    (16, 10, 0.227475, 0.278971),
    (20, 10, 0.742492, 0.079204),
]
DUELS = [
    (cautious, cautious, 0.48972),
    (cautious, chaser, 0.42411),
    (chaser, cautious, 0.55532),
    (chaser, chaser, 0.48972),
]


def near(chance, games):
    return pytest.approx(chance, abs=4 * (chance * (1 - chance) / games) ** 0.5)


def finish(hand, action, draw):
    while not (hand := blackjack.play(hand, blackjack.Action(action), draw)).over:
        chances = blackjack_odds.chances(hand.total, hand.dealer[0], hand.dealer_stands)
        action = max(chances, key=chances.get)
    return hand.won


def fair(seed):
    source = random.Random(seed)
    return lambda seat, number, sides: source.randint(1, sides)


@pytest.mark.parametrize(("stands", "win"), HANDS.items())
def test_a_hand_with_best_play(stands, win):
    assert round(blackjack_odds.before_the_deal(stands), 6) == win
    draw = fair(stands)
    assert sum(finish(Hand(stands), "deal", draw) for _ in range(40_000)) / 40_000 == near(win, 40_000)


@pytest.mark.parametrize(("total", "shown", "stay", "hit"), POSITIONS)
def test_a_position(total, shown, stay, hit):
    draw = fair(total)
    for action, win in (("stay", stay), ("hit", hit)):
        assert round(blackjack_odds.chances(total, shown, 15)[action], 6) == win
        hands = (Hand(15, (total,), (shown, draw(0, 0, 11))) for _ in range(15_000))
        assert sum(finish(hand, action, draw) for hand in hands) / 15_000 == near(win, 15_000)


def test_best_play_stays_from_16_against_3_4_or_5_and_otherwise_from_17():
    for total, shown in itertools.product(range(2, 21), range(1, 12)):
        stays = blackjack_odds.stay(total, shown, 15) > blackjack_odds.hit(total, shown, 15)
        assert stays == (total >= (16 if shown in (3, 4, 5) else 17))


def shares(game):
    return [(seat in game.leaders) / max(len(game.leaders), 1) for seat in range(len(game.seats))]


def exhaustive(*players):
    """Every seat's exact share, by walking the real rules. A player of None takes its best move."""

    @cache
    def value(game):
        if game.over:
            return shares(game)
        seat = game.to_move[0]
        if players[seat]:
            return after(game, seat, advice.move(players[seat], game, seat))
        roll, stand = after(game, seat, "roll"), after(game, seat, "stand")
        return roll if roll[seat] > stand[seat] + 1e-12 else stand

    def after(game, seat, action):
        games = [
            dice.play(game, seat, Action(action), lambda *_, f=f: f) for f in range(1, 7 if action == "roll" else 2)
        ]
        merged = [tuple(Seat((s.total,) * bool(s.dice), s.move) for s in g.seats) for g in games]
        values = [value(replace(g, round=1, seats=seats)) for g, seats in zip(games, merged, strict=True)]
        return [sum(column) / len(values) for column in zip(*values, strict=True)]

    return value, after


@pytest.mark.parametrize(
    ("player", "rival", "share"), [*DUELS, (None, cautious, 0.57589), (None, chaser, 0.51028), (None, None, 0.5)]
)
def test_a_duel_from_either_seat(player, rival, share):
    start = dice.start(2, 21, Order.SEATS)
    assert round(exhaustive(player, rival)[0](start)[0], 5) == share
    assert round(exhaustive(rival, player)[0](start)[1], 5) == share


@pytest.mark.parametrize(
    ("rival", "its_share", "share"), [(cautious, 0.42411, 0.57589), (chaser, 0.48972, 0.51028), (perfect, 0.5, 0.5)]
)
def test_the_perfect_player(rival, its_share, share):
    start = dice.start(2, 21, Order.SEATS)
    assert [round(part, 5) for part in exhaustive(rival, perfect)[0](start)] == [its_share, share]
    assert round(exhaustive(perfect, rival)[0](start)[1], 5) == its_share and perfect(start, 0)


@pytest.mark.parametrize(("player", "rival", "share"), [*DUELS, (perfect, cautious, 0.57589)])
def test_simulated_duels(player, rival, share):
    draw, won = fair(1), 0
    for _ in range(4000):
        game = dice.start(2, 21, Order.SEATS)
        while not game.over:
            seat = game.to_move[0]
            game = dice.play(game, seat, advice.move((rival, player)[seat], game, seat), draw)
        won += shares(game)[1]
    assert won / 4000 == near(share, 4000)


@pytest.mark.parametrize(("seats", "goal", "small"), [(2, 30, solver.SMALL), (3, 8, solver.SMALL), (3, 8, 0)])
def test_the_solver_agrees_with_a_walk_of_the_rules_everywhere(seats, goal, small, monkeypatch):
    monkeypatch.setattr(solver, "SMALL", small)
    monkeypatch.setattr(solver, "_solved", {})
    _, after = exhaustive(*[None] * seats)
    for totals, mover, move in itertools.product(
        itertools.product(range(goal + 2), repeat=seats), range(seats), (Action.ROLL, Action.STAND)
    ):
        game = Dice(goal, Order.SEATS, tuple(Seat((t,), move if n < mover else None) for n, t in enumerate(totals)))
        if totals[mover] < goal:
            walked = {action: after(game, mover, action)[mover] for action in ("roll", "stand")}
            assert dice_odds.chances(game, mover) == pytest.approx(walked, abs=1e-9)


def test_the_largest_table_is_solved_and_a_fourth_player_is_not():
    assert dice_odds.before_the_start(3, 100) == pytest.approx([1 / 3] * 3)
    assert dice_odds.chances(dice.start(4), 0) is None
