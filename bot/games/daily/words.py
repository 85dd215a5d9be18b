"""What players type and tap in the daily puzzle, and the sentences that the terminal shares with Discord."""

from bot.core.language import Translator, later
from bot.core.moves import GameAction
from bot.core.screen import Button
from bot.games.daily import solver
from bot.games.daily.rules import GOAL, Action, Hand, Try

MOVES: dict[str, GameAction] = {"hit": Action.HIT, "stay": Action.STAY, "stand": Action.STAY}

HIT = Button(later("Hit"), Action.HIT, "🃏", "primary")
STAY = Button(later("Stay"), Action.STAY, "✋")

DEALING = later("A deal is 2 to you, 2 to the dealer, who draws to 15 and wins ties.")


def idea(hands: int, say: Translator) -> str:
    return say.plural(
        "Win {number} hand: the cards are face up, and each hit changes who gets the ones after it.",
        "Win all {number} hands: the cards are face up, and each hit changes who gets the ones after it.",
        hands,
    )


def why_lost(attempt: Try, say: Translator) -> str:
    hand = attempt.finished[-1]
    if hand.total > GOAL:
        how = say("{total} is over 21.", total=hand.total)
    elif hand.total == sum(hand.dealer):
        how = say("Both have {dealer}, and the dealer wins ties.", dealer=sum(hand.dealer))
    else:
        how = say("The dealer's {dealer} beats {total}.", dealer=sum(hand.dealer), total=hand.total)
    if solver.winning_ways(attempt.shoe[attempt.position - hand.size :]):
        return how + " " + say("That hand could have been won.")
    return how + " " + say("No play wins that deal, so an earlier hand must go another way.")


def moves(hand: Hand, say: Translator) -> str:
    hits = len(hand.cards) - 2
    return say.plural("{number} hit", "{number} hits", hits) if hits else say("no hits")
