"""`dicejack verify`: checking records offline."""

import gzip
import json
import zlib
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from bot import config
from bot.games import record
from bot.problem import Problem
from bot.screens.text import count

LARGEST = 500_000_000


def verify(args: Namespace) -> None:
    document = _read(args.file)
    games = document.get("games", [document]) if isinstance(document, dict) else None
    if not isinstance(games, list):
        raise Problem(f"{args.file} is neither a game's record nor an export. Get one from /review or /mydata export.")
    mismatches = []
    for number, game in enumerate(games, 1):
        try:
            record.verify(game)
        except record.Mismatch as mismatch:
            mismatches.append(f"Game {number} fails: {ascii(str(mismatch))[1:-1]}.")
    if not mismatches and "tallies" in document and not document.get("partial") and not _tallies_hold(document):
        mismatches.append("The tallies do not follow from the games.")
    if mismatches:
        raise Problem("\n".join(mismatches))
    print(f"Verified {count(len(games), 'game')}: every hash, draw and result follows from its seed.")
    if len(games) == 1:
        print(f"Compare its hash with the one that the board showed at the start: {games[0]['hash']}")


def _tallies_hold(export: dict[str, Any]) -> bool:
    try:
        games = [game for game in export["games"] if game["game"] != "solo"]
        counted = Counter((game["game"], game["result"]["statuses"][game["your_seat"]]) for game in games)
        return all(
            export["tallies"][kind][name] == counted[kind, status]
            for kind in ("dice", "blackjack")
            for name, status in (("wins", "W"), ("losses", "L"))
        )
    except (LookupError, TypeError):
        return False


def _read(file: Path) -> Any:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            data = stream.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise Problem(f"{file} is over {LARGEST // 10**6} MB. /mydata export gives it in parts.")
        return json.loads(config.decode(data).lstrip("\ufeff"))
    except (OSError, EOFError, zlib.error) as error:
        raise Problem(f"{file} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    except (ValueError, RecursionError) as error:
        raise Problem(f"{file} is not valid JSON: {error}.") from None
