"""Small pieces of wording, and making what people write harmless."""

import re
import unicodedata
from functools import lru_cache

from bot.play.table import Player

_MARKUP = re.compile(r"[\\*_~`|<>\[\]:#]|^-")
_JOINERS = "\u200c\u200d"  # Emoji and several scripts need these.


@lru_cache(maxsize=2048)
def inert(text: str, most: int = 24) -> str:
    """One short line that formats nothing, links nowhere, pings nobody and cannot turn its row around."""
    kept = (c for c in " ".join(text.split()) if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in _JOINERS)
    text = "".join(kept).strip()
    if len(text) > most:
        text = text[: most - 1] + "…"
    text = _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")
    right_to_left = any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
    return f"\u200e\u2068{text}\u2069" if right_to_left else text


def name(player: Player) -> str:
    return inert(player.name) or "Someone"


def names(players: list[Player], most: int = 4) -> str:
    shown = [name(player) for player in players]
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def tally(wins: int, losses: int) -> str:
    return f"{count(wins, 'win')}, {count(losses, 'loss', 'losses')}"


def percent(chance: float) -> str:
    """Only the certain reads 100%, and only the impossible 0%."""
    if 1e-9 < chance < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
