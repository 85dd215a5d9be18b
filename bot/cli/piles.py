"""Carries out `dicejack piles`."""

import json
from argparse import Namespace

from bot.cli.terminal import ask, draws
from bot.clicks import TableAction
from bot.errors import Refused
from bot.games import art
from bot.games.piles import advice, odds, rules, screens
from bot.games.piles.rules import LETTERS, Run
from bot.i18n import ENGLISH


def play(args: Namespace) -> None:
    """Plays one run of Piles in the terminal, making any forced move unasked, and prints the score."""
    run, draw = Run(), draws(args)
    print(f"Put each die on a pile, and get each pile to 21. {screens.SCORING}")
    print("Type a, b, c, d, roll, stand, hint or quit.")
    while not run.over:
        if action := rules.unasked_move(run):
            if run.die:
                print(f"You rolled {run.die}. Only pile {action.upper()} is open.")
            run = rules.play(run, action, draw)
            continue
        word = ask(_question(run), [*screens.MOVES, TableAction.HINT, TableAction.QUIT])
        if word == TableAction.QUIT:
            break
        try:
            if word == TableAction.HINT:
                print(advice.hint(run, ENGLISH))
            else:
                run = rules.play(run, screens.MOVES[word], draw)
        except Refused as refused:
            print(refused.reason.value)
    print(f"{_piles_text(run)}. Points: {run.score}." + ("" if run.over else " The run is not finished."))
    if run.over:
        print(f"With your starting piles, perfect play scores {odds.expected(run.dealt):.1f} points on average.")
        mistake = odds.costliest(run)
        lesson = advice.lesson(mistake, ENGLISH) if mistake else "Flawless: you made the best choice every time."
        print(art.draw(lesson, {}).replace("`", "").replace("\u00a0", " "))
    if args.json:
        expected = round(odds.expected(run.dealt), 4)
        print(json.dumps({"piles": run.piles, "score": run.score, "expected": expected, "finished": run.over}))


def _question(run: Run) -> str:
    """Returns the prompt for the next move: which pile if a die is waiting, or else whether to roll or stand."""
    if run.die:
        choices = ENGLISH.any_of([LETTERS[pile] for pile in run.open])
        return f"{_piles_text(run)}. You rolled {run.die}. Which pile: {choices}?"
    return f"{_piles_text(run)}. Points: {run.score}. Roll or stand?"


def _piles_text(run: Run) -> str:
    """Returns each pile's letter and total, on one line."""
    return ", ".join(f"{letter} {total}" for letter, total in zip(LETTERS, run.piles, strict=True))
