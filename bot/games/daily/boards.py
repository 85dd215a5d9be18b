"""The boards of the daily puzzle."""

import datetime

from bot.core import art, buttons, text
from bot.core.language import Translator
from bot.core.screen import GOLD, GREY, RED, Block, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import Phase, View
from bot.games.daily import solver, words
from bot.games.daily.rules import DEALER_STANDS, GOAL, Hand, Rules, Shoe, Try
from bot.games.daily.tries import TRIES, Tries

DailyView = View[Try, Rules]
GROUP = 5  # Cards to come are shown in fives, two to a line, to be counted at a glance.


def board(view: DailyView, say: Translator) -> Screen:
    if not view.open:
        return _result(view, say)
    return _lost_try(view, say) if view.phase is Phase.BETWEEN else _in_play(view, say)


def tries_of(view: DailyView) -> Tries:
    assert isinstance(view.series, Tries)
    return view.series


def grid(view: DailyView) -> list[str]:
    """A row for each finished try. It says which hands were won, and nothing of how."""
    hands = view.state.hands
    return ["🟩" * (hands - short) + "🟥" * bool(short) + "⬜" * (short - 1) for short in tries_of(view).short_by]


def _in_play(view: DailyView, say: Translator) -> Screen:
    attempt, hand = view.state, view.state.hand
    assert hand
    dealer = sum(hand.dealer)
    # Translators: What the dealer will do with this hand.
    plan = say("will draw") if dealer < DEALER_STANDS else say("stays") if dealer <= GOAL else say("bust")
    hands = [
        say("You {cards} **{total}**", cards=art.cards(hand.cards), total=hand.total),
        say("Dealer {cards} **{total}**", cards=art.cards(hand.dealer), total=dealer) + f" · {plan}",
    ]
    idea: list[Block] = (
        [Text(words.idea(attempt.hands, say)), Divider()] if view.number == 1 and not attempt.moves else []
    )
    blocks: list[Block] = [
        Heading(say("🧩 Hand {number} of {rounds}", number=attempt.won + 1, rounds=attempt.hands), large=True),
        *idea,
        lines(*hands),
        Divider(),
        SmallPrint(say("Cards to come, from the left:")),
        lines(*_shoe(attempt.to_come)),
        Divider(),
    ]
    latest = [say("You : the dealer"), _hand(attempt.finished[-1])] if attempt.finished else []
    where = say("Try {number} of {tries} · {date}", number=view.number, tries=TRIES, date=attempt.date)
    return Screen(
        [
            *blocks,
            SmallPrint("\n".join([*latest, say(words.DEALING), where])),
            Row(buttons.on(view, say, words.HIT, words.STAY)),
            Row(buttons.on(view, say, buttons.QUIT)),
        ]
    )


def _shoe(cards: Shoe) -> list[str]:
    groups = [art.cards(cards[start : start + GROUP]) for start in range(0, len(cards), GROUP)]
    return ["\u2003".join(groups[start : start + 2]) for start in range(0, len(groups), 2)] or ["–"]


def _hand(hand: Hand) -> str:
    """Yours, and then the dealer's."""
    dealer = sum(hand.dealer)
    theirs = f"~~{dealer}~~" if dealer > GOAL else dealer
    return f"{'✅' if hand.won else '❌'} {art.cards(hand.cards)} **{hand.total}** : {theirs} {art.cards(hand.dealer)}"


def _lost_try(view: DailyView, say: Translator) -> Screen:
    left = say.plural(
        "{number} try left, on the same cards.", "{number} tries left, on the same cards.", TRIES - view.number
    )
    return Screen(
        [
            Heading(say("Hand {number} is lost", number=len(view.state.finished)), large=True),
            SmallPrint(say("You : the dealer")),
            lines(*map(_hand, view.state.finished)),
            Divider(),
            Text(words.why_lost(view.state, say)),
            SmallPrint(left),
            Row(buttons.on(view, say, buttons.TRY_AGAIN, buttons.QUIT)),
        ],
        RED,
    )


def _result(view: DailyView, say: Translator) -> Screen:
    attempt, solved = view.state, tries_of(view).solved
    if solved:
        headline = say.plural("🧩 Solved in {number} try!", "🧩 Solved in {number} tries!", view.number)
        hands: list[Block] = [SmallPrint(say("You : the dealer")), lines(*map(_hand, attempt.finished))]
    else:
        headline = say("🧩 Not this time")
        [solution] = solver.solutions(attempt.shoe, attempt.hands)
        how = say("The solution: {moves}.", moves=", ".join(words.moves(hand, say) for hand in solution))
        hands = [] if attempt.hand else [lines(_hand(attempt.finished[-1]), words.why_lost(attempt, say)), Divider()]
        hands += [Text(how), lines(*map(_hand, solution))]
    streak = view.players[0].counts.get("streak", 0) if solved else 0
    midnight = datetime.datetime.combine(attempt.date, datetime.time(), datetime.UTC).timestamp() + 86_400
    coming = say("Next `/daily`: {when}, at midnight UTC", when=text.moment(midnight))
    below = [
        say.plural("🔥 Streak: {number} day", "🔥 Streak: {number} days", streak),
        say("The next one is ready: `/daily`") if tries_of(view).ended_late else coming,
    ]
    return Screen(
        [
            Heading(headline, large=True),
            lines(*grid(view) or ["⬜" * attempt.hands]),
            Divider(),
            *hands,
            Divider(),
            lines(*below),
            Row([*buttons.on(view, say, buttons.SHARE), *buttons.others(view, say, tries_of(view).asked_in)]),
        ],
        GOLD if solved else GREY,
    )
