"""Carries out `dicejack verify`, which checks records offline."""

import gzip
import json
import zlib
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from bot.errors import HostError
from bot.games import GAMES
from bot.games.game import Json
from bot.matches import records as match_records
from bot.results import records

LARGEST = 500_000_000  # Bytes in a file, packed or unpacked.
MOST_GROWTH = 100  # Times its own size that a gzipped file may unpack to.
MOST_LISTED = 20  # Failures that are listed before the check stops.
LONGEST_REASON = 200  # Characters that are printed of each failure's reason.


def verify(args: Namespace) -> None:
    """Checks the record or export in `args.file` by replaying its games, and prints what was verified.

    Raises `HostError` if the file cannot be read, or if a game, a match or the tallies do not follow.
    """
    document = _read_json(args.file)
    if not isinstance(document, dict) or not isinstance(games := document.get("games", [document]), list):
        raise HostError(
            f"{args.file} is neither a game's record nor an export. Get one from /review or /mydata export."
        )
    if "games" in document and (form := document.get("format", records.FORMAT)) != records.FORMAT:
        raise HostError(f"{args.file} is in format {form!a:.20}, and this version reads format {records.FORMAT}.")
    matches = document.get("matches", [])
    if mismatches := list(islice(_mismatches(games, matches if isinstance(matches, list) else [matches]), MOST_LISTED)):
        if len(mismatches) == MOST_LISTED:
            mismatches.append("The rest were not checked.")
        raise HostError("\n".join(mismatches))
    if document.get("unreadable"):
        print("The export names data that could not be read, so its tallies were not checked.")
    elif "tallies" in document and not document.get("partial") and not _tallies_hold(document):
        raise HostError("The tallies do not follow from the games.")
    count = "1 game" if len(games) == 1 else f"{len(games):,} games"
    print(f"Verified {count}: every hash, draw and result follows from its seed.")
    if matches:
        count = "1 match" if len(matches) == 1 else f"{len(matches):,} matches"
        print(f"Verified {count}: the points and champions follow from the games.")
    if hashes := [(number, game["hash"]) for number, game in enumerate(games, 1) if GAMES[game["game"]].has_luck]:
        print("If you saved the code from Rules in a game that counted, it must be among these:")
        print("".join(f"{number} {code}\n" for number, code in hashes), end="")


def _mismatches(games: list[object], matches: list[object]) -> Iterator[str]:
    """Verifies each game and then each match, and yields a sentence for each one that fails."""
    by_match = defaultdict[str, list[records.Record]](list)
    for number, game in enumerate(games, 1):
        try:
            if part := (record := records.verify(game, GAMES)).in_match:
                by_match[part.match].append(record._replace(moves=()))
        except records.Mismatch as mismatch:
            yield f"Game {number} fails: {_short_reason(mismatch)}."
    for number, match in enumerate(matches, 1):
        try:
            match_records.verify(match, by_match)
        except records.Mismatch as mismatch:
            yield f"Match {number} fails: {_short_reason(mismatch)}."


def _short_reason(mismatch: records.Mismatch) -> str:
    """Returns a mismatch's reason, cut short and escaped to ASCII, since it may quote the file."""
    text = str(mismatch)
    return ascii(text[:LONGEST_REASON])[1:-1] + ("..." if len(text) > LONGEST_REASON else "")


def _tallies_hold(document: Json) -> bool:
    """Says whether an export's tallies of wins and losses agree with its games. Malformed ones do not."""
    try:
        games = [game for game in document["games"] if GAMES[game["game"]].has_winners and _is_counted(game)]
        counted = Counter((game["game"], game["result"]["statuses"][game["your_seat"]]) for game in games)
        # An export from before a game was added has no tally for it.
        tallied = [kind for kind in document["tallies"] if GAMES[kind].has_winners]
        kinds = {*tallied, *(game["game"] for game in games)}
        return all(
            document["tallies"][kind][name] == counted[kind, status]
            for kind in kinds
            for name, status in (("wins", "W"), ("losses", "L"))
        )
    except (LookupError, TypeError):
        return False


def _is_counted(game: Json) -> bool:
    """Says whether an exported game belongs in the tallies.

    Its `counted: false` is believed only if a player was removed from it, since nothing else keeps a game out.
    """
    return bool(game.get("counted", True)) or not any(move.get("removed") for move in game["moves"])


def _read_json(file: Path) -> object:
    """Returns the parsed JSON in a file, which may be gzipped. Raises `HostError` if it is too large or unreadable."""
    try:
        is_packed = file.suffix == ".gz"
        most = min(LARGEST, MOST_GROWTH * max(file.stat().st_size, 10_000)) if is_packed else LARGEST
        data = bytearray()
        with gzip.open(file) if is_packed else file.open("rb") as stream:
            # The file is read in blocks, since a single read would take all the memory that it might need.
            while file.stat().st_size <= LARGEST and len(data) <= most and (block := stream.read(1 << 20)):
                data += block
        if max(len(data), file.stat().st_size) > LARGEST:
            raise HostError(f"{file} is over {LARGEST // 10**6} MB. /mydata export gives it in parts.")
        if len(data) > most:
            raise HostError(f"{file} unpacks to over {MOST_GROWTH} times its size, which no export does.")
        return json.loads(data)
    except MemoryError:
        raise HostError(f"{file} is too large for this machine's memory. /mydata export gives it in parts.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise HostError(f"{file} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    except (ValueError, RecursionError) as error:
        raise HostError(f"{file} is not valid JSON: {error}.") from None
