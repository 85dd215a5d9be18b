"""The board of a sitting of blackjack."""

from collections.abc import Sequence

from bot import text
from bot.core import art, buttons
from bot.core.view import Finished, View
from bot.games.blackjack import words
from bot.games.blackjack.rules import Ending, Hand, Rules
from bot.games.blackjack.sitting import Sitting
from bot.i18n import Translator, later
from bot.screen import BLUE, GREEN, GREY, RED, Block, Divider, Heading, Row, Screen, SmallPrint, lines

HandView = View[Hand, Rules]


def board(view: HandView, say: Translator) -> Screen:
    sitting = view.series
    assert isinstance(sitting, Sitting)
    return _live(view, sitting, say) if view.open else _finished(view, sitting, say)


def _live(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    hand, rounds = view.state, view.number if sitting.quitting else sitting.rounds
    news: list[Block] = []
    below = [say("Hand {number} of {rounds}", number=view.number, rounds=rounds)]
    if view.just_finished:
        played, *dealt = view.just_finished
        cards = _dealers_cards(played.state, say) if played.state.dealer_played else _own_cards(played.state, say)
        news = [lines(_verdict(played, say), cards, *_decided_as_dealt(dealt, say)), Divider()]
    if view.number > 1:
        below[0] += " · " + say("won {won}, lost {lost}", won=sitting.won, lost=view.number - 1 - sitting.won)
        below.append(_all_time(view, say))
    others = (buttons.RULES, buttons.QUIT) if view.number < rounds else (buttons.RULES,)  # The last cannot be quit.
    return Screen(
        [
            *news,
            Heading(say("You have {total} {cards}", total=hand.total, cards=art.cards(hand.cards)), large=True),
            lines(
                say("Dealer shows {cards}", cards=art.cards([hand.dealer[0], art.FACE_DOWN])),
                say("**Hit or stay?** Don't go over 21."),
            ),
            SmallPrint("\n".join(below)),
            Row(buttons.on(view, say, words.HIT, words.STAY, buttons.HINT)),
            Row(buttons.on(view, say, *others)),
        ],
        BLUE,
    )


def _finished(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    won, lost = sitting.won, view.number - sitting.won
    played, *dealt = view.just_finished
    hand = played.state
    if view.number == 1:
        headline, verdict = say("🏆 You won!") if won else say("You lost"), words.ending(hand, say)
    else:
        headline = ("🏆 " if won > lost else "") + say("Won {won}, lost {lost}", won=won, lost=lost)
        verdict = _verdict(played, say)
    cards = [_own_cards(hand, say), *([_dealers_cards(hand, say)] if hand.dealer_played else [])]
    return Screen(
        [
            Heading(headline, large=True),
            lines(verdict, *cards, *_decided_as_dealt(dealt, say)),
            SmallPrint(_all_time(view, say)),
            *buttons.after_a_game(view, say),
        ],
        GREEN if won > lost else GREY if won == lost else RED,
    )


def _verdict(past: Finished[Hand], say: Translator) -> str:
    hand = past.state
    if len(hand.cards) == 2 and hand.total >= 21 and hand.ending is not Ending.TIE:
        reason = say("you were dealt {total}", total=hand.total)
    elif len(hand.cards) == 2 and hand.total == 21:
        reason = say("you were dealt 21, but the dealer tied")
    else:
        reason = words.brief_ending(hand, say)
    sentence = later("✅ Hand {number} won: {reason}") if hand.won else later("❌ Hand {number} lost: {reason}")
    return say(sentence, number=past.number, reason=reason)


def _own_cards(hand: Hand, say: Translator) -> str:
    return say("You {cards} {total}", cards=art.cards(hand.cards), total=hand.total)


def _dealers_cards(hand: Hand, say: Translator) -> str:
    """With the total of the first two, and then after each draw."""
    first, *later_ones = (str(sum(hand.dealer[:count])) for count in range(2, len(hand.dealer) + 1))
    totals = say("{first}, drew to {later}", first=first, later=", ".join(later_ones)) if later_ones else first
    return say("Dealer {cards} {total}", cards=art.cards(hand.dealer), total=totals)


def _decided_as_dealt(hands: Sequence[Finished[Hand]], say: Translator) -> list[str]:
    """The hands that needed no choice. Their player has seen them nowhere else."""
    if len(hands) < 3:
        return [_verdict(past, say) for past in hands]
    totals = " ".join(f"{'✅' if past.state.won else '❌'}{past.state.total}" for past in hands)
    first, last = hands[0].number, hands[-1].number
    return [say("In hands {first} to {last} you were dealt: {totals}", first=first, last=last, totals=totals)]


def _all_time(view: HandView, say: Translator) -> str:
    return say("All time: {tally}", tally=text.tally(view.players[0].wins, view.players[0].losses, say))
