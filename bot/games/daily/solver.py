"""Finds every way to play a shoe."""

from collections.abc import Iterator
from itertools import count

from bot.games.daily.rules import GOAL, Hand, Shoe, play_out

Line = tuple[Hand, ...]
"""A line is the hands of one whole try. It ends at a lost hand, or with the puzzle's last."""


def ways(cards: Shoe) -> list[Hand]:
    """Returns each way that the next hand can end, from no hits to the most.

    Raises `IndexError` if any of them runs out of cards.
    """
    found = []
    for hits in count():
        found.append(hand := play_out(cards, hits))
        if hand.total >= GOAL:
            break
    return found


def winning_ways(cards: Shoe) -> list[Hand]:
    return [hand for hand in ways(cards) if hand.won]


def lines(cards: Shoe, hands: int) -> Iterator[Line]:
    """Yields the hands of every possible try at these cards, each up to a lost hand or to the last of `hands`."""
    for hand in ways(cards):
        if hand.won and hands > 1:
            yield from ((hand, *rest) for rest in lines(cards[hand.size :], hands - 1))
        else:
            yield (hand,)


def solutions(cards: Shoe, hands: int) -> list[Line]:
    """Returns the lines of play that win every hand."""
    return [line for line in lines(cards, hands) if line[-1].won]


def chance_by_guessing(cards: Shoe, hands: int) -> float:
    """Returns the chance of solving the puzzle in one try, by picking blindly among the ways that win each hand."""
    if not hands:
        return 1.0
    choices = winning_ways(cards)
    return sum(chance_by_guessing(cards[hand.size :], hands - 1) / len(choices) for hand in choices)
