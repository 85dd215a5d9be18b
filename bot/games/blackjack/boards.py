"""The board of a sitting of blackjack."""

from collections.abc import Sequence

from bot.core import art, buttons, text
from bot.core.language import Translator, later
from bot.core.screen import BLUE, GREEN, GREY, RED, Divider, Heading, Row, Screen, SmallPrint, lines
from bot.core.view import Finished, View
from bot.games.blackjack import words
from bot.games.blackjack.rules import Ending, Hand, Rules
from bot.games.blackjack.sitting import Sitting

HandView = View[Hand, Rules]


def board(view: HandView, say: Translator) -> Screen:
    sitting = view.series
    assert isinstance(sitting, Sitting)
    return _live(view, sitting, say) if view.open else _finished(view, sitting, say)


def _live(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    hand, rounds = view.state, view.number if sitting.quitting else sitting.rounds
    where = say("Hand {number} of {rounds}", number=view.number, rounds=rounds)
    below = []
    if view.just_finished:
        below += [*_showdown(view.just_finished[0], say), *_on_the_deal(view.just_finished[1:], say)]
    below.append(f"{where} {_strip(sitting)}".strip())
    if view.number > 1:
        below.append(_tallies(view, sitting.won, view.number - 1, say))
    # The last hand has nothing to quit.
    others = (buttons.PROOF, buttons.QUIT) if view.number < rounds else (buttons.PROOF,)
    return Screen(
        [
            Heading(say("You have {total} {cards}", total=hand.total, cards=art.cards(hand.cards)), large=True),
            lines(say("Dealer {cards} · **Hit or stay?**", cards=art.cards([hand.dealer[0], art.FACE_DOWN]))),
            Divider(),
            SmallPrint("\n".join([*below, text.proof(view)])),
            Row(buttons.on(view, say, words.HIT, words.STAY, buttons.HINT)),
            Row(buttons.on(view, say, *others)),
        ],
        BLUE,
    )


def _finished(view: HandView, sitting: Sitting, say: Translator) -> Screen:
    won, lost = sitting.won, view.number - sitting.won
    played, *dealt = view.just_finished
    if view.number == 1:
        headline = later("🏆 You won!") if won else later("You lost")
    elif won == lost:
        headline = later("🤝 Level, {won}–{lost}")
    else:
        headline = later("🏆 You win {won}–{lost}!") if won > lost else later("Dealer wins {lost}–{won}")
    hand = played.state
    last_hand = [
        words.ending(hand, say) if view.number == 1 else _verdict(played, say),
        say("You {cards}={total}", cards=art.cards(hand.cards), total=hand.total),
        say("Dealer {cards}", cards=_dealers_play(hand)),
    ]
    strip = [_strip(sitting)] if view.number > 1 and sitting.latest else []
    return Screen(
        [
            Heading(say(headline, won=won, lost=lost), large=True),
            lines(*last_hand),
            Divider(),
            SmallPrint(
                "\n".join([*_on_the_deal(dealt, say), *strip, _tallies(view, won, view.number, say), text.proof(view)])
            ),
            Row(buttons.on(view, say, buttons.AGAIN, buttons.REVIEW)),
            Row(buttons.on(view, say, buttons.PROOF)),
        ],
        GREEN if won > lost else GREY if won == lost else RED,
    )


def _mark(won: bool) -> str:
    return "✅" if won else "❌"


def _strip(sitting: Sitting) -> str:
    return "".join(map(_mark, sitting.latest))


def _verdict(past: Finished[Hand], say: Translator) -> str:
    sentence = later("Won hand {number}: {reason}") if past.state.won else later("Lost hand {number}: {reason}")
    return say(sentence, number=past.number, reason=words.brief_ending(past.state, say))


def _showdown(past: Finished[Hand], say: Translator) -> list[str]:
    hand = past.state
    yours = (
        later("Won hand {number} with {cards}={total}")
        if hand.won
        else later("Lost hand {number} with {cards}={total}")
    )
    theirs = later("Dealer {cards} wins ties") if hand.ending is Ending.TIE else later("Dealer {cards}")
    return [
        say(yours, number=past.number, cards=art.cards(hand.cards), total=hand.total),
        say(theirs, cards=_dealers_play(hand)),
    ]


def _dealers_play(hand: Hand) -> str:
    """Their two cards and then each draw, with the total so far."""
    if not hand.dealer_played:
        return art.cards([hand.dealer[0], art.FACE_DOWN])
    steps = [hand.dealer[:2], *((card,) for card in hand.dealer[2:])]
    return " ".join(f"{art.cards(cards)}={sum(hand.dealer[: n + 2])}" for n, cards in enumerate(steps))


def _on_the_deal(hands: Sequence[Finished[Hand]], say: Translator) -> list[str]:
    """The hands that needed no choice, in one line. Their player has seen them nowhere else."""
    if not hands:
        return []
    if len(hands) == 1:
        hand = hands[0].state
        sentence = (
            later("Won hand {number} on the deal: {reason}")
            if hand.won
            else later("Lost hand {number} on the deal: {reason}")
        )
        return [say(sentence, number=hands[0].number, reason=words.brief_ending(hand, say))]
    scores = (
        f"{_mark(hand.won)}{hand.total}" + (f"–{sum(hand.dealer)}" if hand.dealer_played else "")
        for hand in (past.state for past in hands)
    )
    first, last = hands[0].number, hands[-1].number
    return [say("Hands {first}–{last}, on the deal: {scores}", first=first, last=last, scores=" ".join(scores))]


def _tallies(view: HandView, won: int, played: int, say: Translator) -> str:
    player = view.players[0]
    now, ever = text.short_tally(won, played - won, say), text.short_tally(player.wins, player.losses, say)
    return say("Sitting {now} · all time {ever}", now=now, ever=ever)
