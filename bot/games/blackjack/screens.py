"""Defines what players see, type and tap in blackjack. The terminal game shares its sentences."""

from collections.abc import Sequence
from typing import Protocol

from bot import text
from bot.games import art, buttons
from bot.games.blackjack import odds
from bot.games.blackjack.rules import Action, Ending, Hand, Rules
from bot.games.moves import GameAction
from bot.games.view import Finished, View
from bot.i18n import Translator, later
from bot.screen import BLUE, GREEN, GREY, RED, Block, Button, Divider, Heading, Row, Screen, SmallPrint, lines

HandView = View[Hand, Rules]


class Sitting(Protocol):
    """Describes what a board needs to know of the hands that were asked for. bot/sittings.py has the real class."""

    rounds: int
    won: int
    quitting: bool


def board(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    """Returns the board of the hand in play, or the result once the sitting's last hand is over."""
    return _live(view, sitting, say) if view.open else _finished(view, sitting, say)


def _live(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    """Returns the board of a hand in play, with the result of any hands that have just ended above it."""
    hand, rounds = view.state, view.number if sitting.quitting else sitting.rounds
    news: list[Block] = []
    below = [say("Hand {number} of {rounds}", number=view.number, rounds=rounds)]
    if view.just_finished:
        played, *dealt = view.just_finished
        news = [
            lines(f"**{_verdict(played, say)}**", *_cards(played.state, say), *_decided_as_dealt(dealt, say)),
            Divider(),
        ]
    if view.number > 1:
        below[0] += " · " + say("won {won}, lost {lost}", won=sitting.won, lost=view.number - 1 - sitting.won)
        below.append(_all_time(view, say))
    else:
        below += _where_it_counts(view, say)
    # The last hand cannot be quit.
    others = (buttons.RULES, buttons.QUIT) if view.number < rounds else (buttons.RULES,)
    return Screen(
        [
            *news,
            Heading(say("You have {total} {cards}", total=hand.total, cards=art.cards(hand.cards)), large=True),
            lines(
                say("The dealer has {cards} and one hidden card.", cards=art.cards(hand.dealer[:1])),
                say("**Hit** for another card, or **stay**? Closest to 21 wins. Over 21 loses, and so does a tie."),
            ),
            SmallPrint("\n".join(below)),
            Row(buttons.on(view, say, HIT, STAY, buttons.HINT)),
            Row(buttons.on(view, say, *others)),
        ],
        BLUE,
    )


def _finished(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    """Returns the board for when the last hand is over: the score, and the hands that have just ended."""
    won, lost = sitting.won, view.number - sitting.won
    played, *dealt = view.just_finished
    hand = played.state
    if view.number == 1:
        headline, verdict = say("🏆 You won!") if won else say("You lost"), ending(hand, say)
    else:
        headline = ("🏆 " if won > lost else "") + say("Won {won}, lost {lost}", won=won, lost=lost)
        verdict = _verdict(played, say)
    return Screen(
        [
            Heading(headline, large=True),
            lines(verdict, *_cards(hand, say), *_decided_as_dealt(dealt, say)),
            SmallPrint("\n".join([_all_time(view, say), *_where_it_counts(view, say)])),
            *buttons.after_a_game(view, say),
        ],
        GREEN if won > lost else GREY if won == lost else RED,
    )


def _verdict(past: Finished[Hand], say: Translator) -> str:
    """Returns one line that says whether a finished hand was won or lost, and why."""
    hand = past.state
    if len(hand.cards) == 2 and hand.total >= 21 and hand.ending is not Ending.TIE:
        reason = say("you were dealt {total}", total=hand.total)
    elif len(hand.cards) == 2 and hand.total == 21:
        reason = say("you were dealt 21, but the dealer tied")
    else:
        reason = brief_ending(hand, say)
    sentence = later("✅ Hand {number} won: {reason}") if hand.won else later("❌ Hand {number} lost: {reason}")
    return say(sentence, number=past.number, reason=reason)


def _cards(hand: Hand, say: Translator) -> list[str]:
    """Returns lines that show a finished hand's cards: the player's and, if it played, the dealer's.

    The dealer's line has the total of its first two cards, and then the total after each draw.
    """
    told = [say("You: {cards}", cards=f"{art.cards(hand.cards)} = {hand.total}")]
    if hand.dealer_played:
        dealers = f"{art.cards(hand.dealer[:2])} = {sum(hand.dealer[:2])}"
        for count in range(3, len(hand.dealer) + 1):
            dealers += f", +{art.cards(hand.dealer[count - 1 : count])} = {sum(hand.dealer[:count])}"
        told.append(say("Dealer: {cards}", cards=dealers))
    return told


def _where_it_counts(view: HandView, say: Translator) -> list[str]:
    """Returns a line on how to get on a leaderboard, or no line if these hands already count in a server."""
    if view.counts_in_a_server:
        return []
    return [say("To be on a leaderboard, start `/blackjack` in a server, not in a DM.")]


def _decided_as_dealt(hands: Sequence[Finished[Hand]], say: Translator) -> list[str]:
    """Returns lines on the hands that ended as they were dealt, which their player has seen nowhere else.

    Three or more are summed up in one line.
    """
    if len(hands) < 3:
        return [_verdict(past, say) for past in hands]
    totals = " ".join(f"{'✅' if past.state.won else '❌'}{past.state.total}" for past in hands)
    first, last = hands[0].number, hands[-1].number
    return [say("In hands {first} to {last} you were dealt: {totals}", first=first, last=last, totals=totals)]


def _all_time(view: HandView, say: Translator) -> str:
    return say("All your hands so far: {tally}", tally=text.tally(view.players[0].wins, view.players[0].losses, say))


# Translators: The name of a move in blackjack, as in "hit wins 48%".
MOVES: dict[str, GameAction] = {later("hit"): Action.HIT, later("stay"): Action.STAY, "stand": Action.STAY}

HIT = Button(later("Hit"), Action.HIT, "🃏", "primary")
STAY = Button(later("Stay"), Action.STAY, "✋")
PLAY = Button(later("Play blackjack"), "open-blackjack", "🃏", "primary")

_ENDINGS = {
    Ending.BUST: later("You went over 21."),
    Ending.DEALER_BUST: later("The dealer went over 21, with {dealer}."),
    Ending.HIGHER: later("Your {total} beats the dealer's {dealer}."),
    Ending.TIE: later("Both have {dealer}, and the dealer wins ties."),
    Ending.LOWER: later("The dealer's {dealer} beats your {total}."),
}
_BRIEF_ENDINGS = {
    Ending.BUST: later("you went over 21"),
    Ending.DEALER_BUST: later("the dealer went over 21"),
    Ending.HIGHER: later("your {total} beats the dealer's {dealer}"),
    Ending.TIE: later("a tie goes to the dealer"),
    Ending.LOWER: later("the dealer's {dealer} beats your {total}"),
}


def ending(hand: Hand, say: Translator) -> str:
    """Returns a sentence that says why a finished hand was won or lost."""
    return say(_ENDINGS[hand.ending], total=hand.total, dealer=sum(hand.dealer))


def brief_ending(hand: Hand, say: Translator) -> str:
    """Returns why a finished hand was won or lost, as a clause to go in a longer line."""
    return say(_BRIEF_ENDINGS[hand.ending], total=hand.total, dealer=sum(hand.dealer))


def hint(total: int, shown: int, dealer_stands: int, say: Translator) -> str:
    """Returns advice on whether to hit or stay, with the chance of winning by each unless they look the same."""
    hit, stay = odds.hit(total, shown, dealer_stands), odds.stay(total, shown, dealer_stands)
    high, low = say.percent(max(hit, stay)), say.percent(min(hit, stay))
    if high == low:
        return say("Hit, by a hair.") if hit >= stay else say("Stay, by a hair.")
    if hit >= stay:
        return say("Hit. That wins {high} of hands like this, and staying {low}.", high=high, low=low)
    return say("Stay. That wins {high} of hands like this, and hitting {low}.", high=high, low=low)
