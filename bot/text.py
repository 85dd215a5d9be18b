"""Making what people write harmless and short enough for a phone, and the few phrases that every game uses."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from bot.i18n import Translator
from bot.periods import midnight

LINE = 260  # Pixels of text in one line of a card, on a phone 390 wide.

# A name stands between these, so that a screen can be shown without names. They are never sent.
NAME_BEGINS, NAME_ENDS = "\x02", "\x03"

_MARKUP = re.compile(r"[\\*_~`|<>\[\]:#]|^-")
_JOINERS = "\u200c\u200d"  # Emoji and several scripts need these.
_BLANKS = _JOINERS + " \u115f\u1160\u2800\u3164\uffa0"


class Named(Protocol):
    """A player."""

    name: str
    computer: str | None


@lru_cache(maxsize=2048)
def inert(text: str, most: int = 32) -> str:
    """One short line that formats nothing, links nowhere, pings nobody and cannot turn its row around."""
    kept = (c for c in " ".join(text.split()) if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in _JOINERS)
    text = "".join(kept).strip()
    if all(c in _BLANKS or unicodedata.category(c) == "Mn" for c in text):
        return ""
    if len(text) > most:
        text = text[: most - 1] + "…"
    text = _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")
    right_to_left = any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
    return f"\u200e\u2068{text}\u2069" if right_to_left else text


@lru_cache(maxsize=2048)
def width(text: str) -> int:
    """About how many pixels it takes. No font is known here, so this errs on the wide side."""
    return sum(map(_width, text))


def _width(letter: str) -> int:
    if letter in (NAME_BEGINS, NAME_ENDS):
        return 0
    if letter in "\\*" or unicodedata.category(letter) in ("Mn", "Cf"):
        return 3  # Most often it is not shown at all.
    if letter in " .,:;'!|ijlftrI":
        return 6
    if letter in "MWmw@%…" or ord(letter) > 0x2000:
        return 20 if ord(letter) > 0x2030 else 16
    return 12 if letter.isupper() or not letter.isascii() else 10


def name(player: Named, say: Translator) -> str:
    if player.computer:  # Such as "Computer 2".
        return "🤖" + say("Computer {number}", number=player.name.partition(" ")[2])
    return someone(player.name, say)


def someone(their_name: str, say: Translator) -> str:
    """Whole, since two names may differ only at the end. Its line can wrap."""
    shown = inert(their_name)
    return NAME_BEGINS + shown + NAME_ENDS if shown else say("Someone")


def height(line: str) -> int:
    """About how many of a phone's lines it takes."""
    return -(-width(line) // LINE)


def names(players: Sequence[Named], say: Translator, room: int = LINE) -> str:
    """As many as fit in about so many pixels, and then how many more."""
    shown = [name(player, say) for player in players]
    if len(shown) < 2 or width(everyone := say.all_of(shown)) <= room:
        return say.all_of(shown) if len(shown) < 2 else everyone
    fitting, used = 1, width(shown[0]) + width(" +9 more")
    while fitting < len(shown) - 1 and (used := used + width(", ") + width(shown[fitting])) <= room:
        fitting += 1
    return say("{names} +{number} more", names=", ".join(shown[:fitting]), number=len(shown) - fitting)


def place(number: int) -> str:
    """Before a name in a list. Left bare, Discord would number the list afresh, and lose its ties."""
    return f"{number}\\."


def tally(wins: int, losses: int, say: Translator) -> str:
    won = say.plural("{number} win", "{number} wins", wins)
    lost = say.plural("{number} loss", "{number} losses", losses)
    return f"{won}, {lost}"


def points(value: float, say: Translator) -> str:
    """A match's points, which come in halves."""
    return "½" if value == 0.5 else say.number(int(value)) + ("½" if value % 1 else "")


def match_points(value: float, say: Translator) -> str:
    return say("{points} points", points=points(value, say)) if value % 1 else whole_points(int(value), say)


def whole_points(number: int, say: Translator) -> str:
    return say.plural("{number} point", "{number} points", number)


def odds(better: float, worse: float, say: Translator) -> tuple[str, str]:
    """Two chances, with decimals if whole numbers would hide which is the better."""
    if say.percent(better) == say.percent(worse) and better - worse > 1e-9:
        return say.percent(better, decimals=2), say.percent(worse, decimals=2)
    return say.percent(better), say.percent(worse)


def duration(seconds: int, say: Translator) -> str:
    if seconds % 3600 == 0:
        return say("{number} h", number=seconds // 3600)
    return say("{number} s", number=seconds) if seconds % 60 else say("{number} min", number=seconds // 60)


def moment(timestamp: float | None) -> str:
    """Discord shows this as "in 40 seconds". Some phones never move it on, so say the time allowed beside it."""
    return f"<t:{int(timestamp or 0)}:R>"


def date(day: datetime.date) -> str:
    """Discord writes it in the reader's own way. At this hour it is the same date nearly everywhere."""
    return f"<t:{int(midnight(day)) + 37_800}:D>" if day.year >= 1970 else day.isoformat()


def tries(number: int, say: Translator) -> str:
    return say.plural("{number} try", "{number} tries", number)


def time_and_streak(seconds: int, streak: int, say: Translator) -> str:
    """Of a puzzle that was solved. Either is left out if there is nothing to tell."""
    unit = 1 if seconds < 120 else 60 if seconds < 7200 else 3600
    told = [say("took {time}", time=duration(seconds // unit * unit, say))] if seconds else []
    if streak > 1:
        told.append(say.plural("🔥 {number} day in a row", "🔥 {number} days in a row", streak))
    return " · ".join(told)
