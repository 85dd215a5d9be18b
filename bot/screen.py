"""Describes a message as a list of blocks, top to bottom. bot/messaging/layout.py turns them into Discord's parts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

BLUE, GREEN, RED, GOLD, GREY = 0x5865F2, 0x2DA44E, 0xDA373C, 0xF0B232, 0x80848E
MOST_IN_A_ROW = 5  # Discord takes no more buttons than this in one row.


class Note(Struct, frozen=True):
    """Holds plain words that are shown outside the coloured card, which holds the other blocks."""

    text: str


class Heading(Struct, frozen=True):
    text: str
    large: bool = False


class Banner(Heading, frozen=True):
    """Holds the heading of a triumph, which is shown in the largest type, under confetti."""


class Text(Struct, frozen=True):
    text: str


class SmallPrint(Struct, frozen=True):
    text: str


class Divider(Struct, frozen=True):
    pass


class Button(Struct, frozen=True):
    label: str
    target: str = ""  # The custom id that a click sends, or a link's URL.
    emoji: str | None = None
    style: Literal["primary", "secondary", "success", "danger", "link"] = "secondary"


class Row(Struct, frozen=True):
    buttons: Sequence[Button]


class File(Struct, frozen=True):
    name: str
    data: bytes


Block = Note | Heading | Text | SmallPrint | Divider | Row | File


class Screen(NamedTuple):
    """Holds one message: its blocks, the colour of its card, and whom it may notify."""

    blocks: Sequence[Block]
    colour: int = BLUE
    pings: Sequence[int] = ()  # The ids of the only people whom the message may notify.
    pinged_role: int | None = None  # The id of the only role that the message may notify.

    @property
    def files(self) -> list[File]:
        return [block for block in self.blocks if isinstance(block, File)]

    def with_note(self, note: str) -> "Screen":
        """Returns a copy of this screen with a note above it, or the screen itself if the note is empty."""
        return self._replace(blocks=[Note(note), *self.blocks]) if note else self


def plain(text: str) -> Screen:
    """Returns a screen that is only this text, with no card around it."""
    return Screen([Note(text)])


def lines(*parts: str) -> Text:
    """Returns one block of text, with each part on a line of its own."""
    return Text("\n".join(parts))
