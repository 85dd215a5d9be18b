"""Writes a hand of cards against the dealer's, as blackjack and the puzzle both show it."""

from collections.abc import Sequence

from bot import text
from bot.games import art
from bot.i18n import Translator

GOAL = 21


def rows(cards: Sequence[int], dealer: Sequence[int], say: Translator) -> list[str]:
    """Returns a row for the player and, unless `dealer` is empty, one for the dealer: the total, whose, the cards."""
    hands = [(say("You"), cards), (say("Dealer"), dealer)][: 2 if dealer else 1]
    totals = text.column([str(sum(each)) for _, each in hands])
    return [
        f"{total} {whose} {art.cards(each)}{bust_sign(sum(each))}"
        for total, (whose, each) in zip(totals, hands, strict=True)
    ]


def bust_sign(total: int) -> str:
    """Returns the sign to put after a total that is over 21, or "" for any other."""
    return "\u00a0💥" if total > GOAL else ""


def verdict(number: int, say: Translator, *, won: bool, reason: str = "") -> str:
    """Returns the line that says whether a hand was won or lost, with any reason."""
    told = say("✅ Hand {number} won", number=number) if won else say("❌ Hand {number} lost", number=number)
    return f"**{told}**" + (f" · {reason}" if reason else "")


def reason(total: int, dealer: int, say: Translator) -> str:
    """Returns why a hand with these totals was won or lost, as a clause to go in a longer line."""
    if total > GOAL:
        return say("you went over 21")
    if dealer > GOAL:
        return say("the dealer went over 21")
    if total == dealer:
        return say("a tie goes to the dealer")
    if total > dealer:
        return say("your {total} beats the dealer's {dealer}", total=total, dealer=dealer)
    return say("the dealer's {dealer} beats your {total}", total=total, dealer=dealer)
