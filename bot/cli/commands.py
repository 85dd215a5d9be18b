"""Parses the command line, runs its subcommand, and prints one sentence for whatever goes wrong."""

import argparse
import datetime
import io
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from bot import VERSION, i18n
from bot.errors import HostError
from bot.games.blackjack import rules as blackjack
from bot.games.dice import rules as dice


def _within(allowed: range) -> Callable[[str], int]:
    """Returns an argparse type that reads a whole number in this range."""

    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) in allowed):
            raise argparse.ArgumentTypeError(f"{text[:30]!r} is not a whole number from {allowed[0]} to {allowed[-1]}")
        return int(text)

    return read


def _draws(sides: int) -> Callable[[str], list[int]]:
    """Returns an argparse type that reads a list such as "5,3,1", of numbers from 1 to `sides`."""
    return lambda text: [_within(range(1, sides + 1))(each) for each in text.replace(",", " ").split()]


def _channel(text: str) -> int:
    """Reads a channel's id from an argument that is the id, the channel's mention, or the link that Discord copies."""
    found = re.fullmatch(r"(?:<#|https://[\w.]+/channels/[0-9]+/)?([0-9]{1,19})(?:>|/[0-9]*)?", text.strip())
    if not found or not 0 < int(found[1]) < 2**63:
        raise argparse.ArgumentTypeError(f"{text[:30]!r} is not a channel's id. Right-click the channel, and Copy Link")
    return int(found[1])


def _date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text[:30]!r} is not a date. Write YYYY-MM-DD, as in 2026-12-25") from None


def parser() -> argparse.ArgumentParser:
    """Builds the argument parser. Each subcommand sets `run` to the "module:function" that carries it out."""
    top = argparse.ArgumentParser(prog="dicejack", description="A Discord bot for dice and blackjack.")
    top.add_argument("--version", action="version", version=f"dicejack {VERSION}")
    top.add_argument("--env-file", type=Path, metavar="FILE", help="read settings from FILE instead of .env")
    top.add_argument("--has-token", action="store_true", help=argparse.SUPPRESS)  # scripts/run uses this.
    top.set_defaults(run=None)
    commands = top.add_subparsers(metavar="COMMAND")

    def command(
        name: str, run: str, about: str, under: "argparse._SubParsersAction[argparse.ArgumentParser]" = commands
    ) -> argparse.ArgumentParser:
        sub = under.add_parser(name, help=about, description=about)
        sub.add_argument("--env-file", type=Path, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
        sub.set_defaults(run=run)
        return sub

    command("run", "run:run", "connect to Discord")
    demo = command("demo", "demo.in_browser:demo", "the real bot in a simulated server, with no token")
    demo.add_argument("--language", choices=i18n.ALL, default=i18n.DEFAULT)
    doctor = command("doctor", "doctor.checks:doctor", "check the set-up, and print the invite link")
    rehearse = "also post, edit and delete every kind of message in that channel"
    doctor.add_argument("--channel", type=_channel, metavar="ID", help=rehearse)
    doctor.add_argument("--clear-leftovers", action="store_true", help="remove commands that another program left")

    play_dice = command("dice", "dice:play", "play dice in the terminal")
    play_dice.add_argument("seats", nargs="*", metavar="SEAT", help="a person's name, or cautious, chaser or perfect")
    play_cards = command("blackjack", "blackjack:play", "play blackjack in the terminal")
    play_cards.add_argument("rounds", nargs="?", default="", metavar="ROUNDS", help="1 to 100")
    play_piles = command("piles", "piles:play", "play a run of Piles in the terminal")
    for game, sides in ((play_dice, dice.SIDES), (play_cards, blackjack.SIDES), (play_piles, dice.SIDES)):
        chance = game.add_mutually_exclusive_group()
        chance.add_argument("--draws", type=_draws(sides), metavar="5,3,1", help="use these draws, in order")
        chance.add_argument("--seed", type=int, metavar="N", help="the same N gives the same draws")

    puzzle = command("daily", "daily:play", "play the daily puzzle in the terminal")
    puzzle.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="usually today, in UTC")
    puzzle.add_argument("--show", action="store_true", help="only print it")
    puzzle.add_argument("--draws", type=_draws(blackjack.SIDES), metavar="5,3,1", help="use this shoe")

    odds = commands.add_parser("odds", help="exact odds").add_subparsers(required=True, metavar="GAME")
    dice_odds = command("dice", "dice:show_odds", "for the first TOTAL's player, first to act in a round", odds)
    dice_odds.add_argument("totals", nargs="+", type=_within(range(106)), metavar="TOTAL")
    card_odds = command("blackjack", "blackjack:show_odds", "for one position, or else the whole strategy", odds)
    card_odds.add_argument("total", nargs="?", type=_within(range(2, 22)), metavar="TOTAL")
    card_odds.add_argument("shown", nargs="?", type=_within(range(1, 12)), metavar="SHOWN")
    for game in (play_dice, dice_odds):
        game.add_argument("--goal", type=_within(dice.GOALS), default=dice.DEFAULT_GOAL, metavar="N", help="1 to 100")
    for game in (play_cards, card_odds):
        stands = _within(blackjack.DEALER_STANDS)
        game.add_argument(
            "--dealer-stands", type=stands, default=blackjack.DEFAULT_DEALER_STANDS, metavar="N", help="12 to 21"
        )
    for game in (play_dice, play_cards, play_piles, puzzle, dice_odds, card_odds):
        game.add_argument("--json", action="store_true", help="end with the result as one line of JSON")

    verify = command("verify", "verify:verify", "check a game's record, or an export")
    verify.add_argument("file", type=Path, metavar="FILE")
    for name, about in (("export", "print a person's data as JSON"), ("forget", "delete a person's data")):
        personal = command(name, f"database:{name}", about)
        personal.add_argument("user_id", type=_within(range(1, 2**63)), metavar="USER_ID")
    copy_db = command("copy-db", "database:copy_db", "copy the database into an empty one")
    copy_db.add_argument("target", metavar="TARGET_URL")
    backup = command("backup", "database:backup", "put a checked copy of the database in a folder")
    backup.add_argument("folder", type=Path, metavar="FOLDER")
    backup.add_argument(
        "--keep", type=_within(range(1, 100_001)), metavar="N", help="remove all but the newest N of this database"
    )
    restore = command("restore", "database:restore", "put a backup back, while the bot is stopped")
    restore.add_argument("file", type=Path, metavar="FILE")
    return top


def run(argv: list[str] | None = None) -> int:
    """Runs the subcommand that the arguments name, and returns its exit status. A foreseen error is printed."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console may not be able to encode every character.
    args = parser().parse_args(argv)
    if not args.run and not args.has_token:
        parser().print_help()
        return 2
    module, function = (args.run or "run:has_token").split(":")
    try:
        # Imported only now, so that each command loads no more than it uses.
        status: int | None = getattr(import_module(f"bot.cli.{module}"), function)(args)
        sys.stdout.flush()
        return status or 0
    except HostError as problem:
        print(problem, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # Python flushes stdout as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except PermissionError as error:
        print(f"This user may not use {error.filename}. Check its owner and permissions.", file=sys.stderr)
        return 1
