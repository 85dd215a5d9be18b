"""Defines what players see, type and tap in the puzzle. The shoe keeps its place on every board."""

from bot import text
from bot.games import art, buttons, hands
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
    is_lost = view.phase is Phase.BETWEEN
    return _lost_try(view, say, is_yesterdays) if is_lost else _in_play(view, say, is_yesterdays)


def _in_play(view: DailyView, say: Translator, is_yesterdays: bool) -> Screen:
    """Returns the board of the hand in play, with the shoe and what each move would lead to."""
    attempt, hand = view.state, view.state.hand
    assert hand
    heading = later("🧩 Hand {number} of {rounds}")
    if is_yesterdays:
        heading = later("🧩 Yesterday's puzzle: hand {number} of {rounds}")
    elif view.kind != "daily":
        heading = later("🧩 Practice: hand {number} of {rounds}")
    above: list[Block] = []
    if not attempt.moves:
        above = [_how_to_play(say), Divider()]
    elif len(hand.cards) == 2:
        above = [Text(_last_verdict(attempt, say)), Divider()]
    return Screen(
        [
            *above,
            Heading(say(heading, number=attempt.won + 1, rounds=attempt.hands), large=True),
            lines(*hands.rows(hand.cards, hand.dealer, say)),
            _shoe(attempt, say),
            Divider(),
            lines(_if_you_hit(attempt, hand, say), _if_you_stay(attempt, say)),
            SmallPrint(_which_try(view, say) + (" · " + say("only one way wins every hand") if attempt.moves else "")),
            Row(buttons.on(view, say, HIT, STAY)),
            Row([*buttons.on(view, say, buttons.RULES, buttons.QUIT), *_to_todays(is_yesterdays, say)]),
        ]
    )


def _how_to_play(say: Translator) -> Text:
    """Returns the lines that teach the puzzle, for a try's first board."""
    return lines(
        say("Win every hand: get closer to 21 than the dealer, who draws to 15 and wins ties."),
        say("Each card you take changes the later hands, so **only one way of winning each hand will do**."),
    )


def _to_todays(is_yesterdays: bool, say: Translator) -> list[Button]:
    """Returns a list with the button that opens today's puzzle, if the board is of yesterday's."""
    return [buttons.to_open(TO_TODAYS, say)] if is_yesterdays else []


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
    return lines(say("**The deck**"), *rows)


def _if_you_hit(attempt: Try, hand: Hand, say: Translator) -> str:
    """Returns the line that says what a hit would draw and, if that makes exactly 21, how the hand would end."""
    card, total = attempt.to_come[0], hand.total + attempt.to_come[0]
    takes = say("**Hit:** you take {card} → {total}", card=art.up_next(card), total=total) + hands.bust_sign(total)
    return f"{takes}, {_how_it_ends(attempt, Action.HIT, say)}" if total == GOAL else takes


def _if_you_stay(attempt: Try, say: Translator) -> str:
    """Returns the line that says how the hand would end after a stay."""
    return say("**Stay:** {outcome}", outcome=_how_it_ends(attempt, Action.STAY, say))


def _how_it_ends(attempt: Try, action: Action, say: Translator) -> str:
    """Returns what a move that ends the hand would bring: the dealer's draws, and then the next deal or the try's end.

    It looks one step ahead, and no more. It does not call a hand won, which would read as advice.
    """
    after = rules.play(attempt, action)
    dealer = after.finished[len(attempt.finished)].dealer
    sentence = later("dealer takes {cards} → {total}.") if dealer[2:] else later("dealer keeps {total}.")
    if sum(dealer) > GOAL:  # A sign would read as the player's own bust.
        sentence = later("dealer takes {cards} and busts.") if dealer[2:] else later("dealer is bust.")
    draws = say(sentence, cards=art.cards(dealer[2:]), total=sum(dealer))
    if after.hand:
        then = say("Next hand: you {total}, dealer {dealer}.", total=after.hand.total, dealer=sum(after.hand.dealer))
    else:
        then = say("That solves it.") if after.solved else say("You lose.")
    return f"{draws} {then}"


