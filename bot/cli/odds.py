"""`dicejack odds`: the hints, without a game."""

import json
from argparse import Namespace

from bot.games import advice, blackjack, blackjack_odds, dice, dice_odds
from bot.games.blackjack_odds import CARDS
from bot.problem import Problem
from bot.screens import hints


def of_dice(args: Namespace) -> None:
    if len(args.totals) > dice.MOST_SEATS:
        raise Problem(f"A game has at most {dice.MOST_SEATS} seats, not {len(args.totals)}.")
    # Only the totals matter here, so each stands in for the dice that made it.
    game = dice.Dice(args.goal, "seats", tuple(dice.Seat((total,)) for total in args.totals))
    if game.gap(0) <= 0:
        refusal = "goal already reached" if game.gap(0) == 0 else "goal already exceeded"
        raise Problem(f"There is no choice at {args.totals[0]}: {refusal}. Give a first TOTAL below {args.goal}.")
    print(hints.dice(game, 0))
    if args.json:
        shares = dice_odds.chances(game, 0) or dict.fromkeys(("roll", "stand"))
        simple = advice.move(advice.chaser, game, 0)
        print(json.dumps({"bust": dice_odds.bust(game.gap(0)), **shares, "advice": simple}))


def of_blackjack(args: Namespace) -> None:
    stands = args.dealer_stands
    if args.total is None:
        return _strategy(stands, args.json)
    if args.shown is None:
        raise Problem("Give the dealer's SHOWN card too, as in: dicejack odds blackjack 12 5")
    print(hints.blackjack(args.total, args.shown, stands))
    if args.json:
        print(json.dumps(blackjack_odds.chances(args.total, args.shown, stands)))


def _strategy(stands: int, as_json: bool) -> None:
    def best(total: int, shown: int) -> str:
        return "H" if blackjack_odds.hit(total, shown, stands) > blackjack_odds.stay(total, shown, stands) else "S"

    table = {total: "".join(best(total, shown) for shown in CARDS) for total in range(2, blackjack.GOAL)}
    win = blackjack_odds.before_the_deal(stands)
    print(f"Best play wins {win:.4%} of hands when the dealer stands at {stands}. H is hit, S is stay.\n")
    print("       Dealer shows\nTotal" + "".join(f"{shown:3}" for shown in CARDS))
    for total, row in table.items():
        print(f"{total:5}  " + "  ".join(row))
    if as_json:
        print(json.dumps({"win": win, "strategy": table}))
