"""Asks the player and supplies the draws for the games in the terminal, which store nothing."""

import sys
from argparse import Namespace
from collections.abc import Collection

from bot.errors import HostError
from bot.games import chance
from bot.games.chance import Draw
from bot.messaging.words import Vocabulary, Word


class EndOfInput(HostError):
    """Reports that standard input ended while a game was waiting for an answer."""


def printable(typed: str) -> str:
    """Returns a text cut to 40 characters, with "?" for each control character, which could take over a terminal."""
    return "".join(c if c.isprintable() else "?" for c in typed[:40]) + ("…" if len(typed) > 40 else "")


def ask(question: str, answers: Collection[str]) -> str:
    """Asks at the terminal until one of `answers` is typed, and returns it. If "" is among them, Enter alone will do.

    Raises `EndOfInput` if the input ends first.
    """
    vocabulary = Vocabulary(Word(answer) for answer in answers if answer)
    while True:
        try:
            typed = input(f"{question} ").strip().lstrip("\ufeff")
        except EOFError:
            print()
            raise EndOfInput("The input ended before the game did.") from None
        if not sys.stdin.isatty():
            print()
        word = vocabulary.parse(typed, in_dm=True, only_english=True) if typed else ""
        if isinstance(word, str) and word in answers:
            return word
        *others, last = [answer for answer in answers if answer]
        print(f"{printable(typed) or 'That'} is invalid.\nType {', '.join(others)} or {last}.")


def draws(args: Namespace, game_number: int = 0) -> Draw:
    """Returns a game's source of draws: the `--draws` list, or else `--seed`, or else a new random seed.

    Each listed draw is removed from `args.draws` as it is used. With `--seed`, each `game_number` has draws of its own.
    """

    def listed(*_: int) -> int:
        if not args.draws:
            raise HostError("--draws ran out before the game ended. Give more of them.")
        return int(args.draws.pop(0))

    if args.draws is not None:
        return listed
    return chance.seeded(chance.new_seed() if args.seed is None else f"{args.seed}:{game_number}")
