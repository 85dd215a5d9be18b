"""Both games in the terminal, on the same rules. Nothing is stored."""

import json
import sys
from argparse import Namespace

from bot.games import advice, blackjack, chance, dice
from bot.games.blackjack import Hand
from bot.games.chance import Draw
from bot.games.dice import Dice
from bot.games.errors import IllegalMove
from bot.problem import Problem
from bot.screens import hints, text, words
from bot.screens.blackjack import reason

STANDS = ("stand", "stay", "pass")


class EndOfInput(Problem):
    pass


def printable(typed: str) -> str:
    """Without the control characters that could take over a terminal."""
    return "".join(c if c.isprintable() else "?" for c in typed[:40]) + "…" * (len(typed) > 40)


def _ask(question: str, *answers: str) -> str:
    while True:
        try:
            typed = input(f"{question} ").strip().lstrip("\ufeff")
        except EOFError:
            print()
            raise EndOfInput("The input ended before the game did.") from None
        if not sys.stdin.isatty():
            print()
        word = words.parse(typed, in_dm=True) or words.parse(typed, in_dm=False)
        if word and (answer := "stand" if word.action in STANDS else word.action) in answers:
            return answer
        if not typed and "" in answers:
            return ""
        print(f"{printable(typed) or 'That'} is invalid.")


def _source(args: Namespace, hand: int = 0) -> Draw:
    def listed(*_: int) -> int:
        if not args.draws:
            raise Problem("--draws ran out before the game ended. Give more of them.")
        return int(args.draws.pop(0))

    if args.draws is not None:
        return listed
    return chance.seeded(chance.new_seed() if args.seed is None else f"{args.seed}:{hand}")


def play_dice(args: Namespace) -> None:
    seats = args.seats or ["You"]
    if len(seats) > dice.MOST_SEATS:
        raise Problem(f"A game has at most {dice.MOST_SEATS} seats, not {len(seats)}.")
    names = [printable(seat) + (f" {n}" if seats.count(seat) > 1 else "") for n, seat in enumerate(seats, 1)]
    advisers = [advice.ADVISERS.get(seat.lower()) for seat in seats]
    game, draw = dice.start(len(seats), args.goal, "seats"), _source(args)
    print(f"Get as close to {game.goal} as you can without passing it. Type roll, stand, hint or quit.")
    if len(seats) > 1:
        print("After each round, a letter and a total for each seat: A is active, W has won, L has lost.")
    while not game.over:
        seat, this_round = game.to_move[0], game.round
        adviser = advisers[seat]
        action = advice.move(adviser, game, seat) if adviser else _choose(game, seat, names[seat])
        game, drawn = dice.play(game, seat, action, draw)
        total = f"{game.totals[seat]}" + (f", {game.standing(seat)}" if game.gap(seat) <= 0 else "")
        deed = f"rolled a {drawn[0]}:" if drawn else "stood on" if action == "stand" else "left the game on"
        print(f"{names[seat]} {deed} {total}")
        if len(seats) > 1 and (game.over or game.round > this_round):
            print(f"After round {this_round}: {game.statuses} ({' '.join(map(str, game.totals))})\n")
    result: dict[str, object] = {"totals": game.totals}
    if len(seats) == 1:
        result["outcome"] = game.standing(0)
        print(f"Total {game.totals[0]}: {game.standing(0)}.")
        if not advisers[0] and game.gap(0) <= 0:
            _refuse_more_rolls(game)
    else:
        result |= {"statuses": game.statuses, "void": game.void}
        nobody = "Nobody rolled: the game is void." if game.void else "Everyone bust."
        print(f"Won by {', '.join(names[seat] for seat in game.winners)}." if game.winners else nobody)
    if args.json:
        print(json.dumps(result))


def _choose(game: Dice, seat: int, name: str) -> str:
    simple = advice.move(advice.chaser, game, seat)
    question = f"{name}: {game.totals[seat]} of {game.goal} (advice: {simple}). Roll or stand?"
    while (answer := _ask(question, "roll", "stand", "hint", "quit")) == "hint":
        print(hints.dice(game, seat))
    return answer if answer != "quit" else "leave" if len(game.seats) > 1 else "stand"


def _refuse_more_rolls(game: Dice) -> None:
    try:
        while _ask("Press Enter to finish.", "", "roll", "stand", "quit") == "roll":
            try:
                dice.check(game, 0)
            except IllegalMove as refusal:
                print(f"No more rolls: {refusal}.")
    except EndOfInput:
        pass


def play_blackjack(args: Namespace) -> None:
    rounds, played, wins = words.rounds(args.rounds), 0, 0
    if rounds not in blackjack.ROUNDS:
        raise Problem(f"ROUNDS goes from {blackjack.ROUNDS[0]} to {blackjack.ROUNDS[-1]}.")
    print("Beat the dealer without going over. Type hit, stay, hint or quit.\n")
    while played < rounds:
        played += 1
        draw = _source(args, played)
        hand, _ = blackjack.play(Hand(args.dealer_stands), "deal", draw)
        print(f"Hand {played} of {rounds}. The dealer shows {hand.dealer[0]}.")
        print(f"You are dealt {hand.cards[0]} and {hand.cards[1]}: {hand.total}")
        while not hand.over:
            answer = _ask(f"You have {hand.total}. Hit or stay?", "hit", "stand", "hint", "quit")
            if answer == "hint":
                print(hints.hint(hand, 0))
            elif answer == "quit":
                rounds = played
                print("This is now your last hand.")
            else:
                hand, _ = blackjack.play(hand, "hit" if answer == "hit" else "stay", draw)
                if answer == "hit":
                    print(f"You draw {hand.cards[-1]}: {hand.total}")
        for n in range(1, len(hand.dealer)) if hand.dealer_played else ():
            print(f"The dealer {'draws' if n > 1 else 'turns over'} {hand.dealer[n]}: {sum(hand.dealer[: n + 1])}")
        wins += hand.won
        print(f"You {'won' if hand.won else 'lost'}. {reason(hand)} So far: {text.tally(wins, played - wins)}.\n")
    if args.json:
        print(json.dumps({"wins": wins, "losses": played - wins}))
