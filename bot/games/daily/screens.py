"""Defines what players see, type and tap in the puzzle. The shoe keeps its place on every board."""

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


def board(view: DailyView, say: Translator, *, is_yesterdays: bool = False) -> Screen:
    """Returns the board of an open table: the hand in play, or the try that has just been lost.

    The final result, which has the day in it, is drawn by bot/puzzle/screens.py.
    """
    return _lost_try(view, say) if view.phase is Phase.BETWEEN else _in_play(view, say, is_yesterdays)


def _in_play(view: DailyView, say: Translator, is_yesterdays: bool) -> Screen:
    """Returns the board of the hand in play, with the shoe and what each move would lead to."""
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
                + _which_try(view, say, is_yesterdays)
            ),
            Row(buttons.on(view, say, HIT, STAY)),
            Row(buttons.on(view, say, buttons.RULES, buttons.QUIT)),
        ]
    )


def _dealer(hand: Hand, say: Translator) -> str:
    """Returns the line that shows the dealer's cards and total."""
    has = say("Dealer has **{total}** {cards}", cards=art.cards(hand.dealer), total=sum(hand.dealer))
    return has + " " + say("Over 21!") if sum(hand.dealer) > GOAL else has


def _shoe(attempt: Try, say: Translator) -> Text:
    """Returns the whole shoe in rows, with the used cards dimmed and, while a hand is open, the next highlighted."""
    used = len(attempt.shoe) - len(attempt.to_come)
    rows = []
    for start in range(0, len(attempt.shoe), CARDS_IN_A_LINE):
        row = attempt.shoe[start : start + CARDS_IN_A_LINE]
        gone, left = row[: max(0, used - start)], row[max(0, used - start) :]
        has_next_card = bool(left) and used >= start
        marked = [art.up_next(left[0])] if attempt.hand and has_next_card else []
        rest = left[len(marked) :]
        rows.append((art.used(gone) if gone else "") + "".join(marked) + (art.cards(rest) if rest else ""))
    return lines(say("**The deck**, yellow card next:") if attempt.hand else say("**The deck**"), *rows)


def _if_you_hit(attempt: Try, hand: Hand, say: Translator) -> list[str]:
    """Returns the line that says what a hit would draw and, if that makes exactly 21, how the hand would end."""
    card = attempt.to_come[0]
    takes = say("**Hit:** take {card}, making {total}.", card=art.up_next(card), total=hand.total + card)
    if hand.total + card > GOAL:
        return [takes + " " + say("Over 21!")]
    if hand.total + card < GOAL:
        return [takes]
    ends, *next_deal = _how_it_ends(attempt, Action.HIT, say)
    return [" ".join([takes, ends, *next_deal])]


def _if_you_stay(attempt: Try, say: Translator) -> list[str]:
    """Returns the line that says how the hand would end after a stay."""
    ends, *next_deal = _how_it_ends(attempt, Action.STAY, say)
    return [" ".join([say("**Stay:** {outcome}", outcome=ends), *next_deal])]


def _how_it_ends(attempt: Try, action: Action, say: Translator) -> list[str]:
    """Returns sentences on what a move that ends the hand would bring: the dealer's draws, who wins, the next deal.

    They look one step ahead, and no more.
    """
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


def _which_try(view: DailyView, say: Translator, is_yesterdays: bool) -> str:
    """Returns the small print that says which try this is, or that it is only practice."""
    if is_yesterdays:
        return say("Yesterday's puzzle, which still counts · try {number} of {tries}", number=view.number, tries=TRIES)
    if view.kind == "daily":
        return say("Try {number} of {tries}", number=view.number, tries=TRIES)
    return practice_note(view, say)


def practice_note(view: DailyView, say: Translator) -> str:
    return say("Practice on the puzzle of {date}. It doesn't count.", date=text.date(view.state.date))


def _verdict(number: int, hand: Hand, say: Translator) -> str:
    """Returns one line that says whether a finished hand was won or lost, and why."""
    if hand.won:
        return say("✅ Hand {number} won: {reason}", number=number, reason=_reason(hand, say))
    return say("❌ Hand {number} lost: {reason}", number=number, reason=_reason(hand, say))


