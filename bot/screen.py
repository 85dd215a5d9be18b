"""A message as a list of blocks, top to bottom. How Discord is asked to show them is up to bot/messaging/layout.py."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

BLUE, GREEN, RED, GOLD, GREY = 0x5865F2, 0x2DA44E, 0xDA373C, 0xF0B232, 0x80848E


class Note(Struct, frozen=True):
    """Plain words, outside the coloured card that holds the other blocks."""

    text: str


class Heading(Struct, frozen=True):
    text: str
    large: bool = False


class Text(Struct, frozen=True):
    text: str


class SmallPrint(Struct, frozen=True):
    text: str


class Divider(Struct, frozen=True):
    pass


class Button(Struct, frozen=True):
    label: str
    target: str = ""  # A click's id, or a URL.
    emoji: str | None = None
    style: Literal["primary", "secondary", "success", "danger", "link"] = "secondary"


class Row(Struct, frozen=True):
    buttons: Sequence[Button]


class File(Struct, frozen=True):
    name: str
    data: bytes


Block = Note | Heading | Text | SmallPrint | Divider | Row | File


class Screen(NamedTuple):
    blocks: Sequence[Block]
    colour: int = BLUE
    pings: Sequence[int] = ()  # The only people it may notify.
    pinged_role: int | None = None  # And the only role.

    @property
    def files(self) -> list[File]:
        return [block for block in self.blocks if isinstance(block, File)]

    def under(self, note: str) -> "Screen":
        return self._replace(blocks=[Note(note), *self.blocks]) if note else self


def plain(text: str) -> Screen:
    return Screen([Note(text)])


def lines(*parts: str) -> Text:
    return Text("\n".join(parts))
