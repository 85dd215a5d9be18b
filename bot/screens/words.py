"""Reading what people type, as phones type it."""

import re
import unicodedata
from typing import NamedTuple

IN_CHANNELS = {"join": "join", "start": "start", "roll": "roll", "stand": "stand", "stay": "stand", "pass": "stand"}
IN_DMS = {word: word for word in ("hit", "stay", "stand", "roll", "hint", "quit", "help")}
LONGEST = 200
_INTEGER = re.compile(r"[+-]?[0-9]+")
_PADDING = " .,!?…。\u200b\u200e\u200f\ufeff"


class Word(NamedTuple):
    action: str
    rounds: int = 1


def without_mention(text: str, bot_id: int) -> str:
    return text.strip().removeprefix(f"<@{bot_id}>").removeprefix(f"<@!{bot_id}>").strip()


def parse(text: str, *, in_dm: bool) -> Word | None:
    """Only a whole message is a move: `roll call at 5` is chat."""
    if len(text) > LONGEST:
        return None
    first, *rest = unicodedata.normalize("NFKC", text).casefold().strip().strip(_PADDING).split() or [""]
    first = first.removeprefix("/") if in_dm else first  # A command that was sent as plain text.
    if in_dm and first == "blackjack" and (len(rest) < 2 or rest[1:] in (["rounds"], ["hands"])):
        return Word(first, rounds(rest[0] if rest else ""))
    action = (IN_DMS if in_dm else IN_CHANNELS).get(first)
    return Word(action) if action and not rest else None


def rounds(text: str) -> int:
    """Whatever is not an integer means one round. The range is for the caller to check."""
    return int(text[:LONGEST]) if _INTEGER.fullmatch(text) else 1
