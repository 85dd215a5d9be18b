"""A screen as Discord's JSON, in Components V2."""

import re
from collections.abc import Mapping

from bot.games import art
from bot.games.game import Json
from bot.screen import Button, Divider, File, Heading, Note, Picture, Row, Screen, SmallPrint, Text
from bot.text import NAME_BEGINS, NAME_ENDS

EPHEMERAL, SILENT, COMPONENTS_V2 = 1 << 6, 1 << 12, 1 << 15
ROW, BUTTON, TEXT, GALLERY, FILE, SEPARATOR, CONTAINER = 1, 2, 10, 12, 13, 14, 17
STYLES = {"primary": 1, "secondary": 2, "success": 3, "danger": 4, "link": 5}

_COMMAND = re.compile(r"`/([a-z]+(?: [a-z]+)?)`")


class Markup:
    """The ids that Discord has given the bot, its emoji and its commands, once they are known."""

    def __init__(self) -> None:
        self.bot_id = 0
        self.emoji_ids: Mapping[str, int] = {}
        self.command_ids: Mapping[str, int] = {}  # By whole name, with its group's.

    def apply(self, text: str) -> str:
        text = art.draw(text.replace(NAME_BEGINS, "").replace(NAME_ENDS, ""), self.emoji_ids)
        return _COMMAND.sub(self._clickable, text) if "`/" in text else text

    def _clickable(self, command: re.Match[str]) -> str:
        return f"</{command[1]}:{self.command_ids[command[1]]}>" if command[1] in self.command_ids else command[0]


def new_message(screen: Screen, markup: Markup, flags: int = 0) -> Json:
    body: Json = {"allowed_mentions": {"parse": []} | ({"users": list(map(str, screen.pings))} if screen.pings else {})}
    if screen.pinged_role:
        body["allowed_mentions"]["roles"] = [str(screen.pinged_role)]
    notes = [block.text for block in screen.blocks if isinstance(block, Note)]
    if len(notes) == len(screen.blocks):  # Only plain text can be read on a phone's lock screen.
        return body | {"content": markup.apply(" ".join(notes)), "flags": flags}
    if attached := files(screen):
        body["attachments"] = [{"id": str(number), "filename": file.name} for number, file in enumerate(attached)]
    return body | {"components": _components(screen, markup), "flags": flags | COMPONENTS_V2}


def edit(screen: Screen, markup: Markup) -> Json:
    """It clears the content and embeds, which a message from release 1.0.0 has and must lose."""
    return {
        "content": None,
        "embeds": [],
        "components": _components(screen, markup),
        "flags": COMPONENTS_V2,
        "allowed_mentions": {"parse": []},
    }


def files(screen: Screen) -> list[File | Picture]:
    return [block for block in screen.blocks if isinstance(block, File | Picture)]


def _components(screen: Screen, markup: Markup) -> list[Json]:
    """Notes stand above the card and buttons below it, where a phone has more room for them."""
    notes, card, rows = list[Json](), list[Json](), list[Json]()
    for block in screen.blocks:
        match block:
            case Note(text):
                notes.append(_text(text, markup))
            case Heading(text, large):
                card.append(_text(f"{'##' if large else '###'} {text}", markup))
            case Text(text):
                card.append(_text(text, markup))
            case SmallPrint(text):
                card.append(_text("-# " + text.replace("\n", "\n-# "), markup))
            case Divider():
                card.append({"type": SEPARATOR})
            case Picture(name, _, alt):
                card.append(
                    {"type": GALLERY, "items": [{"media": {"url": f"attachment://{name}"}, "description": alt}]}
                )
            case File(name):
                card.append({"type": FILE, "file": {"url": f"attachment://{name}"}})
            case Row(buttons) if buttons:
                rows.append({"type": ROW, "components": list(map(_button, buttons))})
    container = [{"type": CONTAINER, "accent_color": screen.colour, "components": card}] if card else []
    return [*notes, *container, *rows]


def _text(text: str, markup: Markup) -> Json:
    return {"type": TEXT, "content": markup.apply(text)}


def _button(button: Button) -> Json:
    body: Json = {"type": BUTTON, "style": STYLES[button.style], "label": button.label}
    body["url" if button.style == "link" else "custom_id"] = button.target
    if button.emoji:
        body["emoji"] = {"name": button.emoji}
    return body
