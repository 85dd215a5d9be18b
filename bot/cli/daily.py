"""Carries out `dicejack daily`."""

import json
from argparse import Namespace
from datetime import UTC, datetime

from bot.cli.terminal import EndOfInput, ask
from bot.clicks import TableAction
from bot.errors import HostError
from bot.games.daily import rules, screens, shoes, solver
from bot.games.daily.rules import TRIES, Hand, Try
from bot.i18n import ENGLISH


def play(args: Namespace) -> None:
    """Prints a day's puzzle and, unless `--show` is given, plays it in the terminal."""
    date = args.date or datetime.now(UTC).date()
    try:
        fresh = rules.start(date, tuple(args.draws) if args.draws is not None else shoes.shoe(date))
        print(f"The puzzle for {date:%A} {date.isoformat()}. {screens.idea(fresh.hands, ENGLISH)}\n{screens.DEALING}")
        print(f"Shoe: {_in_fives(fresh.shoe)}")
        played = {} if args.show else _play_tries(fresh, reveal=args.draws is None)
    except IndexError:
        raise HostError("--draws ran out before the game ended. Give more of them.") from None
    if args.json:
        print(json.dumps({"date": date.isoformat(), "shoe": fresh.shoe, "hands": fresh.hands} | played))


def _play_tries(fresh: Try, reveal: bool) -> dict[str, bool | int]:
    """Plays tries at the puzzle until it is solved, the player quits or none is left. Returns the result for `--json`.

    With `reveal`, it prints where each lost try went wrong, and the solution after the last.
    """
    print("Type hit, stay or quit.")
    word = None
    for number in range(1, TRIES + 1):
        print(f"\nTry {number} of {TRIES}")
        attempt = _play_try(fresh, word)
        if attempt.solved:
            print("Solved!")
        if attempt.solved or attempt.hand:
            return {"solved": attempt.solved, "tries": number}
        print(screens.where_it_went_wrong(attempt, ENGLISH) if reveal else "That try is lost.")
        if number < TRIES and (word := _ask_to_try_again()) == TableAction.QUIT:
            return {"solved": False, "tries": number}
    if reveal:
        print(screens.first_wrong_move(attempt, ENGLISH))
        [solution] = solver.solutions(fresh.shoe, fresh.hands)
        print(f"The solution, hand by hand: {', '.join(screens.moves(hand, ENGLISH) for hand in solution)}.")
    return {"solved": False, "tries": TRIES}


def _play_try(attempt: Try, first_word: str | None) -> Try:
    """Plays one try in the terminal, and returns it as it ended. It still has a `hand` if its player quit.

    If `first_word` is a move, it is made without asking.
    """
    word = first_word if first_word in screens.MOVES else None
    while hand := attempt.hand:
        print(f"Hand {attempt.won + 1} of {attempt.hands}. {_hand_text(hand)}\nTo come: {_in_fives(attempt.to_come)}")
        word = word or ask("Hit or stay?", [*screens.MOVES, TableAction.QUIT])
        if word == TableAction.QUIT:
            break
        before, attempt, word = len(attempt.finished), rules.play(attempt, screens.MOVES[word]), None
        for finished in attempt.finished[before:]:
            print(f"{'Won' if finished.won else 'Lost'}. {_hand_text(finished)}")
    return attempt


def _ask_to_try_again() -> str:
    """Asks whether to try again, and returns the word typed, or `quit` if the input has ended.

    The first move of the next try will do for `again`.
    """
    try:
        return ask("Another try? Type `again` or `quit`.", ["", TableAction.AGAIN, TableAction.QUIT, *screens.MOVES])
    except EndOfInput:
        return TableAction.QUIT


def _hand_text(hand: Hand) -> str:
    """Returns a line with the player's cards and the dealer's, each with their total."""
    return f"You: {_in_fives(hand.cards)} ({hand.total}). Dealer: {_in_fives(hand.dealer)} ({sum(hand.dealer)})."


def _in_fives(cards: tuple[int, ...]) -> str:
    """Returns the cards as text, in groups of five so that they are easy to count along."""
    return " | ".join(" ".join(map(str, cards[start : start + 5])) for start in range(0, len(cards), 5))
