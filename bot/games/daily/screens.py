"""What players see, type and tap in the puzzle. The shoe keeps its place on every board."""

from bot import text
from bot.games import art, buttons
from bot.games.daily import rules, solver
from bot.games.daily.rules import GOAL, TRIES, Action, Hand, Rules, Try
from bot.games.moves import GameAction
from bot.games.view import Phase, View
from bot.i18n import Translator, later
from bot.screen import RED, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

DailyView = View[Try, Rules]

CARDS_IN_A_LINE = 10


def board(view: DailyView, say: Translator) -> Screen:
    """Of an open table. The result, which has the day in it, is in bot/days/puzzle_screens.py."""
    return _lost_try(view, say) if view.phase is Phase.BETWEEN else _in_play(view, say)


def _in_play(view: DailyView, say: Translator) -> Screen:
    attempt, hand = view.state, view.state.hand
    assert hand
    heading = (
        later("🧩 Hand {number} of {rounds}")
        if view.kind == "daily"
        else later("🧩 Practice: hand {number} of {rounds}")
    )
    just_won = attempt.finished and len(hand.cards) == 2
    return Screen(
        [
            *([Text(_verdict(attempt.won, attempt.finished[-1], say))] if just_won else []),
            Heading(say(heading, number=attempt.won + 1, rounds=attempt.hands), large=True),
            lines(
                *([] if attempt.moves else [say("Win every hand. You and the dealer share one deck.")]),
                say("You have **{total}** {cards}", cards=art.cards(hand.cards), total=hand.total),
                _dealer(hand, say),
            ),
            Divider(),
            _shoe(attempt, say),
            lines(*_if_you_hit(attempt, hand, say), *_if_you_stay(attempt, say)),
            SmallPrint(
                say("Closest to 21 wins. The dealer draws while under 15, and wins ties.")
                + "\n"
                + _which_try(view, say)
            ),
            Row(buttons.on(view, say, HIT, STAY)),
            Row(buttons.on(view, say, buttons.RULES, buttons.QUIT)),
        ]
    )


def _dealer(hand: Hand, say: Translator) -> str:
    has = say("Dealer has **{total}** {cards}", cards=art.cards(hand.dealer), total=sum(hand.dealer))
    return has + " " + say("Over 21!") if sum(hand.dealer) > GOAL else has


def _shoe(attempt: Try, say: Translator) -> Text:
    used = len(attempt.shoe) - len(attempt.to_come)
    rows = []
    for start in range(0, len(attempt.shoe), CARDS_IN_A_LINE):
        row = attempt.shoe[start : start + CARDS_IN_A_LINE]
        gone, left = row[: max(0, used - start)], row[max(0, used - start) :]
        marked = [art.up_next(left[0])] if attempt.hand and left and used >= start else []
        rest = left[len(marked) :]
        rows.append((art.used(gone) if gone else "") + "".join(marked) + (art.cards(rest) if rest else ""))
    return lines(say("**The deck**, yellow card next:") if attempt.hand else say("**The deck**"), *rows)


def _if_you_hit(attempt: Try, hand: Hand, say: Translator) -> list[str]:
    card = attempt.to_come[0]
    takes = say("**Hit:** take {card}, making {total}.", card=art.up_next(card), total=hand.total + card)
    if hand.total + card > GOAL:
        return [takes + " " + say("Over 21!")]
    if hand.total + card < GOAL:
        return [takes]
    ends, *next_deal = _how_it_ends(attempt, Action.HIT, say)
    return [" ".join([takes, ends, *next_deal])]


def _if_you_stay(attempt: Try, say: Translator) -> list[str]:
    ends, *next_deal = _how_it_ends(attempt, Action.STAY, say)
    return [" ".join([say("**Stay:** {outcome}", outcome=ends), *next_deal])]


def _how_it_ends(attempt: Try, action: Action, say: Translator) -> list[str]:
    """One step ahead, and no more."""
    after = rules.play(attempt, action)
    hand = after.finished[len(attempt.finished)]
    gaps = {"cards": art.cards(hand.dealer[2:]), "total": sum(hand.dealer)}
    told = [
        say("The dealer draws {cards}, making {total}.", **gaps)
        if hand.dealer[2:]
        else say("The dealer keeps {total}.", **gaps)
    ]
    told.append(say("You win the hand.") if hand.won else say("You lose."))
    if after.hand:
        told.append(
            say(
                "Next hand: you {total}, dealer {dealer}.",
                total=after.hand.total,
                dealer=sum(after.hand.dealer),
            )
        )
    return told


