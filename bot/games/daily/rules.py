"""Holds the rules of one try at the daily puzzle. Nothing in a try is left to chance."""

import datetime
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.errors import Reason, Refused
from bot.games.moves import GameAction

SIDES = 11
GOAL = 21
DEALER_STANDS = 15
HANDS = (3, 3, 4, 4, 4, 5, 5)  # How many hands each day's puzzle has, from Monday to Sunday.

TRIES = 3

Shoe = tuple[int, ...]


class Action(GameAction):
    HIT = "hit"
    STAY = "stay"


class Rules(Struct, frozen=True):
    date: datetime.date = datetime.date(2026, 1, 1)


class Hand(Struct, frozen=True):
    cards: tuple[int, ...]
    dealer: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(self.cards)

    @property
    def size(self) -> int:
        """Returns how many of the shoe's cards the hand has used, the dealer's included."""
        return len(self.cards) + len(self.dealer)

    @property
    def won(self) -> bool:
        """Says whether the player beat the dealer. The answer means nothing until the hand is over."""
        dealer = sum(self.dealer)
        return self.total <= GOAL and (dealer > GOAL or self.total > dealer)


class Try(Struct, frozen=True):
    """Holds one try at a day's puzzle, which ends when a hand is lost or all are won."""

    date: datetime.date
    shoe: Shoe
    hands: int  # How many hands must be won.
    finished: tuple[Hand, ...] = ()
    hand: Hand | None = None  # None once the try is over.
    moves: int = 0

    @property
    def won(self) -> int:
        """Returns how many hands have been won in this try."""
        return sum(hand.won for hand in self.finished)

    @property
    def solved(self) -> bool:
        return self.won == self.hands

    @property
    def position(self) -> int:
        """Returns the index in the shoe at which the open hand began, or at which the next would begin."""
        return sum(hand.size for hand in self.finished)

    @property
    def to_come(self) -> Shoe:
        """Returns the shoe's cards that have not been dealt yet, in order."""
        return self.shoe[self.position + (self.hand.size if self.hand else 0) :]


def start(date: datetime.date, shoe: Shoe) -> Try:
    """Returns a new try at that date's puzzle, with its first hand dealt."""
    return _deal(Try(date, shoe, HANDS[date.weekday()]))


def play(attempt: Try, action: GameAction) -> Try:
    """Returns the try after a hit or a stay. Raises `Refused` if the try is over.

    A stay, or a hit that reaches 21 or more, ends the hand. If that hand is won and more remain, the next is dealt.
    """
    if not (hand := attempt.hand):
        raise Refused(Reason.GAME_OVER)
    attempt = replace(attempt, moves=attempt.moves + 1)
    if action is Action.HIT:
        hand = Hand((*hand.cards, attempt.to_come[0]), hand.dealer)
        if hand.total < GOAL:
            return replace(attempt, hand=hand)
    return _finish_hand(attempt, hand)


def play_out(cards: Sequence[int], hits: int) -> Hand:
    """Returns the hand that these cards deal, after so many hits and the dealer's draws.

    Raises `IndexError` if the cards run out.
    """
    own = (cards[0], cards[1], *(cards[4 + n] for n in range(hits)))
    dealer = [cards[2], cards[3]]
    while sum(own) <= GOAL and sum(dealer) < DEALER_STANDS:
        dealer.append(cards[len(own) + len(dealer)])
    return Hand(own, tuple(dealer))


def _deal(attempt: Try) -> Try:
    """Returns the try with its next hand dealt. A hand that is dealt 21 or more is finished at once."""
    cards = attempt.shoe[attempt.position :]
    hand = Hand((cards[0], cards[1]), (cards[2], cards[3]))
    return replace(attempt, hand=hand) if hand.total < GOAL else _finish_hand(attempt, hand)


def _finish_hand(attempt: Try, hand: Hand) -> Try:
    """Returns the try after the dealer has played this hand out, with the next dealt unless it is lost or solved."""
    hand = play_out(attempt.shoe[attempt.position :], hits=len(hand.cards) - 2)
    attempt = replace(attempt, finished=(*attempt.finished, hand), hand=None)
    return _deal(attempt) if hand.won and not attempt.solved else attempt
