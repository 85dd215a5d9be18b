"""What players type and tap in the daily puzzle, and the sentences that the terminal shares with Discord."""

from bot.core.moves import GameAction
from bot.games.daily import solver
from bot.games.daily.rules import GOAL, Action, Hand, Try
from bot.i18n import Translator, later
from bot.screen import Button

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


def reason(hand: Hand, say: Translator) -> str:
    """Why a finished hand was won or lost."""
    dealer = sum(hand.dealer)
    if hand.total > GOAL or dealer > GOAL:
        return say("dealer went over") if hand.won else say("you went over 21")
    if hand.won:
        return say("{total} beats {dealer}", total=hand.total, dealer=dealer)
    return (
        say("dealer wins ties")
        if dealer == hand.total
        else say("{dealer} beats your {total}", total=hand.total, dealer=dealer)
    )


def _parting(attempt: Try) -> tuple[int, Hand, Hand]:
    """Where a lost try left the solution: the hand's number, as it was played, and as it should have been."""
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    return next(
        (n, *pair) for n, pair in enumerate(zip(attempt.finished, solution, strict=False), 1) if len(set(pair)) > 1
    )


def where_it_went_wrong(attempt: Try, say: Translator) -> str:
    if _parting(attempt)[0] == len(attempt.finished):
        return say("Play this hand another way.")
    return say("An earlier hand must be won another way.")


def first_wrong_move(attempt: Try, say: Translator) -> str:
    number, played, right = _parting(attempt)
    if len(played.cards) < len(right.cards):
        return say("It went wrong in hand {number}: you stayed on {total}.", number=number, total=played.total)
    return say("It went wrong in hand {number}: you hit on {total}.", number=number, total=right.total)


def moves(hand: Hand, say: Translator) -> str:
    hits = len(hand.cards) - 2
    return say.plural("{number} hit", "{number} hits", hits) if hits else say("no hits")