def _which_try(view: DailyView, say: Translator) -> str:
    if view.kind == "daily" and view.mode.is_yesterdays:
        return say("Yesterday's puzzle, which still counts · try {number} of {tries}", number=view.number, tries=TRIES)
    if view.kind == "daily":
        return say("Try {number} of {tries}", number=view.number, tries=TRIES)
    return practice_note(view, say)


def practice_note(view: DailyView, say: Translator) -> str:
    return say("Practice on the puzzle of {date}. It doesn't count.", date=text.date(view.state.date))


def _verdict(number: int, hand: Hand, say: Translator) -> str:
    if hand.won:
        return say("✅ Hand {number} won: {reason}", number=number, reason=_reason(hand, say))
    return say("❌ Hand {number} lost: {reason}", number=number, reason=_reason(hand, say))


def verdicts(attempt: Try, say: Translator) -> list[str]:
    return [_verdict(number, hand, say) for number, hand in enumerate(attempt.finished, 1)]


def last_hand(attempt: Try, say: Translator) -> list[str]:
    """The cards that ended a try."""
    hand = attempt.finished[-1]
    told = [say("You: {cards}", cards=f"{art.cards(hand.cards)} = {hand.total}")]
    return [*told, say("Dealer: {cards}", cards=f"{art.cards(hand.dealer)} = {sum(hand.dealer)}")]


def _lost_try(view: DailyView, say: Translator) -> Screen:
    if view.kind == "daily":
        left = TRIES - view.number
        below = say.plural("{number} try left, on the same cards.", "{number} tries left, on the same cards.", left)
    else:
        below = _which_try(view, say)
    heading = later("🧩 Try {number} is over") if view.kind == "daily" else later("🧩 Practice: try {number} is over")
    advice = where_it_went_wrong if view.number < TRIES else first_wrong_move
    return Screen(
        [
            Heading(say(heading, number=view.number), large=True),
            lines(*verdicts(view.state, say), *last_hand(view.state, say), advice(view.state, say)),
            _shoe(view.state, say),
            SmallPrint(below),
            Row(buttons.on(view, say, buttons.RULES)),
            Row(buttons.on(view, say, buttons.TRY_AGAIN, buttons.QUIT)),
        ],
        RED,
    )


def solution(attempt: Try, say: Translator) -> list[Block]:
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    hands = [_as_solved(number, hand, say) for number, hand in enumerate(solution, 1)]
    wrong = (
        [] if attempt.hand else [verdicts(attempt, say)[-1], *last_hand(attempt, say), first_wrong_move(attempt, say)]
    )
    return [lines(*wrong, say("**The way to win:**"), *hands)]


def _as_solved(number: int, hand: Hand, say: Translator) -> str:
    steps = [say("hit")] * (len(hand.cards) - 2) + [say("stay")] * (hand.total < GOAL)
    return say("Hand {number}: **{moves}**, ending on {total}", number=number, moves=", ".join(steps), total=hand.total)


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


def _reason(hand: Hand, say: Translator) -> str:
    """Why a finished hand was won or lost."""
    dealer = sum(hand.dealer)
    if hand.total > GOAL or dealer > GOAL:
        return say("the dealer went over 21") if hand.won else say("you went over 21")
    if hand.won:
        return say("your {total} beats the dealer's {dealer}", total=hand.total, dealer=dealer)
    return (
        say("a tie goes to the dealer")
        if dealer == hand.total
        else say("the dealer's {dealer} beats your {total}", total=hand.total, dealer=dealer)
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
    return say("An earlier hand must be won another way, so that this one gets other cards.")


def first_wrong_move(attempt: Try, say: Translator) -> str:
    number, played, right = _parting(attempt)
    if len(played.cards) < len(right.cards):
        told = say("In hand {number}, you should have hit on {total}.", number=number, total=played.total)
    else:
        told = say("In hand {number}, you should have stayed on {total}.", number=number, total=right.total)
    return told + " " + say("Your way won it too, but left the wrong cards for later.") if played.won else told


def moves(hand: Hand, say: Translator) -> str:
    hits = len(hand.cards) - 2
    return say.plural("{number} hit", "{number} hits", hits) if hits else say("no hits")
