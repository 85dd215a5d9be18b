"""Carries out `dicejack blackjack` and `dicejack odds blackjack`."""

import json
from argparse import Namespace

from bot import text
from bot.cli.terminal import ask, draws
from bot.clicks import TableAction
from bot.errors import HostError
from bot.games.blackjack import odds, rules, screens
from bot.games.blackjack.odds import CARDS
from bot.games.blackjack.rules import GOAL, ROUNDS, Action, Hand, rounds_in
from bot.i18n import ENGLISH

MOVES = screens.MOVES | {"pass": Action.STAY}


def play(args: Namespace) -> None:
    """Plays hands of blackjack in the terminal, and prints the tally after each.

    To quit makes the current hand the last.
    """
    asked, played, wins = rounds_in(args.rounds), 0, 0
    rounds = 1 if asked is None else asked
    if rounds not in ROUNDS:
        raise HostError(f"ROUNDS goes from {ROUNDS[0]} to {ROUNDS[-1]}.")
    print("Beat the dealer without going over. Type hit, stay, hint or quit.\n")
    while played < rounds:
        played += 1
        draw = draws(args, played)
        hand = rules.play(Hand(args.dealer_stands), Action.DEAL, draw)
        print(f"Hand {played} of {rounds}. The dealer shows {hand.dealer[0]}.")
        print(f"You are dealt {hand.cards[0]} and {hand.cards[1]}: {hand.total}")
        while not hand.over:
            word = ask(f"You have {hand.total}. Hit or stay?", [*MOVES, TableAction.HINT, TableAction.QUIT])
            if word == TableAction.HINT:
                print(screens.hint(hand.total, hand.dealer[0], hand.dealer_stands, ENGLISH))
            elif word == TableAction.QUIT:
                rounds = played
                print("This is now your last hand.")
            else:
                hand = rules.play(hand, MOVES[word], draw)
                if word == Action.HIT:
                    print(f"You draw {hand.cards[-1]}: {hand.total}")
        for n in range(1, len(hand.dealer)) if hand.dealer_played else ():
            print(f"The dealer {'draws' if n > 1 else 'turns over'} {hand.dealer[n]}: {sum(hand.dealer[: n + 1])}")
        wins += hand.won
        tally = text.tally(wins, played - wins, ENGLISH)
        print(f"You {'won' if hand.won else 'lost'}. {screens.ending(hand, ENGLISH)} So far: {tally}.\n")
    if args.json:
        print(json.dumps({"wins": wins, "losses": played - wins}))


def show_odds(args: Namespace) -> None:
    """Prints the odds for a total against the dealer's shown card, or the whole strategy if no total is given."""
    stands = args.dealer_stands
    if args.total is None:
        return _show_strategy(stands, args.json)
    if args.shown is None:
        raise HostError("Give the dealer's SHOWN card too, as in: dicejack odds blackjack 12 5")
    print(screens.hint(args.total, args.shown, stands, ENGLISH))
    if args.json:
        print(json.dumps(odds.chances(args.total, args.shown, stands)))


def _show_strategy(stands: int, as_json: bool) -> None:
    """Prints the best move for each total and shown card, against a dealer who stands at `stands`."""

    def best(total: int, shown: int) -> str:
        return "H" if odds.hit(total, shown, stands) > odds.stay(total, shown, stands) else "S"

    table = {total: "".join(best(total, shown) for shown in CARDS) for total in range(2, GOAL)}
    win = odds.before_the_deal(stands)
    print(f"Best play wins {win:.4%} of hands when the dealer stands at {stands}. H is hit, S is stay.\n")
    print("       Dealer shows\nTotal" + "".join(f"{shown:3}" for shown in CARDS))
    for total, row in table.items():
        print(f"{total:5}  " + "  ".join(row))
    if as_json:
        print(json.dumps({"win": win, "strategy": table}))
