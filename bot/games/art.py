"""Dice and cards in a screen's text.

A screen holds a mark such as `<dice:6 4>`. It becomes the bot's own emoji once those are uploaded, and plain
numbers until then. Nothing that a player writes can look like a mark, since `text.inert` escapes its signs.
"""

import re
from collections.abc import Iterable, Mapping

WIDTH = 22  # Pixels that one takes up, as an emoji or as a number.

_AS_NUMBERS = {"used": "~~{}~~", "next": "**[{}]**"}
# A screen reader says an emoji's name.
NAMES = {"dice": "die_{}", "cards": "card_{}", "used": "card_{}_used", "next": "card_{}_next"}
_MARK = re.compile(r"<(dice|cards|used|next):([0-9 ]+)>")


def dice(faces: Iterable[int]) -> str:
    return f"<dice:{' '.join(map(str, faces))}>"


def cards(values: Iterable[int]) -> str:
    return f"<cards:{' '.join(map(str, values))}>"


def used(values: Iterable[int]) -> str:
    """Cards, dimmed."""
    return f"<used:{' '.join(map(str, values))}>"


def up_next(value: int) -> str:
    """A card, marked."""
    return f"<next:{value}>"


def draw(text: str, emoji_ids: Mapping[str, int]) -> str:
    """Replaces each mark. With no ids, it does so with numbers."""

    def pictures(mark: re.Match[str]) -> str:
        if not emoji_ids:
            return _AS_NUMBERS.get(mark[1], "`{}`").format(mark[2])
        names = map(NAMES[mark[1]].format, mark[2].split())
        return "".join([f"<:{name}:{emoji_ids[name]}>" for name in names])

    return _MARK.sub(pictures, text) if "<" in text else text
