"""Holds the rules of one hand of blackjack."""

import re
from enum import Enum, auto
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.errors import Reason, Refused
from bot.games.chance import Draw
from bot.games.moves import GameAction

SIDES = 11
GOAL = 21
DEFAULT_DEALER_STANDS = 15
DEALER_STANDS = range(12, 22)

ROUNDS = range(1, 101)  # How many hands may be asked for at once.


class Action(GameAction):
    DEAL = "deal"
    HIT = "hit"
    STAY = "stay"


class Ending(Enum):
    BUST = auto()
    DEALER_BUST = auto()
    HIGHER = auto()
    TIE = auto()
    LOWER = auto()


class Rules(Struct, frozen=True):
    dealer_stands: Annotated[int, Meta(ge=DEALER_STANDS[0], le=DEALER_STANDS[-1])] = DEFAULT_DEALER_STANDS


class Hand(Struct, frozen=True):
    dealer_stands: int
    cards: tuple[int, ...] = ()
    dealer: tuple[int, ...] = ()  # The dealer's second card is hidden until the dealer plays.
    over: bool = False

    @property
    def total(self) -> int:
        return sum(self.cards)

    @property
    def dealer_played(self) -> bool:
        """Says whether the dealer has had its turn, which it has once the hand is over unless the player went bust."""
        return self.over and self.total <= GOAL

    @property
    def ending(self) -> Ending:
        """Returns how the hand ended for the player. The answer means nothing until the hand is over."""
        if self.total > GOAL:
            return Ending.BUST
        dealer = sum(self.dealer)
        if dealer > GOAL:
            return Ending.DEALER_BUST
        return Ending.HIGHER if self.total > dealer else Ending.TIE if self.total == dealer else Ending.LOWER

    @property
    def won(self) -> bool:
        return self.over and self.ending in (Ending.DEALER_BUST, Ending.HIGHER)

    def public(self) -> "Hand":
        """Returns the hand as its player may see it: without the dealer's hidden card, until the dealer has played."""
        return self if self.dealer_played else replace(self, dealer=self.dealer[:1])


def play(hand: Hand, action: GameAction, draw: Draw) -> Hand:
    """Returns the hand after a deal, a hit or a stay. Raises `Refused` if the move is not legal.

    When the player's turn ends, the dealer plays in the same move.
    """
    if hand.over:
        raise Refused(Reason.GAME_OVER)
    is_deal, needs_deal = action is Action.DEAL, not hand.cards
    if is_deal != needs_deal:
        raise Refused(Reason.WRONG_GAME)
    cards, dealer = list(hand.cards), list(hand.dealer)

    def deal_to(*takers: list[int]) -> None:
        """Draws a card for each of these lists in turn, and appends it."""
        for taker in takers:
            taker.append(draw(0, len(cards) + len(dealer), SIDES))

    if action is Action.DEAL:
        deal_to(cards, cards, dealer, dealer)
    elif action is Action.HIT:
        deal_to(cards)
    over = action is Action.STAY or sum(cards) >= GOAL
    while over and sum(cards) <= GOAL and sum(dealer) < hand.dealer_stands:
        deal_to(dealer)
    return Hand(hand.dealer_stands, tuple(cards), tuple(dealer), over)


def rounds_in(text: str) -> int | None:
    """Returns the number of hands that the text asks for, or None unless it is an integer.

    The range is for the caller to check.
    """
    return int(text[:200]) if re.fullmatch(r"[+-]?[0-9]+", text) else None
