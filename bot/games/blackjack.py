"""One hand of the card game."""

from typing import Literal, NamedTuple

from bot.games.chance import Draw
from bot.games.errors import IllegalMove

SIDES = 11
GOAL = 21
DEFAULT_DEALER_STANDS = 15
DEALER_STANDS = range(12, 22)
ROUNDS = range(1, 101)

Ending = Literal["bust", "dealer bust", "higher", "tie", "lower"]


class Hand(NamedTuple):
    dealer_stands: int
    cards: tuple[int, ...] = ()
    dealer: tuple[int, ...] = ()  # The second is hidden until the dealer plays.
    over: bool = False

    @property
    def total(self) -> int:
        return sum(self.cards)

    @property
    def dealer_played(self) -> bool:
        return self.over and self.total <= GOAL

    @property
    def ending(self) -> Ending:
        """Only meaningful once the hand is over."""
        if self.total > GOAL:
            return "bust"
        dealer = sum(self.dealer)
        if dealer > GOAL:
            return "dealer bust"
        return "higher" if self.total > dealer else "tie" if self.total == dealer else "lower"

    @property
    def won(self) -> bool:
        return self.over and self.ending in ("dealer bust", "higher")

    def public(self) -> "Hand":
        return self if self.dealer_played else self._replace(dealer=self.dealer[:1])


def play(hand: Hand, action: str, draw: Draw) -> tuple[Hand, tuple[int, ...]]:
    """Deal, hit or stay. Returns the new hand and what was drawn, the dealer's cards included."""
    if hand.over:
        raise IllegalMove("game over")
    if action not in (("hit", "stay") if hand.cards else ("deal",)):
        raise IllegalMove("wrong game")
    drawn: list[int] = []

    def card() -> int:
        drawn.append(draw(0, len(hand.cards) + len(hand.dealer) + len(drawn), SIDES))
        return drawn[-1]

    cards, dealer = hand.cards, hand.dealer
    if action == "deal":
        cards, dealer = (card(), card()), (card(), card())
    elif action == "hit":
        cards += (card(),)
    over = action == "stay" or sum(cards) >= GOAL
    while over and sum(cards) <= GOAL and sum(dealer) < hand.dealer_stands:
        dealer += (card(),)
    return Hand(hand.dealer_stands, cards, dealer, over), tuple(drawn)
