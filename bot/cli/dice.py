"""Carries out `dicejack dice` and `dicejack odds dice`."""

import json
from argparse import Namespace
from contextlib import suppress

from bot.cli.terminal import EndOfInput, ask, draws, printable
from bot.clicks import TableAction
from bot.errors import HostError, Refused
from bot.games.dice import advice, coach, odds, rules
from bot.games.dice.rules import Action, Dice, Order, Seat
from bot.games.dice.screens import IN_COMPETITIONS
from bot.games.game import MOST_SEATS
from bot.games.moves import GameAction
from bot.i18n import ENGLISH


def play(args: Namespace) -> None:
    """Plays one game of dice in the terminal, and prints the result.

    A seat with an adviser's name, such as `cautious`, is played by the computer.
    """
    seats = args.seats or ["You"]
    _must_fit(len(seats))
    names = [printable(seat) + (f" {n}" if seats.count(seat) > 1 else "") for n, seat in enumerate(seats, 1)]
    advisers = [advice.ADVISERS.get(seat.lower()) for seat in seats]
    game, draw = rules.start(len(seats), args.goal, Order.SEATS), draws(args)
    print(f"Get as close to {game.goal} as you can without passing it. Type roll, stand, hint or quit.")
    if len(seats) > 1:
        print("After each round, a letter and a total for each seat: A is active, W has won, L has lost.")
    while not game.over:
        seat, this_round = game.to_move[0], game.round
        adviser = advisers[seat]
        action = advice.move(adviser, game, seat) if adviser else _ask_for_a_move(game, seat, names[seat])
        game = rules.play(game, seat, action, draw)
        print(f"{names[seat]} {_what_happened(game, seat, action)}")
        if len(seats) > 1 and (game.over or game.round > this_round):
            print(f"After round {this_round}: {game.statuses} ({' '.join(map(str, game.totals))})\n")
    result: dict[str, object] = {"totals": game.totals}
    if len(seats) == 1:
        result["outcome"] = game.goal_status(0)
        print(f"Total {game.totals[0]}: {game.goal_status(0)}.")
        if not advisers[0] and game.gap(0) <= 0:
            _refuse_more_rolls(game)
    else:
        result |= {"statuses": game.statuses, "void": game.void}
        nobody = "Nobody rolled: the game is void." if game.void else "Everyone bust."
        print(f"Won by {', '.join(names[seat] for seat in game.winners)}." if game.winners else nobody)
    if args.json:
        print(json.dumps(result))


def show_odds(args: Namespace) -> None:
    """Prints the odds and advice for the player with the first of `args.totals`. Raises if they have no choice."""
    _must_fit(len(args.totals))
    # Only the totals matter here, so each stands in for the dice that made it.
    game = Dice(args.goal, Order.SEATS, tuple(Seat((total,)) for total in args.totals))
    if reason := rules.objection(game, 0):
        raise HostError(
            f"There is no choice at {args.totals[0]}: {Refused(reason)}. Give a first TOTAL below {args.goal}."
        )
    print(coach.hint(game, 0, ENGLISH))
    if args.json:
        shares = odds.chances(game, 0) or dict.fromkeys((Action.ROLL, Action.STAND))
        simple = advice.move(advice.chaser, game, 0)
        print(json.dumps({"bust": odds.bust(game.gap(0)), **shares, "advice": simple}))


def _must_fit(seats: int) -> None:
    """Raises `HostError` if a game cannot have this many seats."""
    if seats > MOST_SEATS:
        raise HostError(f"A game has at most {MOST_SEATS} seats, not {seats}.")


def _ask_for_a_move(game: Dice, seat: int, name: str) -> GameAction:
    """Asks a person for their move, printing hints on request, and returns it. To quit a solo game is to stand."""
    simple = advice.move(advice.chaser, game, seat)
    question = f"{name}: {game.totals[seat]} of {game.goal} (advice: {simple}). Roll or stand?"
    while (word := ask(question, [*IN_COMPETITIONS, TableAction.HINT, TableAction.QUIT])) == TableAction.HINT:
        print(coach.hint(game, seat, ENGLISH))
    if word == TableAction.QUIT:
        return Action.LEAVE if len(game.seats) > 1 else Action.STAND
    return IN_COMPETITIONS[word]


def _what_happened(game: Dice, seat: int, action: GameAction) -> str:
    """Returns the words for a move that a seat has just made, such as "rolled a 4: 17", to follow its player's name."""
    total = f"{game.totals[seat]}" + (f", {game.goal_status(seat)}" if game.gap(seat) <= 0 else "")
    if action is Action.ROLL:
        return f"rolled a {game.seats[seat].dice[-1]}: {total}"
    return f"stood on {total}" if action is Action.STAND else f"left the game on {total}"


def _refuse_more_rolls(game: Dice) -> None:
    """Waits for the player to close a finished solo game, and prints why not each time that they ask to roll."""
    reason = rules.objection(game, 0)
    assert reason
    with suppress(EndOfInput):
        while ask("Press Enter to finish.", ["", *IN_COMPETITIONS, TableAction.QUIT]) == Action.ROLL:
            print(f"No more rolls: {Refused(reason)}.")
