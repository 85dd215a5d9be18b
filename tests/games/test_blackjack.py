import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.games import blackjack, chance, record
from bot.games.blackjack import Hand
from bot.games.record import Move


@pytest.mark.parametrize(
    ("cards", "moves", "ending", "won"),
    [
        ([9, 9, 9, 9], "deal stay", "tie", False),
        ([2, 2, 7, 7, 11], "deal stay", "dealer bust", True),
        ([2, 2, 11, 11], "deal stay", "dealer bust", True),
        ([10, 11, 9, 9], "deal", "higher", True),
        ([5, 5, 9, 9, 11], "deal hit", "higher", True),
        ([11, 11, 1, 1], "deal", "bust", False),
    ],
)
def test_endings(cards, moves, ending, won):
    hand = Hand(15)
    for move in moves.split():
        hand, _ = blackjack.play(hand, move, lambda seat, number, sides: cards[number])
    assert (hand.over, hand.ending, hand.won) == (True, ending, won) and len(hand.cards + hand.dealer) == len(cards)


@given(st.integers(12, 21), st.integers(2, 21), st.integers())
def test_any_playout_ends_by_the_rules_and_replays(stands, stay_from, seed):
    hand, moves = Hand(stands), []
    while not hand.over:
        assert hand.total < 21 and len(hand.public().dealer) <= 1
        action = "deal" if not moves else "hit" if hand.total < stay_from else "stay"
        hand, draws = blackjack.play(hand, action, chance.seeded(str(seed)))
        moves.append(Move(0, action, draws))
    dealer = sum(hand.dealer)
    assert len(hand.dealer) == 2 if hand.total > 21 else sum(hand.dealer[:-1]) < stands <= dealer
    assert hand.won == (hand.total <= 21 and not hand.total <= dealer <= 21)
    record.verify(record.make(hand, str(seed), moves))
