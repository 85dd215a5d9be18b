"""Writes dice, cards and piles into a screen's text.

A screen holds a mark such as `<dice:6 4>`. The mark becomes the bot's own emoji once those are uploaded, and plain
numbers until then. Nothing that a player writes can look like a mark, since `text.inert` escapes its signs.
"""

import re
from collections.abc import Iterable, Mapping

WIDTH = 22  # Pixels that one die, card or pile takes up, as an emoji or as a number.
ROOMY_GRID = 16  # In a grid of more rows than this, Discord's limit on characters leaves less room for names.
ROOM_FOR_A_NAME, LESS_ROOM_FOR_A_NAME = 105, 80  # Pixels beside a row of tiles.

_AS_NUMBERS = {"used": "~~{}~~", "next": "**[{}]**"}
# The emoji's names for each kind of mark. They are plain words because a screen reader says them aloud.
NAMES = {"dice": "die_{}", "cards": "card_{}", "used": "card_{}_used", "next": "card_{}_next", "piles": "pile_{}"}
_MARK = re.compile(r"<(dice|cards|used|next|piles):([0-9a-d ]+|hidden)>")
HIDDEN_CARD = "<cards:hidden>"


def dice(faces: Iterable[int]) -> str:
    """Returns the mark that `draw` turns into dice with these faces."""
    return f"<dice:{' '.join(map(str, faces))}>"


def cards(values: Iterable[int]) -> str:
    """Returns a placeholder for cards of these values, which becomes emoji or numbers when the screen is sent."""
    return f"<cards:{' '.join(map(str, values))}>"


def used(values: Iterable[int]) -> str:
    """Returns the mark that `draw` turns into dimmed cards, which have already been dealt."""
    return f"<used:{' '.join(map(str, values))}>"


def up_next(value: int) -> str:
    """Returns the mark that `draw` turns into a highlighted card, which is the next to be dealt."""
    return f"<next:{value}>"


def piles(totals: Iterable[int | str]) -> str:
    """Returns the mark that `draw` turns into a row of tiles, each with a pile's total or its letter, `a` to `d`."""
    return f"<piles:{' '.join(map(str, totals))}>"


def draw(text: str, emoji_ids: Mapping[str, int]) -> str:
    """Returns the text with each mark replaced by emoji, or by plain numbers if `emoji_ids` is empty."""

    def pictures(mark: re.Match[str]) -> str:
        if not emoji_ids and mark[1] == "piles":  # In type of one width, so that rows still make a grid.
            return "`" + "\u00a0".join(each.upper().rjust(2, "\u00a0") for each in mark[2].split()) + "`"
        if not emoji_ids:
            return _AS_NUMBERS.get(mark[1], "`{}`").format(mark[2].replace("hidden", "?"))
        names = map(NAMES[mark[1]].format, mark[2].split())
        return "".join([f"<:{name}:{emoji_ids[name]}>" for name in names])

    return _MARK.sub(pictures, text) if "<" in text else text
