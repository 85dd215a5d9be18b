import copy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.games import GAMES, chance
from bot.games.blackjack import BLACKJACK
from bot.games.blackjack import odds as blackjack_odds
from bot.games.coach import WIN
from bot.games.dice import COMPETITION, SOLO
from bot.games.moves import By, Move
from bot.results import records
from bot.results.records import Record
from bot.results.review import judge

chances = BLACKJACK.coach.chances


def playout(game, seats, seed, choose):
    rules, moves = game.rules_in({}, {"order": "seats"}), []
    state = game.start(rules, seats)
    while not (outcome := game.outcome(state)):
        if game is BLACKJACK:
            action, by = (choose(["hit", "stay"]), By.PLAYER) if moves else ("deal", By.DEALER)
        else:
            action, by = choose(["roll", "roll", "stand"]) if moves else "roll", By.PLAYER
        seat = game.to_move(state)[0]
        state = game.play(state, seat, game.actions(action), draw := chance.Recorder(seed))
        moves.append(Move(seat, action, draw.drawn, by))
    return Record(game, rules, seats, seed, moves, state, outcome)


@given(st.randoms(use_true_random=True))
def test_luck_is_exactly_what_the_cards_did(random):
    """Luck is reported as the remainder. Here it is summed on its own, draw by draw."""
    finished = playout(BLACKJACK, 1, str(random.random()), random.choice)
    verdict = judge(finished, [0])[0]
    luck, before = 0, blackjack_odds.before_the_deal(15)
    for position, move, *_ in verdict.decisions:
        luck += max(chances(position, 0).values()) - before
        before = chances(position, 0)[move.action]
    luck += verdict.share / WIN - before
    assert verdict.luck / WIN == pytest.approx(luck, abs=1e-5)
    assert verdict.expected - verdict.cost + verdict.luck == verdict.share


@pytest.mark.parametrize(("game", "seats"), [(BLACKJACK, 1), (COMPETITION, 2)])
def test_bad_play_is_charged_to_mistakes_and_luck_averages_nothing(game, seats):
    choose = Random(1).choice
    verdicts = [judge(playout(game, seats, str(n), choose), [0])[0] for n in range(1500)]
    assert sum(verdict.cost for verdict in verdicts) / 1500 > 0.05 * WIN
    # In a duel, the other's mistakes are good luck.
    assert (abs(sum(verdict.luck for verdict in verdicts)) / 1500 < 0.05 * WIN) == (game is BLACKJACK)


@pytest.mark.parametrize(("game", "seats"), [(BLACKJACK, 1), (COMPETITION, 3), (SOLO, 1)])
def test_any_altered_draw_seed_or_result_fails(game, seats):
    honest = playout(game, seats, "abc", lambda moves: moves[0]).json()
    records.verify(honest, GAMES)
    paths = [("seed",), ("hash",), ("game",), ("result", "totals", 0)]
    paths += [("result", key) for key in honest["result"] if key != "totals"]
    paths += [("moves", n, "draws", k) for n, move in enumerate(honest["moves"]) for k in range(len(move["draws"]))]
    paths += [("moves", n, key) for n in range(len(honest["moves"])) for key in ("action", "by")]
    paths += [("order",)] * ("order" in honest)
    forgeries = [honest | {"moves": honest["moves"][:-1]}, honest | {"moves": honest["moves"] * 2}, {}, [], None]
    forgeries += [honest | {key: "\ud800"} for key in honest]
    for *steps, last in paths:
        forgeries.append(part := copy.deepcopy(honest))
        for step in steps:
            part = part[step]
        part[last] += 1 if isinstance(part[last], int) else "x"
    for forgery in forgeries:
        with pytest.raises(records.Mismatch):
            records.verify(forgery, GAMES)