def verdicts(attempt: Try, say: Translator) -> list[str]:
    """Returns a line for each finished hand of the try, which says whether it was won and why."""
    return [_verdict(number, hand, say) for number, hand in enumerate(attempt.finished, 1)]


def last_hand(attempt: Try, say: Translator) -> list[str]:
    """Returns two lines that show the player's and the dealer's cards in the try's last finished hand."""
    hand = attempt.finished[-1]
    told = [say("You: {cards}", cards=f"{art.cards(hand.cards)} = {hand.total}")]
    return [*told, say("Dealer: {cards}", cards=f"{art.cards(hand.dealer)} = {sum(hand.dealer)}")]


def _lost_try(view: DailyView, say: Translator) -> Screen:
    """Returns the board that follows a lost try, with a clue to what went wrong and a button to try again."""
    if view.kind == "daily":
        left = TRIES - view.number
        below = say.plural("{number} try left, on the same cards.", "{number} tries left, on the same cards.", left)
    else:
        below = practice_note(view, say)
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
    """Returns the text that shows how to win every hand, after what went wrong if the try was lost.

    The try must be lost or still open, and not solved.
    """
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    hands = [_as_solved(number, hand, say) for number, hand in enumerate(solution, 1)]
    wrong = (
        [] if attempt.hand else [verdicts(attempt, say)[-1], *last_hand(attempt, say), first_wrong_move(attempt, say)]
    )
    return [lines(*wrong, say("**The way to win:**"), *hands)]


def _as_solved(number: int, hand: Hand, say: Translator) -> str:
    """Returns the line that lists the moves of one hand of the solution."""
    steps = [say("hit")] * (len(hand.cards) - 2)
    if hand.total < GOAL:  # At 21 a hand ends by itself.
        steps.append(say("stay"))
    return say("Hand {number}: **{moves}**, ending on {total}", number=number, moves=", ".join(steps), total=hand.total)


MOVES: dict[str, GameAction] = {"hit": Action.HIT, "stay": Action.STAY, "stand": Action.STAY}

HIT = Button(later("Hit"), Action.HIT, "🃏", "primary")
STAY = Button(later("Stay"), Action.STAY, "✋")
PLAY = Button(later("Today's puzzle"), "open-puzzle", "🧩", "primary")
PRACTISE = Button(later("Practice"), "open-practice")

DEALING = later("A deal is 2 to you, 2 to the dealer, who draws to 15 and wins ties.")


def idea(hands: int, say: Translator) -> str:
    """Returns the sentence that explains the puzzle's aim."""
    return say.plural(
        "Win {number} hand: the cards are face up, and each hit changes who gets the ones after it.",
        "Win all {number} hands: the cards are face up, and each hit changes who gets the ones after it.",
        hands,
    )


def _reason(hand: Hand, say: Translator) -> str:
    """Returns why a finished hand was won or lost, as a clause to go in a longer line."""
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


def _first_wrong_hand(attempt: Try) -> tuple[int, Hand, Hand]:
    """Returns the first hand in which a lost try left the solution: its number, as played, and as it should be."""
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    pairs = zip(attempt.finished, solution, strict=False)
    return next((number, played, right) for number, (played, right) in enumerate(pairs, 1) if played != right)


def where_it_went_wrong(attempt: Try, say: Translator) -> str:
    """Returns a clue that says whether a lost try went wrong in its last hand or earlier, without naming the move."""
    if _first_wrong_hand(attempt)[0] == len(attempt.finished):
        return say("Play this hand another way.")
    return say("An earlier hand must be won another way, so that this one gets other cards.")


def first_wrong_move(attempt: Try, say: Translator) -> str:
    """Returns advice that names the first wrong move of a lost try, and the move that was right."""
    number, played, right = _first_wrong_hand(attempt)
    if len(played.cards) < len(right.cards):
        told = say("In hand {number}, you should have hit on {total}.", number=number, total=played.total)
    else:
        told = say("In hand {number}, you should have stayed on {total}.", number=number, total=right.total)
    return told + " " + say("Your way won it too, but left the wrong cards for later.") if played.won else told


def moves(hand: Hand, say: Translator) -> str:
    """Returns how many hits the player took in a hand, in words such as "2 hits"."""
    hits = len(hand.cards) - 2
    return say.plural("{number} hit", "{number} hits", hits) if hits else say("no hits")
