import copy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.games import blackjack_odds, chance, dice, record
from bot.games.blackjack import Hand
from bot.games.record import Move
from bot.games.review import WIN, chances, review


def playout(game, seed, choose):
    moves = []
    while not game.over:
        if isinstance(game, Hand):
            seat, action = 0, choose(["hit", "stay"]) if moves else "deal"
        else:
            seat, action = game.to_move[0], choose(["roll", "roll", "stand"]) if moves else "roll"
        game, draws = record.play(game, seat, action, chance.seeded(seed))
        moves.append(Move(seat, action, draws))
    return record.make(game, seed, moves)


@given(st.randoms(use_true_random=True))
def test_luck_is_exactly_what_the_cards_did(random):
    """Luck is reported as the remainder. Here it is summed on its own, draw by draw."""
    finished = playout(Hand(15), str(random.random()), random.choice)
    verdict = review(finished, [0])[0]
    luck, before = 0, blackjack_odds.before_the_deal(15)
    for position, move, _ in verdict.decisions:
        luck += max(chances(position, 0).values()) - before
        before = chances(position, 0)[move.action]
    luck += verdict.share / WIN - before
    assert verdict.luck / WIN == pytest.approx(luck, abs=1e-5)
    assert verdict.expected - verdict.cost + verdict.luck == verdict.share


@pytest.mark.parametrize("start", [Hand(15), dice.start(2, 21, "seats")])
def test_bad_play_is_charged_to_mistakes_and_luck_averages_nothing(start):
    choose = Random(1).choice
    verdicts = [review(playout(start, str(n), choose), [0])[0] for n in range(1500)]
    assert sum(verdict.cost for verdict in verdicts) / 1500 > 0.05 * WIN
    # In a duel, the other's mistakes are good luck.
    assert (abs(sum(verdict.luck for verdict in verdicts)) / 1500 < 0.05 * WIN) == isinstance(start, Hand)


@pytest.mark.parametrize("start", [Hand(15), dice.start(3), dice.start(1)])
def test_any_altered_draw_seed_or_result_fails(start):
    honest = playout(start, "abc", lambda moves: moves[0])
    record.verify(honest)
    paths = [("seed",), ("hash",), ("game",), ("result", "totals", 0)]
    paths += [("result", key) for key in honest["result"] if key != "totals"]
    paths += [("moves", n, "draws", k) for n, move in enumerate(honest["moves"]) for k in range(len(move["draws"]))]
    paths += [("moves", n, key) for n in range(len(honest["moves"])) for key in ("action", "by")]
    paths += [("order",)] * ("order" in honest)
    forgeries = [honest | {"moves": honest["moves"][:-1]}, honest | {"moves": honest["moves"] * 2}, {}, [], None]
    for *steps, last in paths:
        forgeries.append(part := copy.deepcopy(honest))
        for step in steps:
            part = part[step]
        part[last] += 1 if isinstance(part[last], int) else "x"
    for forgery in forgeries:
        with pytest.raises(record.Mismatch):
            record.verify(forgery)
