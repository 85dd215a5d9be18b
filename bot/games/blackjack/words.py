"""What players type and tap in blackjack, and the sentences that the terminal shares with Discord."""

from bot.core.moves import GameAction
from bot.games.blackjack import odds
from bot.games.blackjack.rules import Action, Ending, Hand
from bot.i18n import Translator, later
from bot.screen import Button

# Translators: The name of a move in blackjack, as in "hit wins 48%".
MOVES: dict[str, GameAction] = {later("hit"): Action.HIT, later("stay"): Action.STAY, "stand": Action.STAY}

HIT = Button(later("Hit"), Action.HIT, "🃏", "primary")
STAY = Button(later("Stay"), Action.STAY, "✋")
NO_NUMBER = later("I didn't catch a number, so here is one hand. For more, type `blackjack 5`.")

_ENDINGS = {
    Ending.BUST: later("{total} is over 21."),
    Ending.DEALER_BUST: later("The dealer went over 21, with {dealer}."),
    Ending.HIGHER: later("{total} beats {dealer}."),
    Ending.TIE: later("Both have {dealer}, and the dealer wins ties."),
    Ending.LOWER: later("The dealer's {dealer} beats {total}."),
}
_BRIEF_ENDINGS = {
    Ending.BUST: later("you went over 21"),
    Ending.DEALER_BUST: later("dealer went over"),
    Ending.HIGHER: later("{total} beats {dealer}"),
    Ending.TIE: later("dealer wins ties"),
    Ending.LOWER: later("{dealer} beats your {total}"),
}


def ending(hand: Hand, say: Translator) -> str:
    return say(_ENDINGS[hand.ending], total=hand.total, dealer=sum(hand.dealer))


def brief_ending(hand: Hand, say: Translator) -> str:
    return say(_BRIEF_ENDINGS[hand.ending], total=hand.total, dealer=sum(hand.dealer))


def hint(total: int, shown: int, dealer_stands: int, say: Translator) -> str:
    hit, stay = odds.hit(total, shown, dealer_stands), odds.stay(total, shown, dealer_stands)
    high, low = say.percent(max(hit, stay)), say.percent(min(hit, stay))
    if high == low:
        return say("Hit, by a hair.") if hit >= stay else say("Stay, by a hair.")
    if hit >= stay:
        return say("Hit. That wins {high} of hands like this, and staying {low}.", high=high, low=low)
    return say("Stay. That wins {high} of hands like this, and hitting {low}.", high=high, low=low)
