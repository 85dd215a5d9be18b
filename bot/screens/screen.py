"""A message, described without discord.py."""

from typing import Literal, NamedTuple

BLUE, GREEN, RED, GOLD, GREY = 0x5865F2, 0x2DA44E, 0xDA373C, 0xF0B232, 0x80848E


class Button(NamedTuple):
    label: str
    target: str  # A button id, or a URL.
    emoji: str | None = None
    style: Literal["primary", "secondary", "success", "danger", "link"] = "secondary"


class File(NamedTuple):
    name: str
    data: bytes
    alt: str | None = None  # A picture has alt text, and is shown in the card.


class Screen(NamedTuple):
    note: str = ""  # Plain text, above the card if there is one.
    title: str = ""
    body: str = ""
    footer: str = ""
    colour: int = BLUE
    buttons: tuple[tuple[Button, ...], ...] = ()
    files: tuple[File, ...] = ()
    ping: int | None = None  # The one person it may notify.
