"""Defines what players see, type and tap in blackjack. The terminal game shares its sentences."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Protocol

from bot import text
from bot.games import art, buttons, hands
from bot.games.blackjack import odds
from bot.games.blackjack.rules import GOAL, Action, Ending, Hand, Rules
from bot.games.moves import GameAction
from bot.games.view import Finished, View
from bot.i18n import Translator, later
from bot.screen import BLUE, GREEN, GREY, RED, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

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
    """Returns the board of a hand in play, under what has just happened: a card drawn, or the hands that ended."""
    hand, rounds = view.state, view.number if sitting.quitting else sitting.rounds
    if len(hand.cards) > 2:
        told = [say("You drew {card}", card=art.cards(hand.cards[-1:]))]
    elif view.just_finished:
        played, *dealt = view.just_finished
        told = [_verdict(played, say), *_cards(played.state, say), *_decided_as_dealt(dealt, say)]
    else:
        told = [say("Get closer to 21 than the dealer, but not over. A tie loses. **Hit** takes a card.")]
    which = [say("Hand {number} of {rounds}", number=view.number, rounds=rounds)] if rounds > 1 else []
    dealer = say("Dealer has {cards}", cards=f"{art.cards(hand.dealer[:1])} {art.HIDDEN_CARD}")
    if view.number > 1:
        below = [_tallies(view, sitting.won, view.number - 1 - sitting.won, say)]
    else:
        below = _where_it_counts(view, say) if view.is_fresh else []
    # The last hand cannot be quit.
    others = (buttons.RULES, buttons.QUIT) if view.number < rounds else (buttons.RULES,)
    return Screen(
        [
            lines(*told),
            Divider(),
            *map(Text, which),
            Heading(say("You have {total} {cards}", total=hand.total, cards=art.cards(hand.cards)), large=True),
            lines(dealer, "**" + say("Hit or stay?") + "**"),
            *map(SmallPrint, below),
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
    all_time = say("All time: {tally}", tally=text.tally(view.players[0].wins, view.players[0].losses, say))
    return Screen(
        [
            Heading(headline, large=True),
            lines(verdict, *_cards(hand, say), *_decided_as_dealt(dealt, say)),
            SmallPrint(all_time),
            *buttons.after_a_game(view, say),
        ],
        GREEN if won > lost else GREY if won == lost else RED,
    )


def _verdict(past: Finished[Hand], say: Translator) -> str:
    """Returns one line that says whether a finished hand was won or lost. It says why only if its cards do not."""
    hand, reason = past.state, ""
    if len(hand.cards) == 2 and hand.total == GOAL and hand.ending is Ending.TIE:
        reason = say("you were dealt 21, but the dealer tied")
    elif len(hand.cards) == 2 and hand.total >= GOAL:
        reason = say("you were dealt {total}", total=hand.total)
    elif hand.ending is Ending.TIE:
        reason = say("a tie goes to the dealer")
    return hands.verdict(past.number, say, won=hand.won, reason=reason)


def _cards(hand: Hand, say: Translator) -> list[str]:
    """Returns rows with a finished hand's cards. The dealer has one if it played, with each total that it drew to."""
    rows = hands.rows(hand.cards, hand.dealer if hand.dealer_played else (), say)
    if len(hand.dealer) > 2:
        _, *totals = accumulate(hand.dealer)
        rows[-1] += " ({})".format("\u00a0→\u00a0".join(map(str, totals)))
    return rows


def _where_it_counts(view: HandView, say: Translator) -> list[str]:
    """Returns a line on how to get on a leaderboard, or no line if these hands already count in a server."""
    if view.counts_in_a_server:
        return []
    return [say("To be on a leaderboard, start `/blackjack` in a server, not in a DM.")]


def _decided_as_dealt(dealt: Sequence[Finished[Hand]], say: Translator) -> list[str]:
    """Returns lines on the hands that ended as they were dealt, which their player has seen nowhere else.

    Three or more are summed up in one line.
    """
    if len(dealt) < 3:
        return [_verdict(past, say) for past in dealt]
    totals = " ".join(f"{'✅' if past.state.won else '❌'}{past.state.total}" for past in dealt)
    first, last = dealt[0].number, dealt[-1].number
    return [say("In hands {first} to {last} you were dealt: {totals}", first=first, last=last, totals=totals)]


def _tallies(view: HandView, won: int, lost: int, say: Translator) -> str:
    """Returns the line with the hands won and lost in this sitting, and then those of all time."""
    ever = {"wins": say.number(view.players[0].wins), "losses": say.number(view.players[0].losses)}
    return say("Won {won}, lost {lost} · all time {wins}–{losses}", won=won, lost=lost, **ever)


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


def ending(hand: Hand, say: Translator) -> str:
    """Returns a sentence that says why a finished hand was won or lost."""
    return say(_ENDINGS[hand.ending], total=hand.total, dealer=sum(hand.dealer))


def hint(total: int, shown: int, dealer_stands: int, say: Translator) -> str:
    """Returns advice on whether to hit or stay, with the chance of winning by each unless they look the same."""
    hit, stay = odds.hit(total, shown, dealer_stands), odds.stay(total, shown, dealer_stands)
    high, low = say.percent(max(hit, stay)), say.percent(min(hit, stay))
    if high == low:
        return say("Hit, by a hair.") if hit >= stay else say("Stay, by a hair.")
    if hit >= stay:
        return say("Hit. That wins {high} of hands like this, and staying {low}.", high=high, low=low)
    return say("Stay. That wins {high} of hands like this, and hitting {low}.", high=high, low=low)