def _which_try(view: DailyView, say: Translator) -> str:
    """Returns the small print that says which try this is, or that it is only practice."""
    if view.kind == "daily":
        return say("Try {number} of {tries}", number=view.number, tries=TRIES)
    return say("Practice") if view.state.moves else practice_note(view, say)


def practice_note(view: DailyView, say: Translator) -> str:
    return say("Practice on the puzzle of {date}. It doesn't count.", date=text.date(view.state.date))


def _last_verdict(attempt: Try, say: Translator) -> str:
    """Returns the line that says whether the try's last finished hand was won, and why."""
    hand = attempt.finished[-1]
    reason = hands.reason(hand.total, sum(hand.dealer), say)
    return hands.verdict(len(attempt.finished), say, won=hand.won, reason=reason)


def last_hand(attempt: Try, say: Translator) -> list[str]:
    """Returns the verdict on the try's last finished hand, and rows with the player's and the dealer's cards."""
    hand = attempt.finished[-1]
    return [_last_verdict(attempt, say), *hands.rows(hand.cards, hand.dealer, say)]


def _lost_try(view: DailyView, say: Translator, is_yesterdays: bool) -> Screen:
    """Returns the board that follows a lost try, with a clue to what went wrong and a button to try again."""
    if view.kind == "daily":
        left = TRIES - view.number
        below = say.plural("{number} try left, on the same cards.", "{number} tries left, on the same cards.", left)
    else:
        below = practice_note(view, say)
    heading = later("🧩 Try {number} is over") if view.kind == "daily" else later("🧩 Practice: try {number} is over")
    if is_yesterdays:
        heading = later("🧩 Yesterday's puzzle: try {number} is over")
    advice = where_it_went_wrong if view.number < TRIES else first_wrong_move
    return Screen(
        [
            Heading(say(heading, number=view.number), large=True),
            lines(*last_hand(view.state, say), "💡 " + advice(view.state, say)),
            _shoe(view.state, say),
            SmallPrint(below),
            Row([*buttons.on(view, say, buttons.RULES), *_to_todays(is_yesterdays, say)]),
            Row(buttons.on(view, say, buttons.TRY_AGAIN, buttons.QUIT)),
        ],
        RED,
    )


def solution(attempt: Try, say: Translator) -> list[Block]:
    """Returns the text that shows how to win every hand, after what went wrong if the try was lost.

    The try must be lost or still open, and not solved.
    """
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    solved = [_as_solved(number, hand, say) for number, hand in enumerate(solution, 1)]
    wrong = [] if attempt.hand else [*last_hand(attempt, say), "💡 " + first_wrong_move(attempt, say)]
    return [lines(*wrong, say("**The way to win:**"), *solved)]


def _as_solved(number: int, hand: Hand, say: Translator) -> str:
    """Returns the line that lists the moves of one hand of the solution."""
    steps = [say("hit")] * (len(hand.cards) - 2)
    if hand.total < GOAL:  # At 21 a hand ends by itself.
        steps.append(say("stay"))
    return say("Hand {number}: **{moves}**, ending on {total}", number=number, moves=", ".join(steps), total=hand.total)


MOVES: dict[str, GameAction] = {"hit": Action.HIT, "stay": Action.STAY, "stand": Action.STAY}

HIT = Button(later("Hit"), Action.HIT, "🃏", "primary")
STAY = Button(later("Stay"), Action.STAY, "✋", "primary")  # If only one were coloured, that would read as advice.
PLAY = Button(later("Today's puzzle"), "open-puzzle", "🧩", "primary")
TO_TODAYS = Button(later("Go to today's"), "todays-puzzle")
PRACTISE = Button(later("Practice"), "open-practice")

DEALING = later("A deal is 2 to you, 2 to the dealer, who draws to 15 and wins ties.")


def idea(number: int, say: Translator) -> str:
    """Returns the sentence that explains the puzzle's aim."""
    return say.plural(
        "Win {number} hand: the cards are face up, and each hit changes who gets the ones after it.",
        "Win all {number} hands: the cards are face up, and each hit changes who gets the ones after it.",
        number,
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
